"""What TREC's runs, ALCE and DeepEval put inside their columns, in ragjury's own terms."""

import re
from typing import Any

from pydantic import field_validator

from ragjury.formats.files import FileEntry
from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.headers import fold
from ragjury.formats.validation import Id, Row, Text, validate

_POSITION = re.compile(r"[0-9]{1,4}")
_DEEPEVAL_SOURCE = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)


class _Sentence(Row):
    text: Text
    citations: list[int | str] | None = None

    @field_validator("citations", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        """RAGTIME gives each cited id a score. Parquet gives each sentence every id, the others as null."""
        if isinstance(value, dict):
            return [id for id, score in value.items() if score is not None]
        if not isinstance(value, list) or any(type(id) not in (int, float, str) for id in value):
            raise ValueError("must be a list of ids or of positions, or an object of ids and scores.")
        return value


class _Run(Row):
    answer: list[_Sentence]
    source_ids: list[Id] | None = None
    sources: dict[str, Any] | list[dict[str, Any]] | None = None


def from_run(row: dict[str, Any], entry: FileEntry, names: dict[str, str], base: int) -> None:
    """A run has its answer as sentences, which cite by id, or by position among its references."""
    run = validate(_Run, entry, row, names)
    listed = run.source_ids or []
    if isinstance(run.sources, list):
        documents = [{fold(key): cell for key, cell in document.items()} for document in run.sources]
        run.sources = {str(row.get("id", row.get("docid"))): row for row in documents}
    held = {id: document for id, document in (run.sources or {}).items() if document is not None}
    ids = listed or list(held)

    numeric = any(id.isdecimal() for id in (*listed, *held))

    def cited(citation: int | str) -> str:
        if isinstance(citation, str) and listed and not numeric and _POSITION.fullmatch(citation):
            citation = int(citation)
        if isinstance(citation, int) and 0 <= citation - base < len(listed):
            return listed[citation - base]
        if isinstance(citation, int) and listed and str(citation) not in listed:
            return f"[{citation}]"
        return str(citation).strip()

    sentences = [
        {"text": s.text, "citations": None if s.citations is None else [cited(c) for c in s.citations]}
        for s in run.answer
        if s.text.strip()
    ]
    row["answer"] = " ".join(s.text.strip() for s in run.answer if s.text.strip())
    row["sentences"] = sentences
    row.pop("source_ids", None)
    row["sources"] = [_document(id, held.get(id)) for id in dict.fromkeys([*ids, *held]) if id] or None


def _document(id: str, document: Any) -> dict[str, Any]:
    return {**document, "id": id} if isinstance(document, dict) else {"id": id, "text": document}


def from_alce(row: dict[str, Any], rest: dict[str, Any]) -> None:
    """Take the gold fields of ASQA and QAMPARI out of `rest`."""
    gold = {fold(name): name for name in rest}

    def take(name: str) -> list[Any]:
        cell = rest.pop(gold[name], None) if name in gold else None
        cell = read_cell(cell).value if isinstance(cell, str) else cell
        return cell if isinstance(cell, list) else []

    long_answers = [note.get("long_answer") for note in take("annotations") if isinstance(note, dict)]
    row.setdefault("reference", next(filter(None, long_answers), None))
    aliases = [{"question": row.get("query"), "answers": names} for names in take("answers")]
    row.setdefault("nuggets", take("qapairs") or aliases or None)
    if isinstance(row.get("sources"), list):
        # Its markers count the passages, whose own ids are numbers too.
        row["sources"] = [
            {key: doc.get(key) for key in ("title", "text")} if isinstance(doc, dict) else doc
            for doc in row["sources"]
        ]


def source_of(item: Any) -> Any:
    """An item of a list of sources, where it is neither a plain text nor an object."""
    if isinstance(item, str) and (named := _DEEPEVAL_SOURCE.fullmatch(item)):
        return {"id": named[1], "text": named[2]}
    if type(item) is int:
        return {"id": item}
    return "" if item is None else item
