"""From a template and a question to an HTTP request, with secrets that come from the environment alone."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from ragjury.formats.queries import Query
from ragjury.models.llm.addresses import hide_keys, holds_key
from ragjury.records import InputError
from ragjury.records.remedies import Remedy

DEFAULT_TEMPLATE = '{"question": "{question}"}'

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SLOT = re.compile(
    r"\$\{(?P<variable>\w+)\}|\{\{\s*(?P<double>question|id)\s*\}\}|\{(?P<single>question|id)\}"
)
_QUESTION = re.compile(r"(?<!\$)\{\s*question\s*\}")
_SECRET_NAME = re.compile(
    r"auth(?:orization|entication)?$|(?:^|[-_]|api|access|secret)key$|token$|jwt$|^sig(?:nature)?$"
    r"|secret|passw(?:or)?d|cookie|credential",
    re.IGNORECASE,
)
# A credential after its scheme, a JSON web token, or a long run of random letters and digits.
_SECRET_VALUE = re.compile(
    r"^(?:Bearer|Basic) +[\w+/=.~-]{8,}$|\beyJ[\w-]{10,}\."
    r"|(?=[\w+/]*\d)(?=[\w+/]*[A-Z])[\w+/]{40,}|\b[\da-f]{40,}"
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SHORTEST_HIDDEN, _SHORTEST_SECRET = 4, 8


@dataclass(frozen=True)
class FilledRequest:
    method: str
    url: str
    headers: dict[str, str]
    body: Any


class RequestTemplate:
    """Making one checks it, and refuses a secret that is written out, since it would be stored."""

    def __init__(self, url: str, template: str | None, headers: Mapping[str, str]) -> None:
        self._url, self._headers = url, dict(headers)
        self._body = None if _QUESTION.search(url) and not template else _parsed(template or DEFAULT_TEMPLATE)
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound or re.search(r"[{}\s]", parts.netloc):
            raise InputError(f"{Remedy.URL} must be an address such as http://localhost:8000/ask.")
        if "@" in parts.netloc:
            raise InputError(f"{Remedy.URL} must not hold a user name or a password. Send them in a header.")
        if not _QUESTION.search(url + (template or DEFAULT_TEMPLATE)):
            raise InputError(
                f'The template has no "{{question}}". Put it where the question goes: {DEFAULT_TEMPLATE}'
            )
        if not all(map(_HEADER_NAME.fullmatch, self._headers)):
            raise InputError(
                "A header is a name, a colon and a value, such as 'Authorization: Bearer ${TOKEN}'."
            )
        named = [*self._headers.items(), *parse_qsl(parts.query), *_members(self._body)]
        for name, value in named:
            if _is_written_secret(name, value):
                raise InputError(
                    f'"{name}" looks like a secret, and secrets are never stored. Put it in an environment '
                    f"variable, and write ${{NAME}} in its place{Remedy.QUOTE_IN_SHELL}."
                )
        self.host = parts.hostname or ""
        self.variables = sorted(set(_VARIABLE.findall(json.dumps([url, self._headers, self._body]))))
        under = {
            own for name, value in named if _SECRET_NAME.search(name) for own in _VARIABLE.findall(value)
        }
        self._secrets = under.union(filter(_SECRET_NAME.search, self.variables))

    def require_variables(self) -> None:
        for name in self.variables:
            if not (value := os.environ.get(name, "").strip()):
                raise InputError(
                    f"The environment variable {name} is not set. Set it, and start ragjury again."
                )
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"The environment variable {name} holds a line break or a non-ASCII letter.")

    def prepare(self, query: Query) -> FilledRequest:
        """Every slot is filled in one pass, so that a question which looks like a slot stays text."""

        def fill(text: str, escape: Callable[[str], str] = str) -> str:
            def value(slot: re.Match[str]) -> str:
                own = query.id if "id" in (slot["double"], slot["single"]) else query.query
                return escape(os.environ[slot["variable"]].strip() if slot["variable"] else own)

            return _SLOT.sub(value, text)

        def filled(node: Any) -> Any:
            turns = [{"role": role, "content": text} for role, text in query.turns]
            if isinstance(node, list):
                return [new for item in node for new in (turns if item == "{history}" else [filled(item)])]
            if isinstance(node, dict):
                return {key: turns if item == "{history}" else filled(item) for key, item in node.items()}
            return fill(node) if isinstance(node, str) else node

        headers = {name: fill(value.strip()) for name, value in self._headers.items()}
        url = fill(self._url, lambda text: quote(text, safe=""))
        return FilledRequest("GET" if self._body is None else "POST", url, headers, filled(self._body))

    def hide(self, text: str, complaint: bool = False) -> str:
        """A service may repeat what it was sent.

        In an answer only secrets are blotted out: another variable, such as a tenant's name, may be a word of
        it.
        """
        for name in self.variables if complaint else sorted(self._secrets):
            value = os.environ.get(name, "").strip()
            if len(value) >= (_SHORTEST_HIDDEN if complaint else _SHORTEST_SECRET):
                as_json = json.dumps(value)[1:-1]
                for spelling in (value, quote(value, safe=""), as_json, as_json.replace("/", "\\/")):
                    text = text.replace(spelling, f"${{{name}}}")
        return hide_keys(text)


def _is_written_secret(name: str, value: str) -> bool:
    """Each of several cookies counts alone."""
    parts = [part for part in value.split(";") if part.strip()] if _SECRET_NAME.search(name) else []
    return bool(holds_key(value) or _SECRET_VALUE.search(value) or not all(map(_VARIABLE.search, parts)))


def _parsed(template: str) -> Any:
    try:
        return json.loads(template)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The template is not valid JSON ({error}). Its slots go within quotes, as in {DEFAULT_TEMPLATE}"
        ) from None


def _members(node: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(node, str):
        yield name, node
    elif isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else ((name, item) for item in node):
            yield from _members(item, key)
