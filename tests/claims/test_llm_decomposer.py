"""The LLM decomposer, against a scripted server."""

import json

import pytest

from ragjury.claims import decompose, parse_text
from ragjury.judges import load_decomposer
from ragjury.records import Claim, ModelError, Sentence
from tests.servers import error


def text(answer, query=""):
    return parse_text(answer, ["a", "b"]).sentences, query, ()


def saying(*claims):
    return lambda call: "\n".join(json.dumps({"id": id, "claims": claims}) for id in call.items)


def test_claims_keep_their_sentences_and_citations_and_repeats_merge(serve):
    server = serve()
    decomposer = load_decomposer(server.spec)
    texts = [text("Cats purr and Dogs bark [1]. Dogs bark [2]."), text("")]
    assert decomposer.estimate(texts).requests == 1 and server.calls == []
    assert decomposer.decompose_many(texts) == [
        (Claim("Cats purr.", (0,), ("a",)), Claim("Dogs bark.", (0, 1), ("a", "b"))),
        (),
    ]
    assert decomposer.usage.requests == 1


def test_a_list_is_cited_by_its_lead_in(serve):
    def script(call):
        claims = {"Iron": ["The tower is made of iron."], "Glass": ["The tower is made of glass."]}
        rows = ({"id": id, "claims": claims.get(item.rstrip("."), [])} for id, item in call.items.items())
        return json.dumps(list(rows))

    [claims] = load_decomposer(serve(script).spec).decompose_many(
        [text("The tower is made of [1]:\n- Iron\n- Glass")]
    )
    assert [(claim.text, claim.citations) for claim in claims] == [
        ("The tower is made of iron.", ("a",)),
        ("The tower is made of glass.", ("a",)),
    ]


@pytest.mark.parametrize(
    ("answer", "query", "claims"),
    [
        ("Yes", "Is the tower in Paris?", ["The tower stands in Paris."]),
        ("5", "How many moons does Pluto have?", ["Pluto has 5 moons."]),
        ("I don't know.", "Who built it?", []),
        ("铁塔位于巴黎，于1889年开放。", "", ["铁塔位于巴黎。", "铁塔于1889年开放。"]),
    ],
)
def test_faithful_claims_are_taken_as_they_are(serve, answer, query, claims):
    server = serve(saying(*claims))
    [found] = load_decomposer(server.spec).decompose_many([text(answer, query)])
    assert [claim.text for claim in found] == claims and len(server.calls) == 1


@pytest.mark.parametrize(
    "claims",
    [
        [],
        ["The tower opened in 1890.", "The tower was not painted."],
        ["The tower was not painted."],
        ["The tower opened in 1889.", "The tower was painted."],
        ["Bananas ripen quickly."],
    ],
)
def test_a_fact_that_is_dropped_or_changed_twice_is_left_to_the_rules(serve, claims):
    server = serve(saying(*claims))
    asked = text("The tower opened in 1889 and was not painted [1].")
    assert load_decomposer(server.spec).decompose_many([asked]) == [decompose(*asked)]
    assert len(server.calls) == 2


def test_an_invented_claim_is_left_out(serve):
    server = serve(saying("The tower opened in 1889.", "The tower opened under Eiffel."))
    [claims] = load_decomposer(server.spec).decompose_many([text("The tower opened in 1889.")])
    assert [claim.text for claim in claims] == ["The tower opened in 1889."]


def test_a_sentence_with_no_reply_is_asked_again_and_then_fails_its_text_alone(serve):
    def script(call):
        lines = [line for line in call.lines() if "Poison" not in line]
        return "\n".join(lines if "earlier reply" in call.prompt else lines[:1]) or "No way."

    decomposer = load_decomposer(serve(script).spec)
    good, bad = decomposer.decompose_many([text("Cats purr. Dogs bark."), text("Cows moo. Poison kills.")])
    assert [claim.text for claim in good] == ["Cats purr.", "Dogs bark."]
    assert bad is None and "No way." in decomposer.problem


def test_a_long_text_is_split_whole_in_parts_that_fit(serve):
    server = serve(lambda call: error(413) if len(call.items) > 5 else None)
    sentences = [Sentence(f"Room {n} is empty.") for n in range(25)]
    [claims] = load_decomposer(server.spec).decompose_many([(sentences, "", ())])
    assert [(claim.text, claim.sentences) for claim in claims] == [
        (s.text, (n,)) for n, s in enumerate(sentences)
    ]


def test_a_wrong_key_stops_the_decomposer(serve):
    with pytest.raises(ModelError, match="HTTP 401"):
        load_decomposer(serve(lambda _: error(401)).spec).decompose_many([text("Cats purr.")] * 3)
