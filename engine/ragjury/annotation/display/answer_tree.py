"""An answer's Markdown and citations as a tree that a page can draw without reading any markup.

A node is a string, `{"tag", "children"}`, or a citation: `{"source"}` with the source's number from 1,
or None if there is no such source, and `"clip"` if it names a time. HTML stays text, and a link is
followed by its address, so nothing that an answer says can run, load or hide.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ragjury.claims.citation_markers import Marker, MarkerReader
from ragjury.claims.markdown import blank_thinking, without_code
from ragjury.records import Answer, Sentence

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

Node = str | dict[str, Any]

# Noncharacters stand in for the citations while Markdown is read. The brackets let emphasis end beside one.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STAND_IN = re.compile(f"{{{_OPEN}(\\d+){_CLOSE}}}")
_PART_TITLE = re.compile(r"^[ \t]*#{1,3}(Reason|Answer):", re.MULTILINE)
# The parser drops what is nested deeper, so such a text is shown as it was typed.
_DEEPEST = 40


def prose(answer: Answer) -> list[Node]:
    from markdown_it.tree import SyntaxTreeNode

    text = re.sub(f"[{_OPEN}{_CLOSE}]", "\ufffd", blank_thinking(answer.text)[0])
    ids = [source.id for source in answer.sources or ()]
    pieces, citations, done = [], [], 0
    for number, marker in enumerate(_markers(answer, text, ids)):
        pieces += [text[done : marker.start], f"{{{_OPEN}{number}{_CLOSE}}}"]
        citations.append(list(_citations(marker, ids)))
        done = marker.end
    marked = "".join([*pieces, text[done:]])
    tokens = _parser().parse(_PART_TITLE.sub(r"\n**\1:**", marked))
    inline = (child for token in tokens for child in token.children or ())
    if any(token.level >= _DEEPEST - 1 for token in (*tokens, *inline)):
        return [{"tag": "pre", "children": _words(marked, citations)}]
    return _children(SyntaxTreeNode(tokens), citations)


@cache
def _parser() -> "MarkdownIt":
    """The rules that are off would swallow characters, or take an indented paragraph for code."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"maxNesting": _DEEPEST})
    return parser.disable(["code", "reference", "image", "autolink", "entity", "escape"])


def _markers(answer: Answer, text: str, ids: Sequence[str]) -> list[Marker]:
    """Those in the text, and one at the end of each sentence whose citations the file gave apart."""
    if answer.sources is None:
        return []
    # The answer does not say where its numbers start, but its sentences show what they came to.
    readings = [list(MarkerReader(ids, base).markers(without_code(text))) for base in (1, 0)]
    cited = {id for sentence in answer.sentences for id in sentence.citations}
    found = min(readings, key=lambda markers: _misfits(answer, markers) if cited else _dangling(markers, ids))
    added = [
        Marker(sentence.end, sentence.end, lacking, sentence.ranges)
        for sentence in answer.sentences
        if sentence.end is not None
        and not any(marker.start < sentence.end < marker.end for marker in found)
        and (lacking := tuple(id for id in sentence.citations if id not in _within(sentence, found)))
    ]
    return sorted([*found, *added], key=lambda marker: (marker.start, marker.end))


def _within(sentence: Sentence, markers: Sequence[Marker]) -> set[str]:
    start, end = sentence.start or 0, sentence.end or 0
    return {id for marker in markers if start <= marker.start < end for id in marker.citations}


def _misfits(answer: Answer, markers: Sequence[Marker]) -> int:
    return sum(len(_within(s, markers).symmetric_difference(s.citations)) for s in answer.sentences)


def _dangling(markers: Sequence[Marker], ids: Sequence[str]) -> int:
    return sum(id not in ids for marker in markers for id in marker.citations)


def _citations(marker: Marker, ids: Sequence[str]) -> Iterator[Node]:
    for id in marker.citations:
        source = {"source": ids.index(id) + 1 if id in ids else None}
        clips = [{"clip": [start, end]} for named, start, end in marker.ranges if named == id]
        yield from (source | clip for clip in clips or [{}])


def _children(parent: "SyntaxTreeNode", citations: Sequence[list[Node]]) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child, citations)]


def _nodes(node: "SyntaxTreeNode", citations: Sequence[list[Node]]) -> list[Node]:
    if node.type == "text":
        return _words(node.content, citations)
    if node.type in ("code_inline", "fence"):
        return [{"tag": "pre" if node.block else "code", "children": _words(node.content, citations)}]
    children = _children(node, citations)
    if node.type == "inline":
        return children
    if node.type == "link":
        return [*children, {"tag": "small", "children": [f" ({node.attrs['href']})"]}]
    start = {"start": node.attrs["start"]} if "start" in node.attrs else {}
    return [{"tag": "h4" if node.type == "heading" else node.tag, "children": children, **start}]


def _words(text: str, citations: Sequence[list[Node]]) -> list[Node]:
    nodes: list[Node] = []
    for number, piece in enumerate(_STAND_IN.split(text)):
        nodes += citations[int(piece)] if number % 2 else [piece] if piece else []
    return nodes
