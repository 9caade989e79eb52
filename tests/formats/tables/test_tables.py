import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury import InputError
from ragjury.formats.tables.reader import read_table
from ragjury.formats.tables.safe_csv import csv_bytes, unguard

ROWS = [{"name": "Café", "score": "0.5"}, {"name": "b", "score": ""}]
PLAIN = "name,score\nCafé,0.5\nb,\n"


@pytest.fixture
def read(tmp_path):
    def read(content, expect=(), notes=None):
        path = tmp_path / "table.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, [] if notes is None else notes, expect)

    return read


@pytest.mark.parametrize("expect", [(), ("Score", "other")])
@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip("\n"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ";"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Ratings\n\n" + PLAIN,
        "Ratings, March;\n;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("\n", "\n,\n\n"),
        PLAIN.replace("\n", ",,\n"),
        ",name,score\n,Café,0.5\n,b,\n",
        '" name ","score"\n"Café","0.5"\n"b",""\n',
        '{"name": "Café", "score": "0.5"}\n{"name": "b", "score": ""}\n',
        '[\n{"name": "Café", "score": "0.5"},\n{"name": "b", "score": ""}]',
    ],
)
def test_one_table_saved_in_many_ways(read, content, expect):
    assert [entry.value for entry in read(content, expect)] == ROWS


def test_cells_stay_as_written_and_rows_know_their_first_line(read):
    entries = read('id,text\n007,"one\r\ntwo\rthree"\n\n 1e3 ,"say ""no"""\nNA,5" disk\u2028\n')
    assert [(entry.line, *entry.value.values()) for entry in entries] == [
        (2, "007", "one\r\ntwo\rthree"),
        (6, " 1e3 ", 'say "no"'),
        (7, "NA", '5" disk\u2028'),
    ]


def test_a_cell_of_megabytes(read):
    text = "a; b, c\n" * 300_000
    assert read(f'id,text\n1,"{text}"\n')[0].value["text"] == text


def test_commas_inside_cells_do_not_decide_the_separator(read):
    assert read("a;b, or c\n0,5;x, y, z\n")[0].value == {"a": "0,5", "b, or c": "x, y, z"}


def test_expected_names_find_the_header_under_a_title_as_wide(read):
    notes = []
    entries = read("Exported,today\n" + PLAIN, ["score"], notes)
    assert [(entry.line, entry.value) for entry in entries] == [(3, ROWS[0]), (4, ROWS[1])]
    assert notes == ["table.txt: the header is on line 2; the lines above it were skipped."]


def test_a_single_column_and_an_unnamed_index(read):
    assert [entry.value for entry in read("claim\none\ntwo\n")] == [{"claim": "one"}, {"claim": "two"}]
    assert read(",a\n0,x\n")[0].value == {"column 1": "0", "a": "x"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,A\n1,2,3\n", 'line 1: the column "A" appears twice'),
        ("a,b\n1,2\n0,5,3\n", "line 3: the header on line 1 has 2 columns, but this row has 3"),
        ("a,b,c\n1,2,3\n1,2\n", "line 3: the header on line 1 has 3 columns, but this row has 2"),
        ('a,b\n1,2\n3,"open\n4,5\n', "line 3: a quoted cell in this row is not closed"),
        ('a,b\n1,"open\n2,"x"\n', "line 2: a quoted cell"),
        ("", "line 1: the file is empty"),
        ("a,b\n,\n", "line 1: the table has a header but no rows"),
        ('[{"a": 1},\n[1]]', "line 2: the row must be a JSON object"),
        ('// exported\n{"a": 1}\n{"a": 2}\n', "line 1, column 1: not valid JSON"),
        (b"PK\x03\x04\x14\x00", "cannot be read as an Excel workbook"),
    ],
)
def test_a_broken_table_is_refused_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, ["a"])


def test_nothing_written_runs_as_a_formula(tmp_path):
    path = tmp_path / "out.csv"
    cells = ["=SUM(A1)", "+1", "-x", " =1", "@a", "\t=1", "\r=1", "'tis"]
    path.write_bytes(csv_bytes(["=text", "number"], [{"=text": cell, "number": -1} for cell in cells]))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=text", "number"], *([f"'{cell}", "-1"] for cell in cells)]


@given(st.lists(st.text("'=+-@\t\r\n\",;| a0é{") | st.text(), min_size=1, max_size=5))
def test_any_text_survives_the_round_trip(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    path.write_bytes(csv_bytes(["id", "text"], enumerate(cells)))
    assert [unguard(entry.value["text"]) for entry in read_table(path, [], ["id", "text"])] == cells


@pytest.mark.parametrize("cell", ["'tis", "'quoted'", "'", "", "=1"])
def test_unguard_leaves_other_peoples_cells_alone(cell):
    assert unguard(cell) == cell
