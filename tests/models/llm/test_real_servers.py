"""Real Ollama and llama.cpp, started from PATH on loopback, with a model whose window is 1,024 tokens.

Run these with `-m server`. From conda-forge, install the two in separate environments: in one, Ollama loads
llama.cpp's libraries and crashes.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from huggingface_hub import snapshot_download

from ragjury.judges import load_chat, load_judge
from ragjury.models.llm.chat import Message, TooLong
from ragjury.records import Check, ModelError, Source

pytestmark = [pytest.mark.server, pytest.mark.model, pytest.mark.xdist_group("servers")]

MODEL, WINDOW = "HuggingFaceTB/SmolLM2-135M-Instruct", 1024
MODELFILE = '''FROM .
PARAMETER num_thread 1
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
'''
CAPITAL = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]
SERVERS = ["ollama", "ollama as openai", "llama.cpp", "llama.cpp that shifts"]


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def free_port():
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return spare.getsockname()[1]


@contextmanager
def running(command, ready, log, environment=None):
    with log.open("w") as output:
        server = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment, start_new_session=True
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            with suppress(OSError), build_opener(ProxyHandler({})).open(ready, timeout=5):
                break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """The server's address, and its folder, which holds its log and the model as GGUF."""
    command, folder, host = program("ollama"), tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    weights = folder / "weights"
    shutil.copytree(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]), weights)
    config = json.loads((weights / "config.json").read_text()) | {"max_position_embeddings": WINDOW}
    (weights / "config.json").write_text(json.dumps(config))
    (weights / "Modelfile").write_text(MODELFILE)
    own = {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_HOST": host}
    environment = os.environ | own | {"OLLAMA_NO_CLOUD": "1"}
    with running([command, "serve"], f"http://{host}/api/version", folder / "log", environment):
        create = [command, "create", "small", "--quantize", "q8_0"]
        subprocess.run(create, cwd=weights, env=environment, check=True, capture_output=True)
        yield f"http://{host}", folder


@pytest.fixture(scope="module", params=SERVERS)
def spec(request, ollama):
    url, folder = ollama
    if request.param.startswith("ollama"):
        yield f"{request.param.split()[-1]}:small@{url}"
        return
    manifest = json.loads(next((folder / "models" / "manifests").rglob("latest")).read_text())
    digest = next(layer["digest"] for layer in manifest["layers"] if layer["mediaType"].endswith(".model"))
    port, gguf = free_port(), folder / "models" / "blobs" / digest.replace(":", "-")
    command = [program("llama-server"), "-m", gguf, "--port", str(port), "-c", str(WINDOW), "-t", "1"]
    command += ["--chat-template", "chatml", *["--context-shift"] * request.param.endswith("shifts")]
    with running(command, f"http://127.0.0.1:{port}/health", folder / "llama.log"):
        yield f"openai:small@http://127.0.0.1:{port}"


def test_a_reply_has_its_text_counts_and_log_probabilities(spec, serve):
    chat, heard = load_chat(spec), []
    reply = chat.complete(CAPITAL, 6, top_logprobs=2)
    assert "Paris" in reply.text and reply.finish == "length" and 15 < reply.usage.input_tokens < 40
    assert "".join(token.text for token in reply.tokens).startswith(reply.raw) and reply.tokens[0].top
    assert chat.complete(CAPITAL, 6, listen=heard.append).text == reply.text and len(set(heard)) > 2


def test_a_prompt_longer_than_the_window_gets_no_reply(spec, serve):
    with pytest.raises(TooLong):
        load_chat(spec).complete([*CAPITAL, Message("assistant", "word " * 1100), CAPITAL[1]], 5)


def test_a_reply_that_overruns_the_window_is_not_taken(spec, serve):
    counting = ", ".join(map(str, range(100, 296)))
    with pytest.raises(TooLong, match=f"window of {WINDOW}"):
        load_chat(spec).complete([Message("user", f"Repeat this list in full: {counting}")], 80)


def test_a_judge_is_shown_all_of_long_evidence_in_turns(spec, serve, monkeypatch):
    """The model is too small to keep to the format, so its words are replaced by a no."""
    judge, read = load_judge(spec), []
    complete = judge.chat.complete

    def say_no(messages, _, **options):
        reply = complete(messages, 1, **options)
        read.append(messages[-1].text)
        id = messages[-1].text.rpartition("ids: ")[2]
        return type(reply)(json.dumps({"id": id, "verdict": "unsupported"}))

    monkeypatch.setattr(judge.chat, "complete", say_no)
    lines = [f"Record {n} lists {n * 7919} crates." for n in range(40)]
    [verdict] = judge.judge([Check.support("Zebras sing.", [Source.from_text("a", " ".join(lines))], "any")])
    assert verdict.supported is False and "shown excerpts" in verdict.detail
    assert len(read) > 1 and all(any(line in prompt for prompt in read) for line in lines)


def test_ollama_names_a_model_that_it_lacks(ollama, serve):
    with pytest.raises(ModelError, match="ollama pull other"):
        load_chat(f"ollama:other@{ollama[0]}").complete(CAPITAL)
