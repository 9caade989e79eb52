"""From segments to running text, and from a claim to what it asserts."""

import pytest

from ragjury.judges.media.claimed_modality import statement_of
from ragjury.judges.media.local_viewer import beyond_sight
from ragjury.judges.media.misheard_names import as_recognised
from ragjury.judges.media.transcripts import write_script
from ragjury.text.segments import text_segments
from tests.judges.recordings import said, source, written


def sentences(modality, *segments, kind="video"):
    script = write_script(source(*segments, kind=kind), (modality,))
    for piece in script.pieces:
        assert script.source.text[piece.at : piece.until].split() == piece.segment.text.split()
    return [segment.text for segment in text_segments(script.source)]


def test_cues_are_joined_until_a_stop_or_a_silence():
    cues = said(0, 2, "We met\nDr."), said(2, 4, "Lee in Paris"), said(30, 32, "Much later it rained.")
    assert sentences("speech", *cues) == ["We met Dr. Lee in Paris", "Much later it rained."]
    assert sentences("speech", said(0, 1, "桥下垂直"), said(1, 2, "净空十五米。")) == ["桥下垂直净空十五米。"]


def test_long_speech_without_punctuation_is_cut_at_its_pauses():
    line = "and then we walked along the river for a while"
    cues = [said(3 * i + (i > 3), 3 * i + 3 + (i > 3), line) for i in range(8)]
    assert sentences("speech", *cues) == [" ".join([line] * 4)] * 2


def test_a_burned_in_caption_goes_on_past_a_title():
    screen = (
        written(0, 6, "Not being able to use your"),
        written(2, 5, "Keyboard Basics"),
        written(6, 9, "mouse is hard."),
    )
    assert sentences("ocr", *screen) == ["Not being able to use your mouse is hard.", "Keyboard Basics"]


@pytest.mark.parametrize(
    ("claim", "text", "modalities"),
    [
        ("The narrator says that it rains.", "It rains.", "text speech"),
        ("According to the speaker, taxes rose.", "Taxes rose.", "text speech"),
        ('The title card reads "Deep Sea".', "Deep Sea.", "text ocr"),
        ("The words “Deep Sea” appear on screen.", "Deep Sea.", "text ocr"),
        ('The title is "Deep Sea".', "Deep Sea.", "text speech ocr"),
        ("In the video, the narrator explains that ice floats.", "Ice floats.", "text speech"),
        ("In the video, a dog runs.", "A dog runs.", "text speech ocr frame"),
        ("The woman says that she is tired.", "She is tired.", "text speech ocr"),
        ("The narrator says nothing.", None, "text speech ocr"),
        ("A woman reads a book on a bench.", None, "text speech ocr frame"),
        ("The sign is red.", None, "text speech ocr frame"),
        ("Kennedy says that it is hard.", None, "text speech ocr"),
        ("", None, "text speech ocr frame"),
    ],
)
def test_a_claim_is_told_from_its_channel(claim, text, modalities):
    statement = statement_of(claim)
    assert (statement.text, statement.modalities) == (text or claim, tuple(modalities.split()))


@pytest.mark.parametrize(
    ("name", "heard", "same"),
    [
        ("Webb", "web", True),
        ("Wilde", "Wild", True),
        ("Greenbelt", "Green Belt", True),
        ("Goddard", "Godard", True),
        ("Katherine", "Catherine", True),
        ("Austria", "Australia", False),
        ("Niger", "Nigeria", False),
        ("Iran", "Iraq", False),
        ("Tim", "Tom", False),
        ("Ireland", "Iceland", False),
        ("Daniel", "Daniela", False),
    ],
)
def test_only_a_name_that_sounds_the_same_is_respelt(name, heard, same):
    expected = heard.title() if same else name
    assert as_recognised(f"We saw {name} there.", f"we saw {heard} there") == f"We saw {expected} there."


@pytest.mark.parametrize(
    ("claim", "beyond"),
    [
        ("Three bottles stand in a row.", False),
        ("An American flag hangs behind her.", False),
        ("The woman is Sally Ride.", True),
        ("Obama wears a suit.", True),
        ("Firefighters spray water.", False),
        ("The fire broke out in April.", True),
        ("The tower opened in 1889.", True),
        ("The suit weighs four kilograms.", True),
        ("He runs because he is late.", True),
    ],
)
def test_names_dates_and_measures_are_beyond_sight(claim, beyond):
    assert beyond_sight(claim) is beyond
