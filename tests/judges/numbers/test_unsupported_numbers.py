"""True claims that the check of numbers must leave standing, each beside a false one that it must reject."""

import pytest

from ragjury.judges.numbers import work_out
from ragjury.judges.numbers.measures import stated_measure
from ragjury.records import Source
from ragjury.text.statements import statements


def worked(claim, text, query=""):
    return work_out(claim, statements(Source.from_text("", text)), query)


@pytest.mark.parametrize(
    ("label", "scale", "dimension"),
    [
        ("Eigenkapital (in Mio. GBP)", 1e6, "£"),
        ("Umsatz in TEUR", 1e3, "€"),
        ("Stock (en milliers de USD)", 1e3, "$"),
        ("Ventes (M€)", 1e6, "€"),
        ("Ventas (en miles de EUR)", 1e3, "€"),
        ("Receita (em milhares de GBP)", 1e3, "£"),
        ("单位：百万EUR", 1e6, "€"),
        ("단위: 백만 USD", 1e6, "$"),
        ("बिक्री (मिलियन USD में)", 1e6, "$"),
        ("الإيرادات (بملايين GBP)", 1e6, "£"),
        ("cash usd InMillions", 1e6, "$"),
        ("cable length m", 1, "length"),
        ("조영식", 1, None),
        ("万科集团", 1, None),
    ],
)
def test_a_label_states_a_scale_and_a_unit(label, scale, dimension):
    stated, unit = stated_measure(label)
    assert (stated, unit and unit.dimension) == (scale, dimension)


CASH = """| Year | Cash | Free cash flow (EUR millions) |
|---|---|---|
| 2014 | €2.404bn | 657 |
| 2015 | €3.755bn | 561 |"""
PRICES = "| Modell | Preis |\n|---|---|\n| Alto | 2.900 |\n| Basso | 567 |"
PADDED = """          2015     2016     2017
매출총이익률    23.4%    15.2%    19.2%
영업비용      547      419      538"""


@pytest.mark.parametrize(
    ("claim", "true", "false", "evidence", "reason"),
    [
        (
            "Le stock était de {} millions €.",
            "84",
            "48",
            "Le stock a atteint 84 M €.",
            "84 M € = 84 millions €",
        ),
        ("Ящик весит {} г.", "8600", "6800", "Ящик весит 8,6 кг.", "8,6 кг = 8600 г"),
        ("La plage est à {} m.", "2 400", "4 200", "La plage est à 2,4 km.", "2,4 km = 2 400 m"),
        ("A box holds {} pens.", "24", "26", "A box holds two dozen pens.", "two dozen = 24"),
        ("It weighs {} g.", "5,600", "6,500", "Weight (kg) = 5.6", "5.6 = 5,600 g"),
        (
            "Headcount rose by {} between Q2 2019 and Q3 2019.",
            "3,663",
            "3,100",
            "Kytek employed 15,208 people in Q3 2019. The Q2 2019 headcount was 11,545.",
            "15,208 − 11,545 = 3,663",
        ),
        (
            "Spending rose by {}% between Q2 2019 and Q4 2019.",
            "25.0",
            "20.0",
            "Kytek spent $500 million in Q4 2019. Kytek spent $400 million in Q2 2019.",
            "($500 million − $400 million) / $400 million = 25.0%",
        ),
        (
            "The dryer's price is €{} more than the grinder's.",
            "28",
            "38",
            "There are 210 units of the dryer in stock. It costs €54. The grinder costs €26.",
            "€54 − €26 = €28",
        ),
        (
            "Chloe has {} days of leave left.",
            "18",
            "17",
            "Chloe has 24 days of leave a year and has taken 6 of them.",
            "24 days − 6 = 18 days",
        ),
        (
            "{}% of the visitors were satisfied.",
            "25",
            "35",
            "Of the 1200 visitors surveyed, 300 were satisfied.",
            "300 / 1200 = 25%",
        ),
        (
            "In 2015, cash was {} billion EUR higher than in 2014.",
            "1.351",
            "1.531",
            CASH,
            "€3.755bn − €2.404bn = 1.351 billion EUR",
        ),
        (
            "Der Preis von Basso ist um {} niedriger als bei Alto.",
            "2333",
            "2433",
            PRICES,
            "2.900 − 567 = 2333",
        ),
        ("2017 영업비용은 2016 대비 {}% 증가했다.", "28.4", "38.4", PADDED, "(538 − 419) / 419 ≈ 28.4%"),
    ],
)
def test_a_true_number_finds_its_step_and_a_false_one_is_unfound(claim, true, false, evidence, reason):
    working = worked(claim.format(true), evidence)
    assert (working.unfound, [step.reason for step in working.steps][:1]) == ((), [reason])
    assert worked(claim.format(false), evidence).unfound


@pytest.mark.parametrize(
    ("claim", "true", "false", "evidence"),
    [
        ("The rate of Hotel Arero is less than ${}.", "900", "390", "The rate of Hotel Arero is $420."),
        ("Se perdió el {} % de la cosecha.", "50", "45", "Se perdió la mitad de la cosecha."),
        ("A usina funciona desde a década de {}.", "1980", "1970", "A usina começou a operar em 1984."),
        ("He gave up in {}.", "1953", "1955", "He won the race in 1952. The next year he gave up."),
        ("The Toron is {} mm wide.", "530", "350", "| الطراز | العرضسم |\n|---|---|\n| Toron | 53 |"),
        ("Costs fell by {}%.", "16.5", "19.5", "Costs 345 380 361 274 288"),
    ],
)
def test_what_code_cannot_tell_is_left_to_the_model(claim, true, false, evidence):
    assert worked(claim.format(true), evidence).unfound == ()
    assert worked(claim.format(false), evidence).unfound


def test_a_case_that_the_claim_puts_is_compared_with_the_limit_of_a_rule():
    rule = "Delivery is free on orders over £40."
    working = worked("A £60 table has free delivery.", rule)
    assert (working.unfound, [step.text for step in working.steps]) == ((), ["£60 is more than £40."])
    assert worked("An order over £60 has free delivery.", rule).unfound == ("£60",)
    assert worked("A table costs £60.", "A table costs £40.").unfound == ("£60",)


def test_the_users_amount_pairs_with_a_limit_in_another_language():
    working = worked("你的行李比限额重14公斤。", "Bags of up to 40 kg fly free.", "我的行李重54公斤。")
    assert (working.unfound, [step.reason for step in working.steps]) == ((), ["54公斤 − 40 kg = 14公斤"])
