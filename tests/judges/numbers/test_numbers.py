import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.judges.numbers import quantities, unstated_numbers

SMALL = (
    "- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"
PIECES = (
    "0~1~25~000~999~1914~.~,~ ~ ~-~'~ to ~ and ~k~m~ million~ hundred~twenty~five~万~千~十~三~零~٣~５~²~İ~K~ſ"
)
SOUP = st.lists(st.sampled_from(PIECES.split("~")), max_size=10).map("".join)


def in_english(number):
    for size, word in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = f" {in_english(number % size)}" if number % size else ""
            return f"{in_english(number // size)} {word}{rest}"
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10] + (f"-{SMALL.split()[number % 10]}" if number % 10 else "")


def in_chinese(number):
    for size, word in ((10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            rest = number % size
            gap = "零" if 0 < rest < size // 10 else ""
            return in_chinese(number // size) + word + gap + (in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[number]


@settings(max_examples=100)
@given(st.integers(0, 10**12), st.integers(0, 99), st.sampled_from([",.", ".,", " ,", "’."]))
def test_digits_are_read_in_any_convention(whole, cents, marks):
    written = f"{whole:,}".replace(",", marks[0]) + (f"{marks[1]}{cents:02}" if cents else "")
    text = f"It cost {written} in all."
    (found,) = quantities(text)
    assert text[found.start : found.end] == written
    assert float(f"{whole}.{cents:02}") in found.readings


@settings(max_examples=100)
@given(st.integers(1, 999) | st.integers(1000, 10**8 - 1))
def test_a_number_in_chinese_is_one_number(number):
    assert [found.value for found in quantities(f"镇上有{in_chinese(number)}扇门。")] == [number]


@settings(max_examples=100)
@given(st.integers(1, 10**8))
def test_a_number_in_english_is_one_number(number):
    assert [found.value for found in quantities(f"The town has {in_english(number)} doors.")] == [number]


@settings(max_examples=200)
@given(SOUP | st.text(max_size=20))
def test_any_text_gives_ordered_numbers_that_it_states_itself(text):
    done = 0
    for found in quantities(text):
        assert done <= found.start < found.end <= len(text)
        assert found.readings and not any(math.isnan(value) or value < 0 for value in found.readings)
        done = found.end
    assert unstated_numbers(text, text) == ()


@pytest.mark.parametrize("unit", ["9", "1,", "1 000 ", "0 million ", "million ", "九", "万", "one ", "1-"])
def test_an_endless_number_is_survived(unit):
    text = unit * 2000
    assert len(quantities(text)) <= 2 * 2000
    assert not any(math.isnan(found.value) for found in quantities(text))


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("It has 10 offices.", "It has ten offices."),
        ("It has twenty-five offices.", "It has 25 offices."),
        ("It has 250 offices.", "It has two hundred and fifty offices."),
        ("It has 2,500 offices.", "It has two thousand five hundred offices."),
        ("It flew on 25 December 2021.", "It flew on December 25th, 2021."),
        ("It flew on Dec. 25, 2021.", "Launch: 2021-12-25."),
        ("It flew on 2021-12-25.", "It flew on 25 December 2021."),
        ("It flew on 25 December 2021.", "Der Start war am 25.12.2021."),
        ("It flew on 25 December 2021.", "它于2021年12月25日发射。"),
        ("它于2021年12月25日发射。", "It flew on 25 December 2021."),
        ("It cost $2,500,000.", "It cost 2.5 million dollars."),
        ("It cost $10 billion.", "It cost $10bn."),
        ("It cost $3.50.", "Der Preis ist 3,5 Dollar."),
        ("It has 12000 seats.", "Le stade a 12 000 places."),
        ("It has 1,243 staff.", "Die Firma hat 1.243 Mitarbeiter."),
        ("It has 30,000 seats.", "它有三万个座位。"),
        ("Der Ausweis kostet 24 Euro.", "Der Ausweis kostet vierundzwanzig Euro."),
        ("It has 25 rooms.", "В доме двадцать пять комнат, он построен в 1900 году."),
        ("More than 1,200 work there.", "It employs 1,243 people."),
        ("About 1,200 work there.", "It employs 1,243 people."),
        ("It earned 8.8 million.", "It earned 8.83 million."),
        ("It earned 2 million.", "It earned between 2 and 3 million."),
        ("It closes at 9 pm.", "It closes at 21:00."),
        ("It closes at 21:00.", "It closes at 9 p.m."),
        ("Backups are kept for 14 days.", "Backups are kept for two weeks."),
        ("The warranty lasts 1 year.", "The warranty lasts a year."),
        ("50% agreed.", "Half agreed."),
        ("It opened in the 1880s.", "It opened in 1889."),
        ("It opened in the 19th century.", "It opened in 1889."),
        ("The war lasted from 1914 to 1918.", "The war (1914–18) was long."),
        ("It is one of the tallest, and may march on.", "It is among the tallest."),
        ("It emits CO2.", "It emits carbon dioxide."),
        ("It is 330 m tall.", "它高３３０米。"),
    ],
)
def test_a_number_in_another_form_is_stated(claim, passage):
    assert unstated_numbers(claim, passage) == ()
