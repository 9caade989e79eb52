"""Which of a project's queries each imported answer is to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ragjury.formats.answers.topics import text_id
from ragjury.records import Answer, Reference
from ragjury.records.queries import query_key
from ragjury.store import Transaction, answers


class AnswerQuery(NamedTuple):
    """An answer's query. `id` is the stored answer's, and `key` is empty if the text is not known."""

    id: int
    system: str
    query_id: str
    key: str
    text_id: str | None
    reference: Reference | None


def stored_queries(transaction: Transaction, headings: Sequence[answers.Heading]) -> list[AnswerQuery]:
    held = answers.questions(transaction)
    return [
        AnswerQuery(h.id, h.system, h.query_id, *_names(h.query, held[h.id][0]), held[h.id][1])
        for h in headings
    ]


def queries_of(incoming: Iterable[Answer]) -> list[AnswerQuery]:
    return [AnswerQuery(0, a.system, a.query_id, *_names(a.query, a.history), a.reference) for a in incoming]


@lru_cache(maxsize=2**17)
def _names(query: str, history: tuple[tuple[str, str], ...]) -> tuple[str, str | None]:
    """A query's key and text id. Only the user's turns enter the key: each system's replies are its own."""
    key = query_key(query, (turn for turn in history if turn[0] != "assistant"))
    return key, text_id(query, history) if key else None


def pair(
    incoming: Sequence[Answer], stored: Sequence[AnswerQuery], update: bool
) -> tuple[list[Answer], dict[str, str]]:
    """Give a query that has no id of its own the id that it has elsewhere, whichever came first.

    Return the answers, and the stored queries' new ids. An `update` finds its answer by what was asked,
    where its id belongs to another question.
    """
    if not stored:
        return list(incoming), {}
    asked = queries_of(incoming)
    by_text = {own.text_id: own.query_id for own in reversed(stored) if own.text_id}
    mine = {(own.system, own.key): own.query_id for own in asked_once(stored)}
    by_key = {key: id for (_, key), id in reversed(mine.items())}
    unnamed = {own.query_id for own in stored if own.query_id == own.text_id}
    keys = {(own.system, own.query_id): own.key for own in stored}
    taken = {own.query_id for own in stored}
    used = {(own.system, own.query_id) for own in asked}
    once = {(own.system, own.key) for own in asked_once(asked)}
    paired = []
    rename: dict[str, str] = {}
    for answer, own in zip(incoming, asked, strict=True):
        seat, id = (own.system, own.key), own.query_id
        known = (mine.get(seat) if seat in once else None) or by_text.get(own.text_id or "")
        known = known or (by_key.get(own.key) if seat in once else None)
        if id == own.text_id:
            id = known if known and (own.system, known) not in used else id
        elif known in unnamed and id not in taken and answer.group not in (known, own.text_id):
            rename.setdefault(str(known), id)
        elif update and seat in once and keys.get((own.system, id)) != own.key:
            id = mine.get(seat, id)
        paired.append(answer if id == own.query_id else replace(answer, query_id=id))
    return [replace(a, query_id=rename[a.query_id]) if a.query_id in rename else a for a in paired], rename


def asked_once(queries: Sequence[AnswerQuery]) -> list[AnswerQuery]:
    """Those whose text tells them apart. "Sum this up" may be asked of many documents."""
    counts = Counter((own.system, own.key) for own in queries)
    repeated = {key for (_, key), count in counts.items() if count > 1}
    return [own for own in queries if own.key and own.key not in repeated]


def same_query(queries: Sequence[AnswerQuery]) -> Mapping[object, list[int]]:
    """The indices of the answers to each query: by what it asks, or else by an id with one question."""
    once = {own.key for own in asked_once(queries)}
    texts: dict[str, set[str]] = {}
    for own in queries:
        texts.setdefault(own.query_id, set()).update([own.key] if own.key else [])
    groups: dict[object, list[int]] = {}
    for index, own in enumerate(queries):
        key = own.key or (next(iter(texts[own.query_id])) if len(texts[own.query_id]) == 1 else "")
        # Rows with neither text nor id are only numbered.
        if key or not own.query_id.startswith("row-"):
            groups.setdefault(key if key in once else (own.query_id, key), []).append(index)
    return groups
