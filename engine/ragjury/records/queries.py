"""What a query asks, however it was typed, and which answers are to the same one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
DASHES = re.compile("[‐-―−]")
APOSTROPHES = re.compile("[`´ʹʻʼʽ]")
# Punctuation that is part of what is asked. Symbols, such as + < and $, always are.
MEANINGFUL = re.compile(
    r"""
      [%‰&@*\\]
    | (?<=\w)\#+ | !(?==)                     # C#, !=
    | (?<=\d)\W(?=\d) | (?<!\w)\.(?=\d)       # 3.5, 1 2, .5
    | (?<=\d)\ ?[-/]\ ?(?=[\d(])              # 7 - 2, 1 / 2
    | (?<![\w-])-+(?=\.?\w) | (?<=\b\w)-+(?![\w-])  # -5, -v, O-
    | (?<=[-+*/^])\ ?\( | \)\ ?(?=[-+*/^])    # (2 + 3) * 4
    """,
    re.VERBOSE,
)
PIECES = re.compile(
    rf"(?=\W)(?:(?P<kept>{MEANINGFUL.pattern})|(?P<gap>(?<=\d)[\s,.;:]+(?=\d))|\W)", re.VERBOSE
)


class Asked(NamedTuple):
    """The query of the answer `id`."""

    id: int
    system: str
    query_id: str
    query: str
    history: tuple[tuple[str, str], ...] = ()


class Identified(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def query_id(self) -> str: ...


class Pairs(dict[int, str]):
    """A name for each query, which the answers to it share. It is held, by answer, where it is not the id."""

    def of(self, answer: Identified) -> str:
        return self.get(answer.id, answer.query_id)


def query_key(query: str, history: Iterable[tuple[str, str]] = ()) -> str:
    """A text that is equal for queries that ask the same after the same turns, and empty with no query.

    Case, spacing, Unicode form and punctuation make no difference, except where a mark changes the
    question: C++ is not C#, 3.5 is not 35, and -5 is not 5.
    """
    if not (asked := _plain(query)):
        return ""
    return "\n".join([*(_plain(text) for _, text in history), asked])


def pair_queries(rows: Sequence[Asked]) -> Pairs:
    """Pair the systems' answers by what they were asked. A query is named by the id of its first answer.

    Where a system has a question twice, its answers pair by id, then by exact text, and then in order.
    """
    asking: dict[Hashable, dict[str, list[Asked]]] = defaultdict(lambda: defaultdict(list))
    for row, question in zip(rows, _questions(rows), strict=True):
        asking[question][row.system].append(row)
    queries: list[list[Asked]] = []
    for systems in asking.values():
        own: list[list[Asked]] = []
        for answers in systems.values():
            own += ([row] for row in _join(answers, own))
        queries += own
    pairs, taken = Pairs(), set()
    for query in sorted(queries):
        name = query[0].query_id
        while name in taken:
            name += f" of {query[0].system}"
        taken.add(name)
        pairs.update((row.id, name) for row in query if row.query_id != name)
    return pairs


def _questions(rows: Sequence[Asked]) -> list[Hashable]:
    """A row that lacks its question or its earlier turns has those of its id, if the other systems agree.

    Only the user's turns count, since each system gave replies of its own.
    """
    key = cache(query_key)
    full = [key(row.query, tuple(turn for turn in row.history if turn[0] == "user")) for row in rows]
    lent: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row, question in zip(rows, full, strict=True):
        if question and row.history:
            lent[row.query_id, key(row.query, ())].add(question)

    def completed(row: Asked, question: str) -> str:
        offered = lent.get((row.query_id, question), ())
        return next(iter(offered)) if len(offered) == 1 else question

    full = list(map(completed, rows, full))
    for row, question in zip(rows, full, strict=True):
        if question:
            lent[row.query_id, ""].add(question)
    return [own or completed(row, "") or (row.query_id,) for row, own in zip(rows, full, strict=True)]


_ALIKE: tuple[Callable[[Asked], Hashable], ...] = (
    lambda row: row.query_id,
    lambda row: (row.query, row.history),
    lambda row: None,
)


def _join(answers: list[Asked], queries: list[list[Asked]]) -> list[Asked]:
    """Add one system's answers to a question to the other systems'. Return those that are left over."""
    for alike in _ALIKE:
        if not (answers and queries):
            break
        free: dict[Hashable, list[list[Asked]]] = defaultdict(list)
        for query in reversed(queries):
            for mark in {alike(row) for row in query}:
                free[mark].append(query)
        left: list[Asked] = []
        for row in answers:
            offered = free[alike(row)]
            while offered and offered[-1][-1].system == row.system:
                offered.pop()
            (offered.pop() if offered else left).append(row)
        answers = left
    return answers


def _plain(text: str) -> str:
    if not text.isascii():
        # NFKC alone would make 10² into 102.
        text = unicodedata.normalize("NFKC", APOSTROPHES.sub("'", RAISED.sub(r"^\g<0>", text)))
        text = unicodedata.normalize("NFKC", DASHES.sub("-", text).casefold())
    text = " ".join(text.lower().replace("`", "'").split())
    return PIECES.sub(_piece, text) or text


def _piece(match: re.Match[str]) -> str:
    """What stays of a space or a mark. Accents and vowel signs (M) are parts of letters."""
    if match["kept"] or match["gap"]:
        return (match["kept"] or "").strip() or " "
    return match[0] if unicodedata.category(match[0])[0] in "SM" else ""
