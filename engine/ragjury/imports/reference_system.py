"""A query has one reference, which every system's answer to it is checked against."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from ragjury.formats.answers.import_notes import query_name, quoted, sample
from ragjury.formats.answers.reader import ReadAnswers
from ragjury.imports.query_ids import AnswerQuery, queries_of, same_query, stored_queries
from ragjury.records import Answer, InputError, Reference, digest
from ragjury.store import Transaction, answers, kept_edits


@dataclass
class SharedReferences:
    """The `incoming` answers with the project's references, and stored `others` before and after.

    So many queries have their reference `corrected`. `overruled` names the references that give way.
    """

    incoming: list[Answer]
    others: dict[int, tuple[Answer, Answer]] = field(default_factory=dict)
    overruled: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    corrected: int = 0


def share(
    transaction: Transaction | None,
    incoming: list[Answer],
    seats: Sequence[int | None],
    given: Sequence[bool],
    stored: Sequence[AnswerQuery],
    removed: Collection[int],
) -> SharedReferences:
    """A reference that the files have `given` holds for all, and else the project's does.

    `seats` holds the stored answers that the incoming ones succeed. Files that are imported together and
    disagree keep their own references.
    """
    shared = SharedReferences(list(incoming))
    alone = not stored and len({answer.system for answer in incoming}) < 2
    if alone or not (any(a.reference for a in incoming) or any(own.reference for own in stored)):
        return shared
    everyone, size, seated = [*queries_of(incoming), *stored], len(incoming), set(seats)
    takers: list[tuple[int, int]] = []
    corrected, disputed = [], []
    for group in same_query(everyone).values():
        told = [i for i in group if i < size and given[i]]
        donors = told or [i for i in group if everyone[i].reference]
        if not donors:
            continue
        reference = everyone[donors[0]].reference
        others = [
            i for i in group if i >= size and everyone[i].id not in seated and everyone[i].id not in removed
        ]
        agreed = all(_same(everyone[i].reference, reference) for i in told)
        if not agreed:
            disputed.append(query_name(incoming[told[0]]))
        elif told and any(
            everyone[i].reference and not _same(everyone[i].reference, reference) for i in group
        ):
            corrected.append(query_name(incoming[told[0]]))
        for i in (*(i for i in group if i < size), *(others if told else ())):
            own = everyone[i].reference
            if own is None or (told and agreed and not _same(own, reference)):
                takers.append((i, donors[0]))
    wanted = {everyone[i].id for pair in takers for i in pair if i >= size}
    held = answers.load(transaction, wanted) if transaction and wanted else {}
    borrowed, lent = [], []
    for pair in takers:
        taker, donor = (incoming[i] if i < size else held[everyone[i].id] for i in pair)
        after = with_reference_of(taker, donor)
        if pair[0] < size:
            shared.incoming[pair[0]] = after
            borrowed += [query_name(taker)] if pair[1] >= size else []
        else:
            shared.others[everyone[pair[0]].id] = taker, after
            lent += [] if taker.reference else [query_name(taker)]
    was = {own.id: own.reference for own in stored}
    before = [(answer, was[id]) for answer, id in zip(shared.incoming, seats, strict=True) if id]
    before += [(after, taker.reference) for taker, after in shared.others.values()]
    shared.overruled = [_key(new, old) for new, old in before if old and not _same(old, new.reference)]
    shared.corrected = len(corrected)
    said = {
        "This changes the reference of {} for every system. Score again to use it.": corrected,
        "The answers that the project has to {} gain the reference too.": lent,
        "The project's references are used for {}.": borrowed,
        "The files give different references for {}, and each system keeps its own.": disputed,
    }
    shared.notes = [text.format(sample(names, "query", "queries")) for text, names in said.items() if names]
    return shared


def lenders(
    transaction: Transaction, asked: Callable[[], Sequence[Answer]], earlier: Collection[str]
) -> dict[str, Answer]:
    """For answers that are still to come, by query id, the newest stored answer whose reference each takes.

    One keeps a reference of its own, unless an `earlier` system had that and it has been corrected since.
    """
    stored = stored_queries(transaction, answers.headings(transaction))
    if not any(own.reference for own in stored):
        return {}
    everyone = [*queries_of(coming := asked()), *stored]
    takers: list[tuple[int, list[str], int]] = []
    for group in same_query(everyone).values():
        if donors := [everyone[i] for i in group if i >= len(coming) and everyone[i].reference]:
            donor = max(donors, key=lambda own: own.id)
            for i in (
                i for i in group if i < len(coming) and not _same(coming[i].reference, donor.reference)
            ):
                takers.append((i, _keys_under(earlier, coming[i]), donor.id))
    stale = kept_edits.load(transaction, (key for _, keys, _ in takers for key in keys))
    ids = {i: id for i, keys, id in takers if not coming[i].reference or any(key in stale for key in keys)}
    held = answers.load(transaction, set(ids.values()))
    return {coming[i].query_id: held[id] for i, id in ids.items()}


def with_reference_of(taker: Answer, donor: Answer) -> Answer:
    return replace(taker, reference=_for(taker, donor), nuggets=taker.nuggets or donor.nuggets)


def without_overruled(transaction: Transaction, incoming: list[Answer]) -> list[Answer]:
    """A file that is imported again as it was does not bring back a reference that was corrected since."""
    stale = kept_edits.load(transaction, (_key(a, a.reference) for a in incoming if a.reference))
    if not stale:
        return incoming
    return [
        replace(a, reference=None) if a.reference and _key(a, a.reference) in stale else a for a in incoming
    ]


def with_references(reading: ReadAnswers, system: str, transaction: Transaction | None) -> ReadAnswers:
    """One system's answers as the references of all, as MIRAGE-Bench uses GPT-4's.

    The system may be in the files or in the project. A reference that an answer came with stays.
    """
    stored = answers.headings(transaction) if transaction else []
    wanted = {answer.query_id for answer in reading.answers}
    ids = [heading.id for heading in stored if heading.system == system and heading.query_id in wanted]
    known = [*(answers.load(transaction, ids).values() if transaction else ()), *reading.answers]
    systems = dict.fromkeys([*(answer.system for answer in reading.answers), *(h.system for h in stored)])
    if system not in systems:
        raise InputError(
            f'There is no system "{system}" to take references from. The systems are {quoted(systems)}.'
        )
    texts = {a.query_id: Reference(a.text) for a in known if a.system == system and a.sentences}
    given = tuple(replace(a, reference=a.reference or texts.get(a.query_id)) for a in reading.answers)
    notes = reading.notes
    if bare := [query_name(answer) for answer in given if answer.reference is None]:
        notes += (f"{system} gives no reference for {sample(bare, 'query', 'queries')}.",)
    return replace(reading, answers=given, notes=notes)


def _same(one: Reference | None, other: Reference | None) -> bool:
    """Each system names its sources in its own way, and claims that only one file lists are no dispute."""
    if one is None or other is None or one.text != other.text:
        return False
    texts = [[(claim.text, claim.weight) for claim in own.claims or ()] for own in (one, other)]
    return not all(texts) or texts[0] == texts[1]


def _for(taker: Answer, donor: Answer) -> Reference | None:
    """The donor's reference, with its sources under the taker's names. A mere position names none."""
    reference = donor.reference
    if reference is None or not reference.attributed:
        return reference
    by_content = {source.digest: source.id for source in taker.sources or () if not source.problem}
    names = {s.id: by_content[s.digest] for s in donor.sources or () if s.digest in by_content}
    unmatched = {id for claim in reference.claims or () for id in claim.citations} - names.keys()
    known = not any(id.isdecimal() and len(id) < 3 for id in unmatched)
    claims = tuple(
        replace(claim, citations=tuple(names.get(id, id) for id in claim.citations if known))
        for claim in reference.claims or ()
    )
    return Reference(reference.text, claims, known)


def _keys_under(systems: Collection[str], answer: Answer) -> list[str]:
    return [_key(replace(answer, system=name), answer.reference) for name in systems if answer.reference]


def _key(answer: Answer, reference: Reference) -> str:
    return digest("overruled", answer.system, answer.query_id, reference.text)
