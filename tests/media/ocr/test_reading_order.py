"""From lines that were read to passages, on a page and over time."""

import numpy as np
import pytest

from ragjury.media.ocr.reading_order import OcrLine, blocks
from ragjury.media.ocr.text_tracks import Sightings, Still
from ragjury.media.pdf.line_wraps import passages


def line(text, column=0, row=0, **doubt):
    """Characters are 10 wide, and rows 20 high."""
    return OcrLine(text, 10 * column, 20 * row, 10 * (column + len(text)), 20 * row + 20, **doubt)


def read(*lines):
    return passages(blocks(sorted(lines, key=lambda found: found.text)))


def test_columns_are_read_one_after_the_other():
    assert read(
        line("A heading that runs right across both columns", 0, 0),
        *(line(f"left column, its row {row}", 0, row) for row in (1, 2, 3)),
        *(line(f"right column and row {row}", 23, row) for row in (1, 2, 3)),
        line("A closing line that also runs across the page", 0, 4),
    ) == [
        "A heading that runs right across both columns",
        "left column, its row 1 left column, its row 2 left column, its row 3",
        "right column and row 1 right column and row 2 right column and row 3",
        "A closing line that also runs across the page",
    ]


def test_a_table_is_read_by_rows():
    rows = [("Port", "Ships"), ("Oslo", "412"), ("Riga", "97")]
    cells = [
        line(cell, 20 * column, row) for row, pair in enumerate(rows) for column, cell in enumerate(pair)
    ]
    assert read(*cells) == ["Port | Ships\nOslo | 412\nRiga | 97"]


def test_words_found_apart_make_one_line():
    assert read(line("Mind", 0), line("the", 5), line("gap", 9)) == ["Mind the gap"]
    assert read(line("Total", 0), line("$12.50", 11)) == ["Total $12.50"]


def test_a_list_without_bullets_keeps_its_lines():
    items = ["Opened in March 1932", "Cost ten million pounds", "Eight lanes of traffic"]
    assert read(*(line(item, 0, row) for row, item in enumerate(items))) == ["\n".join(items)]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("cold wa-", "ter flows", "cold water flows"),
        ("state-of-the-", "art design", "state-of-the-art design"),
        ("in 1914-", "1918 only", "in 1914-1918 only"),
        ("both pre-", "and post", "both pre- and post"),
        ("well-fed, well-", "fed and warm", "well-fed, well-fed and warm"),
        ("橋は三月に", "開通した", "橋は三月に開通した"),
    ],
)
def test_wrapped_lines_are_joined(first, second, joined):
    assert read(line(first), line(second, row=1)) == [joined]


def test_a_long_paragraph_is_cut_between_sentences():
    found = read(
        *(line(f"The ferry made crossing number {row} in calm weather.", 0, row) for row in range(30))
    )
    assert len(found) == 3 and all(len(text) <= 600 and text.endswith("weather.") for text in found)


def test_look_alike_letters_go_with_their_unreadable_block():
    unread = OcrLine("", 0, 0, 300, 20)
    assert read(unread, line("MOCKBA", 0, 1), line("Evening news", 0, 5)) == ["Evening news"]


DOUBT = {"score": 0.9, "sure": False}


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        ([line("Harbour Brldge", **DOUBT), line("Harbour Bridge")], [("Harbour Bridge", 0, 2)]),
        ([line("Harbour Br"), line("Harbour Bridge")], [("Harbour Bridge", 0, 2)]),
        ([line("Harbour Bridge"), None, line("Harbour Bridge")], [("Harbour Bridge", 0, 3)]),
        ([line("Gate A opens"), line("Gate B opens")], [("Gate A opens", 0, 1), ("Gate B opens", 1, 2)]),
        ([line("Up 1.5%"), line("Up 15%")], [("Up 1.5%", 0, 1), ("Up 15%", 1, 2)]),
        ([line("llIl1", **DOUBT), None], []),
    ],
    ids=["misread", "arriving", "missed once", "one letter", "one point", "scrap"],
)
def test_readings_are_merged_over_time(readings, expected):
    sightings = Sightings()
    for second, reading in enumerate(readings):
        sightings.add([reading] if reading else [], [Still(second, np.zeros((40, 200), "uint8"))], 1)
    assert [(s.text, s.start, s.end) for s in sightings.finish(len(readings))[0]] == expected
