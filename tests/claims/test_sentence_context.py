import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.claims import decompose, parse_text, split_facts


def claims(text: str, query: str = "", earlier: str = "") -> list[str]:
    history = [("user", earlier)] if earlier else []
    return [claim.text for claim in decompose(parse_text(text).sentences, query, history)]


@pytest.mark.parametrize(
    ("query", "answer", "expected"),
    [
        ("What does the Team plan cost?", "It costs $12 a month.", ["The Team plan costs $12 a month."]),
        ("How much is the late fee?", "That's $25.", ["The late fee is $25."]),
        ("Tell me about the Aurora lamp.", "It uses 9 watts.", ["The Aurora lamp uses 9 watts."]),
        (
            "How long does it take to pay?",
            "It takes a day.",
            ["How long does it take to pay? It takes a day."],
        ),
        (
            "¿Cuánto cuesta el plan Team?",
            "Cuesta 12 $ al mes.",
            ["¿Cuánto cuesta el plan Team? Cuesta 12 $ al mes."],
        ),
        ("¿Cuánto cuesta el plan Team?", "El plan Team cuesta 12 $.", ["El plan Team cuesta 12 $."]),
        ("团队版多少钱？", "它每月12元。", ["团队版多少钱？ 它每月12元。"]),
        ("What share of staff worked from home?", "42%", ["42% of staff worked from home."]),
        ("What was stock in 2024? Answer in USD millions.", "5120", ["Stock in 2024 was 5120 million USD."]),
        ("Give the capital of Peru. Answer in one word.", "Lima", ["The capital of Peru is Lima."]),
        ("Can I return opened software?", "Yes, you can return it.", ["You can return opened software."]),
        (
            "Can I return opened software?",
            "No, opened software cannot be returned.",
            ["Opened software cannot be returned."],
        ),
        (
            "Is the depot open on Sundays?",
            "Yes. The depot is big.",
            ["The depot is open on Sundays.", "The depot is big."],
        ),
        (
            "Will the course focus mainly on statistics, with only brief coverage of calculus?",
            "Yes. The course puts statistics before calculus.",
            ["The course puts statistics before calculus."],
        ),
        (
            "It came 45 days ago. Can I return it?",
            "No, that is too late.",
            ["It came 45 days ago. Can I return it? No, that is too late."],
        ),
        (
            "هل يمكنني إرجاع البرنامج المفتوح؟",
            "نعم، يمكنك إرجاعه.",
            ["هل يمكنني إرجاع البرنامج المفتوح؟ نعم، يمكنك إرجاعه."],
        ),
    ],
)
def test_a_reply_takes_what_it_needs_from_the_query(query: str, answer: str, expected: list[str]) -> None:
    assert claims(answer, query) == expected


@pytest.mark.parametrize(
    ("earlier", "query", "answer", "claim"),
    [
        ("What does the Solo plan cost?", "And the Team plan?", "It costs $9.", "The Team plan costs $9."),
        ("What was revenue in 2024?", "What about in 2023?", "$4 million", "Revenue in 2023 was $4 million."),
        ("What is the capital of Sweden?", "How about Norway?", "Oslo", "The capital of Norway is Oslo."),
        ("¿Cuánto cuesta el plan Solo?", "¿Y el plan Team?", "30 $", "¿Cuánto cuesta el plan Team? 30 $"),
        ("个人版多少钱？", "团队版呢？", "30元", "个人版多少钱？ 团队版呢？ 30元"),
    ],
)
def test_a_follow_up_asks_the_earlier_question_again(
    earlier: str, query: str, answer: str, claim: str
) -> None:
    assert claims(answer, query, earlier) == [claim]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("### Solo plan\n- **Price:** $12 a month", ["Solo plan: Price: $12 a month"]),
        (
            "1. **Solo plan**\n  - It includes 5 GB.\n2. **Team plan**\n  - Costs $30.\n\nBoth can end.",
            ["Solo plan: It includes 5 GB.", "Team plan: Costs $30.", "Both can end."],
        ),
        ("### Plan Solo\n- Incluye 5 GB de espacio.", ["Plan Solo: Incluye 5 GB de espacio."]),
        ("Signs:\n- A cough that lasts a month", ["Signs: A cough that lasts a month"]),
        ("The steps include:\n1. Lay the quilt on a table.", ["Lay the quilt on a table."]),
        (
            "Arden Library\n\nTown: Colmar\nPhone: 555",
            ["Arden Library: Town: Colmar", "Arden Library: Phone: 555"],
        ),
        ("### Is rust covered?\nNo.", ["Rust is not covered."]),
        (
            "- **Town:** Colmar\n- **Link:** [Book](https://a.org/t)",
            ["Town: Colmar", "Link: https://a.org/t"],
        ),
        ("Pay on the [account page](https://a.org/pay).", ["Pay on the account page (https://a.org/pay)."]),
        ("Run:\n```sh\ngit clone mill\ncd mill\n```", ["git clone mill\ncd mill"]),
        ("```\npip install mill\n```", ["pip install mill"]),
        (
            "We use this formula:\n\nGrowth = (new - old) / old\n\nGrowth = (500 - 400) / 400 = 25%",
            ["Growth = (500 - 400) / 400 = 25%"],
        ),
        ("Growth = (new - old) / old", ["Growth = (new - old) / old"]),
        (r"\[ \text{Margin} = \frac{55}{500} = 11\% \]", ["Margin = (55) / (500) = 11%"]),
        (
            "The upload often fails. This happens because the token expires.",
            ["The upload often fails.", "The upload often fails because the token expires."],
        ),
        (
            '{"product": "kettle", "warranty_years": 2, "covers_rust": false, "sources": ["a.pdf"]}',
            ["product: kettle; warranty years: 2", "Kettle does not cover rust."],
        ),
        ('```json\n[{"town": "Corby", "orderCount": 114}]\n```', ["town: Corby; order count: 114"]),
        (
            '{"answer": "The mill is old. It leaks.", "confidence": 0.9}',
            ["The mill is old.", "The mill leaks."],
        ),
    ],
)
def test_structure(text: str, expected: list[str]) -> None:
    assert claims(text) == expected


def test_code_is_one_fact() -> None:
    assert split_facts("a = open(x)\n\nB = a.read()") == ["a = open(x)\n\nB = a.read()"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12) | st.just('It is "old". It leaks.'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(JSON, st.booleans())
def test_the_fields_of_any_json_lie_in_order_inside_it(value: object, escaped: bool) -> None:
    text = json.dumps({"key": value}, ensure_ascii=escaped)
    sentences = parse_text(text).sentences
    edges = [edge for sentence in sentences for edge in (sentence.start, sentence.end)]
    assert edges == sorted(edges) and all(0 < edge < len(text) for edge in edges)
    assert all(claim.text.strip() for claim in decompose(sentences))
