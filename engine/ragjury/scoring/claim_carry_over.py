"""What a text hands on when it is corrected, removed or split anew: its edits, and its unchanged claims."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ragjury.claims import DECOMPOSER
from ragjury.metrics import Account
from ragjury.records import Answer, digest
from ragjury.records.batches import ANSWERS, pages
from ragjury.scoring import claim_edits
from ragjury.scoring.claim_edits import Edit, kept_key
from ragjury.scoring.decompositions import GIVEN, UnsplitText, drafts, prediction_key, reference_key
from ragjury.store import Transaction, answers, derivations, kept_edits, term_plans


@dataclass
class EditCarryOver:
    """The edits that will wait for claims, by key. So many are `kept`, and the `lost` ones fit no sentence.

    `claimed` holds the keys of what had waited for the answers that now arrive.
    """

    waiting: dict[str, list[Edit]] = field(default_factory=dict)
    claimed: list[str] = field(default_factory=list)
    kept: int = 0
    lost: list[Edit] = field(default_factory=list)


def plan(transaction: Transaction, leaving: Sequence[Answer], arriving: Sequence[Answer]) -> EditCarryOver:
    """An answer succeeds the one that its system gave to the same query, even if that left long ago."""
    found = EditCarryOver()
    held = _held(transaction, drafts(leaving)) if leaving else {}
    by_seat = {seat: held[key] for seat, key, _ in _seats(leaving if held else ()) if key in held}
    earlier = claim_edits.load(transaction, (seat for seat, _, _ in _seats(arriving)))
    returning = {seat: key for seat, key, _ in _seats(arriving if earlier else ()) if seat in earlier}
    back = derivations.load(transaction, returning.values()) if returning else {}
    found.claimed += returning
    by_seat = {seat: (own, []) for seat, own in earlier.items() if returning[seat] not in back} | by_seat
    lost = {}
    for seat, key, draft in _seats(arriving if by_seat else ()):
        if seat not in by_seat:
            continue
        own, inherited = by_seat.pop(seat)
        if key in held and held[key][0] is own:  # The text is as it was.
            continue
        ruled = draft.by_rules()
        found.waiting[key] = [edit for edit in own if edit.fits(ruled)]
        found.waiting[kept_key(key)] = [edit for edit in inherited if edit.fits(ruled)]
        lost[key] = [edit for edit in own if not edit.fits(ruled)]
    found.kept = sum(len(found.waiting[key]) for key in lost)
    found.lost = [edit for own in lost.values() for edit in own]
    found.waiting |= {seat: own for seat, (own, _) in by_seat.items()}
    return found


def plan_removal(transaction: Transaction, ids: Iterable[int]) -> EditCarryOver:
    """The edits of these answers wait for their system's next answers to the same queries."""
    edited = derivations.edited_keys(transaction) or kept_edits.holds_any(transaction)
    return plan(transaction, [*answers.load(transaction, ids).values()], []) if edited else EditCarryOver()


def carry_out(transaction: Transaction, succession: EditCarryOver) -> None:
    """A text that has claims already, since it was here before, gets its edits at once."""
    kept_edits.drop(transaction, succession.claimed)
    waiting = {key: own for key, own in succession.waiting.items() if own}
    known = derivations.accounts(transaction, waiting) if waiting else {}
    done = {*known, *map(kept_key, known)}
    claim_edits.save(transaction, {key: own for key, own in waiting.items() if key not in done})
    edited = {
        key: replace(new, decomposer=derivations.EDITED)
        for key, account in known.items()
        if (new := claim_edits.apply(account, waiting[key])) != account
    }
    if edited:
        derivations.save_accounts(transaction, edited)
        users = [id for id, answer in _all(transaction) if edited.keys() & drafts([answer]).keys()]
        term_plans.clear(transaction, users)


def upcoming(transaction: Transaction, texts: Mapping[str, UnsplitText], anew: bool) -> dict[str, Account]:
    """The claims that these texts would have after a run with the rules. Nothing is stored."""
    if anew:
        held = _held(transaction, texts)
        return {key: claim_edits.apply(own.by_rules(), held.get(key, [[]])[0]) for key, own in texts.items()}
    known = derivations.accounts(transaction, texts)
    split, edited = claim_edits.carried(
        transaction, {k: own.by_rules() for k, own in texts.items() if k not in known}
    )
    return known | split | edited


def _edits_by_key(transaction: Transaction) -> dict[str, list[Edit]]:
    """The edits of every text in the project, which outlast splitting it anew."""
    if not (keys := derivations.edited_keys(transaction)):
        return {}
    used = (drafts([answer]) for _, answer in _all(transaction))
    held = _held(transaction, {key: draft for own in used for key, draft in own.items() if key in keys})
    return {key: own for key, (own, _) in held.items()}


def forget_claims(transaction: Transaction) -> set[str]:
    """Drop all that models derived, and every term. Return the metrics that had terms."""
    made = _edits_by_key(transaction)
    claim_edits.save(transaction, made)
    for key in made:
        derivations.forget(transaction, key)
    kept_edits.drop_all(transaction, kept_key(""))
    derivations.clear(transaction)
    return term_plans.clear(transaction)


def _held(
    transaction: Transaction, texts: Mapping[str, UnsplitText]
) -> dict[str, tuple[list[Edit], list[Edit]]]:
    """For each text that has any: a person's edits, and the claims that the rules would not make again."""
    waiting = claim_edits.load(transaction, (name for key in texts for name in (key, kept_key(key))))
    held = {
        key: (waiting.get(key, []), waiting.get(kept_key(key), []))
        for key in texts
        if key in waiting or kept_key(key) in waiting
    }
    special = derivations.made_by_others(transaction, texts, (DECOMPOSER, GIVEN))
    splits = derivations.accounts(transaction, special, edited=False)
    for key, account in derivations.accounts(transaction, special).items():
        ruled = texts[key].by_rules()
        split = splits.get(key, ruled)
        every = [
            Edit(text, claim_edits.texts_of(ruled, text), claim_edits.texts_of(split, text))
            for text in dict.fromkeys(sentence.text for sentence in split.sentences)
        ]
        inherited = [] if split.decomposer in (DECOMPOSER, GIVEN) else every
        held[key] = claim_edits.difference(split, account, ruled), inherited
    return held


def _seats(held: Iterable[Answer]) -> Iterator[tuple[str, str, UnsplitText]]:
    """For each answer and reference: a key for whose it is, the key of its claims, and its draft."""
    for answer in held:
        yield (
            digest("prediction of", answer.system, answer.query_id),
            prediction_key(answer),
            UnsplitText(answer, False),
        )
        if key := reference_key(answer):
            yield digest("reference of", answer.system, answer.query_id), key, UnsplitText(answer, True)


def _all(transaction: Transaction) -> Iterator[tuple[int, Answer]]:
    for page in pages([heading.id for heading in answers.headings(transaction)], ANSWERS):
        yield from answers.load(transaction, page).items()
