"""Votes from the Ask page as the arena's. Their voters chose the questions, so they never calibrate."""

from collections.abc import Iterator, Sequence

from ragjury.evidence.language import language_of
from ragjury.formats import text_id
from ragjury.records import Vote
from ragjury.records.runs import Run
from ragjury.store import Transaction, runs, typed_votes
from ragjury.store.typed_votes import Side


def typed(transaction: Transaction, between: Sequence[str] = ()) -> Iterator[Vote]:
    cast = typed_votes.load(transaction)
    history = runs.listing(transaction) if cast else []
    for vote in cast:
        first, second = (system_of(side, vote.created, history) for side in vote.sides)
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


def system_of(side: Side, when: str, history: Sequence[Run]) -> str:
    """The last run of the same definition before the vote, or else the first after it, or the live system."""
    own = [run for run in history if (run.family, run.signature) == (side.family, side.signature)]
    before = [run for run in own if run.started <= when]
    return before[-1].system if before else own[0].system if own else side.family
