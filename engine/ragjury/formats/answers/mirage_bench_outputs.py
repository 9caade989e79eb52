"""MIRAGE-Bench's outputs: a row for each query, with every model's reply and published features."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import Field, field_validator

from ragjury.formats.answers import column_layouts, extra_columns
from ragjury.formats.answers.answer_builder import assemble
from ragjury.formats.answers.import_notes import quoted, sample
from ragjury.formats.answers.input_file import InputFile
from ragjury.formats.answers.mirage_bench_prompts import Prompt, cells_of, read_prompt, told_apart
from ragjury.formats.answers.native_rows import AnswerRow
from ragjury.formats.answers.topics import Topic
from ragjury.formats.files import FileEntry
from ragjury.formats.sources.source_loader import Library
from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.reader import Table
from ragjury.formats.validation import Id, Row, Text, validate
from ragjury.records import Answer, InputError

# The text of each query id in the project. It is asked for only if there are prompts.
Held = Callable[[], Mapping[str, str]]

_PASSAGE_ID = re.compile(r"(?<!\d)\d+#\d+")
# One model may invent an id, but not every model on so many queries.
_SURELY_OTHERS = 3


class _Output(Row):
    model: Id = Field(min_length=1)
    output: Text | None = None


class _OutputsRow(Row):
    query_id: Id = Field(min_length=1)
    outputs: list[_Output]

    @field_validator("outputs", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        """The benchmark's scripts write an object by model, and its data sets may give one of two lists."""
        if not isinstance(value, dict):
            return value
        models, outputs = value.get("model"), value.get("output")
        paired = isinstance(models, list) and isinstance(outputs, list)
        pairs = zip(models or (), outputs or (), strict=True) if paired else value.items()
        return [{"model": model, "output": output} for model, output in pairs]


@dataclass(frozen=True)
class Bench:
    """The prompts among some inputs, and the answers of each file of outputs with their places."""

    prompts: list[Prompt]
    answers: dict[InputFile, list[tuple[FileEntry, AnswerRow]]]


def read_bench(inputs: Sequence[InputFile], held: Held, notes: list[str]) -> Bench:
    files = [given for given in inputs if given.is_bench]
    read = {
        given: [read_prompt(entry) for entry in given.entries]
        for given in files
        if given.layout is column_layouts.BENCH_PROMPTS
        or any("prompt" in cells_of(e)[0] for e in given.entries)
    }
    prompts = told_apart((prompt for own in read.values() for prompt in own), held()) if read else []
    by_entry = {id(prompt.entry): prompt for prompt in prompts}
    sets: dict[tuple[InputFile, str], dict[str, Prompt]] = {}
    for given, own in read.items():
        for prompt in (by_entry[id(prompt.entry)] for prompt in own):
            sets.setdefault((given, prompt.language), {})[prompt.file_id] = prompt
    answers = {}
    for given in files:
        if given.layout is column_layouts.BENCH_OUTPUTS:
            rows = [validate(_OutputsRow, entry, cells_of(entry)[0]) for entry in given.entries]
            fitting = {} if given in read else _fitting(given.entries[0], rows, list(sets.values()))
            asked = [
                by_entry.get(id(entry)) or fitting.get(row.query_id)
                for entry, row in zip(given.entries, rows, strict=True)
            ]
            answers[given] = _answers(given.entries, rows, asked, notes)
    return Bench(prompts, answers)


def read_prompts(tables: Sequence[Table], held: Mapping[str, str]) -> list[Prompt]:
    """The distinct prompts of files that hold some, with or without outputs."""
    if not tables:
        raise InputError("No file to read. Name at least one file of MIRAGE-Bench's prompts.")
    prompts: list[Prompt] = []
    for given in (InputFile(table, None, {}, []) for table in tables):
        if not given.is_bench:
            columns = f" Its columns are {quoted(given.entries[0].value)}." if given.entries else ""
            raise InputError(
                f'{given.summary().name} does not hold MIRAGE-Bench\'s prompts, which need "query_id", '
                f'"prompt" and "positive_ids".{columns}'
            )
        prompts += map(read_prompt, given.entries)
    return list({prompt.query_id: prompt for prompt in told_apart(prompts, held)}.values())


def answer_to(prompt: Prompt, system: str, reply: str) -> Answer:
    """The answer that importing this reply beside its prompt would make."""
    folder = prompt.entry.path.parent
    row = AnswerRow(query_id=prompt.query_id, answer=reply)
    return assemble(row, Topic(prompt.row, folder), folder, Library(None, []), None, system, run=False)


def _fitting(entry: FileEntry, rows: list[_OutputsRow], sets: list[dict[str, Prompt]]) -> dict[str, Prompt]:
    """Languages share query ids, so a file goes with the prompts whose passages its replies cite."""
    cited = {
        row.query_id: {id for reply in row.outputs for id in _PASSAGE_ID.findall(reply.output or "")}
        for row in rows
    }

    def hits(prompts: dict[str, Prompt]) -> list[bool]:
        return [
            any(source.id in ids for source in prompts[id].row.sources or ())
            for id, ids in cited.items()
            if ids and id in prompts
        ]

    best = max(sets, key=lambda own: (sum(hits(own)), len(cited.keys() & own), -len(own)), default={})
    if len(hits(best)) >= _SURELY_OTHERS and not any(hits(best)):
        raise InputError(
            f"{entry.path}: no reply cites a passage of the prompt with its query id. "
            "Import the file together with the prompts of its own language."
        )
    return best


def _answers(
    entries: list[FileEntry], rows: list[_OutputsRow], prompts: list[Prompt | None], notes: list[str]
) -> list[tuple[FileEntry, AnswerRow]]:
    answers = []
    silent: Counter[str] = Counter()
    for entry, row, prompt in zip(entries, rows, prompts, strict=True):
        columns = {name: _unpacked(cell) for name, cell in cells_of(entry)[1].items()}
        for reply in row.outputs:
            if reply.output is None:
                silent[reply.model] += 1
                continue
            own = {
                name: cell.get(reply.model) if isinstance(cell, dict) else cell
                for name, cell in columns.items()
            }
            id = prompt.query_id if prompt else row.query_id
            answer = AnswerRow(query_id=id, system=reply.model, answer=reply.output)
            answer.extras = extra_columns.flatten(own, {})
            answers.append((entry, answer))
    name = entries[0].path.name
    if not answers:
        raise entries[0].error('"outputs" has no reply in any row. Give each a "model" and an "output".')
    if silent:
        notes.append(
            f"{name}: skipped the null replies of {sample(silent, 'model')}, {silent.total()} in all."
        )
    if bare := [row.query_id for row, prompt in zip(rows, prompts, strict=True) if prompt is None]:
        notes.append(
            f"{name}: there is no prompt for {sample(bare, 'query', 'queries')}. Import the file together "
            "with MIRAGE-Bench's prompts, which hold the questions and passages."
        )
    return answers


def _unpacked(cell: Any) -> Any:
    if isinstance(cell, str) and cell.lstrip().startswith("{"):
        with suppress(ValueError):
            return read_cell(cell).value
    return cell
