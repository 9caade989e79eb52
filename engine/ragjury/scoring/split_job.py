"""Has an LLM split answers and references into claims, before the rules get to them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ragjury import jobs
from ragjury.claims import DECOMPOSER
from ragjury.claims.llm_decomposer import LlmDecomposer, Text
from ragjury.metrics import Account
from ragjury.models.cancellation import stop_if_cancelled
from ragjury.models.llm.chat import Usage
from ragjury.records import ModelError, Watcher, digest
from ragjury.records.batches import ANSWERS, batches, pages
from ragjury.records.remedies import Remedy, restated
from ragjury.scoring.claim_carry_over import forget_claims
from ragjury.scoring.claim_edits import freeze
from ragjury.scoring.decompositions import UnsplitText, drafts
from ragjury.store import Database, Transaction, answers, derivations

RULES = "rules"
# Scores carry this name where the rules stood in for an LLM that failed.
FALLBACK = f"{DECOMPOSER}-fallback"

_STAGE = "Splitting answers into claims with the LLM"
_AGAIN = "Asking again for the claims that the LLM did not give"
_TEXTS_PER_WORKER = 4
# When a batch of this many fails throughout, the fault is the model's or the server's, not the texts'.
_OUTAGE = 4

_Waiting = tuple[str, UnsplitText]
_Keep = Callable[[Transaction, dict[str, Account]], None]


@dataclass(frozen=True)
class SplitStatus:
    """The texts that are `waiting` for claims, and for the others how many each decomposer `made`."""

    waiting: dict[str, UnsplitText]
    made: Counter[str]

    def frozen(self, decomposer: LlmDecomposer | None) -> int:
        """How many keep the claims of another decomposer than this one, or than the rules."""
        own = (decomposer.name if decomposer else DECOMPOSER, FALLBACK)
        return sum(count for name, count in self.made.items() if name not in own)


def survey(database: Database, anew: bool = False) -> SplitStatus:
    """Claims that a file supplied are no decomposer's business. Edited ones are only when split `anew`."""
    with database.read() as transaction:
        ids = [heading.id for heading in answers.headings(transaction)]
    waiting, makers = {}, {}
    for page in pages(ids, ANSWERS):
        with database.read() as transaction:
            found = drafts(list(answers.load(transaction, page).values()))
            known = derivations.load(transaction, found)
        for key, draft in found.items():
            maker = known[key][0] if key in known else None
            if (
                draft.supplied is not None
                or (maker == derivations.EDITED and not anew)
                or not draft.sentences
            ):
                continue
            if anew or maker is None:
                waiting[key] = draft
            else:
                makers[key] = maker
    return SplitStatus(waiting, Counter(makers.values()))


class SplitJob(jobs.Job[LlmDecomposer, _Waiting, tuple[str, Account]]):
    """Splits these texts, and hands their claims to `keep`. One that the LLM fails on stays `waiting`."""

    def __init__(
        self, decomposer: LlmDecomposer, waiting: Mapping[str, UnsplitText], stage: str, keep: _Keep
    ) -> None:
        self.model, self.chat, self.account, self.stage = decomposer, decomposer.chat, decomposer.name, stage
        self.waiting, self._todo, self._keep = dict(waiting), list(waiting.items()), keep

    def __len__(self) -> int:
        return len(self._todo)

    def pending(self) -> Iterator[Sequence[_Waiting]]:
        return batches(self._todo, _TEXTS_PER_WORKER * self.model.chat.workers)

    def cost(self, batch: Sequence[_Waiting]) -> Usage:
        return self.model.estimate([_text(draft) for _, draft in batch])

    @staticmethod
    def work(model: LlmDecomposer, batch: Sequence[_Waiting]) -> list[tuple[str, Account]]:
        found = zip(batch, model.decompose_many([_text(draft) for _, draft in batch]), strict=True)
        return [(key, draft.account(own, model.name)) for (key, draft), own in found if own is not None]

    def save(self, transaction: Transaction, outputs: Sequence[tuple[str, Account]]) -> None:
        self._keep(transaction, dict(outputs))
        for key, _ in outputs:
            del self.waiting[key]


class _FirstSplitJob(SplitJob):
    """Stops at an outage, which asking again would only prolong."""

    @staticmethod
    def work(model: LlmDecomposer, batch: Sequence[_Waiting]) -> list[tuple[str, Account]]:
        made = SplitJob.work(model, batch)
        if not made and len(batch) >= _OUTAGE:
            stop_if_cancelled()
            raise ModelError(
                f"The LLM could not split any of {len(batch)} texts into claims. {restated(model.problem)} "
                f"Score again to go on, or {Remedy.USE_RULES}."
            )
        return made


def split(database: Database, decomposer: LlmDecomposer, spec: str, anew: bool, watch: Watcher) -> None:
    """Freeze the claims of every text that has none, and remember the decomposer.

    With `anew` the old claims go only once every text has new ones, which wait under other keys until
    then.
    """
    waiting = survey(database, anew).waiting

    def adopt(transaction: Transaction, accounts: dict[str, Account]) -> None:
        transaction.set_setting("decomposer_spec", spec)
        freeze(transaction, accounts)

    if not anew:
        _split(database, decomposer, waiting, adopt, watch)
        return
    staged = {key: digest("next", decomposer.name, key) for key in waiting}
    with database.read() as transaction:
        ready = derivations.accounts(transaction, staged.values())
    new = {key: ready[name] for key, name in staged.items() if name in ready}

    def stage(transaction: Transaction, accounts: dict[str, Account]) -> None:
        new.update(accounts)
        derivations.save_accounts(transaction, {staged[key]: own for key, own in accounts.items()})

    _split(database, decomposer, {k: draft for k, draft in waiting.items() if k not in new}, stage, watch)
    with database.write() as transaction:
        forget_claims(transaction)
        adopt(transaction, new)


def _split(
    database: Database,
    decomposer: LlmDecomposer,
    waiting: Mapping[str, UnsplitText],
    keep: _Keep,
    watch: Watcher,
) -> None:
    """A text that fails is asked again at the end, by when an outage has passed or shown itself."""
    first = _FirstSplitJob(decomposer, waiting, _STAGE, keep)
    jobs.run(first, database, watch)
    again = SplitJob(decomposer, first.waiting, _AGAIN, keep)
    jobs.run(again, database, watch)
    with database.write() as transaction:
        keep(transaction, {key: draft.by_rules(FALLBACK) for key, draft in again.waiting.items()})


def notes_on(splits: SplitStatus, decomposer: LlmDecomposer | None, named: bool) -> Iterator[str]:
    """`named` says that the user has just asked for this decomposer."""
    of_all = f"of {splits.made.total()} answers and references"
    if named and (frozen := splits.frozen(decomposer)):
        yield (
            f"{frozen} {of_all} keep the claims that they had, so this decomposer was not used on them. "
            f"{Remedy.SPLIT_AGAIN}"
        )
    if decomposer and splits.made[FALLBACK]:
        yield (
            f"The LLM failed to split {splits.made[FALLBACK]} {of_all}, so the rules split "
            f"those.{Remedy.SPLIT_ALL_AGAIN}"
        )


def _text(draft: UnsplitText) -> Text:
    return draft.sentences, draft.answer.query, draft.answer.history
