"""An answer that is a JSON value, read as one sentence for each field."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ragjury.claims.citation_markers import SOURCES_TITLE
from ragjury.claims.english.lexicon import HAVE, verb_lemma, verb_tags

_FENCED = re.compile(
    r"\s*(?:```(?:json)?\s*)?(?P<value>[{\[].*[}\]])\s*(?:```\s*)?", re.DOTALL | re.IGNORECASE
)
_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*"(?P<is_key>\s*:)?|[^\s,:\[\]{}"]+', re.DOTALL)
# These fields hold the reply itself, or say how it was made.
_REPLY = re.compile(r"(?:final )?(?:answer|response|reply|summary|explanation|reason(?:ing)?|text)", re.I)
_ABOUT_REPLY = re.compile(r"confidence(?: \w+)?|query|question|(?:source|citation) ids?", re.IGNORECASE)
_LONGEST_NAME = 60
_DEEPEST = 20


@dataclass(frozen=True, slots=True)
class AnswerField:
    """`start` and `end` locate the value in the answer."""

    text: str
    start: int
    end: int


class _Object(tuple[tuple[str, Any], ...]):
    """The pairs of an object in their order, repeated keys and all."""


def fields(text: str) -> list[AnswerField] | None:
    """Return the fields as "product: kettle; warranty years: 2", or None if the text is no JSON record."""
    match = _FENCED.fullmatch(text.strip()) if text.lstrip().startswith(("{", "[", "```")) else None
    if not match or '"' not in text:
        return None
    try:
        value = json.loads(match["value"], object_pairs_hook=_Object, parse_float=str, parse_int=str)
        said = list(_leaves(value, "", "", 0))
    except (ValueError, RecursionError):
        return None
    start = text.index(match["value"])
    places = [m.span() for m in _SCALAR.finditer(text, start, start + len(match["value"])) if not m["is_key"]]
    return [AnswerField(words, *place) for words, place in zip(said, places, strict=True) if words]


def _leaves(value: Any, owner: str, key: str, depth: int) -> Iterator[str]:
    """Yield the wording of every scalar, or nothing for one that states nothing."""
    if depth > _DEEPEST:
        raise ValueError("too deeply nested to read")
    if isinstance(value, _Object):
        pairs = [(_spelled(name), item) for name, item in value]
        stated = [pair for pair in pairs if not _is_aside(pair[0]) and not _REPLY.fullmatch(pair[0])]
        named = stated[0] if len(stated) > 1 and _is_name(stated[0][1]) else None
        inner = ", ".join(filter(None, (owner, f"{named[0]}: {named[1]}" if named else key)))
        for name, item in pairs:
            is_silent = (name, item) == named or _is_aside(name)
            yield from ("" if is_silent else words for words in _leaves(item, inner, name, depth + 1))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, owner, key, depth + 1)
    else:
        yield "" if value is None or value == "" else _worded(owner, key, value)


def _worded(owner: str, key: str, value: str | bool) -> str:
    verb, _, rest = key.partition(" ")
    if isinstance(value, bool) and rest and owner.count(": ") == 1 and "VBZ" in verb_tags(verb):
        denial = "is not" if verb == "is" else "has no" if verb in HAVE else f"does not {verb_lemma(verb)}"
        return f"{owner.partition(': ')[2]} {verb if value else denial} {rest}."
    said = " ".join(value.split()) if isinstance(value, str) else "yes" if value else "no"
    if not key or (_REPLY.fullmatch(key) and not owner):
        return said
    return f"{owner}; {key}: {said}" if owner else f"{key}: {said}"


def _spelled(key: str) -> str:
    """Write "warranty_years" and "warrantyYears" as words."""
    return " ".join(
        re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", key).replace("_", " ").split()
    )


def _is_aside(key: str) -> bool:
    return bool(_ABOUT_REPLY.fullmatch(key) or SOURCES_TITLE.fullmatch(key))


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_NAME and any(map(str.isalpha, value))
