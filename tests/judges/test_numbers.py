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
