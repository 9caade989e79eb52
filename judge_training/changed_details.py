"""Pairs of a supported and an unsupported example that differ in one detail, made from real text.

The labels come from these rules, not from people. A claim's wording never gives its label away: a changed
claim is as often supported, by evidence that was changed with it, as an unchanged one is not.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge_training import swaps
from judge_training.examples import Example
from judge_training.excerpts import coverage, covering, excerpt, is_statement, joined, sentences, terms
from judge_training.files import read_set
from judge_training.labelled import is_held_out_document, training_side, without_markers
from ragjury.claims import split_facts

# How often each kind is tried first. Few claims have a number or a date, and most can lose their source.
KINDS = {"number": 6, "date": 4, "name": 3, "negation": 1.5, "addition": 1, "removal": 1}

_LONGEST_EVIDENCE = 1400
_CLAIMS_PER_DOCUMENT = 30
# English has a model of its own to train.
_SENTENCES_PER_QUERY, _ENGLISH_SENTENCES_PER_QUERY = 6, 18
# The shares of a claim's terms above which a text is taken to state it, and below which it cannot.
_STATED, _UNSTATED = 0.6, 0.45
_AND = {
    "en": ", and ",
    "de": ", und ",
    "fr": ", et ",
    "ru": ", и ",
    "sw": ", na ",
    "ar": "، و",
    "ja": "、また",
    "zh": "，而且",
}
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]")
_CLAUSE_END = re.compile(r"(?<!\d)[,;，；、،](?!\d)")
_STOPS = ".。!！ "


@dataclass(frozen=True)
class Seed:
    """A supported example with its `bearing`, sentences of related passages, and names that are known."""

    example: Example
    related: Sequence[str]
    titles: Sequence[str] = ()


@dataclass(frozen=True)
class Change:
    kind: str
    supported: Example
    unsupported: Example


def changed_details(data: Path) -> Iterator[Example]:
    """Yield each change's supported and then its unsupported example. Their origin is `changed/SET`."""
    examples = training_side(data)
    for change in changes([*claim_seeds(examples), *_passage_seeds(data, examples)]):
        yield from (change.supported, change.unsupported)


def changes(seeds: Sequence[Seed]) -> Iterator[Change]:
    """Change each seed in one of the ways that suit it."""
    names: dict[str, list[str]] = defaultdict(list)
    for seed in seeds:
        names[seed.example.language] += _names(seed, seed.example.claim)
    for seed in seeds:
        draw = random.Random(seed.example.document + seed.example.claim)
        for kind in sorted(KINDS, key=lambda kind: draw.expovariate(KINDS[kind])):
            if pair := _pair(kind, seed, names, draw):
                origin = f"changed/{seed.example.origin}"
                yield Change(kind, *(replace(example, origin=origin) for example in pair))
                break


def claim_seeds(examples: Sequence[Example]) -> Iterator[Seed]:
    """Yield the supported claims about prose whose sentences can be found by their words."""
    documents: dict[str, dict[str, Example]] = defaultdict(dict)
    for example in examples:
        if example.support == 1 and example.origin != "ragtruth_data2txt":
            documents[example.document].setdefault(example.claim, example)
    for document, by_claim in documents.items():
        members = list(by_claim.values())
        texts = dict.fromkeys(text for member in members for text in member.evidence)
        related = [sentence for text in texts for sentence in sentences(text) if is_statement(sentence)]
        for example in random.Random(document).sample(members, min(_CLAIMS_PER_DOCUMENT, len(members))):
            evidence = excerpt(example.claim, example.evidence, _LONGEST_EVIDENCE)
            cover = covering(example.claim, [sentence for text in evidence for sentence in sentences(text)])
            bearing = cover[:1] + [
                piece
                for i, piece in enumerate(cover[1:], 1)
                if len((terms(piece) & terms(example.claim)).difference(*map(terms, cover[:i]))) > 1
            ]
            if coverage(example.claim, bearing) >= _STATED:
                yield Seed(replace(example, evidence=evidence, bearing=tuple(bearing)), related)


def _passage_seeds(data: Path, examples: Sequence[Example]) -> Iterator[Seed]:
    for row in read_set(data, "ctx_nomiracl"):
        if not row["in_memerag"] and not is_held_out_document(row["doc_id"]):
            source = Example("", tuple(row["evidence"]), 1.0, "ctx_nomiracl", row["doc_id"], row["lang"])
            titles = [_ASIDE.sub("", text.partition(": ")[0]) for text in source.evidence]
            bodies = [text.partition(": ")[2] for text in source.evidence]
            count = _ENGLISH_SENTENCES_PER_QUERY if source.language == "en" else _SENTENCES_PER_QUERY
            yield from _sentence_seeds(source, bodies, list(dict.fromkeys(titles)), count)
    for example in examples:
        if example.origin == "citecheck_zh":
            yield from _sentence_seeds(example, [without_markers(text) for text in example.evidence], [], 1)


def _sentence_seeds(
    source: Example, bodies: Sequence[str], titles: Sequence[str], count: int
) -> Iterator[Seed]:
    """Make claims of the passages' own sentences, each with its passage as the evidence."""
    draw = random.Random(source.document)
    found = {
        sentence: passage
        for passage, body in zip(source.evidence, bodies, strict=True)
        for sentence in sentences(body)
        if is_statement(sentence) and len(terms(sentence)) >= 5 and sentence in passage
    }
    for sentence in draw.sample(list(found), min(count, len(found))):
        evidence = excerpt(sentence, [found[sentence]], _LONGEST_EVIDENCE)
        if sentence in evidence[0]:
            claim = _shortened(sentence, draw)
            example = Example(claim, evidence, 1.0, source.origin, source.document, source.language)
            yield Seed(replace(example, bearing=(sentence,)), list(found), titles)


def _shortened(sentence: str, draw: random.Random) -> str:
    """Return a part of what the sentence says: an atomic fact, its first clauses, or all but its asides."""
    plain = _ASIDE.sub("", sentence)
    openings = [plain[: end.start()] + _stop(plain) for end in _CLAUSE_END.finditer(plain)]
    whole_clauses = [opening for opening in openings if len(terms(opening)) >= 7]
    parts = [part for part in (plain, *split_facts(plain), *whole_clauses) if part != sentence]
    return draw.choice([part for part in parts if is_statement(part)] or [sentence])


def _pair(
    kind: str, seed: Seed, names: Mapping[str, Sequence[str]], draw: random.Random
) -> tuple[Example, Example] | None:
    example, evidence = seed.example, "\n".join(seed.example.evidence)
    match kind:
        case "addition":
            return _with_addition(seed, draw)
        case "removal":
            return _with_removal(example, draw)
        case "number":
            found = swaps.number_swaps(example.claim, evidence, draw)
        case "date":
            found = swaps.date_swaps(example.claim, evidence, draw)
        case "negation":
            found = swaps.negation_swaps(example.claim, example.language)
        case _:
            # Two names of one sentence are often listed together, and then either makes the claim true.
            nearby = [n for n in _names(seed, evidence) if not any(n in piece for piece in example.bearing)]
            own = _names(seed, example.claim)
            found = swaps.name_swaps(own, nearby, names[example.language], evidence, draw)
    usable = [
        swap
        for swap in found
        if any(swaps.occurs(swap.old, piece) for piece in example.bearing)
        and not swaps.occurs(swap.new, example.claim)
    ]
    return _with_swap(example, draw.choice(usable), draw) if usable else None


def _names(seed: Seed, text: str) -> list[str]:
    titles = [title for title in seed.titles if len(title) > 1 and swaps.occurs(title, text)]
    return list(dict.fromkeys(swaps.names(text, seed.example.language) + titles))


def _with_swap(example: Example, swap: swaps.Swap, draw: random.Random) -> tuple[Example, Example] | None:
    if swap.old.lower() in example.query.lower() or swap.new.lower() in example.query.lower():
        example = replace(example, query="")
    changed = replace(
        example,
        claim=swap.apply(example.claim),
        evidence=tuple(map(swap.apply, example.evidence)),
        bearing=tuple(map(swap.apply, example.bearing)),
    )
    if changed.claim == example.claim or changed.bearing == example.bearing:
        return None
    read, other = draw.sample([example, changed], 2)
    return draw.choice([example, changed]), replace(read, claim=other.claim, support=0.0, contradicted=True)


def _with_addition(seed: Seed, draw: random.Random) -> tuple[Example, Example] | None:
    """Add a clause to the claim. A further source states it, or else says something else."""
    example = seed.example
    candidates = draw.sample(seed.related, min(12, len(seed.related)))
    unstated = [s for s in candidates if len(s) < 200 and coverage(s, example.evidence) < _UNSTATED]
    if len(unstated) < 2 or example.language not in _AND:
        return None
    source, other = unstated[:2]
    clause = _shortened(source, draw)
    if coverage(clause, [*example.evidence, other, example.query]) >= _UNSTATED:
        return None
    first = clause.split()[0]
    if f" {first.lower()} " in " ".join([*example.evidence, *candidates]):
        clause = first.lower() + clause[len(first) :]
    longer = replace(example, claim=example.claim.rstrip(_STOPS) + _AND[example.language] + clause)
    place = draw.randint(0, len(example.evidence))
    before, after = example.evidence[:place], example.evidence[place:]
    return (
        replace(longer, evidence=(*before, source, *after), bearing=(*example.bearing, source)),
        replace(longer, evidence=(*before, other, *after), support=0.0, contradicted=False),
    )


def _with_removal(example: Example, draw: random.Random) -> tuple[Example, Example] | None:
    """Take away the sentence that bears most. The supported example loses one that does not matter."""
    pieces = [sentence for text in example.evidence for sentence in sentences(text)]
    needed = covering(example.claim, pieces)
    spare = [piece for piece in pieces[1:] if not any(piece in b or b in piece for b in example.bearing)]
    spare = [piece for piece in spare if piece not in needed]
    rest = _without(example.evidence, example.bearing[0])
    if len(spare) < 2 or not rest or coverage(example.claim, [*rest, example.query]) >= _UNSTATED:
        return None
    return (
        replace(example, evidence=_without(example.evidence, draw.choice(spare))),
        replace(example, evidence=rest, support=0.0, contradicted=False, bearing=example.bearing[1:]),
    )


def _without(evidence: Sequence[str], sentence: str) -> tuple[str, ...]:
    texts = (joined(filter(None, map(str.strip, text.split(sentence)))) for text in evidence)
    return tuple(filter(None, texts))


def _stop(sentence: str) -> str:
    return "。" if sentence.endswith("。") else "."
