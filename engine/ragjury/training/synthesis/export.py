"""Writes examples as ARES's synthetic TSV, or as JSON Lines with the same keys."""

import json
from collections.abc import Mapping, Sequence

from ragjury.formats.output_files import Output
from ragjury.formats.tables.safe_csv import csv_bytes
from ragjury.records import CRITERIA, InputError
from ragjury.training.examples import Example
from ragjury.training.synthesis.results import Mark

_COLUMNS = (
    *("label_source", "document_index", "document", "synthetic_query", "generated_answer"),
    *(f"{criterion.title()}_Label" for criterion in CRITERIA),
    *("making", "review", "document_name", "example_id"),
)
_ENDINGS = (".tsv", ".jsonl")
_WORDS = {True: "Yes", False: "No", None: ""}


def write(output: Output, examples: Sequence[Example], marks: Mapping[str, Mark]) -> None:
    ending = output.ending(_ENDINGS)
    if ending not in _ENDINGS:
        raise InputError(f"{output.name}: end the name in .tsv for ARES's table, or in .jsonl.")
    numbers = {name: i for i, name in enumerate(dict.fromkeys(e.triple.document for e in examples))}
    rows = [
        (
            *("model-labelled", numbers[e.triple.document], e.triple.passage, e.triple.query),
            e.triple.answer,
            *(_WORDS[e.triple.labels.get(criterion)] for criterion in CRITERIA),
            *(e.making, marks.get(e.id, ""), e.triple.document, e.id),
        )
        for e in examples
    ]
    if ending == ".tsv":
        output.write(csv_bytes(_COLUMNS, rows, delimiter="\t"))
    else:
        lines = (json.dumps(dict(zip(_COLUMNS, row, strict=True)), ensure_ascii=False) for row in rows)
        output.write("".join(line + "\n" for line in lines))
