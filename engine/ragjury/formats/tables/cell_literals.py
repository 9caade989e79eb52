"""Lists and objects that were saved as text in a table's cell. Nothing in a cell is ever run.

A list is JSON, what Python or NumPy prints, or items between bars. In a passage, a bar is text if it is
doubled, stands in brackets, backticks or a Markdown table, or has spaces around it and follows no full stop.
"""

import json
import re
import sys
from itertools import pairwise
from typing import Any, NamedTuple

from ragjury.formats.tables.size_limits import TOO_DEEP, plain

_OPENING = re.compile(r"""\s*(?:\[\s*(?:[bu]?['"\]\[{]|nan\b|None\b|null\b|np\.|Document\()|\{\s*['"}])""")
_SURELY_A_LIST = re.compile(r"""\s*\[\s*(?:\{\s*)?(?:['"]|Document\()""")
_NUMBERS = re.compile(r"\s*\[[\d\s,]+\]\s*")
_TOKEN = re.compile(
    r"""\s*(?:
      (?P<text>u?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"))
    | (?P<number>-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    | (?P<word>None|True|False|nan|NaN|null|true|false)\b
    | (?P<wrapper>(?:array|np\.\w+)\()
    | (?P<dtype>dtype=[^()]{1,20})
    | (?P<document>Document\()
    | (?P<keyword>[a-z_]+)=
    | (?P<mark>[\[\](){},:])
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", **{same: same for same in "\\'\"/"}}
_WORDS = {"True": "true", "true": "true", "False": "false", "false": "false"}
_MARKDOWN_TABLE = re.compile(r"^\s*\|.*\|\s*$|-{3}:? ?\||\| ?:?-{3}", re.MULTILINE)
# In a passage, a bar is text where it is doubled, in brackets or code, or spaced out as in a page's title.
_BAR = re.compile(r"\|\|+|\([^()]{1,60}\)|\[[^\[\]]{1,60}\]|`[^`]{1,200}`|(?<![.\s])[^\S\n]+\|(?=\s)|(\|)")
_EXCEL_CELL = 32_767


class ParsedCell(NamedTuple):
    """`reading` is None for a cell that is just a text."""

    value: Any
    reading: str | None = None


def read_cell(text: str, bars: bool = False, passages: bool = False, listed: bool = False) -> ParsedCell:
    """Read JSON, what Python and NumPy print or, with `bars`, `a|b`. A broken list raises `ValueError`.

    `passages` says that the items are running text, which may have bars of its own. `listed` says that the
    column holds no running text, so that a bracket may open a list of anything.
    """
    if _OPENING.match(text) or _NUMBERS.fullmatch(text) or (listed and text.lstrip().startswith(("[", "{"))):
        try:
            if cell := _literal(text):
                return ParsedCell(plain(cell.value), cell.reading)
        except RecursionError:
            raise ValueError(f"cannot be read: {TOO_DEEP}") from None
        except ValueError as error:
            raise ValueError(f"cannot be read: {error}") from None
        if _SURELY_A_LIST.match(text):
            raise ValueError(f"starts like a list, but {_fault(text)}")
    if bars and "|" in text and not _MARKDOWN_TABLE.search(text):
        parts = text.split("|")
        if passages and any(len(part.split(maxsplit=1)) > 1 for part in parts):
            cuts = [-1, *(match.start() for match in _BAR.finditer(text) if match[1]), len(text)]
            parts = [text[start + 1 : end] for start, end in pairwise(cuts)]
        if len(parts) > 1:
            return ParsedCell([part.strip() for part in parts], 'lists joined by "|"')
    return ParsedCell(text)


def _literal(text: str) -> ParsedCell | None:
    try:
        return ParsedCell(json.loads(text, strict=False), "JSON")
    except ValueError:
        pass
    try:
        return ParsedCell(json.loads(_as_json(text.strip())), "Python lists")
    except ValueError:
        return None


def _fault(text: str) -> str:
    if len(text) == _EXCEL_CELL:
        return f"Excel cut it off at {_EXCEL_CELL:,} characters. Export the table as CSV or JSON instead."
    if re.search(r"""['"]\s+\.\.\.\s+['"]|\.\.\.\]?\s*$""", text):
        return 'was shortened with "..." when it was printed. Export the whole list.'
    return 'is cut off or wrongly quoted. Write it as ["first", "second"].'


def _as_json(text: str) -> str:
    """NumPy puts no commas between items, so all are dropped and put back where they belong."""
    parts: list[str] = []
    closers: list[str] = []
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None or (parts and not closers):
            raise ValueError("not a literal")
        position = token.end()
        kind = token.lastgroup or ""
        written = token[kind]
        if kind == "dtype" or written == ",":
            continue
        if written in ("]", ")", "}"):
            if not closers:
                raise ValueError("not a literal")
            parts += filter(None, [closers.pop()])
        elif written == ":":
            # Python's keys may be numbers, and JSON's may not.
            parts[-1:] = [*(f'"{key}"' if key.isdecimal() else key for key in parts[-1:]), ":"]
        elif kind == "wrapper":
            closers.append("")
        else:
            if parts and parts[-1] not in ("[", "{", ":"):
                parts.append(",")
            if kind in ("mark", "document"):
                pair = "[]" if written in "[(" else "{}"
                parts.append(pair[0])
                closers.append(pair[1])
            else:
                parts += [f'"{written}"', ":"] if kind == "keyword" else [_scalar(kind, written)]
    return "".join(parts)


def _scalar(kind: str, written: str) -> str:
    if kind == "text":
        return json.dumps(_ESCAPE.sub(_unescape, written.removeprefix("u")[1:-1]))
    if kind == "number":
        return repr(int(written) if written.lstrip("-").isdecimal() else float(written))
    return _WORDS.get(written, "null")


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1 and int(code[1:], 16) <= sys.maxunicode:
        return chr(int(code[1:], 16))
    return _ESCAPED.get(code, match[0])
