"""Finds the names in code, links and e-mail addresses of a claim that its sources do not have exactly.

A model reads `client.delete` and `client.delete_all` as nearly the same, and a computer does not.
"""

import builtins
import html
import keyword
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

_NAME = r"[A-Za-z_]\w*"
# In these scripts, from Thai to Korean, the next word follows a link with no space.
_UNSPACED = r"[\u0e00-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef]"
# An underscore that opens a word is emphasis, and no part of an address.
_OPENING = r"(?<![a-z0-9])(?<![a-z0-9]_)"
_LINK = re.compile(
    rf"{_OPENING}(?:(?:https?|ftp)://|(?<![.@/-])(?=www\.|(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|gov|edu)/))"
    rf"(?:[!#$%&()*+,./:;=?@^{{}}~-]|\\[_/]|(?!{_UNSPACED})(?u:\w))+",
    re.IGNORECASE | re.ASCII,
)
_EMAIL = re.compile(
    rf"{_OPENING}(?<![.+-])[a-z0-9][\w.+-]*@[\w-]+(?:\.[\w-]+)*\.[a-z]{{2,}}", re.IGNORECASE | re.ASCII
)
_AFTER_LINK = ".,;:!?*_~\\"
# An entity needs its semicolon here, or the "&copy" of "?a=1&copy=2" would be one.
_ESCAPE = re.compile(r"&#?\w{1,8};|\\(?:u[0-9a-fA-F]{4}|[/_nrt])")
_EXAMPLE_HOST = re.compile(r"(?:^|[.@])example\.(?:com|org|net)$|^localhost\b|^127\.|your")
_CODE = re.compile(r"(```|~~~)(?:[\w+-]*\n)?(?P<block>.*?)(?:\1|\Z)|`(?P<inline>[^`\n]+)`", re.DOTALL)
_VALUE = re.compile(r"""(?<!\w)[rbf]?("[^"\n]*"|'[^'\n]*')(?!\w)|<[\w -]+>""")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//) .*")
_PATH = re.compile(rf"(?<![\w./\\-])(?:(?<=[)\]])\.)?{_NAME}(?:\.{_NAME})*", re.ASCII)
_FLAG = re.compile(r"(?<![\w.,!?)-])(?<![\w,.]--)--[A-Za-z][\w-]*", re.ASCII)
_SHORT_FLAG = re.compile(r"(?<!\S)-[A-Za-z]+(?![\w-])")
_COMMAND = re.compile(r"(?m)^(?:\$ |sudo )?([a-z][\w-]*) ([a-z][\w-]*)(?: ([a-z][\w-]*))?(?![\w(.])")
_COMPOUND = re.compile(r"[A-Za-z0-9]_+[A-Za-z]|^[a-z]{2,}[A-Z]")
_PLACEHOLDER = re.compile(r"(?:your|my|some|example|sample|foo|bar)(?:_|[A-Z]|$)|(?:YOUR|MY)_")
_DEFINED = re.compile(
    rf"\b(?:def|class|function|func|fn|as|let|const|var)\s+({_NAME})|\bfor\s+\(?([\w, ]+?)\)?\s+(?:in|of)\b"
    rf"|\b(?:def|function|func|fn)\s+\w*\s*\(([^()]*)\)|\blambda\s([^:]*):|\b({_NAME})\s*=>"
)
_ASSIGNED = re.compile(r"\s*:?=(?!=)")
_ROLE = r"(?:method|function|parameter|argument|option|attribute|property|field|keyword)"
_NOT_PYTHON = (
    "self cls this new null true false undefined const let var function func catch switch require "
    "console JSON Math Object Array Promise Error process document window System fmt echo export cd"
)
_LANGUAGE = frozenset([*keyword.kwlist, *dir(builtins), *_NOT_PYTHON.split()])
_COMMON_MEMBERS = frozenset([*dir(str), *dir(list), *dir(dict), "read", "write", "then", "push", "length"])


@dataclass(frozen=True, slots=True)
class _Sources:
    """`code` holds the names that the sources show as code, and `receivers` those that have members.

    `unescaped` is the text without the escapes of HTML and JSON.
    """

    text: str
    unescaped: str
    words: frozenset[str]
    code: frozenset[str]
    receivers: frozenset[str]
    links: frozenset[str]


def unfound_identifiers(claim: str, texts: Sequence[str]) -> list[str]:
    """Return the claim's names and addresses that no text has, in the claim's spelling.

    What the claim's own code defines, the words of the language and example values do not count.
    """
    if not re.search(r"[`~_@/]|\w[.(]\w|\(\)|--", claim):
        return []
    known = [_read(text) for text in texts]
    missing = list(_addresses(claim, known))
    text = _EMAIL.sub(" ", _LINK.sub(" ", claim))
    spans = [match["block"] or match["inline"] or "" for match in _CODE.finditer(text)]
    own = _defined("\n".join([*spans, _CODE.sub(" ", text)]))
    for span in spans:
        missing += _in_code(_COMMENT.sub("", _VALUE.sub('""', span)), own, known)
    missing += _names(_VALUE.sub(_keep_bare_name, _CODE.sub(" ", text)), own, known, marked=False)
    return list(dict.fromkeys(missing))


def _keep_bare_name(quoted: re.Match[str]) -> str:
    """Quotation marks in prose set off a name, and in a call they hold a value."""
    in_call = quoted.string[: quoted.start()].rstrip()[-1:] in tuple("(=,[:")
    return '""' if in_call or not quoted[1] else quoted[0]


@lru_cache(maxsize=256)
def _read(text: str) -> _Sources:
    text = text.replace("\\_", "_")
    prose = _EMAIL.sub(" ", _LINK.sub(" ", text))
    code, receivers = set(), set()
    for span in _CODE.finditer(prose):
        code.update(re.findall(_NAME, _COMMENT.sub("", span["block"] or span["inline"] or ""), re.ASCII))
    for path in _PATH.finditer(prose):
        parts = path[0].lstrip(".").split(".")
        dotted = len(parts) > 1 and min(map(len, parts)) > 1
        if dotted or _COMPOUND.search(path[0]) or prose.startswith(("(", "="), path.end()):
            code.update(parts)
            receivers.update(parts[:-1])
    words = frozenset(re.findall(r"\w+", text, re.ASCII) + re.findall(r"[\w-]+", text, re.ASCII))
    unescaped = _unescaped(text)
    links = frozenset(map(_normal, _links(unescaped))) | {m.lower() for m in _EMAIL.findall(unescaped)}
    return _Sources(text, unescaped, words, frozenset(code), frozenset(receivers), links)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[0].startswith("&"):
            return html.unescape(escape[0])
        code = escape[0][1:]
        return chr(int(code[1:], 16)) if code.startswith("u") else code if code in "/_" else " "

    return _ESCAPE.sub(character, text)


def _links(text: str) -> Iterator[str]:
    for link in _LINK.findall(text):
        link = link.rstrip(_AFTER_LINK)
        while link.endswith(")") and link.count(")") > link.count("("):
            link = link[:-1].rstrip(_AFTER_LINK)
        yield link


def _normal(link: str) -> str:
    """The scheme, "www.", the case of the host and a last slash make no other page."""
    host, slash, path = re.sub(r"(?i)^(?:\w+://)?(?:www\.)?", "", _unescaped(link)).partition("/")
    return (host.lower() + slash + path).rstrip("/")


def _addresses(claim: str, known: Sequence[_Sources]) -> Iterator[str]:
    links = frozenset().union(*(source.links for source in known))
    hosts = {link.partition("/")[0] for link in links}
    for written in (*_links(claim), *_EMAIL.findall(_LINK.sub(" ", claim))):
        address = written.lower() if _EMAIL.fullmatch(written) else _normal(written)
        host = address.partition("/")[0]
        if address in links or address in hosts or any(link.startswith(f"{address}#") for link in links):
            continue
        value = re.search(rf"[(=,:] ?[\"']{re.escape(written)}", claim)
        if value and host not in hosts and _EXAMPLE_HOST.search(host):
            continue
        # A source may give an address with no scheme, or with the words of its language right after it.
        alone = re.compile(rf"(?<![\w.@-]){re.escape(address)}/?(?![\w/-]|[.?]\w)", re.ASCII)
        if not any(alone.search(source.unescaped.replace("www.", "")) for source in known):
            yield written


def _defined(code: str) -> set[str]:
    """Return the variables and functions that the code makes. A name before "=" in a call is no variable."""
    found = {name for groups in _DEFINED.findall(code) for name in re.findall(_NAME, " ".join(groups))}
    for path in _PATH.finditer(code):
        if _ASSIGNED.match(code, path.end()) and not _in_call(code, path.start()):
            opening = code[code.rfind("\n", 0, path.start()) + 1 : path.start()]
            spaced = code.startswith(" ", path.end())
            # MAX_SIZE=5 and "set retry_limit=3" are settings.
            if spaced and not path[0].isupper():
                found.add(path[0])
                found.update(re.findall(_NAME, opening) if re.fullmatch(r"\s*(?:\w+, ?)+", opening) else ())
    return found


def _in_call(code: str, position: int) -> bool:
    before = code[max(0, position - 1000) : position]
    return before.count("(") > before.count(")")


def _in_code(code: str, own: set[str], known: Sequence[_Sources]) -> Iterator[str]:
    if re.fullmatch(r"[A-Za-z][\w-]*", code) and not _COMPOUND.search(code):
        given = any(re.search(rf"(?i)(?<![\w-]){code}(?![\w-])", source.text) for source in known)
        if not given and code not in _LANGUAGE and code not in own and not _PLACEHOLDER.match(code):
            yield code
        return
    for command in _COMMAND.finditer(code):
        words = command.groups()[: 3 if command[2] in ("install", "add") else 2]
        if command[1] not in _LANGUAGE and command[2] not in _LANGUAGE and _is_word(command[1], known):
            yield from (w for w in words if w and not _is_word(w, known) and not _PLACEHOLDER.match(w))
    if _COMMAND.match(code.strip()):
        yield from (flag for flag in _SHORT_FLAG.findall(code) if not _is_word(flag, known))
    yield from _names(code, own, known, marked=True)


def _names(text: str, own: set[str], known: Sequence[_Sources], marked: bool) -> Iterator[str]:
    """Yield the unknown names. In a text that is not `marked` as code, a name has to show by its shape."""
    yield from (flag for flag in _FLAG.findall(text) if not _is_word(flag, known))
    text = _FLAG.sub(" ", text)
    for path in _PATH.finditer(text):
        name, after = path[0], text[path.end() : path.end() + 80]
        head, *members = name.split(".")
        called = after.startswith("(")
        argument = bool(_ASSIGNED.match(after)) and _in_call(text, path.start())
        before = text[max(0, path.start() - 40) : path.start()].rstrip(" ")
        imported = bool(re.search(r"\b(?:import|from)(?: [\w.]+,)*$", before)) and marked
        if _PLACEHOLDER.match(name) and not members:
            continue
        if members:
            receiver = any(head in source.receivers for source in known)
            shaped = called or _COMPOUND.search(name) or (receiver and name.islower() and len(head) > 1)
            if (marked or shaped) and not _has_path(head, members, receiver, own, known):
                yield name.lstrip(".")
        elif argument:
            in_call = marked or re.search(r"\w\([^()]*$", text[max(0, path.start() - 200) : path.start()])
            if in_call and len(name) > 2 and name not in own and not _is_name(name, known):
                yield name
        elif name in own or name in _LANGUAGE or (imported and name in sys.stdlib_module_names):
            continue
        elif called or imported:
            code_like = _COMPOUND.search(name) or re.match(r"\((?:\)|\w{3,}=|\"\")", after)
            if (marked or code_like) and not (_is_word if imported else _is_name)(name, known):
                yield name
        elif _COMPOUND.search(name) and ("_" in name or marked) and not _is_word(name, known):
            # What is passed or assigned is an example, and sources without code have no names to get wrong.
            value = before.endswith("=") or (_in_call(text, path.start()) and before[-1:] in tuple("(,\n"))
            if not value and (marked or any(source.code for source in known)):
                yield name


def _has_path(
    head: str, members: list[str], receiver: bool, own: set[str], known: Sequence[_Sources]
) -> bool:
    if not receiver and (head in _LANGUAGE or head in sys.stdlib_module_names):
        return True
    free = not head or head in own or _PLACEHOLDER.match(head)
    if not free and not _is_word(head, known) and not _is_word(head.title(), known):
        return False
    return all(_is_name(m, known) or (not receiver and m in _COMMON_MEMBERS) for m in members)


def _is_word(word: str, known: Sequence[_Sources]) -> bool:
    return any(word in source.words for source in known)


def _is_name(name: str, known: Sequence[_Sources]) -> bool:
    """The "delete" of "To delete all, call delete_all()" is no name. That of "the delete method" is."""
    if any(name in source.code for source in known):
        return True
    if not _is_word(name, known):
        return False
    listed = re.compile(rf"(?m)(?:^|\|)[\s*+-]*{name}[ *]*[:|(–-]|\b{name} {_ROLE}|{_ROLE}s?:? {name}\b")
    shown = any(source.code for source in known)
    return not shown or name[0].isupper() or any(listed.search(source.text) for source in known)
