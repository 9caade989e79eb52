"""Evidence goes whole unless the server will not have it, against scripted servers."""

import json
import re

import pytest
from typer.testing import CliRunner

from ragjury.cli.commands import app
from ragjury.judges import load_chat, load_judge
from ragjury.models.llm.chat import Message, TooLong
from ragjury.records import Check, ModelError, Source
from tests.servers import Call, Response, error

EXCERPTS = "shown excerpts"


def book(paragraphs):
    return " ".join(f"Paragraph {n} tells of the harbour." for n in range(paragraphs))


def check(paragraphs):
    return Check.support("Zebras sing.", [Source.from_text("book", book(paragraphs))], "together")


class Ollama:
    """Replies as Ollama 0.24 does on both its routes. `seen` says of each reply whether its prompt stayed."""

    paths = ("/v1/chat/completions", "/api/chat", "/api/show")

    def __init__(self, most=32768, thinking=0, memory=10**6, obeys=True):
        self.most, self.thinking, self.memory, self.obeys, self.seen = most, thinking, memory, obeys, []

    def __call__(self, call):
        if call.path == "/api/show":
            info = {"general.architecture": "llama", "llama.context_length": self.most}
            return Response(200, {"model_info": info})
        options, read, native = call.body.get("options", {}), call.size, call.path == "/api/chat"
        window = min(self.most, options.get("num_ctx", 4096))
        if window > self.memory:
            return Response(500, {"error": "model requires more system memory (9 GiB) than is available"})
        strict = self.obeys and native and call.body["truncate"] is call.body["shift"] is False
        if strict and read > window:
            return Response(400, {"error": "the input length exceeds the context length"})
        limit = options.get("num_predict", call.body.get("max_tokens"))
        written = min(self.thinking + 40, limit, window + 1 - read if strict else limit)
        text, finish = ("\n".join(call.lines()), "stop") if written == self.thinking + 40 else ("", "length")
        if text:
            self.seen.append(read + written <= window + 1)
        read, thought = min(read, window), "Hm." * bool(self.thinking)
        if native:
            message = {"role": "assistant", "content": text, "thinking": thought}
            counts = {"prompt_eval_count": read, "eval_count": written}
            return Response(200, {"message": message, "done": True, "done_reason": finish, **counts})
        response = call.reply(text, finish, prompt_tokens=read, completion_tokens=written)
        response.body["choices"][0]["message"]["reasoning"] = thought
        response.body["system_fingerprint"] = "fp_ollama"
        return response


def test_a_true_count_near_a_power_of_two_shortens_nothing(serve):
    def script(call):
        return call.reply(prompt_tokens=2048 + call.size - server.calls[0].size)

    server = serve(script)
    judge = load_judge(server.spec)
    verdicts = [judge.judge([check(paragraphs)])[0] for paragraphs in (200, 300, 3000)]
    assert {len(call.segments) for call in server.calls} == {200, 300, 3000}
    assert all(verdict.status == "ok" and EXCERPTS not in verdict.detail for verdict in verdicts)


def test_one_refusal_shortens_no_other_prompt(serve):
    server = serve(lambda call: error(400, "context_length_exceeded") if call.number == 1 else None)
    judge = load_judge(server.spec)
    [refused], [longer] = judge.judge([check(200)]), judge.judge([check(300)])
    assert EXCERPTS in refused.detail and EXCERPTS not in longer.detail
    assert len(server.calls[-1].segments) == 300


def test_verdicts_on_excerpts_are_counted(serve, project, load):
    load(
        {"query": "Long?", "answer": "Zebras sing.", "reference": book(300)},
        {"query": "Short?", "answer": "Zebras sing.", "reference": book(3)},
    )
    server = serve(lambda call: error(400, "context_length_exceeded") if call.size > 2000 else None)
    command = ["score", "--project", str(project.path), "--judge", server.spec, "--metrics", "info_p"]
    assert "For 1 verdict the judge was shown excerpts" in CliRunner().invoke(app, command).output
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["excerpted"] == 1


@pytest.mark.parametrize(
    ("paragraphs", "model", "whole"),
    [
        (150, {"thinking": 3000}, True),
        (2000, {}, True),
        (600, {"thinking": 3000, "most": 8192}, False),
        (2000, {"memory": 8192}, False),
    ],
)
def test_a_verdict_from_ollama_saw_its_whole_prompt(serve, paragraphs, model, whole):
    ollama = Ollama(**model)
    server = serve(ollama, paths=Ollama.paths)
    [verdict] = load_judge(f"ollama:m@{server.url}").judge([check(paragraphs)])
    assert ollama.seen and all(ollama.seen)
    assert verdict.status == "ok" and (EXCERPTS not in verdict.detail) == whole


def test_ollama_is_known_under_an_openai_spec(serve):
    ollama = Ollama()
    [verdict] = load_judge(serve(ollama, paths=Ollama.paths).spec).judge([check(600)])
    assert ollama.seen == [False, True] and verdict.status == "ok" and EXCERPTS not in verdict.detail


def test_an_ollama_that_cuts_all_the_same_is_caught_by_its_counts(serve):
    server = serve(Ollama(most=4096, obeys=False), paths=Ollama.paths)
    with pytest.raises(TooLong, match="window of 4096"):
        load_chat(f"ollama:m@{server.url}").complete([Message("user", book(600))])


def test_an_ollama_whose_own_route_is_closed_gives_no_verdict(serve):
    with pytest.raises(ModelError, match=re.escape("/api/chat")):
        load_judge(serve(Ollama()).spec).judge([check(3)])


def test_an_ollama_spec_still_reaches_another_server(serve):
    assert load_chat(f"ollama:m@{serve().url}").complete([Message("user", "Hi")]).text == "Hello."


def test_requests_that_crowd_llama_cpp_are_sent_again_whole(serve):
    def script(call: Call):
        return error(500, "Context size has been exceeded.") if call.number == 1 else None

    server = serve(script)
    load_judge(server.spec).judge([check(200)])
    assert [len(call.segments) for call in server.calls] == [200, 200]
