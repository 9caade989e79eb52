"""Projects that an earlier version scored: they open as they are, and move all at once."""

import json
from dataclasses import replace
from pathlib import Path
from threading import Event

import duckdb
import pytest

from ragjury import InputError, verify
from ragjury.judges import loading
from ragjury.project import upgrade
from ragjury_gui.home_folder import Home
from ragjury_gui.pages import inspect, judges
from ragjury_gui.workspace import Workspace
from tests.annotation.world import annotate, gate_rows, truth
from tests.fakes import OverlapJudge, write_jsonl
from tests.project.test_llm_runs import ragjury

SCORED = "info_f1,info_p_collection,cite_p,faithfulness,answer_faithfulness"


@pytest.fixture
def default(monkeypatch):
    """What "default" loads."""
    judge = OverlapJudge("default-99|new")
    judge.by_claims, judge.batch_size = True, 2
    monkeypatch.setattr(loading, "DefaultJudge", lambda *_: judge)
    return judge


@pytest.fixture
def old(project, default):
    """People have labelled all seven checks of faithfulness. Three of those change under its new rule."""
    project.path.mkdir()
    with duckdb.connect(project.path / "project.duckdb") as frozen:
        frozen.execute((Path(__file__).parents[1] / "store" / "format-2.sql").read_text(encoding="utf-8"))
    return project.create()


def scores(project):
    return {row.metric: row for row in project.report().systems}


def test_it_opens_with_its_scores_verdicts_and_labels(old):
    found = scores(old)
    assert (found["faithfulness"].basis, found["faithfulness"].value) == ("human", 0.5)
    assert (found["info_p"].basis, found["answer_faithfulness"].value) == ("human", 0.5)
    assert all("judge:default-4|" in row.signature and not row.pending for row in found.values())
    gate, ferry = old.inspect("sys", "gate"), old.inspect("sys", "ferry")
    assert [(c.findings["faithfulness"].rule, c.findings["faithfulness"].supported) for c in gate.claims] == [
        ("any", True),
        ("any", False),
    ]
    overruled = ferry.reference_claims[0].findings["info_r"].check_id
    assert ferry.edited == ("prediction",) and old.labels.opinions([overruled])[overruled].overrule
    ahead = old.upgrade()
    assert (ahead.new_judge, ahead.new_rule, ahead.labels) == (True, True, 3)


def test_scoring_stops_before_labels_would_be_set_aside(old, default, tmp_path):
    before, more = old.revision(), write_jsonl(tmp_path / "more.jsonl", gate_rows(1))
    for metrics in (None, "info_p"):
        with pytest.raises(InputError, match=r"3 labels would stop.*info_p_collection.*--faithfulness any"):
            old.score(metrics)
    stopped = ragjury("score", more, "--project", old.path)
    assert stopped.exit_code == 2 and "--faithfulness" in stopped.output
    with pytest.raises(InputError, match='not "both"'):
        old.score(faithfulness="both")
    assert (old.revision(), default.asked) == (before, [])


def test_the_earlier_rule_keeps_every_label_counting(old, load):
    report = old.score("info_p", faithfulness="any")
    found = scores(old)
    assert (found["faithfulness"].basis, found["faithfulness"].value) == ("human", 0.5)
    assert all("judge:default-99|" in row.signature and not row.pending for row in found.values())
    assert "judged again" in report.notes[0] and old.upgrade() is None

    load({"answer": "It is red.", "sources": ["It is.", "Red."]}, name="later")
    assert old.score("faithfulness").systems[1].value == 0
    assert old.score("faithfulness", faithfulness="together").systems[1].value == 1


def test_the_new_rule_keeps_the_labels_whose_question_is_the_same(old, default):
    asked = old.estimate(SCORED, faithfulness="together")
    assert "sets aside 3 labels" in asked.notes[1]
    notes = old.score(SCORED, faithfulness="together").notes
    assert "sets aside 3 labels" in notes[1] and len(default.asked) == asked.checks
    found = scores(old)
    assert "|sources:together" in found["faithfulness"].signature and found["faithfulness"].basis == "judge"
    assert found["info_p"].basis == found["info_p_collection"].basis == "human"
    session = old.labels.start_session("faithfulness", labels=7, overlap=0)
    assert len(old.labels.take("bo", session.id).tasks) == 3
    assert not any("judged again" in note for note in old.score(SCORED).notes)


@pytest.mark.parametrize("steps", [1, 4, 9])
def test_a_cancelled_move_leaves_every_score_as_it_was(old, default, steps):
    before, cancel, seen = old.report(), Event(), []

    def progress(step):
        seen.append(step)
        assert old.report() == before
        if len(seen) == steps:
            cancel.set()

    report = old.score(SCORED, faithfulness="together", progress=progress, cancel=cancel)
    assert upgrade.UNFINISHED in report.notes and old.report() == before and old.upgrade().labels == 3
    assert [row.judge for row in old.judges.compare().judges] == ["default"]
    old.score(SCORED, faithfulness="together")
    assert len(default.asked) == len({check.id for check in default.asked})
    assert all("judge:default-99|" in row.signature and not row.pending for row in scores(old).values())


def test_a_judge_that_fails_on_everything_moves_nothing(old, default):
    before, default.fail_on = old.report(), " "
    assert "still the earlier judge's" in old.score(faithfulness="together").notes[0]
    assert old.report() == before


def test_a_judge_that_stops_partway_moves_nothing_until_it_has_caught_up(old, default):
    before, plain = old.report(), default.judge

    def first_batch_only(checks):
        verdicts, default.fail_on = plain(checks), " "
        return verdicts

    default.judge = first_batch_only
    for _ in range(2):
        notes = old.score("info_p", faithfulness="any").notes
        assert "failed on too many checks" in notes[0] and upgrade.UNFINISHED in notes
        assert old.report() == before and old.upgrade().new_judge
    default.judge, default.fail_on = plain, None
    assert "so every check was judged again" in old.score("info_p", faithfulness="any").notes[0]


def test_a_few_failures_are_counted_and_do_not_hold_the_move_back(project, load, default):
    default.batch_size = 64
    load(*gate_rows(30))
    load({"answer": "It is odd.", "reference": "It is odd."}, name="odd")
    project.score("info_p")
    default.signature, default.fail_on = "default-100|newer", "odd"
    notes = project.score("info_p").notes
    assert "nearly every check" in notes[0] and "failed on 1 check " in notes[1]
    assert project.upgrade() is None


def test_a_new_rule_waits_for_its_verdicts(project, load, default):
    load({"answer": "It is red.", "sources": ["It is red.", "Red."]})
    before, default.fail_on = project.score("faithfulness", faithfulness="any").systems, " "
    report = project.score("faithfulness", faithfulness="together")
    assert upgrade.UNFINISHED in report.notes and report.systems == before


def test_an_edit_keeps_the_earlier_rule(old):
    assert old.labels.edit_claim("sys", "gate", "prediction", "The gate is red.", ["It is blue."]) == 2
    assert {claim.findings["faithfulness"].rule for claim in old.inspect("sys", "gate").claims} == {"any"}


def test_the_pages_tell_of_the_move_and_make_it(old, tmp_path):
    workspace = Workspace(Home(tmp_path / "home"), old.path)
    assert judges.judges(workspace)["upgrade"].labels == 3
    assert inspect.inspection(workspace, "gate", metric="faithfulness")["lens"]["name"] == "faithfulness"
    workspace.start(workspace.scoring())
    workspace.run.wait()
    assert 'Press "Score again" on Data' in workspace.run.status.error
    workspace.start(judges.use_judge(workspace, "default", "rules", False, faithfulness="together"))
    workspace.run.wait()
    using = judges.judge_in_use(workspace)
    assert using["upgrade"] is None and "judged again" in using["notes"][0]


@pytest.fixture
def adapted(project, load, default):
    """Its base judge has changed since. That accepts green gates, and people do not."""
    default.signature, default.batch_size = "default-98|old", 64
    load(*gate_rows(30))
    project.score("info_p")
    project.labels.start_session("info_p", labels=60, overlap=0, seed=1)
    annotate(project)
    folder = Path(project.training.adapt().judge)
    default.signature = "default-99|new"
    return folder


@pytest.mark.parametrize("signed", [True, False])
def test_an_adapted_judge_is_fitted_again_on_its_new_base(project, adapted, signed):
    if not signed:
        recipe = json.loads((adapted / "adapted.json").read_text())
        del recipe["fitted_to"]
        (adapted / "adapted.json").write_text(json.dumps(recipe))
    before = scores(project)["info_p"]
    assert "fitted again" in project.upgrade().notes[0] and project.training.adapting_state().adapted
    (note,) = verify([{"claim": "It is.", "evidence": "It is."}], judge=str(adapted)).notes
    assert "earlier version of the judge default" in note
    assert upgrade.REFITTED in project.score("info_p").notes
    after = scores(project)["info_p"]
    assert "default-99|new|adapted:" in after.signature and after.judge_value == before.judge_value
    assert project.overview().judge != str(adapted) and project.upgrade() is None


def test_an_adapted_judge_gives_way_to_a_new_base_that_needs_no_adapting(project, adapted, default):
    plain = default.judge

    def as_people(checks):
        right = [truth(check.claim) == "supported" for check in checks]
        return [
            replace(v, supported=y, probability=float(y)) for v, y in zip(plain(checks), right, strict=True)
        ]

    default.judge = as_people
    assert any(note.startswith(upgrade.UNADAPTED) for note in project.score("info_p").notes)
    assert project.overview().judge == "default"
