"""A scripted chat completions server on loopback.

    with ChatServer() as server:
        judge = load_judge(server.spec)

By default it is an honest model: it supports a claim whose words are all in the evidence, splits sentences
at " and ", and sees images. A `script` gets each `Call` first, and returns a `Response`, the text of
a reply, or None for the honest one.
"""

import json
import math
import os
import re
import socket
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ragjury.models.llm import rate_limits
from tests.fakes import words


@dataclass
class Response:
    """A `body` that is not text is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


_SETTINGS = (
    *("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GEMINI_", "OLLAMA_"),
    *("RAGJURY_API_KEY", "RAGJURY_BASE_URL", "RAGJURY_LLM_"),
)
HANG_UP = Response(0)
STALL = Response(-1)


def error(status, message="Something went wrong.", **headers):
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Response(status, {"error": {"message": message}}, headers)


@dataclass
class Call:
    """A request. `number` counts from 1."""

    number: int
    path: str
    headers: dict
    body: dict

    def text(self, role):
        contents = [m["content"] for m in self.body["messages"] if m["role"] == role]
        return "\n".join(c if isinstance(c, str) else c[-1]["text"] for c in contents)

    @property
    def prompt(self):
        return self.text("user")

    @property
    def size(self):
        return len(self.text("system") + self.prompt) // 4

    @property
    def images(self):
        content = self.body["messages"][-1]["content"]
        return [] if isinstance(content, str) else [part["image_url"]["url"] for part in content[:-1]]

    @property
    def items(self):
        """The claim, or the sentence, of each id."""
        rows = map(json.loads, re.findall(r'^\{"id": "\d.*', self.prompt, re.MULTILINE))
        return {row["id"]: list(row.values())[1] for row in rows}

    @property
    def segments(self):
        return {int(n): json.loads(text) for n, text in re.findall(r'^\[(\d+)\] (".*)', self.prompt, re.M)}

    @property
    def verdicts(self):
        offered = re.search(r"^verdict: one of (.*)", self.text("system") + self.prompt, re.MULTILINE)
        return re.findall(r'"(\w+)" \(', offered[1]) if offered else []

    def lines(self):
        """The honest reply, one line for each id."""
        if not self.items:
            return ["Green and yellow." if self.images else "Hello."]
        if not self.verdicts:
            split = {
                id: [f"{p.rstrip('.')}." for p in text.split(" and ")] for id, text in self.items.items()
            }
            return [json.dumps({"id": id, "claims": claims}) for id, claims in split.items()]
        return [self._ruling(id, claim) for id, claim in self.items.items()]

    def reply(self, text=None, finish="stop", sure=0.9, **usage):
        """A completion. Where log-probabilities are asked for, each verdict has the chance `sure`."""
        text = "\n".join(self.lines()) if text is None else text
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
        if self.body.get("logprobs") and sure:
            choice["logprobs"] = {"content": [self._token(t, sure) for t in re.findall(r"\w+|\W", text)]}
        usage = {"prompt_tokens": self.size, "completion_tokens": len(text) // 4 + 1} | usage
        return Response(200, {"object": "chat.completion", "choices": [choice], "usage": usage})

    def _ruling(self, id, claim):
        missing, cited = words(claim), []
        for number, text in sorted(self.segments.items(), key=lambda pair: -len(words(pair[1]) & missing)):
            if missing & words(text):
                missing, cited = missing - words(text), [*cited, number]
        yes = not missing or bool(self.images)
        reason = "The evidence says so." if yes else f"The evidence lacks: {', '.join(sorted(missing))}."
        row = {"id": id, "reason": reason, "segments": cited or [1], "contradicted": False}
        return json.dumps(row | {"verdict": self.verdicts[0 if yes else 1]})

    def _token(self, text, sure):
        pair = self.verdicts[:2]
        chances = {name: sure if name == text else 1 - sure for name in pair} if text in pair else {text: 1}
        top = [{"token": name, "logprob": math.log(chance)} for name, chance in chances.items()]
        return {"token": text, "logprob": math.log(chances[text]), "top_logprobs": top}


class ChatServer:
    """`calls` holds every request, and `busiest` the most that were being answered at once.

    Only the `paths` are found.
    """

    def __init__(self, script=None, paths=("/v1/chat/completions",)):
        self.script, self.paths = script, paths
        self.calls = []
        self.busiest = self._busy = 0
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.spec = f"openai:scripted@{self.url}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._http.shutdown()
        self._http.server_close()

    def die(self):
        """Refuse connections from now on. The port stays ours, so that nothing else can answer on it."""
        self._stopped.set()
        self._http.shutdown()
        self._http.socket.close()
        self._http.socket = socket.socket()
        self._http.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._http.socket.bind(self._http.server_address)

    def answer(self, path, headers, body):
        with self._lock:
            call = Call(len(self.calls) + 1, path, headers, body)
            self.calls.append(call)
            self._busy += 1
            self.busiest = max(self.busiest, self._busy)
        try:
            if path not in self.paths:
                return Response(404, "404 page not found")
            response = self.script(call) if self.script else None
            if response is STALL:
                self._stopped.wait(60)
            return response if isinstance(response, Response) else call.reply(response)
        finally:
            with self._lock:
                self._busy -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.owner.answer(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        if response.status <= 0:
            return
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        with suppress(OSError):
            self.send_response(response.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(data)} | response.headers
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Give a function that starts servers, in an environment with no keys and next to no back-off."""
    for name in list(os.environ):
        if name.startswith(_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setattr(rate_limits, "FIRST_DELAY", 0.001)
    with ExitStack() as stack:
        yield lambda *script, **paths: stack.enter_context(ChatServer(*script, **paths))
