"""A battle as a voter sees it: two answers in an order of the voter's own, and no name."""

from dataclasses import dataclass

from ragjury.annotation.display.answer_tree import Node, prose
from ragjury.records import Answer, Battle, digest
from ragjury.records.labels import Side


@dataclass(frozen=True)
class ShownAnswer:
    """`sources` and `recording` are digests. Citations, here and in `prose`, count the sources from 1."""

    side: Side
    prose: list[Node]
    sources: tuple[str, ...]
    cited: tuple[int, ...]
    recording: str | None
    incomplete: bool


@dataclass(frozen=True)
class Ballot:
    """`turns` holds (role, text) for what came before the query."""

    turns: tuple[tuple[str, str], ...]
    left: ShownAnswer
    right: ShownAnswer


def left_side(annotator: str, check_id: str) -> Side:
    """A coin that always falls the same way for one person and one battle."""
    return "second" if int(digest(annotator.casefold(), check_id), 16) % 2 else "first"


def ballot(battle: Battle, annotator: str) -> Ballot:
    shown = [_shown("first", battle.first), _shown("second", battle.second)]
    if left_side(annotator, battle.id) == "second":
        shown.reverse()
    return Ballot(battle.first.history or battle.second.history, *shown)


def _shown(side: Side, answer: Answer) -> ShownAnswer:
    sources, cited = answer.sources or (), set(answer.citations)
    return ShownAnswer(
        side=side,
        prose=prose(answer),
        sources=tuple(source.digest for source in sources),
        cited=tuple(number for number, source in enumerate(sources, 1) if source.id in cited),
        recording=answer.recording.digest if answer.recording else None,
        incomplete=answer.incomplete,
    )
