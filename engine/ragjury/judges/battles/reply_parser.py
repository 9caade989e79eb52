"""Finds the conclusion in a chat model's comparison of two answers."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ragjury.models.llm.chat import Reply

_LONGEST_REASON = 700
# The share of answer A, by the verdict's letters alone.
_SHARES = {"a": 1.0, "a>b": 1.0, "b<a": 1.0, "b": 0.0, "b>a": 0.0, "a<b": 0.0}
_SHARES |= dict.fromkeys(("c", "tie", "a=b", "b=a"), 0.5)

_MARK = re.compile(r"\\?\[\\?\[([^][\n]{1,24}?)\\?\]\\?\]")
_LABEL = r"\b(?:verdict|winner|conclusion|decision|judge?ment)(?: is)?[\s*_`\"':=-]*"
_LABELLED = re.compile(rf"{_LABEL}$", re.IGNORECASE)
_CHOSEN = re.compile(
    r"\b(?:conclude|choose|pick|prefer|go with|vote(?: for)?|(?:answer|choice|one) is"
    r"|so|thus|therefore|overall|actually)[\s*`,:]*$",
    re.IGNORECASE,
)
_PRAISED = re.compile(r"[ *`]*(?:wins|is (?:the )?(?:better|winner))", re.IGNORECASE)
_HEADING = re.compile(rf"(?:\b(?:my|the) )?(?:\bfinal )?{_LABEL}$", re.IGNORECASE)
_REJECTED = re.compile(
    r"(?:\b(?:not|than|over|beats|instead of|unlike|neither|nor)|n't(?: \w+)?)[\s*`]*$", re.I
)
_LISTED = re.compile(r"(?:[ *`,/|]|\b(?:or|and|nor|vs|versus)\b\.?)*", re.IGNORECASE)
_CONDITION = re.compile(r"[ *`]*(?:if|for|when|means)\b(?! (?:me|sure|this|its|the reason))", re.IGNORECASE)
_UNMARKED = re.compile(
    rf"(?:^\W*|{_LABEL}\W*)(?:(?:answer|assistant) )?(A|B|C|tie)\W*$(?<!\?)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class BattleRuling:
    """`share` is that of the answer called A: 1, 0, or 0.5 for a tie."""

    share: float
    reason: str


def read_ruling(reply: Reply) -> BattleRuling | None:
    """Return None unless the reply concludes. One that was cut off may have been about to say otherwise."""
    if reply.finish != "stop":
        return None
    text = reply.text.replace("\x00", "")
    marks = [mark for mark in _MARK.finditer(text) if not any(map(str.isdigit, mark[1]))]
    found = _concluded(text, marks) if marks else _unmarked(text)
    if found is None:
        return None
    share, start, end = found
    reason = " ".join(text.split())
    if not any(map(str.isalpha, text[end:])):
        reason = _HEADING.sub("", " ".join(text[:start].split())).rstrip(" *_`#")
    if len(reason) > _LONGEST_REASON:
        reason = f"{reason[: _LONGEST_REASON // 2]} […] {reason[-_LONGEST_REASON // 2 :]}"
    return BattleRuling(share, reason.encode(errors="replace").decode())


def _concluded(text: str, marks: list[re.Match[str]]) -> tuple[float, int, int] | None:
    """The last mark that is meant: not one that is turned down, or named among the options."""
    listed = {
        mark
        for one, other in pairwise(marks)
        if _share(one[1]) != _share(other[1]) and _LISTED.fullmatch(text, one.end(), other.start())
        for mark in (one, other)
    }
    for three in zip(marks, marks[1:], marks[2:], strict=False):
        if [_share(mark[1]) for mark in three] == [1, 0, 0.5] and three[2].end() - three[0].start() < 30:
            listed.update(three)
    if len(conditional := [mark for mark in marks if _CONDITION.match(text, mark.end())]) > 1:
        listed.update(conditional)
    meant = [m for m in marks if m not in listed and not _REJECTED.search(_before(text, m))]
    if not meant:
        return None
    last = meant[-1]
    # A mark inside a sentence may only be an answer's name. Unless all agree, it has to be announced.
    if any(map(str.isalpha, _rest_of_line(text, last))) and len({_share(m[1]) for m in meant}) > 1:
        announced = [mark for mark in meant if _is_announced(text, mark)]
        if not announced:
            return None
        last = announced[-1]
    share = _share(last[1])
    return None if share is None else (share, last.start(), last.end())


def _unmarked(text: str) -> tuple[float, int, int] | None:
    """A last line such as "Verdict: B", or a reply that is JSON with a verdict."""
    lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    found = _UNMARKED.search(lines[-1][-200:]) if lines else None
    if not found or (share := _share(found[1])) is None:
        return None
    start = text.rindex(found[0])
    return share, start, len(text)


def _share(verdict: str) -> float | None:
    letters = re.sub(r"answer|assistant|[\s*_`]", "", verdict.casefold())
    return _SHARES.get(letters.replace(">>", ">").replace("<<", "<"))


def _before(text: str, mark: re.Match[str]) -> str:
    return text[max(0, mark.start() - 40) : mark.start()]


def _rest_of_line(text: str, mark: re.Match[str]) -> str:
    return text[mark.end() : mark.end() + 200].partition("\n")[0]


def _is_announced(text: str, mark: re.Match[str]) -> bool:
    before = _before(text, mark)
    alone = not any(map(str.isalpha, before.rpartition("\n")[2] + _rest_of_line(text, mark)))
    praised = _PRAISED.match(text, mark.end())
    return alone or bool(praised or _LABELLED.search(before) or _CHOSEN.search(before))
