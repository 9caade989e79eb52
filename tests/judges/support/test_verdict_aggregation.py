"""Behaviour that the default judge and a plain classifier share, with scripted models."""

import pytest

from ragjury.judges.classifier import ClassifierJudge
from ragjury.judges.default import DefaultJudge
from ragjury.records import ModelError
from tests.judges.scripted import QuotingClassifier, QuotingModel, TopicEmbedder, check, filler

SEALED = "The vault was sealed in 1921."


@pytest.fixture(params=[QuotingModel, QuotingClassifier])
def model(request):
    return request.param(limit=400)


@pytest.fixture
def judge(model):
    if isinstance(model, QuotingClassifier):
        return ClassifierJudge(model, TopicEmbedder())
    return DefaultJudge(model, model, TopicEmbedder())


def test_verdicts_come_in_order_and_point_at_their_evidence(judge):
    checks = [check(SEALED, f"{filler(9)} {SEALED}", filler(8)), check("The vault is gold.", SEALED)]
    yes, no = judge.judge([*checks, checks[0]])[:2]
    assert (yes.check_id, yes.supported, no.check_id, no.supported) == (
        checks[0].id,
        True,
        checks[1].id,
        False,
    )
    [segment] = yes.segments
    [source] = [source for source in checks[0].evidence if source.digest == segment.source]
    assert source.text[segment.start : segment.end] == SEALED
    assert [segment.text for segment in no.segments] == [SEALED]


def test_facts_from_two_sources_pass_together_but_not_by_any_one(judge):
    claim, sources = (
        "The vault is old. The door weighs a lot.",
        ("The vault is old.", "The door weighs a lot."),
    )
    together, alone = judge.judge([check(claim, *sources), check(claim, *sources, rule="any")])
    assert together.supported and len({segment.source for segment in together.segments}) == 2
    assert not alone.supported


def test_one_unsupported_fact_sinks_a_claim_and_is_named(judge):
    known = "The vault is old. The door is heavy. The lock is brass. The hall is cold."
    [verdict] = judge.judge([check(f"{known} Pirates buried gold nearby.", known)])
    assert verdict.supported is False
    assert "Pirates buried gold nearby." in verdict.detail


def test_any_of_many_sources_reads_only_the_best_alone_when_that_settles_it(judge, model):
    [verdict] = judge.judge([check(SEALED, *(filler(n) for n in range(1, 10)), SEALED, rule="any")])
    assert verdict.supported
    assert [pair for pair in model.asked if len(pair[0]) < len(filler(3))] == [(SEALED, SEALED)]


def test_any_looks_past_a_source_that_only_shares_the_words(judge):
    claim = "The guard followed the thief"
    lookalike, real = "The thief followed the guard.", "Later the guard followed the thief home."
    [verdict] = judge.judge([check(claim, lookalike, real, rule="any")])
    assert verdict.supported and [segment.text for segment in verdict.segments] == [real]


def test_a_pair_that_two_checks_share_is_read_once(judge, model):
    judge.judge([check(SEALED, SEALED)])
    judge.judge([check(SEALED, f"{SEALED}\n")])
    assert model.asked == [(SEALED, SEALED)]


def test_a_claim_too_long_for_the_model_is_judged_fact_by_fact(judge):
    facts = [f"Shelf {n} holds {n * 7} ledgers." for n in range(2, 30)]
    evidence = " ".join(facts)
    whole, spoiled = judge.judge([check(evidence, evidence), check(f"{evidence} The roof leaks.", evidence)])
    assert (whole.supported, spoiled.supported) == (True, False)


@pytest.mark.parametrize("claim", ["word " * 500, "They explode.", " "])
def test_a_check_that_cannot_be_judged_fails_alone(judge, claim):
    bad, good = judge.judge([check(claim, SEALED), check(SEALED, SEALED)])
    assert (bad.status, bad.supported, bad.probability) == ("failed", None, None)
    assert bad.detail
    assert good.supported


def test_a_source_that_the_model_fails_on_is_not_a_no(judge):
    sources = ("The vault was unreadable in 1921.", "The vault was painted in 1921.")
    assert judge.judge([check(SEALED, *sources, rule="any")])[0].status == "failed"


def test_no_evidence_supports_nothing_and_asks_no_model(judge, model):
    assert judge.judge([check(SEALED, " ")])[0].supported is False
    assert judge.judge([]) == model.asked == []


def test_a_model_that_cannot_be_loaded_stops_the_run(judge, model, monkeypatch):
    def refuse(*_):
        raise ModelError("no network")

    monkeypatch.setattr(model, "read", refuse)
    with pytest.raises(ModelError, match="no network"):
        judge.judge([check(SEALED, SEALED)])
