import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury.qa.choices.published_parser import read_as_published
from ragjury.qa.choices.strict_parser import read_choice, reasoning_of

DRUGS = {"A": "Aspirin", "B": "Beta blockers", "C": "Clopidogrel", "D": "Digoxin 0.25 mg"}
POLAR = {"A": "yes", "B": "no", "C": "maybe"}
ASIDES = (
    "If the patient were pregnant, the answer would be C.",
    "The next best option is C.",
    "The least likely answer is D.",
    "Alternative answer: C",
    "Vitamin D is the best.",
)


def field(value, thinking="Option D is tempting. Answer: D?"):
    return json.dumps({"step_by_step_thinking": thinking, "answer_choice": value})


def outcome(reply, options=DRUGS):
    letter, fault = read_choice(reply, options)
    return letter or fault


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "B",
            "b",
            "B)",
            "(b)",
            "**B**",
            "B.",
            " [B] ",
            "Option B",
            "Beta blockers",
            "beta blockers.",
            "B) Beta blockers",
        ),
        *(
            "The answer is B",
            "The correct answer is **B. Beta blockers**.",
            "Answer: Definitely B",
            "answer: b",
        ),
        *(
            "**Answer:** B",
            "**Final Answer:**\n\nB",
            "### Answer\nB",
            r"So $\boxed{\text{B}}$",
            "<answer>B</answer>",
        ),
        *("The answer is beta blockers, because they slow the heart.", "I would go with (B).", "答案：B"),
        *(
            "Option B is correct.",
            "B is the best answer, as it slows the heart.",
            "Answer: B - it slows the heart",
        ),
        *(
            "A patient like this needs rate control.\n\nB",
            "B. Beta blockers\n\nA is wrong, since it thins blood.",
        ),
        "The answer is A. Wait, that would cause bleeding. The answer is B.",
        "The answer is B. If the answer is C, the patient bleeds. A wrong answer is D.",
        "The answer is B, and A, C and D are wrong.",
        "The best answer is a drug that slows the heart (option B).",
        "Answer: B\n\nQuestion: What else?\nAnswer: C",
        "<think>Answer: A</think>B",
        *(f"{said} {aside}" for said in ("Answer: B\n", "The answer is B.") for aside in ASIDES),
        *(
            "Answer: B [1]",
            "Answer: **B** Nothing is faster",
            "Answer: B ✅",
            "Answer: B</s>",
            "answer: b. beta blockers",
        ),
        *("The most appropriate next step is **B. Beta blockers**.", "If we add these up, the answer is B."),
        "Answer: A\n\nWait, that's wrong. It should be B.",
        '{"answer": "B", "distractors": [{"choice": "A"}, {"choice": "C"}]}',
        *(
            field("B"),
            field("b"),
            field("B. Beta blockers"),
            field("Beta blockers"),
            field(["B"]),
            field("B. β-blockers"),
        ),
        *(
            '{"answer_choice":"B"}',
            "```json\n{'answer': 'B'}\n```",
            '{"answer_choice": B}',
            '{"answer_choice": "B',
        ),
        '{"answer_choice": "B", "step_by_step_thinking": "The answer is A at first sight."}',
        field({"B": "Beta blockers"}),
        field("Nothing says so, but the closest answer is B."),
        field("B") + '\nThe format was {"answer_choice": "Str{A/B/C}"}',
    ],
)
def test_what_a_person_reads_as_b(reply):
    assert outcome(reply) == "B"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Answer: Cannot be determined", "refused"),
        ("None of the above", "refused"),
        ("I'm sorry, I cannot give medical advice.", "refused"),
        ("The answer is B. On reflection: final answer: none of the above", "refused"),
        (field("Additional information is needed"), "refused"),
        (field("N/A"), "refused"),
        ("Error code: 429 - Answer: A later", "error"),
        ("openai.RateLimitError: Check your plan", "error"),
        ('{"error": {"message": "Bad key"}}', "error"),
        ("The response was filtered due to the prompt.", "error"),
        ("  ", "error"),
        *(
            (field(said), "several")
            for said in ("A or B", "A, C", "A/B/C/D", ["A", "B"], "Aspirin and Clopidogrel")
        ),
        (field("A. Aspirin, C. Clopidogrel"), "several"),
        (field("A. Clopidogrel"), "several"),
        ("A. Aspirin\nB. Beta blockers", "several"),
        (field("E. Warfarin"), "unclear"),
        ("The answer is not B.", "unclear"),
        ("I don't think the answer is B.", "unclear"),
        ("Answer: A drug that slows the heart", "unclear"),
        ("The answer is B cells.", "unclear"),
        ("Aspirin is a poor idea here, and the", "unclear"),
        ("A. Aspirin thins the blood.\nB. Beta blockers slow the heart.\nC. Clopid", "unclear"),
        ("Question: Which?\nOptions:\nA. Aspirin", "unclear"),
        ("<think>The answer is B", "unclear"),
        ("Digoxin 0.5 mg", "unclear"),
        ("Option A is tempting, but option B fits better.", "unclear"),
        ("A. Aspirin is not appropriate here.", "unclear"),
        ("Aspirin, an old drug, is slow.\nSo clopidogrel should be given first.", "unclear"),
        ("I doubt the answer is A.", "unclear"),
        *(
            (reply, "several")
            for reply in ("Answer: B and D are correct", "Answer: B (or C)", "Answer:\n- A\n- C")
        ),
    ],
)
def test_what_names_no_one_option_is_never_a_guess(reply, fault):
    assert outcome(reply) == fault


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (POLAR, "No, it did not help.", "B"),
        (POLAR, "Answer: Maybe", "C"),
        (POLAR, "No information is given.", "unclear"),
        (POLAR, "yes or no", "several"),
        (POLAR, "D", "unclear"),
        (POLAR, "No, I cannot answer this question.", "refused"),
        (POLAR, "Answer: A. No, it does not.", "several"),
        ({"A": "Pain", "B": "Fever", "C": "A and B", "D": "None"}, field("A and B"), "C"),
        ({"A": "Pain", "B": "Fever", "C": "A and B", "D": "None"}, field("None of the above"), "D"),
        ({"A": "B", "B": "A"}, "Answer: A. B", "A"),
        (
            {"A": "Clostridium difficile", "B": "Yeast", "C": "Virus"},
            "The answer is C. difficile colitis",
            "unclear",
        ),
        ({"A": "C. difficile", "B": "Yeast", "C": "Virus"}, "The answer is C. difficile.", "A"),
        ({"A": "5", "B": "-5", "C": "5.5"}, "Answer: -5", "B"),
        ({"A": "< 5 mg", "B": "> 5 mg"}, "Answer: > 5 mg", "B"),
        (dict(zip("ABCDEFGHIJ", "klmnopqrst", strict=True)), "The answer is (J).", "J"),
        (dict(zip("ABCDEFGHIJ", "klmnopqrst", strict=True)), "I think so", "unclear"),
    ],
)
def test_the_options_decide_what_a_phrase_means(options, reply, expected):
    assert outcome(reply, options) == expected


@pytest.mark.parametrize(
    ("reply", "letter", "guessed"),
    [
        (field("C"), "C", False),
        (field("B or C"), "B", False),
        ("Answer: Definitely B", "D", False),
        ("I prefer option C.", "C", False),
        ('{"answer_choice":"B"}', "A", True),
        ("B)", "A", True),
        ("Rate limit reached", "A", True),
        ("", None, True),
    ],
)
def test_the_published_rules_keep_their_faults(reply, letter, guessed):
    choice = read_as_published(reply, DRUGS)
    assert (choice.letter, choice.fault is not None) == (letter, guessed)


@pytest.mark.parametrize(
    ("reply", "reasons"),
    [
        (field("B", 'It is "slow".'), 'It is "slow".'),
        (field("B", ["One.", "Two."]), "One.\nTwo."),
        ("<think>Hm.</think>It is slow [1].\n**Final answer:** B", "It is slow [1]."),
        ("It is slow, so the answer is B.", "It is slow, so the answer is B."),
        ('{"answer": "B"}', ""),
    ],
)
def test_reasoning_is_taken_out_of_its_frame(reply, reasons):
    assert reasoning_of(reply) == reasons


def test_the_last_line_of_a_reply_that_was_cut_off_is_no_choice():
    reply = "Let me go through them.\n\nA. yes"
    assert (read_choice(reply, POLAR).letter, read_choice(reply, POLAR, cut_off=True).letter) == ("A", None)


PIECES = [
    "Answer:",
    '"answer_choice": "',
    '"',
    "}",
    "[",
    "{",
    "\\",
    "\n",
    " ",
    "B",
    "E",
    ".",
    "(",
    "or",
    "\ud83d",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_any_reply_is_an_option_or_a_fault(reply):
    letter, fault = read_choice(reply, DRUGS)
    assert (letter in DRUGS and fault is None) or (letter is None and fault)
    assert isinstance(reasoning_of(reply), str)
