"""Readers. They check everything at the file boundary, and raise `InputError` for the first fault."""

from ragjury.formats.answers.ares import read_triples
from ragjury.formats.answers.import_notes import sample
from ragjury.formats.answers.input_file import Columns, Described, FileSummary, describe_file
from ragjury.formats.answers.reader import Reading, read_answers
from ragjury.formats.answers.topics import text_id
from ragjury.formats.claim_rows import LabelledClaim, read_claims
from ragjury.formats.tables.reader import Table

__all__ = [
    "Columns",
    "Described",
    "FileSummary",
    "LabelledClaim",
    "Reading",
    "Table",
    "describe_file",
    "read_answers",
    "read_claims",
    "read_triples",
    "sample",
    "text_id",
]
