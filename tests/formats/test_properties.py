"""What is written is read back, and whatever else is read raises nothing but `InputError`."""

import gzip
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury import InputError
from ragjury.formats.answers import column_layouts
from ragjury.formats.answers.input_file import describe_file
from ragjury.formats.answers.reader import read_answers
from ragjury.formats.claim_rows import read_claims
from ragjury.formats.score_columns import read_columns
from ragjury.formats.sources.source_ids import Spellings, canonical_id
from ragjury.formats.tables.cell_literals import read_cell
from ragjury.formats.tables.reader import read_table
from tests.formats.saving import save

TRICKY = st.text("'\"\\[]{}(),:;|\t\r\n aé😀0.-#=", max_size=12) | st.text(max_size=8)
SCALARS = st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | TRICKY
NAMES = st.sampled_from(
    sorted(
        {
            *column_layouts.KNOWN,
            "citations",
            "answers",
            "runid",
            "qa_pairs",
            "annotations",
            "data",
            "columns",
            "",
        }
    )
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=5,
)
SEEDS = [
    {"user_input": "q", "response": "a [1].", "retrieved_contexts": ["x"], "retrieved_context_ids": ["d"]},
    {"input": "q", "actual_output": "a", "retrieval_context": "x|y", "metadata": {"a": 1}, "name": "n"},
    {
        "question": "q",
        "output": "a",
        "docs": [{"text": "x"}],
        "qa_pairs": [],
        "answers": [],
        "annotations": [],
    },
    {"metadata": {"topic_id": 1}, "responses": [{"text": "a", "citations": [0]}], "references": ["d"]},
    {"metadata": {"topic_id": 1}, "responses": [], "documents": {"d": {"text": "x"}}},
    {"query_id": "1", "query": "q", "reference": "r", "nuggets": [{"question": "q", "answers": ["a"]}]},
    {"answer": "a", "sources": [{"id": "d", "path": "d.mp4", "start": "1"}], "history": [{"content": "h"}]},
    {"id": "d", "title": "t", "text": "x"},
    {"claim": "c", "evidence": ["x"], "label": 1},
]
ANSWER = [{"query_id": "1", "answer": "a", "source_ids": ["d"], "system": "s"}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def changed(value, data):
    """Swap or add one value, at any depth."""
    if isinstance(value, dict) and value:
        key = data.draw(st.sampled_from(sorted(value)) | NAMES)
        return value | {key: changed(value.get(key), data) if data.draw(st.booleans()) else data.draw(VALUES)}
    return [changed(value[0], data)] if isinstance(value, list) and value else data.draw(VALUES)


def read_every_way(table):
    for read in (
        lambda: read_answers([table], system="s"),
        lambda: read_answers([ANSWER], references=table),
        lambda: read_answers([ANSWER], topics=table),
        lambda: read_answers([ANSWER], sources=table),
        lambda: read_claims(table, []),
        lambda: read_columns(table, ["label"], [])[0].numbers(),
    ):
        try:
            read()
        except InputError as error:
            assert "table" in str(error) or "Row" in str(error)


@given(st.lists(TRICKY, min_size=1, max_size=4))
def test_a_list_of_texts_survives_json_python_and_numpy(texts):
    for written in (json.dumps(texts), json.dumps(texts, ensure_ascii=False), repr(texts)):
        assert read_cell(written).value == texts
    assert read_cell(str(np.array(texts, dtype=object))).value == texts


@given(
    st.lists(st.dictionaries(TRICKY, st.lists(st.integers() | st.none() | TRICKY, max_size=2), max_size=2))
)
@settings(max_examples=40)
def test_nested_cells_survive(value):
    assert read_cell(repr(value)).value == value


@given(st.sampled_from(["", "[", "['", "[{", "{'a':", "[np.str_("]), TRICKY, TRICKY)
def test_any_cell_is_read_or_refused(start, middle, end):
    text = start + middle + end
    with suppress(ValueError):
        value, reading = read_cell(text, bars=True)
        assert isinstance(value, list | dict) if reading else value == text


@pytest.mark.parametrize("ending", ["jsonl.gz", "json", "csv", "tsv", "parquet", "xlsx"])
@given(st.lists(TRICKY, min_size=1, max_size=6))
@settings(max_examples=15)
def test_text_survives_every_container(folder, ending, cells):
    if ending == "xlsx":  # It holds no control characters, and openpyxl takes "=" for a formula.
        cells = ["".join(filter(str.isprintable, cell)).lstrip("=") for cell in cells]
    rows = [{"id": f"00{number}", "text": cell} for number, cell in enumerate(cells)]
    assert [entry.value for entry in read_table(save(folder / f"a.{ending}", rows), [], rows[0])] == rows


@given(st.data(), st.sampled_from(SEEDS), st.sampled_from(["", "jsonl", "csv"]))
@settings(max_examples=200)
def test_any_value_in_any_format_is_read_or_refused(folder, data, seed, ending):
    row = changed(seed, data)
    rows = [seed, row][data.draw(st.integers(0, 1)) :]
    read_every_way(save(folder / f"table.{ending}", rows) if ending else rows)


@given(st.dictionaries(NAMES, VALUES, max_size=3).map(json.dumps) | st.lists(TRICKY | NAMES).map("".join))
def test_any_text_is_read_or_refused(folder, text):
    (path := folder / "table.tsv").write_bytes(text.encode())
    read_every_way(path)
    with suppress(InputError):
        assert describe_file(path)[0].rows


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet", "xlsx"])
@given(st.floats(0, 1), st.binary(max_size=4), st.integers(0, 8), st.booleans())
@settings(max_examples=20)
def test_a_damaged_file_is_read_or_refused(folder, ending, where, noise, lost, packed):
    data = save(folder / f"table.{ending}", SEEDS[:1]).read_bytes()
    data = gzip.compress(data, mtime=0) if packed else data
    at = int(where * len(data))
    (path := folder / "table").write_bytes(data[:at] + noise + data[at + lost :])
    try:
        assert read_answers([path]).answers
    except InputError as error:
        assert str(path) in str(error)


@given(TRICKY, st.sampled_from(["{}", "/videos/{}.mp4", "C:\\clips\\{}.TXT"]))
def test_an_id_is_found_by_its_own_spelling_or_its_file(id, spelling):
    name = spelling.format(id)
    assert Spellings([name, "other"]).match(name) == name
    if id.isalnum():
        assert canonical_id(name) == id
