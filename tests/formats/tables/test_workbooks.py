import datetime

import pytest
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.styles import Font
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from ragjury.formats.answers.reader import read_answers
from ragjury.formats.qa.benchmark import read_questions
from ragjury.formats.score_columns import read_columns
from tests.formats.saving import workbook

MARCH = datetime.datetime(1989, 3, 1)
SHOWN = [
    (0.19, "0%", "19%"),
    (1200.5, '"$"#,##0.00', "$1,200.50"),
    (MARCH, "mmmm yyyy", "March 1989"),
    (datetime.time(17, 30), "h:mm AM/PM", "5:30 PM"),
    (MARCH, "DD.MM.YYYY", "01.03.1989"),
    (MARCH, "[$-409]mmm. d, yyyy;@", "Mar. 1, 1989"),
    (MARCH, "mm-dd-yy", "1989-03-01"),
    (datetime.timedelta(hours=36), "[h]:mm", "36:00"),
    (1234567, "#,##0", "1,234,567"),
    (1200.5, "#,##0.00\\ [$zł-415]", "1,200.50 zł"),
    (-5, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$(5)"),
    (2.675, "0.00", "2.68"),
    (1.5, "# ?/?", "1 1/2"),
    (2134, "00000", "02134"),
    (5, '0" kg"', "5 kg"),
    (0.1 + 0.7, "General", "0.8"),
    (5, ";;;", "5"),
]


def formatted(path, rows, **formats):
    def edit(sheet):
        for cell, code in formats.items():
            sheet[cell].number_format = code

    return workbook(path, edit, S=rows)


def test_answers_and_references_are_read_as_excel_shows_them(tmp_path):
    rows = [["question", "answer", "reference"], *([f"{n}?", row[0], row[0]] for n, row in enumerate(SHOWN))]
    formats = {f"{column}{n}": row[1] for n, row in enumerate(SHOWN, 2) for column in "BC"}
    answers = read_answers([formatted(tmp_path / "sys.xlsx", rows, **formats)]).answers
    assert [(a.text, a.reference.text) for a in answers] == [(row[2], row[2]) for row in SHOWN]


def test_options_are_read_as_excel_shows_them(tmp_path):
    rows = [["id", "question", "A", "B", "answer"], [1, "What share survive?", 0.05, 0.25, "B"]]
    (question,) = read_questions(formatted(tmp_path / "qa.xlsx", rows, C2="0%", D2="0%"), [])
    assert dict(question.options) == {"A": "5%", "B": "25%"}


def test_scores_and_ids_keep_their_exact_values(tmp_path):
    rows = [["query_id", "answer", "judge"], [1234, "One.", 0.1949], [7, "Two.", 1200.456]]
    path = formatted(tmp_path / "sys.xlsx", rows, A2="#,##0.00", A3="000", C2="0%", C3="#,##0")
    assert read_columns(path, ["judge"], [])[0].numbers() == [0.1949, 1200.456]
    assert [answer.query_id for answer in read_answers([path]).answers] == ["1234", "007"]


def test_a_closing_total_in_a_currency_is_no_answer(tmp_path):
    rows = [["question", "answer", "cost"], ["One?", "One.", 1200], ["Total", None, 1200]]
    path = formatted(tmp_path / "sys.xlsx", rows, C2='"$"#,##0', C3='"$"#,##0')
    assert [answer.extras for answer in read_answers([path]).answers] == [(("cost", "$1,200"),)]


@pytest.mark.parametrize("far", [None, "note"])
def test_the_gaps_of_a_wide_sheet_are_never_made_into_cells(tmp_path, monkeypatch, far):
    def edit(sheet):
        for line in range(2, 12):
            sheet.cell(line, 16_384, far).font = Font(bold=True)
        sheet.cell(1_000_000, 1, "Last?")

    made = []
    pad = ReadOnlyWorksheet._get_row
    monkeypatch.setattr(ReadOnlyWorksheet, "_get_row", lambda *given: made.extend(row := pad(*given)) or row)
    rows = [["question", "answer"], *([f"{n}?", "Yes."] for n in range(10))]
    answers = read_answers([workbook(tmp_path / "sys.xlsx", edit, S=rows)]).answers
    assert (len(answers), answers[0].extras) == (11, (("column 16384", far),) if far else ())
    assert sum(not isinstance(cell, ReadOnlyCell) for cell in made) == 0
