"""The client, against a scripted server."""

import socket
import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from ragjury.judges import Usage, load_chat
from ragjury.models.llm import chat_completions
from ragjury.models.llm.chat import ChatFailure, Message, NoImages, Reply, TooLong
from ragjury.models.llm.rate_limits import Pacer, PendingRequest
from ragjury.records import ModelError
from tests.servers import HANG_UP, STALL, Response, error

HELLO = [Message("system", "Be kind."), Message("user", "Hi")]


def first(*responses):
    return lambda call: responses[call.number - 1] if call.number <= len(responses) else None


def outcome(chat):
    try:
        return chat.complete(HELLO).text
    except ChatFailure as failure:
        return failure


def test_a_reply_has_text_finish_usage_and_log_probabilities(serve):
    server = serve(lambda call: call.reply("Hi there", "length", prompt_tokens=7, completion_tokens=3))
    chat = load_chat(server.spec)
    reply = chat.complete([Message("user", "Hi \ud800", (b"\x89PNG",))], 20, top_logprobs=3)
    assert (reply.text, reply.finish, reply.usage) == ("Hi there", "length", Usage(1, 7, 3))
    assert [token.text for token in reply.tokens] == ["Hi", " ", "there"]
    assert chat.usage == reply.usage
    [call] = server.calls
    assert call.images == ["data:image/png;base64,iVBORw=="]
    assert (call.body["max_tokens"], call.body["temperature"], call.body["top_logprobs"]) == (20, 0, 3)


def test_a_bare_completion_will_do(serve):
    body = {"choices": [{"message": {"content": [{"type": "text", "text": "Hi"}]}, "logprobs": {"x": 1}}]}
    reply = load_chat(serve(first(Response(200, body))).spec).complete(HELLO)
    assert (reply.text, reply.tokens) == ("Hi", ()) and reply.usage.input_tokens > 0


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("<think>no</think>yes", "yes"),
        ("no, no</think>\nyes", "yes"),
        ("<think>yes", ""),
        ("a<THINKING>b</THINKING>c<think>d", "ac"),
    ],
)
def test_thinking_is_no_part_of_a_reply(raw, text):
    assert Reply(raw).text == text


def test_a_model_that_thinks_gets_room_for_it(serve):
    server = serve(lambda c: c.reply("<think>Hm", "length") if c.body["max_tokens"] < 1000 else "Done")
    chat = load_chat(server.spec)
    assert [chat.complete(HELLO, 10).text for _ in range(2)] == ["Done", "Done"]
    assert len(server.calls) == 3


def test_thinking_that_the_template_opened_is_known_even_when_cut_off(serve):
    server = serve(lambda call: "Hm.</think>No" if call.number == 1 else call.reply("Maybe yes", "length"))
    chat = load_chat(server.spec)
    assert [chat.complete(HELLO).text for _ in range(2)] == ["No", ""]


@pytest.mark.parametrize(
    ("status", "field", "complaint"),
    [
        (400, "logprobs", "This model does not support logprobs."),
        (403, "logprobs", "You are not allowed to request logprobs from this model"),
        (400, "temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        (400, "max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        (400, "system", "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        (500, "system", "System role not supported"),
        (400, "logprobs", "Bad request."),
        (422, "temperature", "Bad request."),
    ],
)
def test_what_a_server_rejects_is_left_out_from_then_on(serve, status, field, complaint):
    def script(call):
        return (
            error(status, complaint)
            if field in call.body or (field == "system" and call.text(field))
            else None
        )

    server = serve(script)
    chat = load_chat(server.spec)
    assert chat.complete(HELLO, 9, top_logprobs=2).text == "Hello."
    asked = len(server.calls)
    assert chat.complete(HELLO, 9, top_logprobs=2).text == "Hello."
    last = server.calls[-1]
    assert len(server.calls) == asked + 1
    assert "Be kind." in last.text("system") + last.prompt
    assert last.body.get("max_tokens", last.body.get("max_completion_tokens")) == 9


def test_an_error_that_repeats_the_prompt_changes_nothing(serve):
    echo = Response(422, {"detail": [{"msg": "Too odd.", "input": "the temperature of the context window"}]})
    server = serve(
        first(None, echo, Response(200, '{"choices": [{"message": {"content": "insufficient funds'))
    )
    chat = load_chat(server.spec)
    assert [type(outcome(chat)) for _ in range(3)] == [str, ChatFailure, str]
    assert "temperature" in server.calls[-1].body


@pytest.mark.parametrize(
    ("response", "raised"),
    [
        (error(400, "This model's maximum context length is 4096 tokens. Lower max_tokens."), TooLong),
        (error(400, "the request exceeds the available context size, try increasing it"), TooLong),
        (error(429, "Request too large for gpt-4o on tokens per min"), TooLong),
        (Response(413, "<html>Payload</html>"), TooLong),
        (error(400, "At most 1 image(s) may be provided in one request."), TooLong),
        (error(400, "Invalid content type. image_url is only supported by certain models."), NoImages),
        (error(500, "image input is not supported - hint: you may need to provide the mmproj"), NoImages),
    ],
)
def test_what_only_the_caller_can_mend_is_not_retried(serve, response, raised):
    server = serve(lambda _: response)
    with pytest.raises(raised):
        load_chat(server.spec).complete([Message("user", "Hi", (b"jpeg",))])
    assert len(server.calls) == 1


def test_a_reply_limit_beyond_the_model_is_lowered(serve):
    refusal = error(400, "max_tokens is too large. This model supports at most 4096 completion tokens.")
    server = serve(lambda call: refusal if call.body["max_tokens"] > 4096 else None)
    assert load_chat(server.spec).complete(HELLO, 5000).text == "Hello."


@pytest.mark.parametrize(
    ("response", "fix", "requests"),
    [
        (error(401), "No key was sent. Set RAGJURY_API_KEY", 1),
        (error(403), "No key was sent", 1),
        (error(404, 'model "scripted" not found, try pulling it first'), "ollama pull scripted", 1),
        (Response(404, "404 page not found"), "often ends in /v1", 1),
        (Response(307, "", {"Location": "/elsewhere"}), "redirects", 1),
        (Response(429, {"error": {"code": "insufficient_quota"}}), "Add credit", 1),
        (Response(200, "<html><body>Welcome</body></html>"), "Welcome. Correct the address", 3),
    ],
)
def test_a_wrong_set_up_stops_at_once_and_says_the_fix(serve, response, fix, requests):
    server = serve(lambda _: response)
    chat = load_chat(server.spec)
    with pytest.raises(ModelError, match=fix):
        chat.each(lambda _: chat.complete(HELLO), range(200))
    # A worker that was just starting may still make its own request.
    assert requests <= len(server.calls) <= requests * chat.workers


def test_a_server_that_is_not_running_stops_at_once(serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        chat = load_chat(f"openai:m@http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(ModelError, match="Start the server"):
            chat.complete(HELLO)
    assert chat.usage.requests == 1


def test_passing_faults_are_retried(serve):
    faults = HANG_UP, error(429), error(500, "It took too long."), Response(502, "<h1>"), Response(200, "{")
    chat = load_chat(serve(first(*faults)).spec)
    assert chat.complete(HELLO).text == "Hello."
    assert chat.usage.requests == 6


def test_retry_after_is_honoured(serve):
    times = []

    def script(call):
        times.append(time.monotonic())
        return error(429, Retry_After=0.2) if call.number == 1 else None

    load_chat(serve(script).spec).complete(HELLO)
    assert times[1] - times[0] >= 0.2


def test_retry_after_may_be_a_date_or_nonsense():
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert chat_completions.read_pause({"retry-after": date}) == pytest.approx(3600, abs=60)
    assert chat_completions.read_pause({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert [chat_completions.read_pause({"retry-after": text}) for text in ("soon", "nan", "-1")] == [
        None,
        None,
        0,
    ]


def test_a_server_that_asks_for_an_hour_is_not_waited_for(serve):
    server = serve(lambda _: error(429, "Daily limit.", Retry_After=3600))
    chat = load_chat(server.spec)
    assert all("Daily limit." in str(outcome(chat)) for _ in range(5))
    assert len(server.calls) == 1


def test_requests_run_side_by_side_up_to_the_limit(serve, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "4")
    meeting = threading.Barrier(4, timeout=30)

    def script(call):
        if 4 <= call.number < 8:
            meeting.wait()
        return call.prompt

    server = serve(script)
    chat = load_chat(server.spec)
    texts = [str(n) for n in range(20)]
    assert chat.each(lambda text: chat.complete([Message("user", text)]).text, texts) == texts
    assert server.busiest == 4


def test_strain_halves_the_concurrency_once_and_it_then_grows_slowly():
    pacer = Pacer(16)
    for _ in range(20):
        pacer.replied(PendingRequest(sent=time.monotonic()), 300)
    assert pacer.limit == 16
    for errand in [PendingRequest(sent=time.monotonic() - 1) for _ in range(5)]:
        pacer.failed(errand, "429", 5, True, None)
    assert pacer.limit == 8
    pacer.replied(PendingRequest(sent=time.monotonic()), 300)
    assert 8 < pacer.limit < 9


def test_a_server_that_stalls_is_given_up_after_two_timeouts(serve, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_TIMEOUT", "0.05")
    chat = load_chat(serve(lambda _: STALL).spec)
    assert all("RAGJURY_LLM_TIMEOUT" in str(found) for found in chat.each(lambda _: outcome(chat), range(50)))
    assert chat.usage.requests == 2


def test_a_server_that_is_down_gets_single_tries_until_it_is_back(serve):
    server = serve(first(None, *[error(500)] * 9))
    chat = load_chat(server.spec)
    assert [type(outcome(chat)) for _ in range(6)] == [str, *[ChatFailure] * 4, str]
    assert len(server.calls) == 1 + 6 + 3 + 1


def test_a_setting_that_is_no_number_is_named(serve, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "lots")
    with pytest.raises(ModelError, match="RAGJURY_LLM_CONCURRENCY must be a number"):
        load_chat(serve().spec)
