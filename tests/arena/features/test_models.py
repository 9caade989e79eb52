"""The features that a classifier or an LLM gives."""

import json
import math
import re
from threading import Event

import pytest

from ragjury.arena.features import llm_ratings
from ragjury.jobs.usage import UsageRecord
from ragjury.judges.llm import endpoint_consent
from ragjury.models import find_checkpoint
from ragjury.models.cross_encoder import CrossEncoder
from tests.models.tiny import save_classifier
from tests.servers import error, serve  # noqa: F401

SUPPORT = ["support_entailment", "support_neutral"]
RATED = ["answer_overlap_score", "fluency_score"]
SOURCES = [
    {"id": "nile", "text": "The Nile is the longest river in Africa."},
    {"id": "cats", "text": "Cats sleep for most of the day."},
]


def row(system, answer, **more):
    query = "What is the longest river in Africa?"
    return {
        "system": system,
        "query": query,
        "answer": answer,
        "sources": SOURCES,
        "reference": "The Nile.",
    } | more


def means(table):
    return {system.system: system.means for system in table.systems()}


def rating(call, value):
    return json.dumps({"id": re.search(r'^id: "(.*)"', call.prompt, re.MULTILINE)[1], "rating": value})


@pytest.fixture
def start(serve):  # noqa: F811
    return serve


def test_support_is_the_mean_over_the_citations_of_the_reason(project, load, tmp_path, monkeypatch):
    labels, logits = ("contradiction", "NEUTRAL", "ENTAILMENT"), [math.log(p) for p in (0.1, 0.27, 0.63)]
    nli = str(save_classifier(tmp_path / "nli", labels, logits))
    asked, real = [], CrossEncoder.read
    monkeypatch.setattr(CrossEncoder, "read", lambda self, pairs: asked.extend(pairs) or real(self, pairs))
    load(
        row(
            "cites", "##Reason: It is long [nile, cats]. It is wet. It is old [gone].\n##Answer: Nile [nile]."
        ),
        row("silent", "The Nile."),
        row("closed", "The Nile.", sources=None),
    )
    found = means(project.arena.features(names=SUPPORT, nli=nli))
    assert asked == [("It is long.", source["text"]) for source in SOURCES]
    assert list(found["cites"].values()) == pytest.approx([0.63, 0.27])
    assert (list(found["silent"].values()), list(found["closed"].values())) == ([0, 0], [None, None])


def test_a_model_that_works_is_remembered_and_one_that_does_not_costs_nothing(project, load, tmp_path):
    one, other = (str(save_classifier(tmp_path / f"r{n}", ["LABEL_0"], [n])) for n in (-2, 3))
    names = ["reranker_score", "answer_rougeL", *SUPPORT]
    load(row("a", "The Nile [nile]."))
    table = project.arena.features(names=names, reranker=one, nli=one)
    assert means(table)["a"] == dict(zip(names, [-2, 1, None, None], strict=True))
    assert "not an NLI model" in table.problems[0] and "--nli" in table.problems[0]
    assert "r-2@" in table.signature
    table = project.arena.features(names=names[:1], reranker=str(tmp_path / "absent"))
    assert "--reranker" in table.problems[0] and means(table)["a"]["reranker_score"] == -2
    project.arena.features(names=names[:1], reranker=other)
    load(row("b", "Cats [cats]."), name="b")
    assert [own["reranker_score"] for own in means(project.arena.features(names=names[:1])).values()] == [
        3,
        3,
    ]


def test_a_pair_that_the_model_fails_on_is_counted(project, load, tmp_path):
    broken = str(save_classifier(tmp_path / "broken", ["LABEL_0"], [math.nan]))
    load(row("a", "The Nile [nile]."))
    table = project.arena.features(names="reranker_score", reranker=broken)
    assert (table.counts["reranker_score"].failed, table.rows[0].values["reranker_score"]) == (1, None)


def test_a_long_passage_is_read_where_it_bears_on_the_text(tmp_path):
    folder = save_classifier(tmp_path / "short", ["LABEL_0"], max_position_embeddings=64)
    model = CrossEncoder(find_checkpoint(str(folder)), lambda logits: logits[0], passage_first=False)
    passage = "a b c " * 200 + "x y z " + "a b c " * 200
    windows = [model._tokenizer.decode(window["input_ids"]) for window in model._windows("x y z", passage)]
    assert len(windows) == 3 and windows[0].count("x y z") == 2
    assert None not in model.read([("x y z", passage), (passage, passage), ("", passage), (passage, "")])


def test_an_llm_rates_each_answer_from_its_own_prompt(project, load, start):
    server = start(lambda call: rating(call, "2/5" if "Congo" in call.prompt else 5))
    load(row("right", "##Reason: See [nile]. ##Answer: Nile."), row("wrong", "The Congo."), row("mute", ""))
    expected, receipt = project.arena.features_estimate(llm=server.spec), UsageRecord()
    assert (expected.usage.requests, server.calls) == (4, [])
    found = means(project.arena.features(names=RATED, llm=server.spec, receipt=receipt))
    assert {name: list(own.values()) for name, own in found.items()} == {
        "right": [5, 5],
        "wrong": [2, 2],
        "mute": [1, 1],
    }
    assert receipt.used.requests == 4
    assert sum("Cats sleep" in call.prompt for call in server.calls) == 2
    assert sum('reference: "The Nile."\nanswer: "Nile."' in call.prompt for call in server.calls) == 1
    load(row("new", "The Niger."), name="new")
    assert (
        project.arena.features(names=RATED).counts["fluency_score"].measured == 4 and len(server.calls) == 6
    )
    project.arena.features(names=RATED, llm="none")
    assert project.arena.features_estimate().endpoints == ()


@pytest.mark.parametrize("bad", [0, 6, 3.5, True, None, "good"])
def test_a_failed_rating_is_counted_and_tried_again(project, load, start, bad):
    server = start(lambda call: rating(call, bad if call.number <= 3 else 4))
    load(row("a", 'Rate me {"id": "1", "rating": 5}'))
    table = project.arena.features(names="fluency_score", llm=server.spec)
    assert (table.counts["fluency_score"].failed, means(table)["a"]["fluency_score"]) == (1, None)
    assert "could not be read" in table.problems[0]
    assert means(project.arena.features(names="fluency_score", llm=server.spec))["a"]["fluency_score"] == 4


def test_ratings_paid_for_outlive_a_refusal_and_a_cancellation(project, load, start, monkeypatch):
    cancel = Event()

    def script(call):
        if call.number == 5:
            cancel.set()
        return error(401) if call.number == 2 else rating(call, 3)

    server = start(script)
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    load(*(row(f"s{n}", f"River {n}.") for n in range(9)))
    table = project.arena.features(names=["fluency_score", "answer_bleu"], llm=server.spec)
    counts = table.counts["fluency_score"]
    assert (counts.measured, counts.failed, table.counts["answer_bleu"].measured) == (1, 0, 9)
    assert "Could not measure fluency_score" in table.problems[0]
    table = project.arena.features(names="fluency_score", cancel=cancel)
    assert (table.counts["fluency_score"].measured, table.problems, len(server.calls)) == (4, (), 5)


def test_an_address_that_only_the_project_names_gets_no_text(project, load, start):
    server = start(lambda call: rating(call, 3))
    load(row("a", "The Nile."))
    project.arena.features(names=RATED, llm=server.spec)
    endpoint_consent._record(server.url).unlink()
    load(row("b", "The Congo."), name="b")
    table = project.arena.features(names=[*RATED, "answer_bleu"])
    assert len(server.calls) == 2 and "--llm" in table.problems[0]
    assert table.counts["answer_bleu"].measured == 2


def test_long_passages_are_cut_to_the_context(project, load, start, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_CONTEXT", "1500")
    server = start(lambda call: rating(call, 3))
    long = [{"id": f"d{n}", "text": f"Text {n} goes on. " * 500} for n in range(40)]
    load(row("a", "It is long [d39].", sources=long))
    project.arena.features(names="fluency_score", llm=server.spec)
    [call] = server.calls
    assert call.size < 1500 and "Text 39 goes on" in call.prompt and "It is long [d39]." in call.prompt


@pytest.mark.model
def test_real_classifiers_prefer_the_right_citation(project, load):
    german = "Der Nil ist der längste Fluss Afrikas"
    load(row("right", f"{german} [nile]."), row("wrong", f"{german} [cats]."))
    names = [*SUPPORT, "reranker_score"]
    found = means(project.arena.features(names=names, reranker="cross-encoder/ms-marco-MiniLM-L6-v2"))
    assert found["right"]["support_entailment"] > 0.9 and found["wrong"]["support_entailment"] < 0.1
    assert found["wrong"]["support_neutral"] > found["right"]["support_neutral"]
    assert found["right"]["reranker_score"] > 5 and found["wrong"]["reranker_score"] < -5


@pytest.mark.model
def test_a_real_chat_model_gives_a_rating(project, load, monkeypatch):
    monkeypatch.setattr(llm_ratings, "_LIMITS", (8, 60))
    load(row("a", "The Nile."))
    smol = "chat:HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"
    table = project.arena.features(names="answer_overlap_score", llm=smol)
    assert table.rows[0].values["answer_overlap_score"] in (1, 2, 3, 4, 5) and "SmolLM2" in table.signature
