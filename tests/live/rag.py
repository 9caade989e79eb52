"""A small real RAG service on loopback: BM25 over fifty made-up towns, quoting the best hit."""

import json
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import parse_qs, urlsplit

import pytest

from ragjury.models.llm import rate_limits
from ragjury.retrieval.bm25 import KeywordIndex
from tests.servers import HANG_UP, STALL, Response

TOWNS = [
    "".join(parts)
    for parts in product(
        ("Ash", "Bram", "Cold", "Dun", "Elm"),
        ("by", "ford", "ham", "ley", "mere", "stow", "ton", "wick", "worth", "hurst"),
    )
]
FACTS = [f"The mill of {town} opened in {1800 + number}." for number, town in enumerate(TOWNS)]
QUESTIONS = [
    {"id": town, "question": f"When did the mill of {town} open?", "reference": fact}
    for town, fact in zip(TOWNS, FACTS, strict=True)
]


class RagService:
    """A `script` gets each question and its usual reply, and may return another reply, or a `Response`."""

    def __init__(self):
        self.script, self.asked, self.headers = None, [], []
        self.busiest = self._busy = 0
        self.index(FACTS)
        self._lock, self.stopped = threading.Lock(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/ask"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._http.shutdown()
        self._http.server_close()

    def index(self, facts):
        self._facts, self._index = facts, KeywordIndex(facts)

    def reply(self, question, headers):
        with self._lock:
            self.asked.append(question)
            self.headers.append(headers)
            self._busy += 1
            self.busiest = max(self.busiest, self._busy)
        try:
            hits = [self._facts[at] for at in self._index.search(question, 2)]
            usual = {
                "data": {"answer": f"{hits[0][:-1]} [1]." if hits else "I do not know."},
                "sources": [{"id": hit.split()[3], "text": hit} for hit in hits],
                "usage": {"prompt_tokens": 20, "completion_tokens": 9},
            }
            reply = (self.script and self.script(question, usual)) or usual
            if reply is STALL:
                self.stopped.wait(60)
            return reply if isinstance(reply, Response) else Response(200, reply)
        finally:
            with self._lock:
                self._busy -= 1


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(parse_qs(urlsplit(self.path).query)["q"][0])

    def do_POST(self):
        self.server.owner.body = body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(body["question"])

    def _send(self, question):
        response = self.server.owner.reply(question, dict(self.headers))
        if response in (HANG_UP, STALL):
            return
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in ({"Content-Type": "application/json"} | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            body = response.body
            for piece in body() if callable(body) else [body if isinstance(body, str) else json.dumps(body)]:
                self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def start_service(monkeypatch):
    monkeypatch.setattr(rate_limits, "FIRST_DELAY", 0.001)
    with ExitStack() as stack:
        yield lambda: stack.enter_context(RagService())


@pytest.fixture
def service(start_service):
    return start_service()
