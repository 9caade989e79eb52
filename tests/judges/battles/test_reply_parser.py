import pytest

from ragjury.judges.battles.reply_parser import read_ruling
from ragjury.models.llm.chat import Reply

A, B, TIE = 1.0, 0.0, 0.5


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("[[A]]", A),
        ("B is right.\n[[B]]\n", B),
        ("Both will do. **[[C]]**", TIE),
        ("Final verdict: [[ b ]].", B),
        ("[[Tie]]", TIE),
        ("[[Answer B]]", B),
        ("[[B>>A]]", B),
        ("[[A=B]]", TIE),
        (r"\[\[B\]\]", B),
        ("答案B更好。[[B]]", B),
        ("One might say [[A]], but it has the wrong year. [[B]]", B),
        ("At first [[A]] looks better, but I conclude [[B]] because of the year.", B),
        ("Verdict: [[A]]. Wait, the year is wrong.\n[[B]]", B),
        ("Verdict: [[A]]. Wait, the year is wrong, so my verdict is [[B]] after all.", B),
        ("Verdict: [[A]]. On reflection [[B]] is better, though.", B),
        ("Although [[A]] is plausible, the better answer is [[B]] since it has the year.", B),
        ("I was tempted by [[A]]\n\n[[B]]", B),
        ("My verdict is [[B]], not [[A]].", B),
        ("[[B]] is better than [[A]]", B),
        ("[[B]]\nThe trouble with [[A]] is the year.", B),
        ("Verdict: [[B]]. [[A]] has the wrong year.", B),
        ("I must pick [[A]], [[B]] or [[C]]. B has the year.\n[[B]]", B),
        ("[[B]] for sure, whatever [[A]] says", None),
        ("<think>Perhaps [[A]].</think>[[B]]", B),
        ("[[B]]<think>Or [[A]].</think>", B),
        ("It cites [[1]] wrongly.\n[[B]]\nSee [[2]].", B),
        ("A is wrong.\n**Verdict:** B", B),
        ("A is wrong.\n\n**B**", B),
        ('```json\n{"reason": "A is wrong.", "verdict": "B"}\n```', B),
        ("", None),
        ("A good question! I cannot say.", None),
        ("It is hard to choose between B and A", None),
        ("<think>It must be [[A]]", None),
        ("End with [[A]], [[B]] or [[C]].", None),
        ("[[A]]\n[[B]]\n[[C]]", None),
        ("[[A]] if A is better, [[B]] if B is better, or [[C]] if they are equally good.", None),
        ("It is not [[A]].", None),
        ("[[A]] is tempting. Verdict: [[D]]", None),
        ("Error: [[rate limit]]", None),
    ],
)
def test_the_conclusion_is_read_and_nothing_else(text, share):
    ruling = read_ruling(Reply(text))
    assert (ruling and ruling.share) == share


@pytest.mark.parametrize("finish", ["length", "filtered"])
def test_a_reply_that_was_cut_off_has_not_concluded(finish):
    assert read_ruling(Reply("So far it looks like [[A]]", finish)) is None


def test_the_reason_is_the_reply_without_its_verdict():
    assert read_ruling(Reply("B has\x00 the\nyear.\n\n**Final verdict:** [[B]]")).reason == "B has the year."
    assert read_ruling(Reply("[[B]] has the year.")).reason == "[[B]] has the year."
    long = read_ruling(Reply(f"First. {'And so on. ' * 500}Last.\n[[A]]")).reason
    assert long.startswith("First.") and long.endswith("Last.") and len(long) < 800
