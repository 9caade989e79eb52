"""Finds the answer, the sources and the tokens in a system's reply, and notices when they have moved."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import ValidationError

from ragjury.collection.targets import Failure, Response
from ragjury.formats.headers import fold
from ragjury.formats.layouts import SOURCE_IDS, SOURCE_PATHS, SOURCE_TEXTS
from ragjury.formats.native import SourceRow
from ragjury.records import InputError

# Folded names, the likeliest first.
_ANSWERS = ("answer", "response", "reply", "result", "output", "outputtext", "completion", "generatedtext")
_ANSWERS_TOO = ("text", "content", "message", "token", "delta")
_SOURCES = (
    *("sources", "sourcedocuments", "sourcenodes", "contexts", "retrievedcontexts", "context", "documents"),
    *("docs", "passages", "chunks", "retrieved", "evidence", "citations", "references"),
)
_NAMES = ("source", "url", "uri", "name", "title")
_TOKENS = (
    ("prompttokens", "inputtokens", "promptevalcount"),
    ("completiontokens", "outputtokens", "evalcount"),
)
_DEEPEST, _MOST_NAMED, _LONGEST_RAW = 5, 12, 4000
# As a path of sources: there are none to read.
_NONE = "none"


class Shape:
    """A path that is not given is detected in the first reply that has it, and holds for the rest."""

    def __init__(self, answer_path: str | None, sources_path: str | None) -> None:
        given = {"answer": answer_path, "sources": sources_path}
        self.paths = {name: _checked(name, path) for name, path in given.items() if path and path.strip()}
        self._lock = threading.Lock()

    def read(self, events: Sequence[Any]) -> Response:
        """`events` is one reply, or the pieces of one that was streamed."""
        with self._lock:
            found = self._detected(events) | self.paths
            text = _joined(found.get("answer"), events)
            if text is None:
                raise _misplaced("answer", "text", found.get("answer"), events)
            if not text.strip():
                raise Failure("empty", "The answer is empty.", passing=True)
            sources = _sources(found["sources"], events) if found.get("sources", _NONE) != _NONE else None
            self.paths.update(found)
        raw = "\n".join(json.dumps(event, ensure_ascii=False, indent=1) for event in events[:20])
        return Response(
            text, sources, _tokens(events, _TOKENS[0]), _tokens(events, _TOKENS[1]), raw[:_LONGEST_RAW]
        )

    def so_far(self, events: Sequence[Any]) -> str:
        return _joined(self.paths.get("answer") or self._detected(events).get("answer"), events) or ""

    def _detected(self, events: Sequence[Any]) -> dict[str, str]:
        if len(self.paths) == 2:
            return {}
        members = [member for event in (*events[:20], *events[20:][-5:]) for member in _members(event)]
        lists = [(path, name) for path, name, value in members if isinstance(value, list)]
        found = {"sources": _likeliest(lists, _SOURCES)}
        inside = tuple(f"{path}[" for path, name in lists if name in _SOURCES)
        texts = [
            (p, name) for p, name, value in members if isinstance(value, str) and not p.startswith(inside)
        ]
        found["answer"] = (
            "@" if events and isinstance(events[0], str) else _likeliest(texts, _ANSWERS + _ANSWERS_TOO)
        )
        return {name: path for name, path in found.items() if path}


def _checked(name: str, path: str) -> str:
    """JSONPath's $.a, and a.0 for a[0], are taken too."""
    path = re.sub(r"\.(\d+)(?=[.\[]|$)", r"[\1]", re.sub(r"^\$?\.|^\$(?=\[)", "", path.strip()))
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise InputError(
            f'--{name}-path "{path}" is not a path such as data.answer or hits[*].text.'
        ) from None
    return path


def _search(path: str, event: Any) -> Any:
    try:
        return jmespath.search(path, event)
    except JMESPathError:
        return None


def _joined(path: str | None, events: Sequence[Any]) -> str | None:
    """A stream may send the new piece each time, or all of the text so far."""
    pieces = [piece for event in events if path and isinstance(piece := _search(path, event), str)]
    text = ""
    for piece in pieces:
        text = piece if len(text) > 3 and piece.startswith(text) else text + piece
    return text if pieces else None


def _sources(path: str, events: Sequence[Any]) -> list[SourceRow]:
    given = [found for event in events if (found := _search(path, event)) is not None]
    if not given:
        raise _misplaced("sources", "list", path, events)
    listed: Any = next((found for found in reversed(given) if found), [])
    return [_source(item, path) for item in (listed if isinstance(listed, list) else [listed])]


def _source(item: Any, path: str) -> SourceRow:
    """LangChain keeps a source's name under "metadata", and LlamaIndex its text under "node"."""
    item = item[0] if isinstance(item, list) and item else item
    if isinstance(item, str):
        return SourceRow(text=item)
    cells: dict[str, Any] = {}
    for _, name, value in _members(item):
        if isinstance(value, str | int | float) and value != "":
            cells.setdefault(name, value)
    id, text, file = (
        next((str(cells[name]) for name in names if name in cells), None)
        for names in ((*SOURCE_IDS, *SOURCE_PATHS, *_NAMES), SOURCE_TEXTS, SOURCE_PATHS)
    )
    row = {"id": str(item) if isinstance(item, int) else id, "text": text, "title": cells.get("title")}
    times = {name: cells.get(name) for name in ("start", "end")}
    try:
        return SourceRow.model_validate(row | ({} if text else {"path": file} | times))
    except ValidationError:
        raise Failure(
            "format",
            f'A source at "{path}" has neither a text nor an id: it has {_named([item])}. Say which is '
            "which, as in --sources-path 'hits[*].{id: key, text: words}'",
        ) from None


def _tokens(events: Sequence[Any], names: Sequence[str]) -> int | None:
    counts = (value for event in events[::-1][:5] for _, name, value in _members(event) if name in names)
    return next((count for count in counts if type(count) is int and 0 <= count < 2**40), None)


def _misplaced(name: str, kind: str, path: str | None, events: Sequence[Any]) -> Failure:
    lack = f'has no {kind} at "{path}"' if path else f"has no {name} under a usual name"
    return Failure("format", f"The reply {lack}. It has {_named(events)}. Say where with --{name}-path.")


def _named(events: Sequence[Any]) -> str:
    paths = list(
        dict.fromkeys(p for e in events[:5] for p, _, value in _members(e) if not isinstance(value, dict))
    )
    return (
        ", ".join(path[:60] for path in paths[:_MOST_NAMED]) + ", …" * (len(paths) > _MOST_NAMED) or "no keys"
    )


def _likeliest(members: Sequence[tuple[str, str]], names: Sequence[str]) -> str | None:
    return next((path for wanted in names for path, name in members if name == wanted), None)


def _members(value: Any) -> Iterator[tuple[str, str, Any]]:
    """The path, the folded name and the value of each member, the shallowest first.

    Of a list, only its first.
    """
    level = [("", value)]
    for _ in range(_DEEPEST):
        below = []
        for path, node in level:
            if isinstance(node, list) and node:
                below.append((f"{path}[0]", node[0]))
            for key, member in node.items() if isinstance(node, dict) else ():
                step = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
                below.append((f"{path}.{step}" if path else step, member))
                yield below[-1][0], fold(key), member
        level = below
