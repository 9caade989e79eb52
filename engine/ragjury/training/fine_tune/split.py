"""Divides a criterion's examples into those to train on and those to stop by, with no document in both."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ragjury.records import Criterion, InputError, Triple, digest
from ragjury.records.wording import count

FEWEST_DOCUMENTS = 5
# Of each label.
FEWEST_TO_TRAIN, FEWEST_HELD_OUT = 8, 2

_HELD_OUT_SHARE = 0.15
_AT_LEAST, _AT_MOST = 8, 500
_LEEWAY = 0.3
_TRIES = 50


@dataclass(frozen=True)
class TrainingRow:
    """A labelled triple, and every document that a text of it comes from."""

    triple: Triple
    documents: frozenset[str]


@dataclass(frozen=True)
class HeldOutSplit:
    """`left_out` counts the examples that would have put a document on both sides."""

    training: tuple[Triple, ...]
    held_out: tuple[Triple, ...]
    left_out: int


def rows_of(triples: Sequence[Triple]) -> list[TrainingRow]:
    """Work out the documents of a table's rows.

    A passage with no document is one of its own. A query or an answer that is right for just one
    document comes from it, also where it serves as a negative for another.
    """
    owners: dict[str, str] = {}
    for triple in sorted(triples, key=lambda triple: not triple.document):
        owners.setdefault(_key(triple.passage), triple.document or digest(_key(triple.passage)))
    homes: dict[tuple[Criterion, str], set[str]] = defaultdict(set)
    for triple in triples:
        for key in _borrowable(triple):
            if triple.labels.get(key[0]):
                homes[key].add(owners[_key(triple.passage)])
    rows = []
    for triple in triples:
        owner = owners[_key(triple.passage)]
        lenders = (document for key in _borrowable(triple) if len(homes[key]) == 1 for document in homes[key])
        rows.append(TrainingRow(triple, frozenset((owner, triple.document or owner, *lenders))))
    return rows


def by_document(rows: Sequence[TrainingRow], criterion: Criterion, seed: int) -> HeldOutSplit:
    """Hold out about 15% of the examples."""
    rows = [row for row in rows if criterion in row.triple.labels]
    _require(criterion, [row.triple for row in rows], FEWEST_TO_TRAIN + FEWEST_HELD_OUT)
    touching: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        for document in sorted(row.documents):
            touching[document].append(place)
    if len(touching) < FEWEST_DOCUMENTS:
        raise InputError(
            f"The examples of {criterion} come from {count(len(touching), 'document')}. Whole documents are "
            f"held out, so it takes at least {FEWEST_DOCUMENTS}. Add some, or give a held-out file."
        )
    rng = random.Random(seed)
    for _ in range(_TRIES):
        split = _apart(rows, _held_documents(rows, touching, rng))
        if (
            min(tally(split.training, criterion)) >= FEWEST_TO_TRAIN
            and min(tally(split.held_out, criterion)) >= FEWEST_HELD_OUT
        ):
            return split
    raise InputError(
        f"The examples of {criterion} cannot be split by document with both labels on both sides. "
        "Add examples of yes and of no from more documents, or give a held-out file."
    )


def against(rows: Sequence[TrainingRow], held_out: Sequence[Triple], criterion: Criterion) -> HeldOutSplit:
    """Hold out the user's own triples, and train on no document that has one of their passages."""
    passages = {_key(triple.passage) for triple in held_out}
    shared = {row.triple.document for row in rows if _key(row.triple.passage) in passages}
    shared |= {digest(passage) for passage in passages}
    rows = [row for row in rows if criterion in row.triple.labels]
    training = tuple(
        row.triple for row in rows if not row.documents & shared and _key(row.triple.passage) not in passages
    )
    left_out = len(rows) - len(training)
    aside = f", once the {left_out:,} from the held-out file's documents are left out" if left_out else ""
    _require(criterion, training, FEWEST_TO_TRAIN, aside)
    return HeldOutSplit(
        training, tuple(triple for triple in held_out if criterion in triple.labels), left_out
    )


def tally(triples: Sequence[Triple], criterion: Criterion) -> tuple[int, int]:
    """How many are labelled yes, and how many no."""
    labels = [triple.labels.get(criterion) for triple in triples]
    return labels.count(True), labels.count(False)


def _require(criterion: Criterion, triples: Sequence[Triple], fewest: int, aside: str = "") -> None:
    yes, no = tally(triples, criterion)
    if bool(yes) != bool(no):
        raise InputError(
            f"All {yes + no:,} examples of {criterion} are labelled {'yes' if yes else 'no'}{aside}. A judge "
            "learns from both labels: add examples of the other, or leave this criterion out."
        )
    if min(yes, no) < fewest:
        raise InputError(
            f"There are too few examples of {criterion}: {yes:,} of yes and {no:,} of no{aside}. "
            f"It takes at least {fewest} of each, and hundreds to learn much."
        )


def _held_documents(
    rows: Sequence[TrainingRow], touching: dict[str, list[int]], rng: random.Random
) -> set[str]:
    """Take whole clusters while they fit, and cut one only if those are too few."""
    wanted = min(_AT_MOST, max(_AT_LEAST, round(_HELD_OUT_SHARE * len(rows))))
    held: set[str] = set()
    inside, too_large = 0, []
    for cluster in _clusters(rows, touching, rng):
        size = len({place for document in cluster for place in touching[document]})
        if inside < wanted and inside + size <= wanted * (1 + _LEEWAY):
            held.update(cluster)
            inside += size
        else:
            too_large += cluster
    for document in too_large if inside < wanted * (1 - _LEEWAY) else ():
        held.add(document)
        inside += sum(rows[place].documents <= held for place in touching[document])
        if inside >= wanted:
            break
    return held


def _clusters(
    rows: Sequence[TrainingRow], touching: dict[str, list[int]], rng: random.Random
) -> Iterator[list[str]]:
    """The documents that examples tie together, each after one that it is tied to."""
    seen: set[str] = set()
    for start in rng.sample(list(touching), len(touching)):
        if start not in seen:
            cluster = [start]
            seen.add(start)
            for document in cluster:
                new = {other for place in touching[document] for other in rows[place].documents} - seen
                cluster += sorted(new)
                seen |= new
            yield cluster


def _apart(rows: Sequence[TrainingRow], held: set[str]) -> HeldOutSplit:
    training = tuple(row.triple for row in rows if not row.documents & held)
    held_out = tuple(row.triple for row in rows if row.documents <= held)
    return HeldOutSplit(training, held_out, len(rows) - len(training) - len(held_out))


def _borrowable(triple: Triple) -> list[tuple[Criterion, str]]:
    return [("context_relevance", _key(triple.query)), ("answer_faithfulness", _key(triple.answer))]


def _key(text: str) -> str:
    return " ".join(text.split())
