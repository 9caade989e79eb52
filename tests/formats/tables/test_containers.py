"""One set of answers gives one result, however it was saved."""

import gzip
import json
import unicodedata
import zipfile

import numpy as np
import pandas
import pytest

from ragjury import InputError
from ragjury.formats.answers.reader import read_answers
from ragjury.formats.claim_rows import read_claims
from ragjury.formats.score_columns import read_columns
from ragjury.formats.tables import size_limits
from tests.formats.saving import grid, save, workbook

ROWS = [
    {
        "query_id": "007",
        "user_input": "Où est le café?",
        "response": 'Le café est fermé; hélas [2].\nDemain, "oui".',
        "retrieved_contexts": ["L'été, c'est \"ouvert\".", "Fermé | complet.\nVoilà"],
        "reference": "Fermé.",
        "rating": 4,
    },
    {"query_id": "1234567890123456789", "user_input": "Sodium?", "response": "NA", "retrieved_contexts": []},
    {"query_id": "1e3", "user_input": "No value?", "response": "null", "retrieved_contexts": ["None"]},
]
CONTAINERS = ["json", "jsonl.gz", "csv", "csv.gz", "tsv", "xlsx", "xlsx.gz", "parquet", "parquet.gz"]


@pytest.fixture
def clean(tmp_path):
    return read_answers([save(tmp_path / "clean" / "sys.jsonl", ROWS)]).answers


def test_the_clean_file(clean):
    assert [(a.system, a.query_id) for a in clean] == [("sys", row["query_id"]) for row in ROWS]
    assert [a.text for a in clean] == [row["response"] for row in ROWS]
    assert [[s.text for s in a.sources] for a in clean] == [row["retrieved_contexts"] for row in ROWS]
    assert (clean[0].citations, clean[0].extras, clean[1].extras) == (("2",), (("rating", "4"),), ())


@pytest.mark.parametrize("ending", CONTAINERS)
def test_every_container(tmp_path, clean, ending):
    reading = read_answers([save(tmp_path / f"sys.{ending}", ROWS)])
    assert (reading.answers, reading.files[0].kind) == (clean, "RAGAS")


@pytest.mark.parametrize(
    "shape",
    [
        lambda frame: frame.to_json(),
        lambda frame: frame.to_json(orient="split"),
        lambda frame: frame.to_json(orient="table", index=False),
        lambda frame: frame.set_index("query_id").to_json(orient="index"),
        lambda frame: json.dumps(frame.to_dict("list")),
        lambda _: json.dumps({"args": {"seed": 1}, "results": ROWS}, indent=2),
        lambda _: json.dumps({"evaluated": ROWS}),
        lambda _: "".join("\ufeff" + json.dumps(row) + "\r\n" for row in ROWS),
    ],
)
def test_every_shape_of_json(tmp_path, clean, shape):
    (tmp_path / "sys.json").write_bytes(shape(pandas.DataFrame(ROWS)).encode())
    assert read_answers([tmp_path / "sys.json"]).answers == clean


def test_tables_in_memory(clean, project):
    frame = pandas.DataFrame(ROWS)
    arrays = frame.assign(retrieved_contexts=frame.retrieved_contexts.map(np.array)).set_index("query_id")
    for table in (frame, arrays, frame.convert_dtypes(), ROWS, frame.to_dict("list")):
        assert read_answers([table], system="sys").answers == clean
    with pytest.raises(InputError, match='Pass system="NAME"'):
        project.import_files(frame)
    assert project.import_files(frame, system="mine").systems[0].answers == 3


@pytest.mark.parametrize(
    ("options", "edit", "encoding"),
    [
        ({"index": True}, str, "utf-8-sig"),
        ({"sep": ";", "lineterminator": "\r\n"}, str, "cp1252"),
        ({"sep": "\t"}, lambda text: unicodedata.normalize("NFD", text), "utf-16"),
        ({}, lambda text: text.replace("\n", "\n,,,,,(1 to 5)\n", 1), "utf-8"),
        ({}, lambda text: text.replace("\n", "\r\n"), "utf-8"),
        ({}, lambda text: "Results, March,,\n\n" + text + ",,,,,\n\n", "utf-8"),
        ({}, lambda text: text + text.partition("\n")[0] + "\nAverage,,,,,4\n", "utf-8"),
        (
            {"header": ["Query ID", "userInput", " RESPONSE ", "Retrieved-Contexts", "Reference", "rating"]},
            str,
            "utf-8",
        ),
    ],
)
def test_csv_as_people_save_it(tmp_path, clean, options, edit, encoding):
    text = pandas.DataFrame(ROWS, dtype=object).to_csv(**{"index": False, "lineterminator": "\n"} | options)
    (tmp_path / "sys.csv").write_bytes(edit(text).encode(encoding))
    assert read_answers([tmp_path / "sys.csv"]).answers == clean


def test_the_sheet_with_the_answers_is_found_under_its_title(tmp_path, clean):
    data = [["Evaluation"], [], *([None, *row] for row in grid(ROWS))]
    reading = read_answers([workbook(tmp_path / "sys.xlsx", Notes=[["Read", "me"], [1, 2]], Data=data)])
    assert reading.answers == clean
    assert 'read the sheet "Data", and not "Notes"' in reading.notes[0]


def test_sheets_that_are_alike_are_systems_or_else_ambiguous(tmp_path):
    path = workbook(tmp_path / "runs.xlsx", old=grid(ROWS), new=grid(ROWS))
    assert [answer.system for answer in read_answers([path]).answers] == ["old"] * 3 + ["new"] * 3
    with pytest.raises(InputError, match='the sheets "old", "new" have the same columns'):
        read_columns(path, ["rating"], [])


def test_cells_are_read_as_excel_shows_them(tmp_path):
    def edit(sheet):
        sheet["A2"].number_format = "000"
        sheet.merge_cells("C2:C3")

    rows = [["query_id", "answer", "system", "score"], [7, 1889, "a", "#DIV/0!"], [8.0, True, None, 0.5]]
    reading = read_answers([workbook(tmp_path / "x.xlsx", edit, S=rows)])
    assert [(a.query_id, a.text, a.system, a.extras) for a in reading.answers] == [
        ("007", "1889", "a", ()),
        ("8", "true", "a", (("score", "0.5"),)),
    ]
    assert "#DIV/0! in D2" in reading.notes[0]


def test_a_formula_gives_its_saved_result_or_says_that_it_has_none(tmp_path):
    unsaved = workbook(tmp_path / "a.xlsx", S=[["query", "answer"], ["One?", "One."], ["Sum?", "=1+1"]])
    with pytest.raises(InputError, match='sheet "S", row 3: the cell B3 holds a formula with no saved'):
        read_answers([unsaved])
    with zipfile.ZipFile(unsaved) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert [answer.text for answer in read_answers([tmp_path / "b.xlsx"]).answers] == ["One.", "2"]


@pytest.mark.parametrize(
    ("name", "id"), [("a.xlsx", 1.234567890123456e18), ("a.csv", "1.23457E+18"), ("a.parquet", 2.0**60)]
)
def test_an_id_that_lost_its_digits_is_refused(tmp_path, name, id):
    with pytest.raises(InputError, match=r'"qid" is .*lost digits'):
        read_answers([save(tmp_path / name, [{"qid": id, "answer": "x"}])])


@pytest.mark.parametrize("ending", ["csv.gz", "xlsx", "parquet"])
def test_references_topics_sources_claims_and_scores_come_in_any_container(tmp_path, ending):
    def file(name, *rows):
        return save(tmp_path / f"{name}.{ending}", rows)

    (answer,) = read_answers(
        [file("sys", {"query_id": "007", "answer": "Yes [01].", "source_ids": ["01"]})],
        topics=file("t", {"id": "007", "text": "Open?"}),
        references=file("r", {"Question": "Open?", "Answer": "It is."}),
        sources=file("s", {"docid": "1", "contents": "No."}, {"docid": "01", "contents": "Open."}),
    ).answers
    assert (answer.query, answer.reference.text, answer.sources[0].text) == ("Open?", "It is.", "Open.")
    rows = {"Claim": "A.", "Evidence": ["a", "b"], "Label": 1}, {"Claim": "B.", "Evidence": ["c"]}
    claims = read_claims(file("c", *rows), [])
    assert [([s.text for s in c.evidence], c.label) for c in claims] == [(["a", "b"], True), (["c"], None)]
    assert read_columns(file("j", {"Judge": 0.25}), ["judge"], [])[0].numbers() == [0.25]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (
            "a.jsonl.gz",
            gzip.compress(b'{"answer": "a"}\n' * 9, mtime=0)[:-9],
            "gzip data is damaged or cut off",
        ),
        ("a.parquet", b"PAR1\x15\x04 cut", "Parquet file is damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel workbook"),
        ("a.json", b'{"question": ["a", "b"], "answer": ["c"]}', '"question" has 2, "answer" has 1'),
        ("a.json", b'{"answer": "a", "x": %s}' % (b"[" * 101 + b"]" * 101), "limit of 100 levels"),
        ("a.csv", b"query,answer\na,\nb,\n", 'the column "answer" is empty in every row'),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_answers([tmp_path / name])


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    path = save(tmp_path / "a.jsonl", ROWS)
    with path.open("ab") as file:
        file.truncate(size_limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit of 4 GiB"):
        read_answers([path])
    path.unlink()


@pytest.mark.parametrize("ending", ["jsonl.gz", "csv.gz", "xlsx"])
def test_a_file_that_unpacks_too_far_is_refused(tmp_path, monkeypatch, ending):
    path = save(tmp_path / f"a.{ending}", [{"answer": "a" * 30_000 + str(n)} for n in range(9)])
    monkeypatch.setattr(size_limits, "ALWAYS_UNPACKED", 1000)
    monkeypatch.setattr(size_limits, "MOST_PACKED", 10)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_answers([path])


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
def test_a_cell_past_the_limit_is_refused(tmp_path, ending):
    path = save(tmp_path / f"a.{ending}", [{"answer": "a" * (size_limits.LONGEST_CELL + 1)}])
    with pytest.raises(InputError, match="a cell is longer than the limit of 20,000,000"):
        read_answers([path])
    path.unlink()
