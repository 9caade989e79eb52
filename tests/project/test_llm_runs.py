"""Scoring with an LLM as the judge or the decomposer, against a scripted server."""

import json
import shutil
from importlib.resources import files
from threading import Event

import pytest
from typer.testing import CliRunner

from ragjury import InputError, ModelError
from ragjury.cli.commands import app
from ragjury.jobs.usage import UsageRecord
from ragjury.models.llm.chat import IMAGE_TOKENS
from tests.fakes import write_jsonl
from tests.servers import ChatServer, error

METRIC = "info_p"


def doors(count):
    return [
        {
            "query_id": f"q{n}",
            "answer": f"Door {n} is red and door {n} is old.",
            "reference": f"Door {n} is red.",
        }
        for n in range(count)
    ]


def ragjury(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_RETRIES", "0")
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "2")
    with ChatServer() as server:
        yield server


def test_the_estimate_sends_and_stores_nothing_and_the_run_is_counted(project, load, server):
    sources = [{"id": "a", "text": "The door is red."}, {"id": "b", "text": "The door is red. It is old."}]
    load(
        {
            "query": "Door?",
            "answer": "The door is red [1][2].",
            "reference": "The door is red.",
            "sources": sources,
        }
    )
    before = project.revision()
    command = ("score", "--project", project.path, "--judge", server.spec, "--json")
    estimate = json.loads(ragjury(*command, "--estimate").stdout)["estimate"]
    assert (server.calls, project.revision()) == ([], before)
    assert estimate["addresses"] == [server.url]

    result = ragjury(*command)
    printed = json.loads(result.stdout)
    assert result.stderr.index(f"Text goes to {server.url}") < result.stderr.index("Judging")
    assert f"Used: {len(server.calls)} requests" in result.stderr
    assert printed["estimate"] == estimate
    assert printed["usage"]["input_tokens"] == sum(call.size for call in server.calls)
    assert 0.7 < estimate["input_tokens"] / printed["usage"]["input_tokens"] < 1.5
    (cost,) = project.judges.costs().values()
    assert (cost.requests, cost.input_tokens) == (len(server.calls), printed["usage"]["input_tokens"])
    assert cost.checks == estimate["checks"]
    assert project.estimate().checks == project.estimate().usage.requests == 0


def test_verify_gives_the_estimate_and_the_count(tmp_path, server):
    claims = write_jsonl(tmp_path / "claims.jsonl", [{"claim": "It is red.", "evidence": "It is red."}])
    result = ragjury("verify", claims, "--judge", server.spec, "--json")
    printed = json.loads(result.stdout)
    assert printed["usage"]["requests"] == printed["estimate"]["requests"] == 1
    assert "Estimate: 1 check" in result.stderr and "Used: 1 request" in result.stderr


def test_an_endpoint_that_only_the_project_names_gets_nothing(project, load, judge, server, cache):
    load(*doors(1))
    project.score(METRIC, judge=server.spec, decomposer=server.spec)
    load(*doors(2), name="other")
    shutil.rmtree(cache)  # As on the machine of someone who was sent the project.
    sent = len(server.calls)
    with pytest.raises(InputError, match=f"{server.url}.*--judge openai:scripted"):
        project.score(METRIC)
    with pytest.raises(InputError, match="--decomposer openai:scripted"):
        project.score(METRIC, judge=judge)
    assert not project.estimate(METRIC).endpoints[0].named
    assert len(server.calls) == sent
    assert project.score(METRIC, judge=server.spec).systems[1].scored == 4


def test_cancel_stops_within_a_batch_and_keeps_what_was_paid_for(project, load, server):
    load(*doors(8))
    cancel, receipt = Event(), UsageRecord()
    server.script = lambda call: cancel.set() if call.number == 2 else None
    (score,) = project.score(METRIC, judge=server.spec, cancel=cancel, receipt=receipt).systems
    assert 2 <= len(server.calls) == receipt.used.requests <= 3
    assert score.scored == 2 * len(server.calls) and score.failed == score.pending == 16 - score.scored
    assert project.score(METRIC).systems[0].scored == 16
    assert len(server.calls) == 8


def test_the_scores_stay_with_the_earlier_judge_if_the_new_one_only_fails(project, load, judge, server):
    load(*doors(1))
    project.score(METRIC, judge=judge)
    server.script = lambda call: "I would rather not."
    result = ragjury(
        "score", "--project", project.path, "--metrics", METRIC, "--judge", server.spec, "--json"
    )
    printed = json.loads(result.stdout)
    assert result.exit_code == 1 and "still the earlier judge's" in printed["notes"][0]
    assert (printed["judge"], project.overview().judge) == ("overlap", "default")


def test_claims_stay_frozen_until_rederived_and_the_rules_stand_in_visibly(project, load, judge, server):
    def claims(query_id):
        return [found.claim.text for found in project.inspect("sys", query_id).claims]

    load(*doors(2))
    project.score(METRIC, judge=judge)
    by_rules = claims("q0")
    report = project.score(METRIC, judge=judge, decomposer=server.spec)
    assert "4 of 4 answers and references keep" in report.notes[0] and "--rederive" in report.notes[0]
    assert (server.calls, project.overview().decomposer) == ([], server.spec)
    assert project.estimate(METRIC, judge=judge, rederive=True).texts == 4

    server.script = lambda call: error(500)
    with pytest.raises(ModelError, match="could not split any of 4"):
        project.score(METRIC, judge=judge, rederive=True)
    assert project.report(METRIC).systems == report.systems

    server.script = lambda call: "No." if "door 1 is old" in call.prompt else None
    report = project.score(METRIC, judge=judge, rederive=True)
    assert "failed to split 1 of 4" in report.notes[0]
    assert "llm-claims" in report.systems[0].signature and "fallback" in report.systems[0].signature
    assert claims("q0") == ["Door 0 is red.", "door 0 is old."] != by_rules and len(claims("q1")) == 2

    project.score(METRIC, judge=judge, decomposer="rules", rederive=True)
    assert (claims("q0"), project.overview().decomposer) == (by_rules, "rules")


def test_claims_that_are_split_anew_go_only_once_all_the_new_ones_exist(project, load, judge, server):
    load(*doors(6))
    before, cancel = project.score(METRIC, judge=judge).systems, Event()
    server.script = lambda call: cancel.set() if call.number == 3 else None
    project.score(METRIC, judge=judge, decomposer=server.spec, rederive=True, cancel=cancel)
    assert project.report(METRIC).systems == before
    (score,) = project.score(METRIC, judge=judge, decomposer=server.spec, rederive=True).systems
    assert len(server.calls) == 12 and "llm-claims" in score.signature


def test_a_stopped_decomposer_goes_on_where_it_was(project, load, judge, server):
    load(*doors(6))
    cancel = Event()
    server.script = lambda call: cancel.set() if call.number == 3 else None
    project.score(METRIC, judge=judge, decomposer=server.spec, cancel=cancel)
    assert len(server.calls) <= 4 and judge.asked == []
    (score,) = project.score(METRIC, judge=judge).systems
    assert len(server.calls) == 12 and "fallback" not in score.signature


def test_the_estimate_allows_for_media_without_reading_them(project, load, server, cache, tmp_path):
    shutil.copy(files("ragjury_demo") / "media" / "poster.png", tmp_path)
    load({"answer": "The train is red.", "sources": [{"id": "a", "path": "poster.png"}]})
    cached = set(cache.rglob("*"))
    forecast = project.estimate("info_p_collection", judge=server.spec)
    assert forecast.checks == 1 and forecast.usage.input_tokens > IMAGE_TOKENS
    assert (server.calls, set(cache.rglob("*"))) == ([], cached)
