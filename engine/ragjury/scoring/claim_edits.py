"""A person's edits belong to their sentences, and outlast the claims that they were made on.

The store holds a text's claims as they were split and, if edited, as they are now. The difference is
set aside whenever the text or its split changes, and applied to the claims that come next.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from ragjury.claims import DECOMPOSER
from ragjury.metrics import Account
from ragjury.records import Claim
from ragjury.store import Transaction, derivations, kept_edits


class Edit(NamedTuple):
    """The sentence has the claims `after`, as long as the rules read it as `before`.

    Claims that a file supplied may have no sentence. Then `after` stands in for the claims `before`.
    """

    sentence: str
    before: list[str]
    after: list[str]

    def fits(self, ruled: Account) -> bool:
        now = texts_of(ruled, self.sentence)
        if not self.sentence:
            return set(self.before) <= set(now)
        return now == self.before and any(own.text == self.sentence for own in ruled.sentences)


def difference(split: Account, edited: Account, ruled: Account) -> list[Edit]:
    """What makes `edited` of `split`. `ruled` is what the rules make of the same text."""
    edits = [
        Edit(sentence, texts_of(ruled, sentence), texts_of(edited, sentence))
        for sentence in dict.fromkeys(own.text for own in edited.sentences)
        if sentence and texts_of(split, sentence) != texts_of(edited, sentence)
    ]
    old, new = texts_of(split, ""), texts_of(edited, "")
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for step, start, end, first, last in steps:
        if step == "insert" and old:  # A claim was split, and one part kept its words.
            start, end, first, last = (start - 1, end, first - 1, last) if start else (0, 1, 0, last + 1)
        if step != "equal":
            edits.append(Edit("", old[start:end], new[first:last]))
    return edits


def apply(account: Account, edits: Iterable[Edit]) -> Account:
    """The claims take their citations from `account`, so a corrected marker counts."""
    claims = list(account.claims)
    for edit in edits:
        places = [
            place
            for place, claim in enumerate(claims)
            if account.context(claim) == edit.sentence and (edit.sentence or claim.text in edit.before)
        ]
        old = {claims[place].text: claims[place] for place in places}
        index = next((i for i, own in enumerate(account.sentences) if own.text == edit.sentence), None)
        if old:
            model, at = (
                next((c for c in old.values() if c.text not in edit.after), claims[places[0]]),
                places[0],
            )
        elif index is not None:
            model = Claim("", (index,), account.sentences[index].citations)
            at = sum(claim.sentences[:1] < (index,) for claim in claims)
        else:
            continue
        claims = [claim for place, claim in enumerate(claims) if place not in places]
        claims[at:at] = [old.get(text) or replace(model, text=text) for text in edit.after]
    return replace(account, claims=tuple(claims))


def save(transaction: Transaction, edits: Mapping[str, Sequence[Edit]]) -> None:
    kept_edits.save(transaction, {key: own for key, own in edits.items() if own})


def load(transaction: Transaction, keys: Iterable[str]) -> dict[str, list[Edit]]:
    return {key: [Edit(*edit) for edit in own] for key, own in kept_edits.load(transaction, keys).items()}


def kept_key(key: str) -> str:
    """Under this, the claims that a text's unchanged sentences had from an LLM or from earlier rules."""
    return f"kept:{key}"


def carried(transaction: Transaction, fresh: Mapping[str, Account]) -> list[dict[str, Account]]:
    """These new accounts with the claims that they inherit, and then those that have edits, edited."""
    waiting = load(transaction, (name for key in fresh for name in (key, kept_key(key))))
    split = dict(fresh)
    for key in (key for key in fresh if kept_key(key) in waiting):
        split[key] = own = apply(fresh[key], waiting[kept_key(key)])
        if own.decomposer == DECOMPOSER and own != fresh[key]:
            split[key] = replace(own, decomposer=f"{DECOMPOSER}+kept")
    edited = {
        key: replace(apply(account, waiting[key]), decomposer=derivations.EDITED)
        for key, account in split.items()
        if key in waiting
    }
    return [split, edited]


def freeze(transaction: Transaction, fresh: Mapping[str, Account]) -> dict[str, Account]:
    """Store newly split claims, and return them as they now stand."""
    split, edited = carried(transaction, fresh)
    derivations.save_accounts(transaction, split)
    derivations.save_accounts(transaction, edited)
    kept_edits.drop(transaction, [*edited, *(kept_key(key) for key in split if split[key] is not fresh[key])])
    return split | edited


def texts_of(account: Account, sentence: str) -> list[str]:
    return [claim.text for claim in account.claims if account.context(claim) == sentence]
