import json

import pytest
from playwright.sync_api import expect

from ragjury.records import Verdict
from ragjury.text.segments import text_segments
from ragjury.text.statements import statements
from tests.gui.annotating import join
from tests.gui.samples import button, region
from tests.media.drawn import printed, tabulated, write_pdf

HOSTILE = "<img src=x onerror=alert(1)>"
TABLE = (
    "🗼 Results (USD millions)\n\n| Item | 2023 | 2024 |\n|---|---|---|\n| Revenue | 400 | **500** |\n"
    f"| {HOSTILE} | 36 | 55 |\n\nAll of it is audited."
)
CLAIM = "Revenue in 2024 was 500 million."


class Pointing:
    """Points at the statements, or at the sentences and lines, that hold `mark`."""

    signature = "pointing"

    def __init__(self, mark, supported=True, whole_lines=False):
        self.mark, self.supported, self.whole_lines = mark, supported, whole_lines

    def segments(self, source):
        if self.whole_lines:
            return [segment for segment in text_segments(source) if self.mark in segment.text]
        return [statement.segment for statement in statements(source) if self.mark in statement.text]

    def judge(self, checks):
        found = (tuple(s for source in check.evidence for s in self.segments(source)) for check in checks)
        return [
            Verdict(check.id, "ok", self.supported, float(self.supported), segments)
            for check, segments in zip(checks, found, strict=True)
        ]


@pytest.fixture
def inspect(page, serve, project, load):
    def inspect(source, judge, claim=CLAIM):
        load({"answer": claim, "sources": [source]})
        project.score("faithfulness", judge=judge)
        page.goto(serve(judge=judge) + "/inspect")
        page.locator(".claim").click()
        return region(page, "Evidence")

    return inspect


def test_inspect_draws_the_table_and_marks_the_cell(inspect):
    evidence = inspect(TABLE, Pointing("Revenue, 2024"))
    expect(evidence.get_by_role("columnheader")).to_have_text(["Item", "2023", "2024"])
    expect(evidence.get_by_role("rowheader")).to_have_text(["Revenue", HOSTILE])
    expect(evidence.locator("td mark.support")).to_have_text(["500"])
    expect(evidence.locator(".text > p")).to_have_text(["🗼 Results (USD millions)", "All of it is audited."])


def test_a_verdict_that_points_at_a_whole_line_marks_its_row(inspect):
    evidence = inspect(TABLE, Pointing("Revenue", supported=False, whole_lines=True))
    expect(evidence.locator("tbody mark.closest")).to_have_text(["Revenue", "400", "500"])


def test_a_cell_far_into_a_large_table_is_in_view_with_its_headers(inspect):
    head = "store," + ",".join(f"week {week}" for week in range(40))
    rows = [f"Store {row}," + ",".join(str(100 * row + week) for week in range(40)) for row in range(90)]
    evidence = inspect("\n".join([head, *rows]), Pointing("Store 70, week 31:"))
    expect(evidence.locator("mark")).to_have_text("7031")
    for shown in ("7031", "Store 70", "week 31"):
        expect(evidence.get_by_text(shown, exact=True)).to_be_in_viewport(ratio=0.95)


def test_a_record_shows_its_fields_and_marks_one_sentence_of_a_long_value(inspect):
    review = 'The "café" 🗼 is fine.\n' + "We waited an hour. " * 9 + "The soup was cold."
    evidence = inspect(
        json.dumps({"name": "Finch", "hours": {"Monday": "9-17"}, "review": review}), Pointing("soup")
    )
    expect(evidence.locator("dt")).to_have_text(["name", "hours", "Monday", "review"])
    expect(evidence.locator("dd").last).to_contain_text('The "café" 🗼 is fine.')
    expect(evidence.locator("mark")).to_have_text("The soup was cold.")


def test_a_cell_of_a_pdf_is_marked_on_its_page(inspect, tmp_path):
    rows = tabulated(["Item", "2023", "2024"], ["Revenue", "400", "500"], ["Tax", "7", "9"])
    write_pdf(tmp_path / "a.pdf", printed("A cover page."), rows)
    evidence = inspect({"id": "report", "path": "a.pdf"}, Pointing("Revenue, 2024"))
    expect(evidence.locator(".sheet").last.locator("td [data-lit=support]")).to_have_text(["500"])


@pytest.mark.parametrize("packed", [False, True], ids=["live", "pack"])
def test_annotators_see_the_table_and_a_likely_cell_that_owes_nothing_to_the_judge(
    page, serve, project, load, tmp_path, packed
):
    judge = Pointing("36")
    load({"answer": CLAIM, "sources": [TABLE]})
    project.score("faithfulness", judge=judge)
    project.labels.start_session("faithfulness", labels=2)
    if packed:
        project.labels.pack(tmp_path / "pack.html", "Bo")
        page.route("http://127.0.0.1/pack", lambda route: route.fulfill(path=tmp_path / "pack.html"))
        page.goto("http://127.0.0.1/pack")
        button(page, "Start labelling").click()
    else:
        join(page, serve(judge=judge), "Bo")
    expect(page.locator(".sources").get_by_role("rowheader")).to_have_text(["Revenue", HOSTILE])
    expect(page.locator("td mark.likely")).to_have_text(["500"])
    page.get_by_label("Search the evidence").fill("55")
    expect(page.locator("td mark.current")).to_have_text("55")
