"""Specs, and where keys may go. Only the scripted servers are ever sent a request."""

import subprocess
import sys
import traceback

import pytest

from ragjury.judges import load_chat, load_decomposer, load_judge
from ragjury.models.llm.addresses import find_endpoint
from ragjury.models.llm.chat import Message
from ragjury.records import Check, ModelError, Source
from tests.servers import error

KEY, OTHER = "key-4f9a1c7e22d04b6b", "key-0b77e3aa91c54d10"
HELLO = [Message("user", "Hi")]
pytestmark = pytest.mark.usefixtures("serve")


@pytest.mark.parametrize(
    ("spec", "environment", "name"),
    [
        ("openai:gpt-4o", {}, "gpt-4o@https://api.openai.com/v1"),
        ("openai:m", {"OPENAI_BASE_URL": "https://gate.test/ai/"}, "m@https://gate.test/ai"),
        ("OpenAI:a/b:free@http://Box.test:8000", {}, "a/b:free@http://box.test:8000/v1"),
        ("openai:@cf/m@https://a.test/chat/completions", {}, "@cf/m@https://a.test"),
        ("ollama:qwen3:8b", {}, "qwen3:8b@http://127.0.0.1:11434/v1"),
        ("ollama:m", {"OLLAMA_HOST": "0.0.0.0"}, "m@http://127.0.0.1:11434/v1"),
        ("cascade:ollama:m", {"OLLAMA_HOST": "box.test:99"}, "m@http://box.test:99/v1"),
    ],
)
def test_specs(monkeypatch, spec, environment, name):
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    assert load_chat(spec).name == name
    assert name in load_judge(spec).signature and name in load_decomposer(spec).name


@pytest.mark.parametrize(
    "spec",
    [
        "openai:",
        "openai:m@localhost:8000",
        "openai:m@https://me:hunter2@a.test/v1",
        "openai:m@me:hunter2@a.test/v1",
        "openai:m@https://a.test/v1?key=hunter2",
        "openai:m@https://a.test:hunter2/v1",
        f"openai:m@https://a.test/{KEY}/v1",
        f"openai:{KEY}",
        "openai:sk-hunter2hunter2hunter2hunter2",
        "opneai:m@https://me:hunter2@a.test",
        "chat:m@https://me:hunter2@a.test",
        "cascade:default",
        "cascade:cascade:ollama:m",
    ],
)
def test_a_bad_spec_is_refused_without_being_repeated(monkeypatch, spec):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ModelError) as caught:
        load_judge(spec)
    assert "hunter2" not in str(caught.value) and KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", KEY),
        ("https://gate.test:443/other", KEY),
        ("https://llm.ours.test/v1", OTHER),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.evil.test/v1", ""),
        ("https://gate.test:8443/v1", ""),
        ("https://llm-ours.test/v1", ""),
        ("http://llm.ours.test/v1", ""),
    ],
)
def test_a_key_is_tied_to_one_scheme_host_and_port(monkeypatch, url, key):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gate.test/v1")
    monkeypatch.setenv("RAGJURY_API_KEY_OURS", f"{OTHER}\n")
    monkeypatch.setenv("RAGJURY_BASE_URL_OURS", "https://llm.ours.test")
    monkeypatch.setenv("RAGJURY_API_KEY", "tied-to-nothing")
    assert find_endpoint("openai", f"m@{url}").key() == key


def test_openai_needs_a_key():
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        find_endpoint("openai", "gpt-4o").key()


def test_each_server_is_sent_its_own_key_and_nothing_else_of_the_environment(serve, monkeypatch):
    gate, ours, stranger = serve(), serve(), serve()
    environment = {
        "OPENAI_API_KEY": KEY,
        "OPENAI_BASE_URL": gate.url,
        "OPENAI_ORG_ID": "private-org",
        "OPENAI_ADMIN_KEY": "private-admin",
        "OPENAI_CUSTOM_HEADERS": "X-Token: private-token\nAuthorization: Bearer private-bearer",
        "RAGJURY_API_KEY": OTHER,
        "RAGJURY_BASE_URL": ours.url,
    }
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    for server in (gate, ours, stranger):
        load_chat(server.spec).complete(HELLO)
    sent = [server.calls[0].headers for server in (gate, ours, stranger)]
    assert [headers.get("authorization") for headers in sent] == [f"Bearer {KEY}", f"Bearer {OTHER}", None]
    assert sent[0]["openai-organization"] == "private-org" and "private" not in str(sent[1:])


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve()
    server = serve(lambda _: error(307, Location=f"{elsewhere.url}/chat/completions"))
    with pytest.raises(ModelError, match="redirects"):
        load_chat(server.spec).complete(HELLO)
    assert elsewhere.calls == []


@pytest.mark.parametrize("status", [200, 400, 401, 404, 500])
def test_a_key_that_the_server_repeats_is_never_shown(serve, monkeypatch, caplog, status):
    def script(call):
        echo = f"You sent {call.headers['authorization']}"
        return echo if status == 200 else error(status, echo)

    server = serve(script)
    monkeypatch.setenv("RAGJURY_API_KEY", KEY)
    monkeypatch.setenv("RAGJURY_BASE_URL", server.url)
    caplog.set_level("DEBUG")
    judge = load_judge(server.spec)
    try:
        shown = repr(judge.judge([Check.support("A.", [Source.from_text("a", "A.")], "any")]))
    except ModelError as stop:
        shown = "".join(traceback.format_exception(stop))
    assert ("RAGJURY_API_KEY" if status == 401 else "[key]") in shown
    assert KEY not in shown + judge.signature + caplog.text


def test_naming_a_judge_imports_no_heavy_library():
    script = (
        "import sys; from ragjury.judges import load_judge; load_judge('cascade:ollama:m').signature;"
        "assert not {'openai', 'torch', 'transformers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
