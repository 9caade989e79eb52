import json
import re
import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ragjury import InputError, Pipeline, Service
from ragjury.cli.commands import app
from ragjury.reports.requested_analyses import ReportRequest
from ragjury.scoring import run_setup
from tests.fakes import write_jsonl
from tests.live.rag import FACTS, QUESTIONS, TOWNS
from tests.servers import HANG_UP, STALL, Response, error


@pytest.fixture
def command(tmp_path, monkeypatch, judge):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run_setup, "load_judge", lambda spec: judge)
    return lambda line: CliRunner().invoke(app, shlex.split(line))


def test_the_guides_gate_passes_an_unchanged_service_and_fails_a_broken_retriever(
    command, service, monkeypatch
):
    guide = (Path(__file__).parents[2] / "docs" / "did-my-change-help.md").read_text(encoding="utf-8")
    guide = guide.partition("## Read the comparison")[0]
    *first, again, score, gate = (
        line.replace("http://localhost:8000/ask", service.url)
        for line in re.findall(r"^    ragjury (.*)", guide.replace("\\\n", ""), re.MULTILINE)
    )
    monkeypatch.setenv("RAG_TOKEN", "open-sesame")
    Path("questions.csv").write_text(
        "id,question,reference\n" + "".join(",".join(q.values()) + "\n" for q in QUESTIONS)
    )
    tried, collected, *_ = results = [command(line) for line in first]
    assert [result.exit_code for result in results] == [0] * len(first)
    assert 'Answer, at "data.answer"' in tried.stdout and "[1] Ashby (cited)" in tried.stdout
    assert "has answered 50 of 50 questions" in collected.stdout

    assert [command(line).exit_code for line in (again, score, gate)] == [0, 0, 0]
    service.index(FACTS[10:])
    *_, failed = results = [command(line) for line in (again, score, gate + " --json")]
    assert [result.exit_code for result in results] == [0, 0, 1]
    (found,) = json.loads(failed.stdout)["gates"]
    assert (found["system"], found["baseline"], sorted(found["queries"])) == (
        "prod@3",
        "prod@2",
        sorted(TOWNS[:10]),
    )
    assert re.search(r"When did the mill of Ash\w+ open\?", failed.stderr)

    history = json.loads(command("history --project eval --json").stdout)
    assert [(run["answered"], run["input_tokens"], len(run["calls"])) for run in history["runs"]] == [
        (50, 1000, 50)
    ] * 3
    assert [score["value"] for score in history["scores"] if score["metric"] == "info_f1"] == [1, 1, 0.8]
    assert "0.800" in command("history --project eval").stdout
    assert service.headers[-1]["Authorization"] == "Bearer open-sesame"
    assert not any(b"open-sesame" in file.read_bytes() for file in Path("eval").iterdir())


def renamed(usual):
    return {"result": {"text": usual["data"]["answer"]}, "hits": usual["sources"]}


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (lambda usual: STALL, "It stalled on 8 questions.*within 0.1 s"),
        (
            lambda usual: error(503, "Index offline."),
            "It returned an error on 8 questions.*HTTP 503: Index offline",
        ),
        (lambda usual: HANG_UP, "It could not be reached on 8 questions"),
        (renamed, 'unexpected form on 8 questions.*no text at "data.answer". It has hits, result.text'),
    ],
    ids=["stalls", "errs", "hangs up", "changes its JSON"],
)
def test_trouble_midway_loses_no_answer_and_is_named(project, service, trouble, said):
    service.script = lambda question, usual: trouble(usual) if len(service.asked) > 5 else None
    pace = {"concurrency": 1, "timeout": 0.1 if "stalled" in said else 30, "retries": 0}
    result = project.live.run(QUESTIONS[:20], "prod", Service(service.url), **pace)
    run = result.run
    assert (run.answered, run.failed, run.unasked, result.gave_up) == (5, 8, 7, True)
    assert re.search(said, run.failures[0].message) and TOWNS[5] in run.failures[0].message
    assert project.overview().systems == {"prod@1": 5}

    service.script, before = None, len(service.asked)
    resumed = project.live.run(None, "prod", new=False)
    assert (resumed.run.system, resumed.before, resumed.run.answered, resumed.run.failed) == (
        "prod@1",
        5,
        20,
        0,
    )
    assert len(service.asked) - before == 15


def test_a_changed_reply_is_not_guessed_at_again_until_the_paths_are_given(project, service):
    service.script = lambda question, usual: {"data": usual["data"]} if TOWNS[1] in question else None
    for target in (Service(service.url), None):
        run = project.live.run(QUESTIONS[:2], "prod", target, new=False, concurrency=1).run
        assert run.answered == 1 and 'no list at "sources"' in run.failures[0].message
    service.script = lambda question, usual: renamed(usual)
    run = project.live.run(
        None, "prod", Service(service.url, answer_path="result.text", sources_path="hits"), new=False
    ).run
    assert (run.system, run.answered) == ("prod@1", 2)


def test_it_retries_waits_as_told_and_keeps_to_the_limit(project, service):
    together = threading.Barrier(3, timeout=20)

    def script(question, usual):
        if len(service.asked) <= 3 and together.wait() is not None and TOWNS[0] in question:
            return error(429, retry_after=0.3)
        if TOWNS[1] in question:
            return error(400, "Too rude.")
        return {"data": {"answer": " "}, "sources": []} if TOWNS[2] in question else None

    service.script, began = script, time.monotonic()
    run = project.live.run(QUESTIONS[:12], "prod", Service(service.url), concurrency=3).run
    tries = {call.query_id: (call.tries, call.fault) for call in run.calls}
    assert [tries[town] for town in TOWNS[:4]] == [(2, None), (1, "status"), (3, "empty"), (1, None)]
    assert service.busiest == 3 and time.monotonic() - began > 0.3


def test_failed_questions_are_never_scored_and_too_many_stop_a_gate(project, service, judge):
    project.live.run(QUESTIONS[:10], "prod", Service(service.url))
    service.script = lambda question, usual: (
        error(400) if TOWNS[0] in question or TOWNS[1] in question else None
    )
    project.live.run(None, "prod")
    report = project.score(["info_f1"], judge=judge)
    assert [(score.value, score.answers) for score in report.systems] == [(1, 10), (1, 8)]
    assert "prod@2 has no answer to 2 of its 10 questions" in " ".join(report.notes)
    for request in (
        ReportRequest(fail_if_worse=["info_f1"]),
        ReportRequest(systems=["prod"], fail_under=["info_f1=0.5"]),
    ):
        assert [(gate.system, gate.outcome) for gate in project.review(request).gates] == [
            ("prod@2", "cannot_tell")
        ]

    service.script = lambda question, usual: error(400)
    project.live.run(None, "prod", new=True)
    for request in (ReportRequest(fail_if_worse=["info_f1"]), ReportRequest(fail_under=["info_f1=0.5"])):
        with pytest.raises(InputError, match='"prod@3" got no answer'):
            project.review(request)
    service.script = None
    assert project.live.run(None, "prod", new=True).run.system == "prod@4"
    project.score(["info_f1"], judge=judge)
    (gate,) = project.review(ReportRequest(fail_if_worse=["info_f1"])).gates
    assert (gate.baseline, gate.passed) == ("prod@1", True)
    project.remove_system("prod@2")
    assert [run.number for run in project.live.history().runs] == [1, 3, 4]


def test_each_system_is_gated_against_its_last_run_on_the_same_questions(project, service, judge, load):
    def gates(**options):
        project.score(["info_f1", "faithfulness"], judge=judge)
        return [
            (gate.system, gate.baseline, gate.outcome)
            for gate in project.review(ReportRequest(**options)).gates
        ]

    for name, size in (("prod", 8), ("beta", 8), ("prod", 1), ("beta", 8)):
        project.live.run(QUESTIONS[:size], name, Service(service.url))
    assert gates(fail_if_worse=["info_f1"], systems=["prod"]) == [("prod@2", "prod@1", "cannot_tell")]
    service.script = lambda q, usual: (
        {"data": {"answer": "It is purple."}} if len(service.asked) < 32 else None
    )
    assert "no list of sources" in project.live.run(QUESTIONS[:8], "prod", concurrency=1).notes[0]
    assert set(gates(fail_if_worse=["info_f1"], fail_under=["info_f1=0.9"])) == {
        *(("prod@3", None, "under"), ("prod@3", "prod@1", "worse")),
        *(("beta@2", None, "passed"), ("beta@2", "beta@1", "passed")),
    }
    assert gates(fail_if_worse=["faithfulness"], systems=["prod"]) == [("prod@3", "prod@1", "cannot_tell")]
    for name in ("prod", "prod@1"):
        with pytest.raises(InputError, match="names the runs of a live system"):
            load({"answer": "So."}, system=name, replace=True)


def test_a_run_with_gaps_goes_on_only_when_told_to(command, service):
    def run(flags=""):
        asked = len(service.asked)
        result = json.loads(command(f"run q.jsonl --project p --system prod --json {flags}").stdout)
        return result["run"]["system"], len(service.asked) - asked

    write_jsonl(Path("q.jsonl"), QUESTIONS[:8])
    service.script = lambda question, usual: error(400) if TOWNS[1] in question else None
    assert run(f"--url {service.url}") == ("prod@1", 8)
    assert run() == ("prod@2", 8)
    service.script = None
    assert run("--resume") == ("prod@2", 1)
    assert run("--resume") == ("prod@3", 8)


@pytest.mark.parametrize(
    ("size", "headers", "note"), [(3, {}, ""), (2, {"X-Variant": "b"}, ""), (2, {}, "new index")]
)
def test_a_run_with_gaps_is_not_continued_by_a_changed_system(project, service, size, headers, note):
    service.script = lambda question, usual: error(400) if TOWNS[1] in question else None
    project.live.run(QUESTIONS[:2], "p", Service(service.url))
    with pytest.raises(InputError, match="p@1 had other questions, settings"):
        project.live.run(QUESTIONS[:size], "p", Service(service.url, headers=headers), new=False, note=note)
    assert len(service.asked) == 2


def test_a_run_in_which_everything_failed_stays_in_the_history(project, service):
    service.script = lambda *_: error(400, "Down.")
    project.live.run(QUESTIONS[:3], "prod", Service(service.url), note="bad deploy")
    service.script = None
    project.live.run(None, "prod")
    runs = [(run.system, run.note, run.failed) for run in project.live.history().runs]
    assert runs == [("prod@1", "bad deploy", 3), ("prod@2", "", 0)]


def test_saved_settings_outlast_a_run_that_fails_or_leaves_them_out(project, service):
    def run(target, **options):
        notes = project.live.run(QUESTIONS[:1], "prod", target, retries=0, **options).notes
        return project.live.systems()[0].definition, " ".join(notes)

    saved = Service(service.url, '{"question": "{question}", "k": 8}', {"X-Tenant": "acme"})
    project.live.define("prod", saved)
    kept, said = run(Service(service.url))
    assert kept == saved and "lack its template, header x-tenant" in said
    assert run(lambda question: "So.")[0] == saved

    other = Service(service.url, '{"question": "{question}", "k": 2}', saved.headers)
    service.script = lambda *_: error(400)
    assert run(other)[0] == saved
    service.script = None
    kept, said = run(other)
    assert kept == other and saved.template in said
    assert run(Service(service.url), replace=True)[0] == Service(service.url)


def test_labels_on_unchanged_checks_carry_over(project, service, judge):
    project.live.run(QUESTIONS[:3], "prod", Service(service.url))
    project.score(["info_p"], judge=judge)
    session = project.labels.start_session("info_p", ["prod@1"], labels=3, overlap=0)
    tasks = project.labels.take("ann", session.id, count=3).tasks
    project.labels.submit(
        "ann",
        session.id,
        [{"event_id": t.check_id, "check_id": t.check_id, "choice": "unsupported"} for t in tasks],
    )
    project.live.run(None, "prod")
    service.index(FACTS[1:])
    project.live.run(None, "prod")
    project.score(["info_p"], judge=judge)
    history = project.live.history("prod")
    assert [run.labelled for run in history.runs] == [3, 3, 2]
    assert [(score.basis, score.value) for score in history.scores][:2] == [("human", 0)] * 2


@pytest.mark.parametrize("kind", ["service", "function", "endpoint"])
def test_cancelling_leaves_a_system_that_hangs_and_keeps_its_answers(project, service, serve, tmp_path, kind):
    """The system is released only when the test ends."""
    cancel, asked = threading.Event(), []

    def reply(question, *_):
        asked.append(question)
        if len(asked) == 4:
            cancel.set()
            service.stopped.wait()
        return "It opened long ago."

    service.script = lambda question, usual: {"answer": reply(question)}
    (documents := tmp_path / "facts.txt").write_text(FACTS[0])
    target = {
        "service": Service(service.url),
        "function": reply,
        "endpoint": Pipeline(serve(reply).spec, documents),
    }
    run = project.live.run(QUESTIONS[:6], "prod", target[kind], concurrency=1, cancel=cancel).run
    assert (run.answered, run.failed, run.unasked, len(asked)) == (3, 0, 3, 4)


def test_cancelling_cuts_short_a_pause_that_the_service_asked_for(project, service):
    cancel = threading.Event()
    service.script = lambda question, usual: cancel.set() or error(429, retry_after=100)
    run = project.live.run(QUESTIONS[:3], "prod", Service(service.url), concurrency=1, cancel=cancel).run
    assert (run.failed, run.unasked, len(service.asked)) == (0, 3, 1)


def test_answers_take_the_projects_references_and_their_corrections(project, service, load, tmp_path):
    def references(questions):
        run = project.live.run(questions, "prod", Service(service.url)).run
        own = {call.query_id: project.inspect(run.system, call.query_id).answer for call in run.calls}
        return {answer.query: answer.reference and answer.reference.text for answer in own.values()}

    first, second, third = (row["question"] for row in QUESTIONS[:3])
    load(*({"query": query, "answer": "So.", "reference": "Theirs."} for query in (first, second)))
    asked = [{"question": first}, {"question": second, "reference": "Mine."}, {"question": third}]
    assert references(asked) == {first: "Theirs.", second: "Mine.", third: None}
    load({"query": second, "answer": "So.", "reference": "Corrected."}, system="later")
    for questions in (None, asked):
        assert references(questions) == {first: "Theirs.", second: "Corrected.", third: None}
    assert references([{"question": second, "reference": "Newer."}]) == {second: "Newer."}


def test_a_question_that_is_asked_twice_takes_no_reference_by_its_text(project, service, load):
    load({"query_id": "a", "query": "Sum this up.", "answer": "So.", "reference": "Of a."})
    project.live.run([{"id": id, "question": "Sum this up."} for id in "ab"], "prod", Service(service.url))
    taken = [project.inspect("prod@1", id).answer.reference for id in "ab"]
    assert [reference and reference.text for reference in taken] == ["Of a.", None]


def test_a_killed_run_goes_on(project, service, tmp_path):
    service.script = lambda question, usual: STALL if len(service.asked) == 7 else None
    questions = write_jsonl(tmp_path / "questions.jsonl", QUESTIONS[:10])
    line = [
        "run",
        questions,
        "--project",
        project.path,
        "--system",
        "prod",
        "--url",
        service.url,
        "--concurrency",
        "1",
    ]
    with subprocess.Popen([sys.executable, "-m", "ragjury", *line], stderr=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and not (
            len(service.asked) == 7 and project.live.last_run().answered == 6
        ):
            time.sleep(0.1)
        process.kill()
    result = project.live.run(questions, "prod", new=False)
    assert (result.before, result.run.answered, len(service.asked)) == (6, 10, 11)


def test_secrets_come_from_the_environment_and_are_never_kept(project, service, monkeypatch, tmp_path):
    for refused in (
        Service(service.url, headers={"X-Api-Key": "hunter2"}),
        Service(service.url, headers={"X-Pass": "Bearer hunter2hunter2"}),
        Service(service.url, headers={"Cookie": "session=hunter2; other=${OTHER}"}),
        Service(service.url + "?code=" + "hunter2X" * 6),
        Service(service.url + "?access_token=hunter2"),
        Service(service.url, '{"question": "{question}", "login": {"password": "hunter2"}}'),
        Service(service.url.replace("//", "//me:hunter2@")),
    ):
        with pytest.raises(InputError) as refusal:
            project.live.run(QUESTIONS[:1], "prod", refused)
        assert "hunter2" not in str(refusal.value) and not project.exists()
    target = Service(service.url, headers={"Authorization": "Bearer ${RAG_TOKEN}", "X-Tenant": "acme"})
    with pytest.raises(InputError, match="RAG_TOKEN is not set"):
        project.live.run(QUESTIONS[:1], "prod", target)
    monkeypatch.setenv("RAG_TOKEN", "hunter/22")
    monkeypatch.setenv("TOWN", "of Ashby")
    service.script = lambda question, usual: {"answer": "The mill of Ashby says hunter/22."}
    echoing = Service(service.url, headers=target.headers | {"X-Town": "${TOWN}"})
    assert project.live.try_one(["?"], "prod", echoing).answer.text == "The mill of Ashby says ${RAG_TOKEN}."
    service.asked.clear()
    service.script = lambda question, usual: Response(401, r'{"error": "Bad: Bearer hunter\/22"}')
    run = project.live.run(['Is ${RAG_TOKEN} {id} a "slot"?'], "prod", target).run
    assert (
        service.asked == ['Is ${RAG_TOKEN} {id} a "slot"?']
        and "Bad: Bearer ${RAG_TOKEN}" in run.calls[0].error
    )

    # On another machine, the stored definition must not send that variable anywhere.
    monkeypatch.setenv("RAGJURY_CACHE", str(tmp_path / "elsewhere"))
    with pytest.raises(InputError, match="you have not named it on this machine"):
        project.live.run(None, "prod")
    assert len(service.asked) == 1
