"""Finds the answer, the sources and the tokens in a system's reply, and notices when they have moved."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import ValidationError

from ragjury.formats.answers.column_layouts import SOURCE_IDS, SOURCE_PATHS, SOURCE_TEXTS
from ragjury.formats.answers.native_rows import SourceRow
from ragjury.formats.tables.headers import fold
from ragjury.live.systems.protocol import AskFailure, SystemResponse
from ragjury.records import InputError
from ragjury.records.remedies import Remedy, StoredRemedy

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
# The kinds of event whose text is no part of the answer.
_ASIDE = re.compile(
    r"status|progress|think|reasoning|tool|source|metadata|debug|^(?:log|step|ping)", re.IGNORECASE
)
_DEEPEST, _MOST_NAMED, _LONGEST_RAW = 5, 12, 4000
# As a path of sources: there are none to read.
_NONE = "none"


class ReplyShape:
    """A path that is not given is detected in the first reply that has it, and holds for the rest."""

    def __init__(self, answer_path: str | None, sources_path: str | None) -> None:
        given = {"answer": answer_path, "sources": sources_path}
        self.paths = {name: _checked(name, path) for name, path in given.items() if path and path.strip()}
        self._lock = threading.Lock()

    def read(self, events: Sequence[Any]) -> SystemResponse:
        """`events` is one reply, or the pieces of one that was streamed."""
        with self._lock:
            found = self._detected(events) | self.paths
            text = _joined(found.get("answer"), events)
            if text is None:
                raise _misplaced("answer", "text", found.get("answer"), events)
            if not text.strip():
                raise AskFailure("empty", "The answer is empty.", passing=True)
            sources = _sources(found["sources"], events) if found.get("sources", _NONE) != _NONE else None
            self.paths.update(found)
        raw = "\n".join(json.dumps(event, ensure_ascii=False, indent=1) for event in events[:20])
        return SystemResponse(
            text, sources, _tokens(events, _TOKENS[0]), _tokens(events, _TOKENS[1]), raw[:_LONGEST_RAW]
        )

    def so_far(self, events: Sequence[Any]) -> str:
        return _joined(self.paths.get("answer") or self._detected(events).get("answer"), events) or ""

    def _detected(self, events: Sequence[Any]) -> dict[str, str]:
        if len(self.paths) == 2:
            return {}
        ends = (*events[:20], *events[20:][-5:])
        members = [member for event in ends for member in _members(event)]
        lists = [(path, name) for path, name, value in members if isinstance(value, list)]
        nulls = [(path, name) for path, name, value in members if value is None]
        inside = tuple(f"{path}[" for path, name in lists if name in _SOURCES)
        own = (member for event in filter(_is_of_answer, ends) for member in _members(event))
        texts = [(p, name) for p, name, value in own if isinstance(value, str) and not p.startswith(inside)]
        # Beside an answer that is null, a "message" says what went wrong.
        answer = (
            _likeliest(texts, _ANSWERS) or _likeliest(nulls, _ANSWERS[:3]) or _likeliest(texts, _ANSWERS_TOO)
        )
        answer = answer and re.sub(r"content\[0\]\.text$", "content[*].text", answer)
        answer = answer or ("@" if any(isinstance(event, str) for event in ends) else None)
        found = {"answer": answer, "sources": _likeliest(lists, _SOURCES) or _likeliest(nulls, _SOURCES[:5])}
        return {name: path for name, path in found.items() if path}


def _is_of_answer(event: Any) -> bool:
    kinds = [event.get(key) for key in ("type", "event")] if isinstance(event, dict) else []
    return not any(isinstance(kind, str) and _ASIDE.search(kind) for kind in kinds)


def _checked(name: str, path: str) -> str:
    """JSONPath's $.a, and a.0 for a[0], are taken too."""
    path = re.sub(r"\.(\d+)(?=[.\[]|$)", r"[\1]", re.sub(r"^\$?\.|^\$(?=\[)", "", path.strip()))
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise InputError(
            f'{Remedy[name.upper() + "_PATH"]} "{path}" is not a path such as data.answer or hits[*].text.'
        ) from None
    return path


def _search(path: str, event: Any) -> Any:
    try:
        return jmespath.search(path, event)
    except JMESPathError:
        return None


def _joined(path: str | None, events: Sequence[Any]) -> str | None:
    """A stream may send each new piece, or all the text so far, or the pieces and then the whole."""
    pieces = []
    for found in (_search(path, event) for event in filter(_is_of_answer, events)) if path else ():
        if isinstance(found, list) and found and all(isinstance(block, str) for block in found):
            found = "\n\n".join(found)
        pieces += [found] if isinstance(found, str) else []
    if not (filled := list(filter(None, pieces))):
        return "" if pieces else None
    growing = all(later.startswith(earlier) for earlier, later in pairwise(filled))
    return filled[-1] if growing or "".join(filled[:-1]).strip() == filled[-1].strip() else "".join(filled)


def _sources(path: str, events: Sequence[Any]) -> list[SourceRow]:
    """A stream may send them one at a time, or all of them again. A null is none."""
    given = [found for event in events if (found := _search(path, event)) is not None]
    parent, _, key = path.rpartition(".")
    holders = (_search(parent or "@", event) for event in events)
    if not given and not any(isinstance(holder, dict) and key in holder for holder in holders):
        raise _misplaced("sources", "list", path, events)
    listed: list[Any] = []
    for found in filter(None, given):
        items = found if isinstance(found, list) else [found]
        # Chroma gives a list of texts for each query.
        if len(items) == 1 and isinstance(items[0], list) and all(isinstance(text, str) for text in items[0]):
            items = items[0]
        listed += [item for item in items if item not in listed]
    return [_source(item, path) for item in listed]


def _source(item: Any, path: str) -> SourceRow:
    """LangChain keeps a source's name under "metadata", and LlamaIndex its text under "node"."""
    item = item[0] if isinstance(item, list) and item else item
    if isinstance(item, str):
        return SourceRow(id=item) if re.fullmatch(r"https?://\S+", item) else SourceRow(text=item)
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
        raise AskFailure(
            "format",
            f'A source at "{path}" has neither a text nor an id: it has {_named([item])}. Say which is '
            f"which, {StoredRemedy.NAME_SOURCE_FIELDS}",
        ) from None


def _tokens(events: Sequence[Any], names: Sequence[str]) -> int | None:
    counts = (value for event in events[::-1][:5] for _, name, value in _members(event) if name in names)
    return next((count for count in counts if type(count) is int and 0 <= count < 2**40), None)


def _misplaced(name: str, kind: str, path: str | None, events: Sequence[Any]) -> AskFailure:
    lack = f'has no {kind} at "{path}"' if path else f"has no {name} under a usual name"
    return AskFailure(
        "format", f"The reply {lack}. It has {_named(events)}. {StoredRemedy['LOCATE_' + name.upper()]}."
    )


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

    Of a list only the first item counts, and of a chat's messages the last.
    """
    level = [("", value)]
    for _ in range(_DEEPEST):
        below = []
        for path, node in level:
            if isinstance(node, list) and node:
                at = -1 if path.endswith("messages") else 0
                below.append((f"{path}[{at}]", node[at]))
            for key, member in node.items() if isinstance(node, dict) else ():
                step = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
                below.append((f"{path}.{step}" if path else step, member))
                yield below[-1][0], fold(key), member
        level = below
