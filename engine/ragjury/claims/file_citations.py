"""Citations that name a file, or a page of one, and the sources that they mean."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from ragjury.media.files import SUFFIXES

_DOCUMENTS = ("docx?", "pptx?", "xlsx?", "html?", "md", "rst", "txt", "csv", "json", "srt", "vtt")
ENDING = rf"\.(?:{'|'.join((*_DOCUMENTS, *(suffix for own in SUFFIXES.values() for suffix in own)))})"
_PAGES = re.compile(
    r"(?<=[^\s/])(?:#page=|[,;:#]? ?\(?\b(?:pp?\.?|pages?|S\.) ?)"
    r"(\d{1,5})(?: ?[-–] ?(\d{1,5}))?\)?(?= ?(?:[,;]|$))",
    re.I,
)
_NAME = re.compile(rf"(?P<stem>.+?)(?P<ending>{ENDING})?(?:#page=(?P<first>\d+)(?:-(?P<last>\d+))?)?", re.I)
_REPEAT = re.compile(r" \(\d+\)$")


class _File(NamedTuple):
    stem: str
    ending: str
    pages: range

    def is_named_by(self, cited: "_File") -> bool:
        """A citation may leave out the ending, and either may leave out folders."""
        short, long = sorted((self.stem, cited.stem), key=len)
        return cited.ending in ("", self.ending) and long.endswith(short)


class FileNames:
    """Finds one answer's sources by their files. `files` has those that the ids do not spell."""

    def __init__(self, ids: Sequence[str], files: Mapping[str, str] | None = None) -> None:
        self._ids, self._given = ids, files or {}

    def __bool__(self) -> bool:
        return bool(self._files or self._shared)

    def find(self, name: str) -> list[str]:
        """A file means all its passages. A page means its own, or else the file as a whole.

        A name that two files fit means neither.
        """
        if shared := self._shared.get(name):
            return shared
        if name in self._ids or not self._files or name.isdecimal() or not (cited := _parse(name)):
            return []
        fitting = [(id, file) for id, file in self._files if file.is_named_by(cited)]
        fitting = [(id, file) for id, file in fitting if file.stem == cited.stem] or fitting
        if len({file[:2] for _, file in fitting}) > 1:
            return []
        if cited.pages:
            paged = [(id, file) for id, file in fitting if file.pages and file.pages[0] in cited.pages]
            fitting = paged or [(id, file) for id, file in fitting if not file.pages]
        return list(dict.fromkeys(id for id, _ in fitting))

    @cached_property
    def _shared(self) -> dict[str, list[str]]:
        """Passages that came with one id, and were told apart as `id`, `id (2)` and so on."""
        groups: dict[str, list[str]] = {}
        for id in self._ids:
            if id.endswith(")") and (first := _REPEAT.sub("", id)) != id and first in self._ids:
                groups.setdefault(first, [first]).append(id)
        return groups

    @cached_property
    def _files(self) -> list[tuple[str, _File]]:
        names = ((id, name) for id in self._ids for name in (self._given.get(id), id) if name and "." in name)
        found: dict[str, _File] = {}
        for id, name in names:
            if (file := _parse(_REPEAT.sub("", name))) and file.ending:
                found.setdefault(id, file)
        return list(found.items())


def with_page_fragments(text: str) -> str:
    """Write `guide.pdf, p. 3` as `guide.pdf#page=3`."""
    return _PAGES.sub(lambda page: "#page=" + "-".join(filter(None, page.groups())), text)


def without_page(name: str) -> str:
    return name.partition("#page=")[0]


def _parse(name: str) -> _File | None:
    if not (parts := _NAME.fullmatch(with_page_fragments(unquote(name).strip()))):
        return None
    pages = (
        range(int(parts["first"]), int(parts["last"] or parts["first"]) + 1) if parts["first"] else range(0)
    )
    stem = "/" + parts["stem"].replace("\\", "/").removeprefix("./").lstrip("/").casefold()
    return _File(stem, (parts["ending"] or "").lower(), pages)
