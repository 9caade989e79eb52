"""Votes from the Ask page as the arena's. Their voters chose the questions, so they never calibrate."""

from collections.abc import Iterator, Sequence

from ragjury.formats.answers.topics import text_id
from ragjury.records import Vote
from ragjury.store import Transaction, ask_votes, live_runs
from ragjury.store.ask_votes import Side, TypedVote
from ragjury.store.live_runs import Version
from ragjury.text.language import language_of


def typed(transaction: Transaction, between: Sequence[str] = ()) -> Iterator[Vote]:
    cast = ask_votes.load(transaction)
    history = live_runs.versions(transaction) if cast else []
    names = _names_without_runs(cast, history)
    for vote in cast:
        first, second = (
            names.get((side.family, side.signature)) or _run_of(side, vote.created, history)
            for side in vote.sides
        )
        if not between or {first, second} <= set(between):
            yield Vote(
                first,
                second,
                vote.share,
                query_id=f"typed-{text_id(vote.query, ())}",
                rater=vote.rater,
                both_bad=vote.both_bad,
                language=language_of(vote.query, {}),
                battle=vote.id,
                query=vote.query,
                texts=(vote.sides[0].text, vote.sides[1].text),
                drawn=False,
                typed=True,
            )


def _run_of(side: Side, when: str, history: Sequence[Version]) -> str:
    """The last run of the same definition before the vote, or else the first after it."""
    own = [run for run in history if (run.family, run.signature) == (side.family, side.signature)]
    return next((run for run in reversed(own) if run.started <= when), own[0]).system


def _names_without_runs(cast: Sequence[TypedVote], history: Sequence[Version]) -> dict[tuple[str, str], str]:
    """Of a system's definitions that never had a run, the last has its name, and the others are numbered."""
    ran = {(run.family, run.signature) for run in history}
    voted = dict.fromkeys((side.family, side.signature) for vote in cast for side in vote.sides)
    names = {}
    for family in {family for family, _ in voted}:
        own = [key for key in voted if key[0] == family and key not in ran]
        for number, key in enumerate(own, 1):
            names[key] = family if number == len(own) else f"{family} (earlier settings {number})"
    return names
