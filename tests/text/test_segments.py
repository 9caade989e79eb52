import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury.records import Segment, Source
from ragjury.text.segments import LONGEST_SEGMENT, size, text_segments, windows


def segments_of(text):
    return text_segments(Source.from_text("a", text))


def test_segments_are_sentences_with_their_offsets():
    source = Source.from_text("a", "  It opened.\n\n它很高。Then it closed")
    assert text_segments(source) == (
        Segment(source.digest, "It opened.", 2, 12),
        Segment(source.digest, "它很高。", 14, 18),
        Segment(source.digest, "Then it closed", 18, 32),
    )


@pytest.mark.parametrize("filler", ["and so on ", "很长的句子", "x"])
def test_a_giant_sentence_is_windowed_and_a_statement_anywhere_is_whole_in_one_window(filler):
    statement = "the vault opens on the ninth of May"
    for before in range(0, 400, 7):
        segments = segments_of(f"{filler * before} {statement} {filler * 700}")
        assert all(size(segment.text) <= LONGEST_SEGMENT for segment in segments)
        assert any(statement in segment.text for segment in segments)


def test_windows_end_between_words():
    words = {word for segment in segments_of("abcdefg " * 500) for word in segment.text.split()}
    assert words == {"abcdefg"}


@given(st.text("ab 字、\n", min_size=1, max_size=300).map(str.strip).filter(bool), st.integers(1, 60))
def test_windows_lose_nothing_and_keep_exact_offsets(text, longest):
    whole = "..." + text
    found = list(windows(Segment("s", text, 3, len(whole)), longest))
    assert all(window.text == whole[window.start : window.end] for window in found)
    covered = {i for window in found for i in range(window.start, window.end)}
    assert all(i in covered for i in range(3, len(whole)) if not whole[i].isspace())


def test_blank_text_has_no_segments():
    assert segments_of(" \n\t") == ()
