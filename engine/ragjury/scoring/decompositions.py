"""The claims of answers and references: supplied by the file, or decomposed once and then frozen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ragjury.claims import DECOMPOSER, decompose, parse_text
from ragjury.metrics import Account, Case
from ragjury.records import Answer, Claim, Sentence, digest
from ragjury.scoring.claim_edits import freeze
from ragjury.store import Database, Transaction, derivations

GIVEN = "given"
NO_ACCOUNT = Account((), (), "", GIVEN)


def prediction_key(answer: Answer) -> str:
    sentences = [(sentence.text, sentence.citations, *sentence.ranges) for sentence in answer.sentences]
    return digest(
        "prediction", answer.text, sentences, _supplied(answer.claims), answer.query, answer.history
    )


def reference_key(answer: Answer) -> str | None:
    reference = answer.reference
    if reference is None:
        return None
    return digest("reference", reference.text, _supplied(reference.claims), answer.query, answer.history)


@dataclass(frozen=True)
class UnsplitText:
    """An answer, or with `is_reference` its reference, before it has claims."""

    answer: Answer
    is_reference: bool

    @property
    def supplied(self) -> tuple[Claim, ...] | None:
        reference = self.answer.reference
        return reference.claims if self.is_reference and reference else self.answer.claims

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        if not self.is_reference:
            return self.answer.sentences
        # Markers in a reference count sources that no file lists.
        return tuple(replace(sentence, citations=()) for sentence in parse_text(self._text).sentences)

    def by_rules(self, name: str = DECOMPOSER) -> Account:
        if self.supplied is not None:
            return self.account(self.supplied, GIVEN)
        return self.account(decompose(self.sentences, self.answer.query, self.answer.history), name)

    def account(self, claims: tuple[Claim, ...], decomposer: str) -> Account:
        account = Account(self.sentences, claims, "", decomposer)
        if self.is_reference:
            restated = account.restate(self.sentences)
            plain = replace(account, claims=()).restate(self.sentences)
            return replace(account, text=self._text if restated == plain else restated)
        # Supplied sentences may leave part of the text out, and recall is judged on all of it.
        whole = parse_text(self._text, [source.id for source in self.answer.sources or ()]).sentences
        return replace(account, text=account.restate(whole or self.sentences))

    @property
    def _text(self) -> str:
        reference = self.answer.reference
        return reference.text if self.is_reference and reference else self.answer.text


def drafts(answers: Sequence[Answer]) -> dict[str, UnsplitText]:
    """The answers and their references, each once, by the key of its account."""
    found = {}
    for answer in answers:
        found[prediction_key(answer)] = UnsplitText(answer, is_reference=False)
        if key := reference_key(answer):
            found[key] = UnsplitText(answer, is_reference=True)
    return found


def load_accounts(database: Database, answers: Sequence[Answer]) -> list[tuple[Account, Account]]:
    """Return each answer's own account and its reference's.

    The rules split whatever has none yet. An LLM has had its turn before, in `split_job.py`.
    """
    wanted = drafts(answers)
    with database.read() as transaction:
        known = derivations.accounts(transaction, wanted)
    new = {key: draft.by_rules() for key, draft in wanted.items() if key not in known}
    if new:
        with database.write() as transaction:
            known |= freeze(transaction, new)
    return [accounts_of(answer, known) for answer in answers]


def accounts_of(answer: Answer, known: Mapping[str, Account]) -> tuple[Account, Account]:
    reference = reference_key(answer)
    return known[prediction_key(answer)], known[reference] if reference else NO_ACCOUNT


def unchanged(transaction: Transaction, cases: Mapping[int, Case]) -> set[int]:
    """The ids of the cases whose claims are still the stored ones."""
    keys = {id: (prediction_key(case.answer), reference_key(case.answer) or "") for id, case in cases.items()}
    stored = derivations.accounts(transaction, (key for pair in keys.values() for key in pair))
    return {
        id
        for id, case in cases.items()
        if [stored.get(key, NO_ACCOUNT).claims for key in keys[id]]
        == [case.prediction.claims, case.reference.claims]
    }


def _supplied(claims: tuple[Claim, ...] | None) -> object:
    return claims and [(c.text, c.sentences, c.citations, c.weight) for c in claims]
