"""A project's votes, wherever they are kept: people's labels, the judge's verdicts, and imported files."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ragjury.annotation.battles.ask_votes import typed
from ragjury.annotation.battles.battle_index import BattleIndex
from ragjury.records import BATTLE, VOTES, Label, Vote
from ragjury.records.kinds import KINDS
from ragjury.store import Transaction, battles, checks, labels
from ragjury.store import votes as imported
from ragjury.store.battles import Pairing

# The rater of a tie between identical answers, which nobody was asked about.
IDENTICAL = "(identical answers)"
JUDGE_SETTING, NAMES_SETTING = "arena_judge", "arena_judge_names"


def load(transaction: Transaction, *, texts: bool = False, between: Sequence[str] = ()) -> list[Vote]:
    """People's votes, the judge's, the imported and the typed ones; or only those `between` two systems.

    A vote on one of the project's battles has its id, and its order. Judges' reasons come with `texts`.
    """
    return gather(transaction, texts=texts, between=between)[0]


def gather(
    transaction: Transaction, *, texts: bool = False, between: Sequence[str] = (), more: Iterable[Vote] = ()
) -> tuple[list[Vote], int]:
    """As `load`, with `more` from files. Also count the votes that are void because an answer changed."""
    index = BattleIndex(transaction, between)
    given = [label for label in labels.current(transaction) if label.subject.kind == BATTLE]
    fought = {row.check_id for row in index.pairings}
    stored = imported.load(transaction, texts or imported.any_texts(transaction), between)
    tied = [index.tie(vote, texts) for vote in (*stored, *more)]
    void = tied.count(None) + sum(label.check_id not in fought for label in given)
    people = list(_peoples(index, given, texts))
    judged = list(_judges(transaction, index, texts))
    ties = [*_identical(index, people, texts, human=True), *_identical(index, judged, texts, human=False)]
    return [*people, *judged, *ties, *filter(None, tied), *typed(transaction, between)], void


def judge_names(transaction: Transaction) -> dict[str, str]:
    """The spec that each judge of battles was last named by, by signature."""
    return dict(json.loads(transaction.setting(NAMES_SETTING) or "{}"))


def _peoples(index: BattleIndex, given: Iterable[Label], texts: bool) -> Iterator[Vote]:
    """A ruling takes the place of the votes that it settles. "Can't tell" is no vote."""
    by_check: dict[str, list[Label]] = defaultdict(list)
    for label in given:
        by_check[label.check_id].append(label)
    for battle in index.pairings:
        own = by_check.get(battle.check_id, ())
        drawn = any(label.origin in ("queue", "pack", "sample") for label in own)
        rulings = [label for label in own if label.origin == "ruling"]
        for label in rulings or [label for label in own if label.origin in VOTES]:
            choice = KINDS[BATTLE].choice(label.choice)
            if choice and choice.value is not None:
                yield index.vote(
                    battle,
                    choice.value,
                    texts,
                    rater=label.annotator,
                    both_bad=label.choice == "both_bad",
                    drawn=drawn and label.origin != "import",
                    reason=label.note,
                )


def _judges(transaction: Transaction, index: BattleIndex, texts: bool) -> Iterator[Vote]:
    if not (signature := transaction.setting(JUDGE_SETTING)):
        return
    name = judge_names(transaction).get(signature, signature)
    shares = checks.shares(transaction, signature)
    reasons = battles.reasons(transaction, signature, index.pairings) if texts else {}
    for battle in index.pairings:
        if battle.check_id in shares and not battle.identical:
            share, reason = shares[battle.check_id][0], reasons.get(battle.check_id, "")
            yield index.vote(battle, share, texts, human=False, rater=name, reason=reason)


def _identical(index: BattleIndex, given: Sequence[Vote], texts: bool, human: bool) -> Iterator[Vote]:
    """Ties for identical answers, at the rate at which the same two systems' other battles got votes.

    With none, systems that seldom differ would seem far apart. With all, they would swamp a small sample.
    A judge's ties have its name as their `reason`, so that they go with no other judge's votes.
    """
    if not given or not any(row.identical for row in index.pairings):
        return
    voted = Counter(frozenset((vote.first, vote.second)) for vote in given if vote.drawn)
    asked = Counter(frozenset((row.first, row.second)) for row in index.pairings if not row.identical)
    alike: dict[frozenset[str], list[Pairing]] = defaultdict(list)
    for row in sorted((row for row in index.pairings if row.identical), key=lambda row: row.check_id):
        alike[frozenset((row.first, row.second))].append(row)
    judge = "" if human else given[0].rater
    for pair, own in alike.items():
        rate = voted[pair] / asked[pair] if asked[pair] else voted.total() / max(asked.total(), 1)
        for number in range(math.floor(rate * len(own) + 0.5)):
            yield index.vote(own[number % len(own)], 0.5, texts, human=human, rater=IDENTICAL, reason=judge)
