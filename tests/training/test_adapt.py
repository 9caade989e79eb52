"""Adapting a stored project's judge. It accepts green gates, and people do not."""

import errno
import json
import shutil
from pathlib import Path
from threading import Event

import pytest

from ragjury import InputError, ModelError, Project, StoreError, verify
from ragjury.judges import load_judge, loading
from ragjury.judges.llm.endpoint_consent import Destination, takes_tokens
from ragjury.judges.trained.heads import fold_of
from ragjury.records import Cancelled
from ragjury.records.criteria import KIND_OF
from ragjury.records.kinds import KINDS
from ragjury.store import checks
from tests.annotation.world import annotate, check_ids, gate_rows, truth
from tests.fakes import OverlapJudge, write_jsonl
from tests.project.test_llm_runs import ragjury
from tests.servers import ChatServer

METRIC = "info_p"
GREEN = {"claim": "Gate 99 is green", "evidence": "Gate 99 is and was red and blue. Nothing is green."}


def label(project, count, opinion=truth):
    project.labels.start_session(METRIC, labels=count, overlap=0, seed=1)
    return annotate(project, opinion=opinion)


def findings(project, query_id):
    return [claim.findings[METRIC] for claim in project.inspect("sys", query_id).claims]


@pytest.fixture(autouse=True)
def base(monkeypatch):
    """What "default" loads."""
    judge = OverlapJudge(fail_on="Gate 7 is red")
    monkeypatch.setattr(loading, "DefaultJudge", lambda *_: judge)
    return judge


@pytest.fixture(scope="module")
def scored_once(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("adapting") / "project")
    project.import_files(write_jsonl(project.path.with_name("sys.jsonl"), gate_rows(30)))
    project.score(METRIC, judge=OverlapJudge(fail_on="Gate 7 is red"))
    return project.path


@pytest.fixture
def scored(scored_once, project):
    shutil.copytree(scored_once, project.path)
    return project


@pytest.fixture
def labelled(scored):
    label(scored, 60)
    return scored


def test_a_better_judge_is_used_at_once_and_can_be_undone(labelled, base, load):
    before = labelled.report(METRIC)
    result = labelled.training.adapt()
    (trial,) = result.kinds
    assert result.switched and (trial.unit, result.turned, base.asked) == ("query", 30, [])
    assert trial.brier.after < 0.05 < trial.brier.before and trial.brier.difference.high < 0
    assert trial.balanced_accuracy.after > 0.99 and labelled.overview().judge == result.judge
    assert labelled.training.adapting_state().last == result

    red, _, green, _ = findings(labelled, "q0")
    assert red.supported and not red.detail
    assert (
        green.supported is False and "Turned to no" in green.detail and "the judge said yes" in green.detail
    )
    assert findings(labelled, "q7")[0].status == "failed"
    (was,), (now,) = before.systems, labelled.report(METRIC).systems
    assert now.label_low <= 0.5 <= now.label_high
    assert now.label_high - now.label_low < was.label_high - was.label_low
    standings = {row.judge: row for row in labelled.judges.compare().judges}
    assert standings[result.judge].in_use and standings["default"].brier > standings[result.judge].brier

    load(*gate_rows(31)[30:], system="sys")
    assert labelled.estimate(METRIC).checks == 4 + 1
    labelled.score(METRIC)
    assert len(base.asked) == 4 + 1  # The new answer, and the check that failed.
    assert [found.supported for found in findings(labelled, "q30")] == [True, True, False, False]

    again = labelled.training.adapt()
    assert (again.base, again.judge, again.switched) == ("default", result.judge, False)
    assert again.kinds[0].brier.before == trial.brier.before

    assert labelled.training.unadapt() == labelled.overview().judge == "default"
    assert [found.supported for found in findings(labelled, "q30")] == [True, True, True, False]
    with pytest.raises(InputError, match="not an adapted one"):
        labelled.training.unadapt()


def test_the_result_says_why_comparing_judges_gives_another_accuracy(project, load):
    load(*(row | {"query": row["claims"][0]} for row in gate_rows(30)), system="sys")
    project.score([METRIC, "answer_relevance"])
    label(project, 60)
    session = project.labels.start_session("answer_relevance", labels=10, overlap=0, seed=1)
    no = next(choice.name for choice in KINDS[KIND_OF["answer_relevance"]].choices if choice.value == 0)
    annotate(project, opinion=lambda _: no, session=session.id)
    for result in (project.training.adapt(), project.training.adapt()):
        compared = project.judges.compare()
        (own,) = (row.balanced_accuracy.value for row in compared.judges if row.in_use)
        assert own != pytest.approx(result.kinds[0].balanced_accuracy.after)
        assert f"gave {own:.3f} on {compared.checks} checks" in result.notes[-1]


def test_no_probability_rests_on_a_label_of_its_own_claim(scored):
    tasks = label(scored, 60)

    def adapt():
        judge = load_judge(scored.training.adapt().judge)
        with scored.folder.database.read() as transaction:
            return checks.verdicts(transaction, judge.signature, [task.check_id for task in tasks])

    before, changed = adapt(), next(task for task in tasks if task.claim.endswith("blue"))
    scored.labels.adjudicate(changed.check_id, "unsupported")
    scored.training.unadapt()
    after = adapt()
    for task in (task for task in tasks if after[task.check_id].status == "ok"):
        same = after[task.check_id].probability == before[task.check_id].probability
        assert same == (fold_of(task.claim) == fold_of(changed.claim))


def test_the_judge_moves_with_its_project_and_works_elsewhere(labelled, tmp_path):
    printed = ragjury("train", "adapt", "--project", labelled.path).stdout
    assert "Brier score" in printed and "now uses the adapted judge" in printed
    moved = Project(shutil.move(labelled.path, tmp_path / "moved"))
    command = ("train", "adapt", "--project", moved.path, "--json")
    state = json.loads(ragjury(*command, "--status").stdout)
    assert state["adapted"] and Path(state["judge"]).is_relative_to(moved.path)
    assert state["last"]["judge"] == state["judge"]
    assert "|adapted:" in moved.score(METRIC).systems[0].signature
    said = [verify([GREEN], judge=spec).verdicts[0].supported for spec in ("default", state["judge"])]
    assert said == [True, False]
    assert json.loads(ragjury(*command, "--undo").stdout) == {"judge": "default"}

    file = Path(state["judge"]) / "adapted.json"
    body = json.loads(file.read_text())
    for damage, message in [
        (json.dumps(body | {"format_version": 2}), "newer ragjury"),
        (json.dumps(body | {"base": state["judge"]}), "another adapted judge"),
        (json.dumps(body | {"heads": {"support": body["heads"]["support"][:3]}}), "heads.support"),
        (json.dumps(body)[:200], "cannot be read"),
    ]:
        file.write_text(damage)
        with pytest.raises(ModelError, match=message):
            load_judge(state["judge"])
        assert Destination.in_spec(state["judge"]) is None and not takes_tokens(state["judge"])


def test_a_judge_in_the_project_is_one_judge_by_any_path(labelled, monkeypatch, tmp_path):
    spec = labelled.training.adapt().judge
    labelled.training.unadapt()
    monkeypatch.chdir(labelled.path / "training")
    roundabout = f"../training/{Path(spec).name}"
    assert [row.judge for row in labelled.judges.compare(roundabout).judges] == ["default", spec]
    labelled.judges.remove(roundabout)
    assert [row.judge for row in labelled.judges.compare().judges] == ["default"]
    labelled.score(METRIC, judge=f"{roundabout}/adapted.json")
    monkeypatch.chdir(tmp_path)
    assert "|adapted:" in labelled.score(METRIC).systems[0].signature


def test_overrules_teach_nothing(scored):
    label(scored, 60, lambda claim: "unsupported" if claim.endswith("pink") else "supported")
    for id in check_ids(scored, "q0") + check_ids(scored, "q1"):
        scored.labels.overrule(id, "unsupported")
    (counts,) = scored.training.adapting_state().kinds
    assert counts.overruled > 0 and counts.labels + counts.unjudged == 60
    assert scored.training.adapt().turned == 0


@pytest.mark.parametrize(
    ("count", "opinion", "message"),
    [(12, truth, "at least 30 labels"), (40, lambda _: "supported", "of each answer.* no to 0")],
)
def test_labels_that_cannot_teach_are_refused(scored, count, opinion, message):
    label(scored, count, opinion)
    with pytest.raises(InputError, match=message) as error:
        scored.training.adapt()
    state = scored.training.adapting_state()
    assert (state.problem, state.judge, state.last) == (str(error.value), "default", None)


def test_a_full_disk_or_a_cancel_leaves_the_judge(labelled, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, cancel = labelled.report(METRIC), Event()
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left"):
        patch.setattr(Path, "write_bytes", full)
        labelled.training.adapt()
    with pytest.raises(Cancelled):
        labelled.training.adapt(progress=lambda step: "scores" in step.stage and cancel.set(), cancel=cancel)
    assert labelled.report(METRIC) == before and labelled.overview().judge == "default"
    assert list((labelled.path / "training").iterdir()) == []


def test_an_adapted_llm_sends_nothing_to_an_address_that_was_never_named(labelled, monkeypatch, tmp_path):
    with ChatServer(lambda call: call.reply(sure=0.6)) as server:
        labelled.score(METRIC, judge=server.spec)
        asked = len(server.calls)
        spec = labelled.training.adapt().judge
        assert spec != server.spec and labelled.estimate(METRIC).usage.requests == 0
        monkeypatch.setenv("RAGJURY_CACHE", str(tmp_path / "another user"))
        assert Destination.in_spec(spec).address == server.url
        for attempt in (
            lambda: labelled.score(),
            lambda: labelled.score(judge=spec),
            lambda: labelled.judges.add(spec),
            lambda: labelled.judges.compare(spec),
            lambda: verify([GREEN], judge=spec),
        ):
            with pytest.raises(InputError, match="have not named"):
                attempt()
        assert len(server.calls) == asked
        labelled.judges.add(server.spec)
        assert verify([GREEN], judge=spec).verdicts[0].status == "ok" and len(server.calls) == asked + 1


def test_checks_made_of_parts_follow_the_adapted_parts(labelled, load):
    sources = [{"id": "a", "text": GREEN["evidence"]}]
    load({"answer": "Gate 99 is green [1].", "sources": sources}, name="citing")
    metric = "alce_citation_precision"
    assert labelled.score(metric).systems[0].value == 1
    assert labelled.training.adapt().pending == 0
    assert labelled.report(metric).systems[0].value == 0


def test_a_criterion_gets_a_head_of_its_own_over_stored_claims(project, load, base):
    def rows(start, count):
        sources = [{"id": "a", "text": "The gate is red and blue. Nothing is green."}]
        return [
            {"query_id": f"q{n}", "query": f"Gate {n}?", "answer": answer, "sources": sources}
            for n in range(start, start + count)
            for answer in [f"The gate is {'green' if n % 2 else 'red'}{'.' * (1 + n // 2 % 3)}"]
        ]

    base.by_claims, metric = True, "answer_faithfulness"
    load(*rows(0, 40))
    assert project.score(metric).systems[0].value == 1
    project.labels.start_session(metric, labels=36, overlap=0, seed=1)
    annotate(project, opinion=lambda answer: truth(answer.rstrip(".")))
    (trial,) = project.training.adapt().kinds
    assert trial.kept and trial.labels.kind == metric
    asked = len(base.asked)
    load(*rows(40, 2), name="other")
    assert project.score(metric).systems[-1].value == 0.5
    assert len(base.asked) == asked  # Their claims were judged for the first system.


def test_an_llm_keeps_its_verdicts_on_claims_when_examples_come_under_another_judge(labelled):
    examples = [{"Query": "Which gate?", "Document": "Gate 1.", "Context_Relevance_Label": 1}]
    with ChatServer(lambda call: call.reply(sure=0.6)) as server:
        labelled.score(METRIC, judge=server.spec)
        asked, adapted = len(server.calls), labelled.training.adapt().judge
        labelled.score(METRIC, judge="default", examples=examples)
        assert "|examples:" in labelled.score(METRIC, judge=adapted).systems[0].signature
        assert len(server.calls) == asked
    assert labelled.training.unadapt() == labelled.training.adapting_state().judge == server.spec
