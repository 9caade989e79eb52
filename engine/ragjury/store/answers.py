"""The imported answers."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ragjury.formats import text_id
from ragjury.metrics import Ingredient, ingredients
from ragjury.records import Answer, Nugget, Reference, Source
from ragjury.store import codec, plans, sources
from ragjury.store.database import Transaction


@dataclass(frozen=True, slots=True)
class Heading:
    """What is known of an answer without loading its text and sources."""

    id: int
    system: str
    query_id: str
    query: str
    text_id: str | None
    group: str | None
    ingredients: frozenset[Ingredient]
    dangling: int
    incomplete: bool
    extras: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, answer: Answer, id: int = 0) -> "Heading":
        by_text = text_id(answer.query, answer.history) if answer.query.strip() else None
        return cls(
            id,
            answer.system,
            answer.query_id,
            answer.query,
            by_text,
            answer.group,
            ingredients(answer),
            len(answer.dangling),
            answer.incomplete,
            answer.extras,
        )


def add(transaction: Transaction, answers: Sequence[Answer]) -> None:
    sources.save(transaction, (source for answer in answers for source in answer.material))
    transaction.insert("answers", (_pack(answer) for answer in answers))


def remove(transaction: Transaction, ids: Iterable[int]) -> None:
    """Drop answers, their terms and battles. Checks and verdicts stay, for whatever asks them again."""
    if listed := list(ids):
        plans.clear(transaction, listed)
        transaction.rows(
            """DELETE FROM battles WHERE first IN (SELECT unnest($ids::JSON::BIGINT[]))
               OR second IN (SELECT unnest($ids::JSON::BIGINT[]))""",
            ids=listed,
        )
        transaction.rows("DELETE FROM answers WHERE id IN (SELECT unnest($ids::JSON::BIGINT[]))", ids=listed)


def rename_queries(transaction: Transaction, new_ids: Mapping[str, str]) -> None:
    transaction.rows(
        """UPDATE answers SET query_id = pair[2] FROM (SELECT unnest($pairs::JSON::VARCHAR[][]) AS pair)
           WHERE query_id = pair[1]""",
        pairs=list(new_ids.items()),
    )


def headings(transaction: Transaction, query_id: str | None = None) -> list[Heading]:
    """Return every answer, or those to one query, in the order of import."""
    rows = transaction.rows(
        """SELECT id, system, query_id, query, text_id, cluster, ingredients, dangling, incomplete, extras
           FROM answers WHERE $query_id::VARCHAR IS NULL OR query_id = $query_id ORDER BY id""",
        query_id=query_id,
    )
    kinds = {names: frozenset(filter(None, names.split(","))) for names in {row[6] for row in rows}}
    return [
        Heading(
            id, system, query_id, query, by_text, group, kinds[names], dangling, incomplete, _pairs(extras)
        )
        for id, system, query_id, query, by_text, group, names, dangling, incomplete, extras in rows
    ]


def query_ids(transaction: Transaction, system: str) -> set[str]:
    return {
        id for (id,) in transaction.rows("SELECT query_id FROM answers WHERE system = $name", name=system)
    }


def load(transaction: Transaction, ids: Iterable[int]) -> dict[int, Answer]:
    rows = transaction.rows(
        """SELECT id, system, query_id, query, cluster, incomplete, extras, body FROM answers
           WHERE id IN (SELECT unnest($ids::JSON::BIGINT[])) ORDER BY id""",
        ids=list(ids),
    )
    bodies = [json.loads(row[-1]) for row in rows]
    named = (s for body in bodies for s in (*(body["sources"] or ()), body["recording"]) if s)
    content = sources.load(transaction, (s["digest"] for s in named))
    return {row[0]: _unpack(row, body, content) for row, body in zip(rows, bodies, strict=True)}


def _pack(answer: Answer) -> dict[str, object]:
    heading = Heading.of(answer)
    reference = answer.reference
    body = {
        "text": answer.text,
        "sentences": codec.pack_sentences(answer.sentences),
        "claims": answer.claims and codec.pack_claims(answer.claims),
        "sources": answer.sources and [_name(source) for source in answer.sources],
        "recording": answer.recording and _name(answer.recording),
        "reference": reference
        and {
            "text": reference.text,
            "claims": reference.claims and codec.pack_claims(reference.claims),
            "attributed": reference.attributed,
        },
        "history": answer.history,
        "off_topic": answer.off_topic,
        "relevant": answer.relevant,
        "nuggets": [(nugget.question, nugget.answers) for nugget in answer.nuggets],
    } | ({"retrieval_only": True} if answer.retrieval_only else {})
    return {
        "system": answer.system,
        "query_id": answer.query_id,
        "query": answer.query,
        "text_id": heading.text_id,
        "cluster": answer.group,
        "ingredients": ",".join(sorted(heading.ingredients)),
        "dangling": heading.dangling,
        "incomplete": answer.incomplete,
        "extras": json.dumps(answer.extras, ensure_ascii=False),
        "body": json.dumps(body, ensure_ascii=False),
    }


def _unpack(row: tuple[Any, ...], body: dict[str, Any], content: dict[str, Source]) -> Answer:
    _, system, query_id, query, group, incomplete, extras, _ = row
    reference = body["reference"]
    if reference is not None:
        claims = None if reference["claims"] is None else codec.unpack_claims(reference["claims"])
        reference = Reference(reference["text"], claims, reference["attributed"])
    listed = tuple(replace(content[s["digest"]], **s) for s in body["sources"] or ())
    recording = body["recording"] and replace(content[body["recording"]["digest"]], **body["recording"])
    return Answer(
        system=system,
        query_id=query_id,
        query=query,
        text=body["text"],
        sentences=codec.unpack_sentences(body["sentences"]),
        claims=None if body["claims"] is None else codec.unpack_claims(body["claims"]),
        sources=None if body["sources"] is None else listed,
        reference=reference,
        history=tuple((role, text) for role, text in body["history"]),
        group=group,
        incomplete=incomplete,
        off_topic=tuple(body["off_topic"]),
        recording=recording,
        nuggets=tuple(Nugget(question, tuple(answers)) for question, answers in body["nuggets"]),
        extras=_pairs(extras),
        relevant=None if body["relevant"] is None else tuple(body["relevant"]),
        retrieval_only=body.get("retrieval_only", False),
    )


def _pairs(extras: str) -> tuple[tuple[str, str], ...]:
    return tuple((column, value) for column, value in json.loads(extras))


def _name(source: Source) -> dict[str, str | None]:
    return {"id": source.id, "digest": source.digest, "path": source.path, "problem": source.problem}
