"""The query and the two answers of a vote, where its row holds them."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ragjury.formats.tables.cell_literals import read_cell

_ANSWERS = (("answer_a", "answer_b"), ("response_a", "response_b"), ("left_text", "right_text"))
TEXT_COLUMNS = ("conversation_a", "states", "g1_user_prompt", *(first for first, _ in _ANSWERS))
_QUESTION = re.compile(r"\[User Question\]\n(.*?)\n\n\[The Start of", re.DOTALL)
_SHOWN = re.compile(
    r"\[The Start of Assistant ([AB])'s Answer\]\n(.*?)\n\[The End of Assistant \1", re.DOTALL
)


def contents(get: Callable[..., Any]) -> tuple[str, tuple[str, str] | None]:
    """`get` finds a cell by its column's name. An answer of several turns is all of them, joined."""
    sides = [unpacked(get("conversation_a")), unpacked(get("conversation_b"))]
    if isinstance(states := get("states"), list) and len(states) == 2:
        sides = [_logged(state) for state in states]
    if all(isinstance(side, list) for side in sides):
        (query, one), (_, other) = map(_turns, sides)
        return query, (one, other) if one or other else None
    if isinstance(prompt := get("g1_user_prompt"), str):
        question, shown = _QUESTION.search(prompt), dict(_SHOWN.findall(prompt))
        return question[1] if question else "", (shown["A"], shown["B"]) if len(shown) == 2 else None
    for first, second in _ANSWERS:
        if isinstance(get(first, second), str):
            return "", (str(get(first) or ""), str(get(second) or ""))
    return "", None


def unpacked(cell: Any) -> Any:
    """A CSV spells a list as text."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError):
            return read_cell(cell).value
    return cell


def _logged(state: Any) -> list[dict[str, Any]] | None:
    """After `offset` canned messages, the user and the model take turns."""
    if not isinstance(state, dict) or not isinstance(messages := state.get("messages"), list):
        return None
    offset = state["offset"] if isinstance(state.get("offset"), int) else 0
    return [
        {"role": "assistant" if number % 2 else "user", "content": message[-1]}
        for number, message in enumerate(messages[offset:])
        if isinstance(message, list) and message
    ]


def _turns(conversation: list[Any]) -> tuple[str, str]:
    def said(role: str) -> list[str]:
        own = (turn for turn in conversation if isinstance(turn, dict) and turn.get("role") == role)
        return [_text(turn.get("content")) for turn in own]

    return "\n\n".join(said("user")), "\n\n".join(said("assistant"))


def _text(content: Any) -> str:
    """Newer files give a message as a list of parts."""
    if isinstance(content, list):
        return "\n".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return str(content or "")
