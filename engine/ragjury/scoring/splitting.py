"""Has an LLM split answers and references into claims, before the rules get to them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ragjury.claims import DECOMPOSER
from ragjury.claims.llm import LlmDecomposer, Text
from ragjury.metrics import Account
from ragjury.records import ModelError, Progress, Watcher, digest
from ragjury.scoring.accounts import Draft, drafts
from ragjury.scoring.edits import freeze
from ragjury.scoring.metering import Meter
from ragjury.scoring.paging import ANSWERS, batches, pages
from ragjury.scoring.succession import forget_claims
from ragjury.store import Database, answers, derivations, raters

RULES = "rules"
# Scores carry this name where the rules stood in for an LLM that failed.
FALLBACK = f"{DECOMPOSER}-fallback"

_STAGE = "Splitting answers into claims with the LLM"
_AGAIN = "Asking again for the claims that the LLM did not give"
_TEXTS_PER_WORKER = 4
# When a batch of this many fails throughout, the fault is the model's or the server's, not the texts'.
_OUTAGE = 4


@dataclass(frozen=True)
class Splits:
    """The texts that are `waiting` for claims, and for the others how many each decomposer `made`."""

    waiting: dict[str, Draft]
    made: Counter[str]

    def frozen(self, decomposer: LlmDecomposer | None) -> int:
        """How many keep the claims of another decomposer than this one, or than the rules."""
        own = (decomposer.name if decomposer else DECOMPOSER, FALLBACK)
        return sum(count for name, count in self.made.items() if name not in own)

    def texts(self) -> list[Text]:
        return [_text(draft) for draft in self.waiting.values()]


def survey(database: Database, anew: bool = False) -> Splits:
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
    return Splits(waiting, Counter(makers.values()))


def split(database: Database, decomposer: LlmDecomposer, spec: str, anew: bool, watch: Watcher) -> set[str]:
    """Freeze the claims of every text that has none, batch by batch, and remember the decomposer.

    With `anew` the old claims go only once every text has new ones, which wait under other keys until
    then. Return the metrics that lost their terms.
    """
    waiting = survey(database, anew).waiting
    if not anew:
        for accounts in _accounts(database, decomposer, waiting, watch):
            with database.write() as transaction:
                transaction.set_setting("decomposer_spec", spec)
                freeze(transaction, accounts)
        return set()
    staged = {key: digest("next", decomposer.name, key) for key in waiting}
    with database.read() as transaction:
        ready = derivations.accounts(transaction, staged.values())
    new = {key: ready[name] for key, name in staged.items() if name in ready}
    for accounts in _accounts(
        database, decomposer, {k: d for k, d in waiting.items() if k not in new}, watch
    ):
        new |= accounts
        with database.write() as transaction:
            derivations.save_accounts(transaction, {staged[key]: own for key, own in accounts.items()})
    with database.write() as transaction:
        dropped = forget_claims(transaction)
        transaction.set_setting("decomposer_spec", spec)
        freeze(transaction, new)
    return dropped


def notes_on(splits: Splits, decomposer: LlmDecomposer | None, named: bool) -> Iterator[str]:
    """`named` says that the user has just asked for this decomposer."""
    of_all = f"of {splits.made.total()} answers and references"
    if named and (frozen := splits.frozen(decomposer)):
        yield (
            f"{frozen} {of_all} keep the claims that they had, so this decomposer was not used on them. "
            "Add --rederive to split them again."
        )
    if decomposer and splits.made[FALLBACK]:
        yield (
            f"The LLM failed to split {splits.made[FALLBACK]} {of_all}, so the rules split those. "
            "Add --rederive to split them all again."
        )


def _accounts(
    database: Database, decomposer: LlmDecomposer, waiting: Mapping[str, Draft], watch: Watcher
) -> Iterator[dict[str, Account]]:
    """A text that fails is asked again at the end, by when an outage has passed or shown itself."""
    failed: list[str] = []
    for batch, made in _ask(database, decomposer, waiting, list(waiting), _STAGE, watch):
        if not made and len(batch) >= _OUTAGE:
            raise ModelError(
                f"The LLM could not split any of {len(batch)} texts into claims. {decomposer.problem} "
                "Score again to go on, or use --decomposer rules."
            )
        failed += [key for key in batch if key not in made]
        if made:
            yield made
    for _, made in _ask(database, decomposer, waiting, list(failed), _AGAIN, watch):
        failed = [key for key in failed if key not in made]
        if made:
            yield made
    yield {key: waiting[key].by_rules(FALLBACK) for key in failed}


def _ask(
    database: Database,
    decomposer: LlmDecomposer,
    waiting: Mapping[str, Draft],
    keys: Sequence[str],
    stage: str,
    watch: Watcher,
) -> Iterator[tuple[Sequence[str], dict[str, Account]]]:
    done = 0
    for batch in batches(keys, _TEXTS_PER_WORKER * decomposer.chat.workers):
        watch(Progress(stage, done, len(keys)))
        with Meter(database, decomposer.name, decomposer) as meter:
            found = decomposer.decompose_many([_text(waiting[key]) for key in batch])
        with database.write() as transaction:
            raters.add_cost(transaction, decomposer.name, meter.cost)
        if all(own is None for own in found):
            watch(Progress(stage, done, len(keys)))  # A cancelled run is no outage.
        made = zip(batch, found, strict=True)
        yield batch, {key: waiting[key].account(own, decomposer.name) for key, own in made if own is not None}
        done += len(batch)
    if keys:
        watch(Progress(stage, done, len(keys)))


def _text(draft: Draft) -> Text:
    return draft.sentences, draft.answer.query, draft.answer.history
