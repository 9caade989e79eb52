"""What a cancel leaves, and that it does not wait for a model."""

from threading import Event

import pytest

from ragjury.judges.trained.adapted import AdaptedJudge
from ragjury.judges.trained.heads import FEATURES, FOLDS, VerdictHead
from ragjury.project.scoring_run import CANCELLED
from ragjury.records import Cancelled
from tests.annotation.world import annotate, gate_rows
from tests.fakes import OverlapJudge
from tests.servers import ChatServer

METRIC = "info_p"


@pytest.fixture
def cancel():
    return Event()


@pytest.fixture
def hanging(cancel, monkeypatch):
    """An endpoint that gives so many `replies`. The user cancels when it hangs, which it does for good."""
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    released = Event()

    def script(call):
        if call.number > server.replies:
            cancel.set()
            released.wait()

    with ChatServer() as server:
        server.replies, server.script = 0, script
        try:
            yield server
        finally:
            released.set()


@pytest.mark.parametrize("replies", [0, 2])
def test_a_cancelled_change_of_judge_leaves_the_earlier_scores(
    project, load, judge, hanging, cancel, replies
):
    load(*gate_rows(6))
    before = project.score(METRIC, judge=judge)
    owed = project.estimate(METRIC, judge=hanging.spec).checks
    hanging.replies = replies
    report = project.score(METRIC, judge=hanging.spec, cancel=cancel)
    assert report.systems == before.systems and CANCELLED in report.notes
    assert project.overview().judge == "default"
    assert (project.estimate(METRIC, judge=hanging.spec).checks < owed) == bool(replies)


def test_a_comparison_does_not_wait_for_an_endpoint_that_hangs(project, load, judge, hanging, cancel):
    load(*gate_rows(6))
    before = project.score(METRIC, judge=judge).judge
    project.labels.start_session(METRIC, labels=10, overlap=0, seed=1)
    annotate(project)
    project.judges.compare(hanging.spec, cancel=cancel)
    assert len(hanging.calls) == 1 and project.report(METRIC).judge == before
    assert project.judges.estimate(hanging.spec).checks == 10


def test_what_an_adapted_judge_had_asked_before_a_cancel_shows(project, load, cancel):
    class Interrupted(OverlapJudge):
        batch_size = 4

        def judge(self, checks):
            if len(self.asked) == 4:
                cancel.set()
            return super().judge(checks)

    base, lenient = Interrupted(), VerdictHead((5.0,) + (0.0,) * (len(FEATURES) - 1), 0.5)
    adapted = AdaptedJudge(base, "default", {"support": [lenient] * FOLDS})
    load(*gate_rows(6))
    (score,) = project.score(METRIC, judge=adapted, cancel=cancel).systems
    assert (score.scored, score.value, len(base.asked)) == (8, 1, 8) and score.pending

    (score,) = project.score(METRIC, judge=adapted).systems
    assert score.scored == len(base.asked) and not score.pending


def test_a_cancelled_run_begins_no_further_forward_pass(cancel):
    from ragjury.models.cancellation import cancelled_by
    from ragjury.models.networks.cpu_kernels import on_each_core, torch

    passes, inputs = [], range(10 * torch.get_num_threads())

    def work(batch):
        passes.append(batch)
        cancel.set()
        return batch

    with cancelled_by(cancel), pytest.raises(Cancelled):
        on_each_core(work, inputs, [100_000] * len(inputs))
    assert 1 <= len(passes) <= torch.get_num_threads()
