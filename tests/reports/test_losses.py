"""A system that stops answering never passes a gate, and every front end says so."""

import random

import pytest

from ragjury import Project
from ragjury.reports.requested_analyses import ReportRequest
from tests.fakes import OverlapJudge, write_jsonl
from tests.reports.conftest import gate

JUDGE = OverlapJudge(fail_on="broken")
WAYS = {
    "wrong": lambda n: gate(n, "pink", "wet"),
    "missing": lambda n: None,
    "empty": lambda n: gate(n),
    "refused": lambda n: gate(n, answer="I don't know."),
    "unjudged": lambda n: gate(n, "broken"),
    "sourceless": lambda n: gate(n, "red", "tall", sources=None),
}
LOSSES = [way for way in WAYS if way != "wrong"]


def scored(folder, systems, metrics="faithfulness"):
    rows = [row | {"system": name} for name, own in systems.items() for row in own if row]
    project = Project(folder / "project")
    project.import_files(write_jsonl(folder / "answers.jsonl", rows))
    project.score(metrics, judge=JUDGE)
    return project


def whole(queries=20):
    return [gate(n, "red", "tall") for n in range(queries)]


@pytest.fixture(scope="module")
def halved(tmp_path_factory):
    """Each system has lost the last ten of the answers of `main` in its own way."""
    systems = {way: [*whole(10), *map(WAYS[way], range(10, 20))] for way in LOSSES}
    return scored(tmp_path_factory.mktemp("halved"), {"main": whole(), **systems, "one": whole(1)})


@pytest.mark.parametrize("flags", ["", "--system one"])
def test_one_answer_of_twenty_does_not_reach_a_limit(run, halved, flags):
    gates = run(f"--fail-under faithfulness=0.8 {flags} --json", halved).data["gates"]
    passed = {row["system"]: row["passed"] for row in gates}
    assert passed["one"] is False and passed.get("main", True)


@pytest.mark.parametrize(
    "flag",
    ["--fail-under faithfulness=0.4", "--fail-if-worse faithfulness", "--fail-if-worse faithfulness=0.6"],
)
def test_no_gate_passes_over_lost_answers_and_each_names_them(run, halved, flag):
    gates = {row["system"]: row for row in run(f"--baseline main {flag} --json", halved).data["gates"]}
    assert {way: gates[way]["passed"] for way in LOSSES} == dict.fromkeys(LOSSES, False)
    for way in LOSSES:
        assert gates[way]["queries"] == [f"q{n}" for n in range(10, 20)]
        assert "lost 10 of 20 queries" in gates[way]["message"] and "gate 10 like?" in gates[way]["message"]


def test_the_terminal_the_files_and_the_api_lead_with_the_same_losses(run, halved, tmp_path):
    (found,) = halved.compare("main", "refused")
    assert found.headline == "refused lost 10 of 20 queries against main on Faithfulness"
    assert (found.standing, {loss.reason for loss in found.lost_queries}) == ("lost", {"refused"})
    flags = "--baseline main --system refused"
    assert run(f"{flags} --html r.html", halved).stdout.startswith(f"{found.headline}.\n{found.losses}")
    assert f"<h1>{found.headline}</h1>" in (tmp_path / "r.html").read_text(encoding="utf-8")
    data = run(f"{flags} --json", halved).data
    assert data["comparisons"][0]["headline"] == data["standing"]["headline"] == found.headline


def test_a_system_can_be_held_to_its_own_queries(run, halved):
    assert run("--baseline one --system one --fail-under faithfulness=0.8", halved).exit_code == 0


def test_a_few_losses_pass_only_if_they_would_at_their_worst(run, tmp_path):
    project = scored(tmp_path, {"main": whole(50), "new": whole(49)})
    flags = "--fail-under faithfulness=0.98 --fail-under faithfulness=0.99 --fail-if-worse faithfulness"
    gates = run(f"--baseline main {flags} --json", project).data["gates"]
    assert [row["passed"] for row in gates] == [True, False, True]
    assert all("lost 1 of 50 queries" in row["message"] for row in gates)


def test_a_refusal_that_the_baseline_shares_is_no_loss(run, tmp_path):
    rows = [*whole(6), *map(WAYS["refused"], range(6, 10))]
    project = scored(tmp_path, {"main": rows, "new": rows})
    flags = "--fail-under faithfulness=0.9 --fail-if-worse faithfulness"
    assert run(f"--baseline main {flags}", project).exit_code == 0


def test_a_gate_goes_by_the_calibrated_score_in_the_heading(run, project, load, judge, tmp_path):
    rows = [gate(n, "red", "tall", "old") for n in range(60)]
    load(*rows)
    project.score("info_f1", judge=judge)
    labels = [
        f"q{n},{metric},Gate {n} is red,{int(n % 10 == 0)}"
        for metric in ("info_p", "info_r")
        for n in range(0, 60, 2)
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["query_id,metric,claim,label", *labels]))
    project.labels.import_files(tmp_path / "labels.csv", annotator="model", random_sample=True)
    result = run("--metrics info_f1 --fail-under info_f1=0.8 --json", project)
    (found,) = result.data["gates"]
    assert (result.exit_code, found["value"]) == (1, pytest.approx(0.2))
    assert "scores 0.200 on pooled InfoF1, calibrated" in result.data["standing"]["headline"]

    load(*rows[:50], *(gate(n, "red", "tall", "old", "pink") for n in range(50, 60)), replace=True)
    project.score("info_f1", judge=judge)
    assert run("--fail-under info_f1=0.8", project).exit_code == 1


@pytest.mark.parametrize("seed", range(2))
def test_making_answers_worse_never_turns_a_failing_gate_into_a_passing_one(seed, tmp_path):
    """Each step spoils one more answer, mostly one of the worst, whose absence would raise the mean."""
    rng, queries = random.Random(seed), 50
    words = [["red", "tall", "loud"][: rng.randint(2, 3)] for _ in range(queries)]
    systems = {"main": [gate(n, *said) for n, said in enumerate(words)]}
    chains = []
    for way in WAYS:
        slipped = rng.sample(range(queries), 6)
        rows = [gate(n, *said, *["pink"] * (n in slipped)) for n, said in enumerate(words)]
        chains.append([f"{way} {step}" for step in range(3)])
        for step, name in enumerate(chains[-1]):
            systems[name] = list(rows)
            n = slipped[step] if rng.random() < 0.8 else rng.choice([*set(range(queries)) - set(slipped)])
            rows[n] = WAYS[way if step == 0 else rng.choice(list(WAYS))](n)
    project = scored(tmp_path, systems)
    under = [f"faithfulness={limit / 1000}" for limit in range(930, 980, 2)]
    falls = ["faithfulness", *(f"faithfulness={limit / 1000}" for limit in range(20, 70, 4))]
    gates = project.review(ReportRequest(baseline="main", fail_under=under, fail_if_worse=falls)).gates
    passed = {(one.gate, one.limit, one.system): one.passed for one in gates}
    assert set(passed.values()) == {True, False}
    for kind, limit in {key[:2] for key in passed}:
        for chain in chains:
            outcomes = [passed[kind, limit, name] for name in chain]
            assert outcomes == sorted(outcomes, reverse=True), (kind, limit, chain)
