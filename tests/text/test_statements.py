import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.records import Source
from ragjury.text.segments import text_segments
from ragjury.text.statements import TableCell, statements

PLANS = ["Solo, Price: $12.", "Solo, Seats: 1.", "Team, Price: $30.", "Team, Seats: 10."]
STORES = ["Corby, orders: 114.", "Corby, open: yes.", "Bude, orders: 5.", "Bude, open: unknown."]
SAME_PLANS = {
    "markdown": "| Plan | Price | Seats |\n|:--|--:|---|\n| **Solo** | $12 | 1 |\n| Team | `$30` | 10 |",
    "markdown without edges": "Plan | Price | Seats\n--- | --- | ---\nSolo | $12 | 1\nTeam | $30 | 10",
    "markdown in one line": "| Plan | Price | Seats | |---|---|---| | Solo | $12 | 1 | | Team | $30 | 10 |",
    "no rule": "| Plan | Price | Seats |\n| Solo | $12 | 1 |\n| Team | $30 | 10 |",
    "box": "+--+--+--+\n|Plan|Price|Seats|\n+--+--+--+\n|Solo|$12|1|\n|Team|$30|10|\n+--+--+--+",
    "html": "<table><tr><td>Plan<td>Price<td>Seats<tr><td><b>Solo</b><td>$12<td>1"
    "<tr><td>Team<td>&#36;30<td>10</table>",
    "csv": '\ufeffPlan,Price,Seats\r\n"Solo",$12,1\r\n\r\nTeam,"$30",10\r\n',
    "csv with spaces": "Plan, Price, Seats\nSolo, $12, 1\nTeam, $30, 10",
    "repeated header": "Plan,Price,Seats\nSolo,$12,1\nPlan,Price,Seats\nTeam,$30,10",
    "semicolons": "Plan;Price;Seats;\nSolo;$12;1;\nTeam;$30;10;",
    "tabs": "Plan\tPrice\tSeats\nSolo\t$12\t1\nTeam\t$30\t10",
    "aligned": "Plan    Price   Seats\n-----   -----   -----\nSolo    $12         1\nTeam    $30        10",
    "a row to a line": "Plan Price Seats\nSolo $ 12 1\nTeam $ 30 10",
    "fenced": "```csv\nPlan,Price,Seats\nSolo,$12,1\nTeam,$30,10\n```",
    "json": '[{"Plan": "Solo", "Price": "$12", "Seats": 1}, {"Plan": "Team", "Price": "$30", "Seats": 10}]',
    "pairs": "Plan: Solo\nPrice: $12\nSeats: 1\n\nPlan: Team\nPrice: $30\nSeats: 10",
}
INCOME = (
    "HARLOW TOOLS INC.\n(in millions)\nYear ended December 31,\n2023\n2024\nRevenue\n$\n400 $\n500\n"
    "Other income\n(7\n) \n—\nEffective tax rate\n23.5 %\n21.0 %"
)
BALANCE = (
    "December 31, 2023 December 31, 2022\nAssets\nCurrent assets:\nCash $ 1,200 $ 900\nReceivables, net of\n"
    "allowances 300 250\nTotal current assets 1,500 1,150\nGoodwill 10 20"
)
SPANS = (
    "<h1>Q&amp;A</h1><script>var a = '<td>';</script><table><caption>Sales (EUR m)</caption><thead>"
    "<tr><th rowspan=2>Region<th rowspan=2>City<th colspan='2'>2023<tr><th>H1<th>H2</thead>"
    "<tr><td rowspan=2>North<td>Oslo<td>1<td>2<tr><td>Bodø<td colspan=2>closed</table>"
)
SHOP = {
    "name": "Finch & Fork",
    "hours": {"Monday": "9-17"},
    "OutdoorSeating": False,
    "WiFi": None,
    "tags": ["bar", "café"],
    "reviews": [
        {"stars": 4.5, "text": 'The "mimosa" was fine.\n' + "We waited for an hour and nobody came. " * 4},
        {"stars": 2.0, "text": "Cold."},
    ],
}


def read(text):
    return statements(Source.from_text("a", text))


def cells(text):
    return [statement.text for statement in read(text) if statement.cell]


@pytest.mark.parametrize("form", SAME_PLANS)
def test_every_form_of_a_table_gives_the_same_statements(form):
    found = read(f"We sell two plans.\n\n{SAME_PLANS[form]}\n\nBoth renew, unless you cancel.")
    assert [s.text for s in found] == ["We sell two plans.", *PLANS, "Both renew, unless you cancel."]
    assert all(s.heading.endswith("Plan:") for s in found[1:-1])
    assert (found[4].segment.text, found[4].cell.row, found[4].cell.column) == ("10", "Team", "Seats")


@pytest.mark.parametrize(
    "text",
    [
        '[{"store":"Corby","orders":114,"open":true},{"store":"Bude","orders":5,"open":null}]',
        '{"store": "Corby", "orders": 114, "open": true}\n{"store": "Bude", "orders": 5, "open": null}\n',
        "[{'store': 'Corby', 'orders': 114, 'open': True}, {'store': 'Bude', 'orders': 5, 'open': None}]",
        'It gave [{"orders":114,"store":"Corby","open":true},{"orders":5,"store":"Bude","open":null}] back.',
        '```json\n{"store":"Corby","orders":114,"open":true},\n{"store":"Bude","orders":5,"open":null}\n```',
        '{"rows": [{"store":"Corby","orders":114,"open":true},{"store":"Bude","orders":5,"open":null},{"st',
        "id,store,orders,open\n,Corby,114,TRUE\n,Bude,5,NULL",
    ],
    ids=["json", "lines", "python", "in prose", "fenced", "cut off", "csv"],
)
def test_a_record_in_a_list_is_named_by_its_naming_field(text):
    assert cells(text) == STORES


def test_a_cell_has_its_caption_its_place_and_the_span_of_its_value():
    text = (
        "Old news.\n\n## Results (USD millions)\n\n| Item | 2023 | 2024 |\n|-|-|-|\n| Revenue | 400 | 500 |"
    )
    last = read(text)[-1]
    assert (last.heading, last.text) == ("Results (USD millions). Item:", "Revenue, 2024: 500.")
    assert last.cell == TableCell(text.index("| Item"), "Revenue", "2024", "500")
    assert (last.segment.start, last.segment.text) == (text.index("500"), "500")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            INCOME,
            "Revenue, 2023: $400.|Revenue, 2024: $500.|Other income, 2023: -7.|Other income, 2024: —."
            "|Effective tax rate, 2023: 23.5%.|Effective tax rate, 2024: 21.0%.",
        ),
        (
            "Q1 2023 Q2 2023\nNotes due 2025 7 8\nLoans 1 2\nLeases 3 4",
            "Notes due 2025, Q1 2023: 7.|Notes due 2025, Q2 2023: 8.|Loans, Q1 2023: 1.|Loans, Q2 2023: 2."
            "|Leases, Q1 2023: 3.|Leases, Q2 2023: 4.",
        ),
        (
            "Umsatz in Mio. €\n2023 2022\nNord 1.200,5 1.100,0\nSüd 300,1 250,2",
            "Nord, 2023: 1.200,5.|Nord, 2022: 1.100,0.|Süd, 2023: 300,1.|Süd, 2022: 250,2.",
        ),
        (
            "Year Sales Cost\n2020 5 6\n2021 7 8",
            "Year 2020, Sales: 5.|Year 2020, Cost: 6.|Year 2021, Sales: 7.|Year 2021, Cost: 8.",
        ),
        (
            "Plan    Price   Seats\nSolo    $12     1\nTeam    $30     10\nBig             99",
            "|".join([*PLANS, "Big, Seats: 99."]),
        ),
        ("Solo\n$12\n$120\nTeam\n$30\n$300", "Solo: $12; $120.|Team: $30; $300."),
        (SPANS, "North, Oslo, 2023 H1: 1.|North, Oslo, 2023 H2: 2.|North, Bodø, 2023: closed."),
        ("<table><tr><th>Born<td>1950<tr><th>Job<td>Poet</table>", "Born: 1950.|Job: Poet."),
        (
            "area;year;sales\nNorth;2023;1,5\nNorth;2024;2",
            "North, year 2023, sales: 1,5.|North, year 2024, sales: 2.",
        ),
        (",Sales,\nstore,old,new\nCorby,1,2", "Corby, Sales old: 1.|Corby, Sales new: 2."),
        ("payee,sum\nAcme,5\nAcme,7", "Acme, sum: 5.|Acme #2, sum: 7."),
        ("产品,价格\n水壶,120\n台灯,80", "水壶, 价格: 120.|台灯, 价格: 80."),
        ("| עיר | עובדים |\n|---|---|\n| חיפה | 41 |", "חיפה, עובדים: 41."),
        ("Side effects: None\nlimits:\n  max_size: 5 GB", "Side effects: None.|limits, max size: 5 GB."),
    ],
)
def test_each_value_keeps_its_row_and_column(text, expected):
    assert "|".join(cells(text)) == expected


def test_headers_that_come_round_again_are_told_apart_and_a_short_row_claims_no_column():
    text = "Three months ended Six months ended\n2024 2023 2024 2023\nSales 1 2 3 4\nCosts 5 6\nTax 7 8 9 10"
    assert cells(text)[1:5] == [
        "Sales, Three months ended 2023: 2.",
        "Sales, Six months ended 2024: 3.",
        "Sales, Six months ended 2023: 4.",
        "Costs: 5; 6.",
    ]


def test_titles_units_and_sections_stand_in_the_heading():
    assert read(INCOME)[-1].heading == "HARLOW TOOLS INC. (in millions). Year ended December 31:"
    assert [(s.heading, s.text) for s in read(SPANS)][::2][:2] == [
        ("", "Q&A"),
        ("Sales (EUR m). Region, City:", "North, Oslo, 2023 H1: 1."),
    ]
    assert {s.cell.row: s.heading for s in read(BALANCE) if s.cell} == {
        "Cash": "Current assets:",
        "Receivables, net of allowances": "Current assets:",
        "Total current assets": "Current assets:",
        "Goodwill": "",
    }


def test_a_lone_record_is_named_once_and_its_long_text_is_read_in_sentences():
    found = read(json.dumps(SHOP))
    assert [(s.heading, s.text) for s in found[:7] + found[-2:]] == [
        ("Finch & Fork:", "name: Finch & Fork."),
        ("Finch & Fork:", "hours, Monday: 9-17."),
        ("Finch & Fork:", "outdoor seating: no."),
        ("Finch & Fork:", "WiFi: unknown."),
        ("Finch & Fork:", "tags: bar, café."),
        ("Finch & Fork, reviews #1:", "stars: 4.5."),
        ("Finch & Fork, reviews #1, text:", 'The "mimosa" was fine.'),
        ("Finch & Fork, reviews #2:", "stars: 2.0."),
        ("Finch & Fork, reviews #2:", "text: Cold."),
    ]
    assert [s.segment.text for s in found[6:8]] == [
        r"The \"mimosa\" was fine.",
        "We waited for an hour and nobody came.",
    ]


def test_code_is_read_line_by_line_as_it_was_typed():
    text = "Do this:\n```python\nc = Client(a, b)\nc.get({'max_age': 3, 'x': 1})  # Fast. Safe.\n```\nDone."
    assert [s.text for s in read(text)] == [
        "Do this:",
        "c = Client(a, b)",
        "c.get({'max_age': 3, 'x': 1}) # Fast. Safe.",
        "Done.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "We came, we saw, we left.\nThey ran, they hid, they slept.\nYou won, you lost, you cried.",
        "January 22, 2015\nApril 28, 2015\nJune 28, 2015",
        "Archive\nAugust 2019 (1)\nJuly 2019 (2)\nJune 2019 (1)",
        "Revenue was 1,200\nCosts were 3,400\nTax was 5,600",
        "Home | About | Contact\nNews | Sport | Weather",
        "Alice: How are you?\nBob: Fine, thanks.\nAlice: Good.",
        "It rained.  We stayed in.\nIt cleared.  We went out.\nIt snowed.  We came back.",
        "1.\tOpen the lid\n2.\tAdd the water\n3.\tClose the lid",
        "int a = 1;\nint b = 2;\nint c = 3;",
        "See [1], [2, 3] and the set {a, b}. Use a <table> tag.",
        "天亮了,我们出发了。\n天黑了,我们回家了。\n下雨了,我们没有走。",
        "这是一个很长的没有冒号的句子" * 20,
        "",
    ],
)
def test_prose_is_read_as_its_sentences(text):
    assert [s.segment for s in read(text)] == list(text_segments(Source.from_text("a", text)))
    assert cells(text) == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*SAME_PLANS.values(), INCOME, BALANCE, SPANS, json.dumps(SHOP)]), max_size=2),
    st.integers(0, 300),
    st.integers(0, 20),
    st.sampled_from(["", "\n", "\n\n", "  ", "|", ",", '"', "\t", "$", " 77 ", ":", "🗼"]),
)
def test_damaged_text_loses_no_figure_and_every_span_is_exact(parts, at, dropped, added):
    whole = "\n".join(parts)
    text = whole[:at] + added + whole[at + dropped :]
    found = read(text)
    assert all(s.text and s.segment.text == text[s.segment.start : s.segment.end] != "" for s in found)
    said = " ".join(f"{s.heading} {s.text}" for s in found)
    assert "<" in text or all(figure in said for figure in re.findall(r"(?<![\w\\])\d+", text))
