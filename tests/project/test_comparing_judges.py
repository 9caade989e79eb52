import json

import pytest

from ragjury import InputError
from ragjury.annotation.calibration.judge_comparison import JudgeComparison, JudgeStanding
from ragjury.records import Verdict
from ragjury.stats.intervals import Interval
from ragjury.store.known_judges import Cost
from tests.annotation.world import annotate, check_ids, gate_rows, truth
from tests.fakes import OverlapJudge
from tests.project.test_llm_runs import ragjury
from tests.servers import ChatServer


class Knowing(OverlapJudge):
    """Says what people say."""

    def _verdict(self, check):
        if self.fail_on and check.claim.startswith(self.fail_on):
            return Verdict(check.id, "failed")
        supported = truth(check.claim) == "supported"
        return Verdict(check.id, "ok", supported, 0.9 if supported else 0.1, detail="It knows.")


def test_judges_are_compared_on_the_voted_checks_alone(project, load, judge):
    load(*gate_rows(20))
    project.score("info_p", judge=judge)
    overruled = check_ids(project, "q0")
    for check_id in overruled:
        project.labels.overrule(check_id, "unsupported")
    with pytest.raises(InputError, match="Annotate page"):
        project.judges.compare(Knowing("knowing"))
    project.labels.start_session("info_p", labels=60, overlap=0, seed=1)
    voted = {task.check_id for task in annotate(project)}
    before = project.report("info_p")

    knowing, broken = Knowing("knowing"), Knowing("broken", fail_on="Gate")
    assert project.judges.estimate(knowing).checks == 60
    result = project.judges.compare(knowing, broken, OverlapJudge("twin"))
    assert sorted(check.id for check in knowing.asked) == sorted(voted)
    assert (result.checks, result.drawn, result.overruled) == (60, 60, len(set(overruled) - voted))
    in_use, better, failing, twin = result.judges
    assert in_use.in_use and (result.baseline, result.best) == ("default", "knowing")
    assert (better.balanced_accuracy.value, better.kappa, better.brier) == pytest.approx((1, 1, 0.01))
    assert better.real and better.gap.value == pytest.approx(1 - in_use.balanced_accuracy.value)
    assert (failing.failed, failing.balanced_accuracy) == (60, None)
    assert twin.gap.low < twin.gap.value == 0 and not twin.real
    assert {split.subject.claim.split()[-1] for split in result.splits} == {"green"}
    assert project.report("info_p") == before

    shy = project.judges.compare(Knowing("shy", fail_on=tuple(f"Gate {n} " for n in range(4))))
    assert shy.checks == 60 - shy.judges[1].failed < 54
    assert shy.judges[1].real and shy.best == "default"

    project.score("info_p", judge=knowing)
    assert len(knowing.asked) == 80
    assert [row.judge for row in project.judges.compare().judges if row.in_use] == ["knowing"]


def test_the_command_compares_an_endpoint_on_checks_that_are_made_of_others(project, load, judge):
    sources = [{"id": "a", "text": "The gate is red."}, {"id": "b", "text": "Cats purr."}]
    load({"answer": "The gate is red [1][2].", "sources": sources})
    project.score("alce_citation_precision", judge=judge)
    project.labels.start_session("alce_citation_precision", labels=2, overlap=0)
    answers = iter(["supported", "unsupported"])
    annotate(project, opinion=lambda _: next(answers))
    with ChatServer() as server:
        command = ("judges", "compare", server.spec, "--project", project.path)
        assert "Estimate: 3 checks" in ragjury(*command, "--estimate").stdout and not server.calls
        printed = json.loads(ragjury(*command, "--json").stdout)
        assert [row["judge"] for row in printed["judges"]] == ["default", server.spec]
        assert (printed["checks"], printed["usage"]["requests"]) == (2, 3)
        assert "Keep default" in ragjury(*command).stdout
        assert len(server.calls) == 3


def rival(low, high, **fields):
    gap = Interval((low + high) / 2, low, high)
    figures = {"balanced_accuracy": Interval(0.8, 0.7, 0.9), "accuracy": 0.8, "gap": gap, "real": low > 0}
    return JudgeStanding("other", "", False, 0, 0, Cost(), **figures | fields)


@pytest.mark.parametrize(
    ("other", "best", "kind", "title"),
    [
        (rival(0.05, 0.15), "other", "switch", "other agrees best with your labels."),
        (rival(0.05, 0.15), "own", "keep", "Keep own for now."),
        (rival(-0.05, 0.15), "own", "unsure", "Keep own for now."),
        (rival(-0.15, 0.05), "own", "keep", "Keep own."),
        (
            JudgeStanding("other", "", False, 0, 50, Cost()),
            "own",
            "waiting",
            "other has not been compared yet.",
        ),
    ],
)
def test_the_advice_follows_the_gap(other, best, kind, title):
    own = JudgeStanding("own", "", True, 0, 0, Cost(), Interval(0.7, 0.6, 0.8), 0.7)
    headline = JudgeComparison((own, other), "own", best, 50, 50, 25, 50, 0, 0, 0.95, ()).headline
    assert (headline.kind, headline.lines()[0]) == (kind, title)
