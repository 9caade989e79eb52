import json
from threading import Event

import pytest
from typer.testing import CliRunner

from ragjury.cli import app
from ragjury.records import InputError, ModelError
from ragjury.store import answers
from tests.bench_files import TURM, outputs, prompt
from tests.fakes import write_jsonl
from tests.servers import error, serve  # noqa: F401

REPLY = "##Reason: The tower opened in 1889 [12#0]. ##Answer: 1889"
PROMPTS = [prompt(str(n), f"When did tower {n} open?") for n in range(6)]


@pytest.fixture
def start(serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    return serve


def stored(project, system="scripted"):
    with project.folder.database.read() as transaction:
        ids = [heading.id for heading in answers.headings(transaction) if heading.system == system]
        return {answer.query_id: answer for answer in answers.load(transaction, ids).values()}


def test_a_reply_is_stored_as_its_import_would_be(project, start):
    server = start(lambda call: f"<think>Hm.</think>{REPLY}")
    project.import_files(PROMPTS, [outputs("3", old="It is old.", twin=REPLY)], reference_system="old")
    result = project.arena.generate(PROMPTS, model=server.spec, queries=1)
    (call,) = server.calls
    assert (call.prompt, call.body["temperature"], result.generated) == (PROMPTS[3]["prompt"], 0.1, 1)
    new, twin = stored(project)["3"], stored(project, "twin")["3"]
    assert [getattr(new, name) == getattr(twin, name) for name in new.__slots__].count(False) == 1
    assert (new.reference.text, new.citations, new.relevant) == ("It is old.", ("12#0",), ("12#0",))


def test_failures_are_counted_not_stored_and_asked_again(project, start):
    def script(call):
        faults = {
            "tower 1": error(400, "No."),
            "tower 2": call.reply(" "),
            "tower 3": call.reply("I cannot.", "content_filter"),
            "tower 4": call.reply("##Reason: The", "length"),
        }
        return next((fault for name, fault in faults.items() if name in call.prompt), REPLY)

    server = start(script)
    first = project.arena.generate(PROMPTS, model=server.spec)
    assert (first.generated, first.cut_off, first.failed, len(first.failures)) == (3, 1, 3, 3)
    assert sorted(stored(project)) == ["0", "4", "5"]
    server.script, server.calls = lambda call: REPLY, []
    second = project.arena.generate(PROMPTS, model=server.spec)
    assert (second.before, second.generated, second.failed, len(server.calls)) == (3, 3, 0, 3)


def test_paid_replies_outlast_a_cancel_and_a_halt(project, start):
    cancel = Event()
    server = start(lambda call: (call.number == 2 and cancel.set()) or REPLY)
    assert project.arena.generate(PROMPTS, model=server.spec, cancel=cancel).generated == 2
    server.script = lambda call: REPLY if call.number == 3 else error(402, "Insufficient credit.")
    with pytest.raises(ModelError, match="Add credit"):
        project.arena.generate(PROMPTS, model=server.spec)
    assert len(stored(project)) == 3


def test_the_limit_holds_in_each_language_and_on_a_second_run(project, start):
    server = start(lambda call: REPLY)
    german = [prompt(str(n), f"Wie hoch ist Turm {n}?", TURM, "German") for n in range(6)]
    for _ in range(2):
        project.arena.generate(PROMPTS, german, model=server.spec, queries=2)
    assert sorted(dict(a.extras)["language"] for a in stored(project).values()) == ["de", "de", "en", "en"]
    assert len(server.calls) == 4


def test_another_models_name_is_refused_before_anything_is_sent(project, start):
    server = start()
    project.import_files(PROMPTS, [outputs("0", scripted="Imported.")])
    with pytest.raises(InputError, match="--system NAME"):
        project.arena.generate(PROMPTS, model=server.spec)
    with pytest.raises(InputError, match="does not hold MIRAGE-Bench's prompts"):
        project.arena.generate([{"answer": "x"}], model=server.spec)
    assert not server.calls


def test_the_command_estimates_first_and_fails_if_every_prompt_does(project, start, tmp_path):
    server = start(lambda call: call.reply(""))
    command = ["arena", "generate", str(write_jsonl(tmp_path / "p.jsonl", PROMPTS)), "--json"]
    command += ["--project", str(project.path), "--model", server.spec, "--queries", "2"]
    estimate = json.loads(CliRunner().invoke(app, [*command, "--estimate"]).stdout)["estimate"]
    assert (estimate["requests"], server.calls, project.exists()) == (2, [], False)
    result = CliRunner().invoke(app, command)
    assert (result.exit_code, json.loads(result.stdout)["usage"]["requests"]) == (1, 2)
    assert f"Text goes to {server.url}" in result.stderr


@pytest.mark.model
def test_a_real_model_replies(project):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    result = project.arena.generate(PROMPTS[:1], model=f"chat:{name}", max_tokens=6)
    assert (result.system, result.generated, result.failed) == (name, 1, 0)
    assert stored(project, name)["0"].text.strip()
