import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.claims import decompose, parse_text, split_facts
from ragjury.records import Claim, Sentence


def claims(text: str, query: str = "", history: tuple[tuple[str, str], ...] = ()) -> list[str]:
    return [claim.text for claim in decompose(parse_text(text).sentences, query, history)]


@pytest.mark.parametrize(
    ("query", "answer", "expected"),
    [
        ("How many moons does Mars have?", "2", "Mars has 2 moons."),
        ("How many locks are there on the canal?", "Five.", "There are five locks on the canal."),
        ("How tall is the mast?", "30 metres", "The mast is 30 metres tall."),
        ("Is Lyon in France?", "Yes", "Lyon is in France."),
        ("Is Lyon the capital of France?", "No.", "Lyon is not the capital of France."),
        ("Does aspirin reduce fever?", "Yes, it does.", "Aspirin reduces fever."),
        ("Did the mill burn in 1900?", "No", "The mill did not burn in 1900."),
        ("Does the mill leak?", "Yes, the mill leaks.", "The mill leaks."),
        ("Who wrote Emma?", "**Jane Austen** [1]", "Jane Austen wrote Emma."),
        ("What's the capital of Peru?", "The answer is Lima.", "The capital of Peru is Lima."),
        ("I forget. When did the bridge open?", "1932", "The bridge opened in 1932."),
        ("When was Ruiz born?", "10 May 1950", "Ruiz was born on 10 May 1950."),
        ("Where is the Louvre?", "Paris", "The Louvre is in Paris."),
        ("Why is the sky blue?", "Light scattering", "Why is the sky blue? Light scattering"),
        ("Is it tea or rice?", "Yes", "Is it tea or rice? Yes"),
        ("Ist Bonn groß?", "Nein.", "Ist Bonn groß? Nein."),
        ("法国的首都是哪里？", "巴黎", "法国的首都是哪里？ 巴黎"),
        ("What is the capital of Peru?", "## Answer\nLima", "The capital of Peru is Lima."),
        ("Which is right?", "B", "Which is right? B"),
        ("Can you tell me where the mill is?", "Yes, it is in Lyon.", "The mill is in Lyon."),
        ("", "Lima", "Lima"),
    ],
)
def test_short_answers(query: str, answer: str, expected: str) -> None:
    assert claims(answer, query) == [expected]


@pytest.mark.parametrize(
    ("query", "text", "last_claim"),
    [
        ("", "The bridge opened in 1932. It is 503 m long.", "The bridge is 503 m long."),
        ("", "Ana Ruiz was born in Vigo. She died in 1990.", "Ana Ruiz died in 1990."),
        ("", "The pumps are old. Their valves are rusty.", "The pumps' valves are rusty."),
        ("", "The mill is old, but it still works.", "The mill still works."),
        ("When did the Arden Bridge open?", "It opened in 1932.", "The Arden Bridge opened in 1932."),
        ("Can penguins fly?", "No, they swim.", "Penguins swim."),
        ("", "The storm hit Cuba. It then moved north.", "The storm then moved north."),
        (
            "",
            "Storm Ana formed in 1990. Ana caused floods. After weakening, it struck Cuba.",
            "After weakening, Ana struck Cuba.",
        ),
        ("", "The mast reached 300 m, making it the tallest in Kent.", "The mast was the tallest in Kent."),
        ("", "The pump is light. This allows it to float.", "This allows the pump to float."),
        ("", "The fog was thick. This made it hard to see.", "This made it hard to see."),
        ("", "The storm hit Cuba. It is an island.", "It is an island."),
        ("", "The fire reached the spire. It collapsed in May.", "It collapsed in May."),
        ("", "The firm released a phone. It has two cameras.", "It has two cameras."),
        ("", "Ana Ruiz married Ben Okafor. He was a pilot.", "He was a pilot."),
        ("", "Ana Ruiz is a pilot. It is a hard job.", "It is a hard job."),
        ("", "The museum is small. It is wise to book.", "It is wise to book."),
    ],
)
def test_a_pronoun_is_resolved_only_where_one_thing_fits(query: str, text: str, last_claim: str) -> None:
    assert claims(text, query)[-1] == last_claim


def test_history_says_what_the_query_is_about() -> None:
    history = (("user", "What is the Arden Bridge?"), ("assistant", "The Arden Bridge is a toll bridge."))
    assert claims("1932", "When did it open?", history) == ["The Arden Bridge opened in 1932."]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "...",
        "I don't know.",
        "I’m sorry, but I cannot answer that.",
        "The provided documents do not contain the opening date.",
        "Based on the context, there is no information about the mill.",
        "The date is not mentioned in the passages.",
        "Hello! Great question. Would you like more detail? Let me know if you need more.",
        "## Overview\n\nHere are the main points:",
        "See [3, 4].",
        "<div></div>",
        "<ref>Ruiz 2001, page 4</ref>",
        "Ich weiß es nicht.",
        "Die Dokumente enthalten keine Informationen dazu.",
        "Je ne sais pas.",
        "Lo siento, no lo sé.",
        "Não sei.",
        "Я не знаю.",
        "抱歉，文档中没有提到这一点。",
        "わかりません。",
        "لا أعرف.",
    ],
)
def test_no_claims(text: str) -> None:
    assert claims(text, "When did the mill open?") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't know the year, but the mill is in Lyon.", ["The mill is in Lyon."]),
        ("While the sources do not give a date, the mill is in Lyon.", ["The mill is in Lyon."]),
        ("The documents do not say. However, the mill is in Lyon.", ["The mill is in Lyon."]),
        ("Ich weiß es nicht, aber die Mühle steht in Bonn.", ["Die Mühle steht in Bonn."]),
        ("The lease does not mention pets.", ["The lease does not mention pets."]),
        ("We do not offer refunds.", ["We do not offer refunds."]),
        (
            "Symptoms include:\n- a fever\n- a dry cough",
            ["Symptoms include a fever.", "Symptoms include a dry cough."],
        ),
        (
            "The two causes were:\n1. rust\n2. frost",
            ["The two causes included rust.", "The two causes included frost."],
        ),
        (
            "The mill, built in 1820, has several faults:\n- The roof is weak.",
            ["The mill was built in 1820.", "The roof is weak."],
        ),
        ("## Benefits\n- Lower cost", ["Benefits: Lower cost"]),
        (
            "The mill closed in 1900:\n- The roof had fallen.",
            ["The mill closed in 1900.", "The roof had fallen."],
        ),
        ("- **Peru**: The coast is dry and cool.", ["Peru: The coast is dry.", "Peru: The coast is cool."]),
        (
            "| Town | River | Locks |\n|-|-|-|\n| Lyon | Rhône | 5 |",
            ["Town: Lyon; River: Rhône", "Town: Lyon; Locks: 5"],
        ),
        ("```\nx = 1\ny = x + 1\n```", ["x = 1\ny = x + 1"]),
        ("The mill is old.<ref>Ruiz 2001, p. 4</ref> It leaks.", ["The mill is old.", "The mill leaks."]),
        ("The <div> tag is a container.", ["The <div> tag is a container."]),
        ("The low was -5. The low was 5.", ["The low was -5.", "The low was 5."]),
    ],
)
def test_facts_beside_refusals_and_in_lists(text: str, expected: list[str]) -> None:
    assert claims(text) == expected


def test_repeats_merge_their_sentences_and_citations() -> None:
    sentences = [Sentence("The mill is old and damp.", ("a",)), Sentence("It is old.", ("b", "a"))]
    assert decompose(sentences) == (
        Claim("The mill is old.", (0, 1), ("a", "b")),
        Claim("The mill is damp.", (0,), ("a",)),
    )


def test_an_item_takes_the_citations_of_its_lead_in() -> None:
    sentences = parse_text("Exports include [1]:\n- green tea [2]", ["a", "b"]).sentences
    assert decompose(sentences) == (Claim("Exports include green tea.", (1, 0), ("b", "a")),)


def test_markup_in_a_supplied_sentence_is_no_claim() -> None:
    assert decompose([Sentence("<ref>Ruiz 2001</ref>"), Sentence("The mill is old.<ref name=a/>")]) == (
        Claim("The mill is old.", (1,)),
    )


def test_lists_do_not_multiply_without_bound() -> None:
    sentence = (
        "Cats, dogs, rats, and owls are sold in Spain, Italy, Peru, and Chile and are fed on rice, corn, "
        "beans, and oats in barns, sheds, pens, and yards."
    )
    assert 1 < len(split_facts(sentence)) <= 24


@pytest.mark.parametrize(
    "unit", ["tea, and ", "he said that ", "[1-99]", "(", '"', "**", "`", "<think>", "<ref>"]
)
def test_endless_text_makes_few_claims(unit: str) -> None:
    assert len(claims("It sells " + unit * 5000)) <= 24


def test_an_endless_run_of_stops_inside_a_sentence() -> None:
    text = f"It sells {'!' * 200_000} tea"
    assert decompose([Sentence(text), Sentence(f"{text}.")]) == (Claim(text, (0, 1)),)


def test_importing_loads_no_word_lists() -> None:
    code = (
        "import sys, ragjury.claims; print({'lemminflect', 'pycountry', 'numpy', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


WORDS = (
    "and|,|but|which|who|that|is|were|did|can|not|a|the|in|by|of|to|including|:|;|after|if|said|it|she|built|sold"
    '|running|mill|mills|old|Lyon|1990|May 5|"so"|(new)|[1]|.|?|\n|\n- |**|Yes|How many|und|。'
)
TEXTS = st.text() | st.lists(st.sampled_from(WORDS.split("|")), max_size=25).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS, TEXTS)
def test_any_text_gives_well_formed_claims(text: str, query: str) -> None:
    sentences = parse_text(text, ["a"]).sentences
    edges = [edge for sentence in sentences for edge in (sentence.start, sentence.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    for claim in decompose(sentences, query, [("user", text)]):
        assert claim.text.strip()
        assert set(claim.citations) == {id for index in claim.sentences for id in sentences[index].citations}
    assert bool(split_facts(text)) == bool(text.strip())


def test_the_number_of_a_list_item_is_no_claim_but_a_number_that_answers_is():
    def claims(*texts):
        return [
            claim.text for claim in decompose(list(map(Sentence, texts)), "How many moons does Mars have?")
        ]

    assert claims("Phobos is a moon.", "2.", "Deimos is a moon.") == [
        "Phobos is a moon.",
        "Deimos is a moon.",
    ]
    assert claims("2.", "Deimos is a moon.") == ["Mars has 2 moons.", "Deimos is a moon."]


@pytest.mark.parametrize("text", ["The firm has not yet announced a date.", "The drug is not yet approved."])
def test_not_yet_keeps_its_negation(text):
    assert split_facts(text) == [text]
