"""The battles behind one cell of the win matrix."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ragjury.annotation.battles.project_votes import IDENTICAL
from ragjury.arena.leaderboard.results import BattlePage, BattleRecord, BattleVote
from ragjury.arena.leaderboard.vote_selection import same_language
from ragjury.records import InputError, Vote


def page(votes: Sequence[Vote], system: str, language: str | None, offset: int, limit: int) -> BattlePage:
    """Group two systems' votes by battle. Those that people voted on come first."""
    if offset < 0 or limit < 0:
        raise InputError(f"The offset and the limit must be 0 or more, not {offset} and {limit}.")
    grouped: dict[Hashable, list[Vote]] = defaultdict(list)
    for number, vote in enumerate(votes):
        if not language or same_language(vote.language, language):
            battle = vote.query_id, vote.language, vote.battle or _sides(vote, system)
            grouped[battle if vote.query_id else number].append(vote)
    ordered = sorted(grouped.values(), key=lambda own: not any(vote.human for vote in own))
    return BattlePage(len(ordered), tuple(_record(own, system) for own in ordered[offset : offset + limit]))


def _record(votes: Sequence[Vote], system: str) -> BattleRecord:
    def ballots(human: bool) -> tuple[BattleVote, ...]:
        return tuple(
            BattleVote(
                vote.rater,
                vote.share if vote.share is None or vote.first == system else 1 - vote.share,
                vote.both_bad,
                vote.reason,
            )
            for vote in votes
            if vote.human == human and vote.rater != IDENTICAL
        )

    head = votes[0]
    text, rival_text = _sides(head, system) or (None, None)
    return BattleRecord(
        query_id=head.query_id,
        query=head.query,
        language=head.language,
        text=text,
        rival_text=rival_text,
        people=ballots(human=True),
        judges=ballots(human=False),
        identical=any(vote.rater == IDENTICAL for vote in votes),
    )


def _sides(vote: Vote, system: str) -> tuple[str, str] | None:
    return vote.texts if vote.texts is None or vote.first == system else (vote.texts[1], vote.texts[0])
