"""Records in JSON, JSON Lines or Python's notation. A passage may cut one off, so what is whole is kept."""

import re
from collections.abc import Iterator

from ragjury.text.structures.structure_types import RecordField, StructuredRecord
from ragjury.text.structures.values import Value, decoded

_OPENING = r"""(?:\[\s*){0,3}\{\s*(?:["']|\w+\s*:)|\[\s*\[\s*["']"""
_AT_LINE_START = re.compile(rf"(?:^|(?<=\r))[ \t\ufeff]*+({_OPENING})", re.MULTILINE)
_IN_LINE = re.compile(rf"(?<=[\s:：`>])({_OPENING})")
_NEXT = re.compile(r"""[\s,]*+(?=\{\s*["'])""")
_TOKEN = re.compile(
    r"""[\s,]*+(?:(?P<open>[\[{(])|(?P<close>[\]})])|(?P<colon>:)"""
    r"""|(?P<string>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
    r"""|(?P<bare>[-+]?\w[\w.+-]*+))"""
)
_COLON = re.compile(r"\s*:")
_CONSTANT = re.compile(r"[-+]?\d[\d.eE+_-]*|true|false|null|True|False|None|NaN|nan|-?Infinity|undefined")
_ESCAPE = re.compile(
    r"\\(?:u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)"
)
_DEEPEST = 40


def records(text: str, start: int, end: int) -> Iterator[StructuredRecord]:
    """Yield the records that start a line."""
    return _records(_AT_LINE_START, 1, text, start, end)


def inline_records(text: str, start: int, end: int) -> Iterator[StructuredRecord]:
    """Yield the records within a line. One of a single field reads well enough in its sentence."""
    return _records(_IN_LINE, 2, text, start, end)


def _records(
    opening: re.Pattern[str], fewest: int, text: str, at: int, end: int
) -> Iterator[StructuredRecord]:
    while found := opening.search(text, at, end):
        root, at, whole = _parse(text, found.start(1), end)
        roots = [root]
        while whole and (following := _NEXT.match(text, at, end)):
            root, until, whole = _parse(text, following.end(), end)
            if not root.count():
                break
            roots.append(root)
            at = until
        root = RecordField(None, fields=roots) if len(roots) > 1 else roots[0]
        if root.count() >= (fewest if whole else 2):
            yield StructuredRecord(found.start(1), at, root)
        at = max(at, found.start(1) + 1)


def _parse(text: str, at: int, end: int) -> tuple[RecordField, int, bool]:
    """Return what can be read from `at`, where it ends, and whether its last bracket was closed."""
    top = RecordField(None)
    open_fields = [(top, False, at)]
    key: str | None = None
    kept = at
    while (token := _TOKEN.match(text, at, end)) and len(open_fields) < _DEEPEST:
        at, (parent, keyed, opened) = token.end(), open_fields[-1]
        if token["close"] and key is None:
            open_fields.pop()
            if not parent.fields:
                parent.value = Value(text[opened] + token["close"], opened, at)
            if len(open_fields) == 1:
                return parent, at, True
        elif keyed and key is None:
            if not (token["string"] or token["bare"]) or not (colon := _COLON.match(text, at, end)):
                break
            key, at = _scalar(text, token).text, colon.end()
            continue
        elif token["open"]:
            parent.fields.append(RecordField(key))
            open_fields.append((parent.fields[-1], token["open"] == "{", at - 1))
            key = None
            continue
        elif token["string"] or _CONSTANT.fullmatch(token["bare"] or ""):
            parent.fields.append(RecordField(key, _scalar(text, token)))
        else:
            break
        key, kept = None, at
    return top.fields[0], kept, False


def _scalar(text: str, token: re.Match[str]) -> Value:
    if token["bare"]:
        return Value("null" if token["bare"] == "None" else token["bare"], *token.span("bare"))
    start, end = token.span("string")
    value = decoded(text, start + 1, end - 1, _ESCAPE, _unescaped)
    return value if value.text else Value('""', start, end)


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[0]) == 2:
        return {"n": "\n", "r": "\n", "t": " ", "b": " ", "f": " "}.get(escape[0][1], escape[0][1])
    units = escape[0].encode().decode("unicode_escape")
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
