import pytest

from ragjury.annotation.display.player_data import for_player
from ragjury.annotation.labelling.passage_hints import likely
from ragjury.judges.media.segment_lookup import locate
from ragjury.judges.media.transcripts import write_script
from ragjury.media.pdf.pages import read_pdf
from ragjury.media.probe import probe
from ragjury.records import Check, Source
from ragjury.text.statements import statements
from tests.media.drawn import ignore, printed, tabulated, write_pdf

INCOME = printed("Income, in millions", top=740) + tabulated(
    ["", "2023", "2024"],
    ["Revenue", "400", "500"],
    ["Costs:"],
    ["Repairs", "", "7"],
    ["Net income", "36", "55"],
)


def source_of(folder, *pages):
    media = probe(write_pdf(folder / "a.pdf", *pages))
    return Source.from_media("a", media).indexed(read_pdf(media, ignore))


def cells(source):
    return [s for s in statements(write_script(source, ["text"]).source) if s.cell]


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 792 0 cm "], ids=["upright", "sideways"])
def test_a_table_reaches_the_judge_with_its_empty_cells_in_place(tmp_path, turn):
    found = cells(source_of(tmp_path, turn + INCOME + printed("All of it is audited.", top=600)))
    assert [s.text for s in found] == [
        "Revenue, 2023: 400.",
        "Revenue, 2024: 500.",
        "Repairs, 2024: 7.",
        "Net income, 2023: 36.",
        "Net income, 2024: 55.",
    ]
    assert found[0].heading == "Income, in millions."


def test_a_marked_cell_leads_back_to_its_page_and_to_the_cell_that_is_drawn(tmp_path):
    source = source_of(tmp_path, printed("A cover page."), INCOME)
    script = write_script(source, ["text"])
    (marked,) = locate("Revenue in 2024 was 500.", [cells(source)[1].segment], {script.source.digest: script})
    assert (marked.source, marked.page, marked.text) == (source.digest, 2, "500")
    (table,) = for_player(source)["tables"]
    assert table["page"] == 2
    assert table["body"][0][2] == {"start": marked.start, "end": marked.end, "text": "500", "column": 2}
    assert likely(Check.support("Revenue in 2024 was 400.", [source], "any"), None) == marked


def test_rows_on_the_next_page_keep_their_headers_and_a_new_table_has_its_own(tmp_path):
    more = tabulated(["Tax", "9", "11"], ["Dividends", "3", "4"])
    other = tabulated(["Office", "Staff", "Desks"], ["Leeds", "41", "58"])
    texts = [s.text for s in cells(source_of(tmp_path, INCOME, more, other))]
    assert texts[-3:] == ["Dividends, 2024: 4.", "Leeds, Staff: 41.", "Leeds, Desks: 58."]


def test_a_cell_may_wrap(tmp_path):
    head = tabulated(["Plan", "Covers", "Support"])
    wrapped = (
        printed("Solo for", "one person", top=700) + printed("The basic", "editor", x=222, top=700)
    ) + printed("Email", x=372, top=700)
    last = tabulated(["Team", "Everything", "Phone"], top=666)
    assert [s.text for s in cells(source_of(tmp_path, head + wrapped + last))][:2] == [
        "Solo for one person, Covers: The basic editor.",
        "Solo for one person, Support: Email.",
    ]


def test_a_list_is_no_table(tmp_path):
    steps = tabulated(["1.", "Open the lid."], ["2.", "Add the water."], ["3.", "Close the lid."])
    assert [s.text for s in source_of(tmp_path, steps).index.segments] == [
        "1. Open the lid.",
        "2. Add the water.",
        "3. Close the lid.",
    ]
