import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.text.sentences import sentence_spans


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The mill burned.", "Nobody was hurt"],
        ["Dr. Lee paid $3.50 for it.", "J. K. Adams did not."],
        ["She moved to the U.S.", "The rest stayed."],
        ["It left at 5 p.m. Monday and came back."],
        ["Call pd.DataFrame on it.", "ASP.NET differs."],
        ['He said "Go. Now."', "Then he left."],
        ["the mill burned.", "nobody was hurt."],
        ["🎉 Café é aberto.", "Zwölf Gäste kamen."],
        ["Am 3. Oktober kam er z. B. nach Bonn.", "Es regnete."],
        ["Er lebte im 19. Jahrhundert.", "Es gab ca. 300 Häuser."],
        ["Le musée ouvre à 10 h.", "Il ferme tard."],
        ["Er starb 44 v. Chr. in Rom."],
        ["Jump! - a game for two.", "It is free."],
        ["Он жил в г. Москва.", "Там холодно."],
        ["यह घर है।", "वह पुल है।"],
        ["هل الجسر قديم؟", "نعم."],
        ["Daraja ni refu.", "Mto ni mpana."],
    ],
)
def test_sentences_on_one_line(sentences: list[str]) -> None:
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\t", []),
        ("桥很长。河很宽！", ["桥很长。", "河很宽！"]),
        ("It fell.Then it rose.", ["It fell.", "Then it rose."]),
        ("Title\r\n\r\nBody text.", ["Title", "Body text."]),
        ("Stock:\n- tea\n- rice", ["Stock:", "- tea", "- rice"]),
        ("1. Boil it. Stir.\n2. Serve it", ["1. Boil it.", "Stir.", "2. Serve it"]),
        ("| a | b |\n| c | d |", ["| a | b |", "| c | d |"]),
        ("Opening hours\nThe shop opens at nine.", ["Opening hours", "The shop opens at nine."]),
        ("The bridge was\nbuilt of stone.", ["The bridge was\nbuilt of stone."]),
        (
            "The bridge that the county built last year now links\nArden with the coast. It is free.",
            ["The bridge that the county built last year now links\nArden with the coast.", "It is free."],
        ),
        ("- a long item that\n  wraps\n- next", ["- a long item that\n  wraps", "- next"]),
    ],
)
def test_lines_and_gaps(text: str, expected: list[str]) -> None:
    assert split(text) == expected


def test_a_long_paragraph_keeps_every_boundary() -> None:
    sentences = [f"Crate number {n} holds tea from Dr. Lee." for n in range(4000)]
    assert split(" ".join(sentences)) == sentences


def test_a_stray_bracket_does_not_swallow_the_page() -> None:
    assert len(split("It (began. " + "The crate holds tea. " * 60 + "It ended) here.")) == 62


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text() | st.text('aB1 .?。\n\r\t-|"()\u2028\ud800'))
def test_only_whitespace_lies_outside_the_spans(text: str) -> None:
    done = 0
    for start, end in sentence_spans(text):
        assert done <= start < end
        assert not text[done:start].strip()
        assert text[start:end] == text[start:end].strip()
        done = end
    assert not text[done:].strip()


def test_may_can_end_a_sentence():
    assert sentence_spans("It froze in May. Crops failed.") == [(0, 16), (17, 30)]
