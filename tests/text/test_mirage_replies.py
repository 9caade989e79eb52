import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury.text.mirage_replies import parts


@pytest.mark.parametrize(
    ("text", "reason", "answer"),
    [
        ("##Reason: It says so [1].\n##Answer: Yes.", "It says so [1].", "Yes."),
        ("##Reason: One.\n\nTwo.\n\n##Answer: A.\n\nB.", "One.\n\nTwo.", "A.\n\nB."),
        ("##Reason: Same line. ##Answer: Yes.", "Same line.", "Yes."),
        ("##Reason：文脈による##Answer：はい", "文脈による", "はい"),
        ("## Reason\r\nWhy.\r\n\r\n## Answer\r\nYes.", "Why.", "Yes."),
        ("**Reason:** Why.\n**Answer:** Yes.", "Why.", "Yes."),
        ("**##Reason:** Why.\n**##Answer:** Yes.", "Why.", "Yes."),
        ("Reasoning: Why.\nFinal answer: Yes.", "Why.", "Yes."),
        ("##Answer: Yes.\n##Reason: Why.", "Why.", "Yes."),
        ("Why [1].\n##Answer: Yes.", "Why [1].", "Yes."),
        ("##Answer: Yes.", "", "Yes."),
        ("##Reason: It broke off", "It broke off", ""),
        ("##Reason: {reason} ##Answer: {answer}\n##Reason: Why. ##Answer: Yes.", "Why.", "Yes."),
        ("<think>##Answer: No?</think>##Reason: Why. ##Answer: Yes.", "Why.", "Yes."),
    ],
)
def test_a_reply_is_parted(text, reason, answer):
    found = parts(text)
    assert (found.reason, found.answer) == (reason, answer)
    assert found.titles


@pytest.mark.parametrize(
    "text",
    ["", "Paris [1].", "The reason: none. The answer: none.", "Q: Why?\nAnswer: So.", "## Reasons\nTwo."],
)
def test_an_ordinary_answer_is_both_parts(text):
    found = parts(text)
    assert (found.reason, found.answer, found.titles) == (text, text, ())


@given(
    st.lists(st.sampled_from(["##Reason:", "##Answer:", "**", "\n", " ", "word", "</think>"])).map("".join)
)
def test_the_spans_locate_the_parts(text):
    found = parts(text)
    assert text[slice(*found.reason_span)] == found.reason
