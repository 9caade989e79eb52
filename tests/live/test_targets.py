import json
import sys
import threading
import time
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

from ragjury import InputError, Pipeline, RagjuryError, Service
from ragjury.cli.commands import app
from ragjury.formats.queries import read_queries
from ragjury.judges import load_chat
from ragjury.live.systems.reply_fields import ReplyShape
from ragjury.models.llm.chat import Message
from tests.fakes import write_jsonl
from tests.live.rag import FACTS, QUESTIONS
from tests.servers import STALL, Response, error

ONE = QUESTIONS[:1]


@pytest.mark.parametrize(
    ("reply", "paths"),
    [
        (
            {"result": "Yes.", "source_documents": [{"page_content": "Proof.", "metadata": {"source": "a"}}]},
            (),
        ),
        ({"response": "Yes.", "source_nodes": [{"node": {"id_": "a", "text": "Proof."}, "score": 1}]}, ()),
        (
            {
                "choices": [
                    {
                        "message": {
                            "content": "Yes.",
                            "context": {"citations": [{"url": "a", "content": "Proof."}]},
                        }
                    }
                ]
            },
            (),
        ),
        ({"documents": [{"id": "a", "text": "Proof."}], "out": {"text": "Yes."}}, ()),
        ({"x": ["Yes."], "y": [{"k": "a", "w": "Proof."}]}, ("$.x.0", "y[*].{id: k, text: w}")),
    ],
)
def test_usual_replies_are_understood(reply, paths):
    response = ReplyShape(*paths or (None, None)).read([reply])
    assert (response.text, [(source.id, source.text) for source in response.sources]) == (
        "Yes.",
        [("a", "Proof.")],
    )


@pytest.mark.parametrize(
    ("pieces", "sources"),
    [
        ([{"documents": [["One.", "Two."]]}], ["One.", "Two."]),
        ([{"sources": ["One."]}, {"sources": ["Two."]}, {"sources": ["One.", "Two."]}], ["One.", "Two."]),
        ([{"sources": None}], []),
        ([{"citations": ["https://example.com/a"]}], [None]),
    ],
)
def test_lists_of_sources(pieces, sources):
    assert [
        source.text for source in ReplyShape(None, None).read([{"answer": "So."}, *pieces]).sources
    ] == sources


def events(*pieces):
    return Response(
        200, "".join(f"data: {piece}\n\n" for piece in pieces), {"Content-Type": "text/event-stream"}
    )


@pytest.mark.parametrize(
    ("reply", "understood"),
    [
        (Response(200, "It did.", {"Content-Type": "text/plain"}), "It did."),
        (events('{"token": "It "}', '{"token": "did."}', '{"sources": ["Proof."]}', "[DONE]"), "It did."),
        (events('{"answer": "It d"}', '{"answer": "It did."}'), "It did."),
        (events("In", " 1800", "."), "In 1800."),
        (events('{"answer": "It"}', '{"answer": "It d"}', '{"answer": "It did."}'), "It did."),
        (events('{"type": "status", "content": "Hm"}', '{"type": "token", "content": "It did."}'), "It did."),
        (events("It\ndata: did.", "done\nevent: end"), "It\ndid."),
        (events("It did", "upstream timeout\nevent: error"), "holds an error: upstream timeout"),
        (Response(200, {"success": False, "message": "Loading"}), "holds an error: Loading"),
        (Response(200, {"errors": [{"message": "DB down"}]}), "holds an error: DB down"),
        (Response(200, {"answer": None, "message": "Loading"}), 'no text at "answer"'),
        (Response(200, {"messages": [{"content": "Did it?"}, {"content": "It did."}]}), "It did."),
        (Response(200, {"content": [{"text": "It did."}, {"text": "Twice."}]}), "It did.\n\nTwice."),
        (
            Response(200, "<html><body>Sign in</body></html>", {"Content-Type": "text/html"}),
            "not JSON: Sign in",
        ),
        (Response(200, {"error": "Overloaded", "message": "Try later"}), "holds an error: Overloaded"),
        (Response(302, "", {"Location": "/login"}), "redirect is not followed"),
        (Response(200, {"answer": "A.", "sources": [{"score": 1}]}), "neither a text nor an id"),
    ],
)
def test_other_forms_of_reply(project, service, reply, understood):
    service.script = lambda *_: reply
    if understood.endswith("."):
        assert project.live.try_one(ONE, "s", Service(service.url)).answer.text == understood
    else:
        with pytest.raises(RagjuryError, match=understood):
            project.live.try_one(ONE, "s", Service(service.url))
    assert not project.exists()


@pytest.mark.parametrize("timeout", [0, -1, float("inf"), float("nan")])
def test_a_trial_refuses_the_timeouts_that_a_run_does(project, timeout):
    for ask in (project.live.try_one, project.live.run):
        with pytest.raises(InputError, match="--timeout above 0"):
            ask(ONE, "s", lambda question: "Yes.", timeout=timeout)


def test_a_reply_that_drips_meets_the_timeout(project, service):
    service.script = lambda *_: Response(200, lambda: (time.sleep(0.02) or " " for _ in range(500)))
    with pytest.raises(RagjuryError, match=r"No whole reply came within 0\.2 s"):
        project.live.try_one(ONE, "s", Service(service.url), timeout=0.2)


def test_templates(project, service):
    project.live.try_one(["A & b/c?"], "s", Service(service.url + "?q={question}"))
    assert service.asked == ["A & b/c?"]
    template = '{"question": "{{ question }}", "n": 2, "key2": "q-{id}", "turns": ["{history}", "end"]}'
    asked = [{"id": 7, "question": "And then?", "history": [{"role": "user", "content": "Hi"}]}]
    project.live.try_one(asked, "s", Service(service.url, template))
    assert service.body == {
        "question": "And then?",
        "n": 2,
        "key2": "q-7",
        "turns": [{"role": "user", "content": "Hi"}, "end"],
    }
    for template, cause in (
        ('{"question": {question}}', "not valid JSON"),
        ('{"q": "x"}', 'has no "{question}"'),
    ):
        with pytest.raises(InputError, match=cause):
            project.live.try_one(ONE, "s", Service(service.url, template))


def test_a_service_names_no_file_outside_its_sources(project, service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.txt").write_text("Public.")
    (tmp_path / "diary.txt").write_text("Private.")
    named = [{"path": "a.txt"}, {"path": "diary.txt"}, {"path": "../diary.txt"}]
    service.script = lambda *_: {"answer": "So [0].", "sources": named}
    for sources, texts in ((None, ["", "", ""]), ("docs", ["Public.", "", ""])):
        answer = project.live.try_one(ONE, "s", Service(service.url, sources=sources, citation_base=0)).answer
        assert ([source.text for source in answer.sources], answer.citations) == (texts, ("a.txt",))


@dataclass
class Said:
    answer: str
    contexts: list


async def eventually(question, history):
    return Said(f"After {len(history)} turns.", ["Proof."])


def test_functions(project, tmp_path, monkeypatch):
    for function, text in ((lambda question: ("So.", ["Proof."]), "So."), (eventually, "After 0 turns.")):
        answer = project.live.try_one(ONE, "s", function).answer
        assert (answer.text, answer.sources[0].text, answer.reference.text) == (text, "Proof.", FACTS[0])
    with pytest.raises(RagjuryError, match=r"did not return within 0\.01 s"):
        project.live.try_one(ONE, "s", lambda question: time.sleep(1), timeout=0.01)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_little_rag.py").write_text(
        "def ask(q):\n    print('thinking')\n    return {'One?': 'Yes.'}[q]\n"
    )
    (tmp_path / "questions.txt").write_text("# Mine\n1. One?\n\n- Two?\n")
    line = [
        "run",
        "questions.txt",
        "--project",
        str(project.path),
        "--system",
        "mine",
        "--retries",
        "0",
        "--json",
    ]
    run = json.loads(CliRunner().invoke(app, [*line, "--function", "my_little_rag:ask"]).stdout)["run"]
    assert run["answered"] == 1 and "It raised KeyError: 'Two?'" in run["failures"][0]["message"]
    # The project does not hold the function, so it cannot be run from there.
    assert 'Say what \\"mine\\" is' in CliRunner().invoke(app, line).stdout
    assert "has no function" in CliRunner().invoke(app, [*line, "--function", "my_little_rag.py:nope"]).stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "question\treference\nWhy, then?\tSo.\nWhy, then?\tSo.\n"),
        ("q.csv", "Question;Answer;Topic\nWhy, then?;So.;a\nWhy, then?;So.;b\n"),
        (
            "q.jsonl",
            '{"user_input": "Why, then?", "response": "Old.", "reference": "So.", "contexts": ["x"]}\n' * 2,
        ),
    ],
)
def test_files_of_questions(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    one, two = read_queries(tmp_path / name, [])
    assert (one.query, one.reference, one.sources, two.id) == ("Why, then?", "So.", None, f"{one.id}-2")
    assert set(one.extras) <= {"Topic"}
    for bad, cause in (
        ("id,question\n1,A?\n1,B?\n", "line 3: the id"),
        ("id,question\n1,A?\n2,\n", "line 3: the question is empty"),
    ):
        (tmp_path / "bad.csv").write_text(bad)
        with pytest.raises(InputError, match=cause):
            read_queries(tmp_path / "bad.csv", [])


def test_questions_are_drafted_for_review_and_the_pipeline_cites_its_documents(project, tmp_path, serve):
    def script(call):
        if "Ids: " not in call.prompt:
            return "It opened long ago [1]."
        town, ids = call.prompt.split()[4], json.loads(call.prompt.partition("Ids: ")[2])
        asked = ["What does the passage say?", f"When did the mill of {town} open?"]
        return "\n".join(
            json.dumps({"id": id, "query": q, "answer": "Long ago."})
            for id, q in zip(ids, asked, strict=False)
        )

    (tmp_path / "docs").mkdir()
    for fact in FACTS[:3]:
        (tmp_path / "docs" / f"{fact.split()[3]}.md").write_text(
            f"{fact} It ground corn for a hundred years."
        )
    server = serve(script)
    line = ["run", "--project", str(project.path), "--system", "mine", "--model", server.spec]
    line += ["--documents", str(tmp_path / "docs"), "--k", "2"]
    assert "Review " in CliRunner().invoke(app, line).stdout and not project.overview().systems
    result = CliRunner().invoke(app, [*line, str(project.path / "questions-1.csv")])
    assert "mine@1 has answered 3 of 3 questions" in result.stdout
    for query in project.overview().queries:
        answer = project.inspect("mine@1", query.query_id).answer
        assert answer.citations == (f"{query.query.split()[5]}.md",) == (dict(answer.extras)["origin"],)
        assert (len(answer.sources), answer.reference.text) == (2, "Long ago.")
    assert project.live.last_run().output_tokens > 0
    server.script = lambda call: "" if "Ashby open?" in call.prompt else "So."
    assert project.live.run(None, "other", Pipeline(server.spec, tmp_path / "docs")).run.failed == 1


@pytest.mark.parametrize(("wanted", "hangs_at", "requests", "drafted"), [(5, None, 8, 5), (12, 4, 4, 3)])
def test_drafting_stops_with_enough_questions_or_at_a_cancel_and_keeps_them(
    project, tmp_path, serve, monkeypatch, wanted, hangs_at, requests, drafted
):
    def script(call):
        if call.number == hangs_at:
            return cancel.set() or STALL
        id = json.loads(call.prompt.partition("Ids: ")[2])[0]
        return json.dumps({"id": id, "query": f"When did mill {call.number} open?", "answer": "Long ago."})

    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    rows = [{"id": fact, "content": f"{fact} It ground corn for a hundred years."} for fact in FACTS]
    documents, cancel, server = write_jsonl(tmp_path / "docs.jsonl", rows), threading.Event(), serve(script)
    file, questions = project.live.draft_questions(documents, wanted, writer=server.spec, cancel=cancel)
    assert (len(server.calls), len(questions), len(read_queries(file, []))) == (requests, drafted, drafted)


def test_an_endpoint_streams_or_does_without(serve):
    def delta(text, finish=None):
        return json.dumps({"choices": [{"delta": {"content": text}, "finish_reason": finish}]})

    whole = events(
        delta("<think>Hm.</think>It"), delta(" did.", "stop"), '{"usage": {"prompt_tokens": 7}}', "[DONE]"
    )
    server = serve(lambda call: events(delta("Broken")) if call.number == 1 else whole)
    heard = []
    reply = load_chat(server.spec).complete([Message("user", "Did it?")], listen=heard.append)
    assert (reply.text, reply.usage.input_tokens, heard[:3]) == ("It did.", 7, ["Broken", "It", "It did."])
    for script in (
        lambda call: error(400, "stream is not supported") if call.body.get("stream") else "So.",
        lambda call: "So.",
    ):
        assert (
            load_chat(serve(script).spec).complete([Message("user", "?")], listen=heard.append).text == "So."
        )
