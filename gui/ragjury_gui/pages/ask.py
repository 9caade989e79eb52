"""Ask: which of two live systems answers my own question better?"""

from typing import Any

from pydantic import Base64Bytes

from ragjury import InputError
from ragjury.annotation.display.answer_tree import prose
from ragjury.annotation.display.player_data import for_player
from ragjury.live.side_by_side import Duel, DuelSide, DuelVote
from ragjury.records import Answer, Source
from ragjury_gui.pages.page import Page
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace


def contenders(workspace: Workspace) -> dict[str, Any]:
    """The systems that can be asked, those to be saved here first, and the votes on them as they are."""
    live = workspace.project.live
    systems = [one for one in live.systems() if one.definition]
    present = {(one.name, one.definition.signature) for one in systems if one.definition}
    votes = [vote for vote in live.typed_votes() if {side[:2] for side in vote.sides} <= present]
    return {
        "systems": sorted(one.name for one in systems if one.named),
        "strange": [one.name for one in systems if not one.named],
        "votes": [(*(side.family for side in vote.sides), vote.share) for vote in votes],
    }


def ask(workspace: Workspace, question: str, one: str, other: str) -> None:
    workspace.asker.ask(question, one, other)


def duel(workspace: Workspace) -> dict[str, Any] | None:
    """Polled while the answers grow. It holds no name and no mark until the vote is cast."""
    if not (current := workspace.asker.duel):
        return None
    return {
        "id": current.id,
        "question": current.question,
        "choice": current.choice,
        "problem": for_page(current.problem),
        "sides": [_side(workspace, corner) for corner in current.corners],
    }


def vote(workspace: Workspace, id: str, choice: DuelVote, voter: str = "") -> None:
    _current(workspace, id).vote(choice, voter.strip())


def undo_vote(workspace: Workspace, id: str) -> None:
    _current(workspace, id).undo()


def stop(workspace: Workspace, id: str) -> None:
    _current(workspace, id).cancel()


def hear(workspace: Workspace, sound: Base64Bytes) -> str:
    return workspace.project.live.hear(sound)


def _current(workspace: Workspace, id: str) -> Duel:
    if not (current := workspace.asker.duel) or current.id != id:
        raise InputError("Another question has been asked since, perhaps in another tab.")
    return current


def _side(workspace: Workspace, corner: DuelSide) -> dict[str, Any]:
    answer = corner.answer and _answer(corner.answer)
    return vars(corner) | {"answer": answer, "error": for_page(corner.error)}


def _answer(answer: Answer) -> dict[str, Any]:
    def source(own: Source) -> dict[str, Any]:
        told = {
            "id": own.id,
            "digest": own.digest,
            "text": own.text,
            "problem": own.problem and for_page(own.problem),
        }
        return told | {"cited": own.id in answer.citations, "passage": own.media and for_player(own)}

    return {"prose": prose(answer), "sources": list(map(source, answer.sources or ()))}


PAGE = Page("ask", "Ask", (contenders, ask, duel, vote, undo_vote, stop, hear))
