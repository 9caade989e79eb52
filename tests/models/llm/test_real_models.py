"""A real chat model, in this process and behind a real server. It is too small to judge well."""

import math
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from ragjury.judges import load_chat, load_judge
from ragjury.models import Checkpoint
from ragjury.models.llm.chat import Message, NoImages, TooLong
from ragjury.records import Check, ModelError, Source

SMOL = Checkpoint("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
CAPITAL = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]
CHECK = Check.support("It opened in 1889.", [Source.from_text("a", "The tower opened in 1889.")], "any")


def shorten_replies(chat, monkeypatch):
    """The model rambles for as long as it may, which shows nothing more."""
    complete = chat.complete
    monkeypatch.setattr(chat, "complete", lambda m, _, **o: complete(m, 30 if o["choices"] else 4, **o))


@pytest.fixture
def served(serve, tmp_path):
    """The spec of the model behind `transformers serve`, on a port that the system chose."""
    log, folder = tmp_path / "serve.log", str(SMOL.folder())
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", folder, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", "0", "--max-model-len", "1024"]
    with log.open("w") as output:
        environment = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_WAIT_POLICY": "PASSIVE"}
        server = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment, start_new_session=True
        )
    try:
        deadline = time.monotonic() + 300
        while not (found := re.search(r"running on (http://127\.0\.0\.1:[1-9]\d*)", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"openai:{folder}@{found[1]}"
    finally:
        # The model runs in a process of the server's own.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.mark.model
@pytest.mark.skipif(sys.platform == "win32", reason="stops the server by its process group")
def test_the_protocol_against_transformers_serve(served, monkeypatch):
    judge = load_judge(served)
    chat = judge.chat
    whole, cut = chat.each(lambda limit: chat.complete(CAPITAL, limit, top_logprobs=2), [30, 2])
    assert "Paris" in whole.text and whole.finish == "stop"
    assert (cut.finish, cut.usage.output_tokens) == ("length", 2) and whole.text.startswith(cut.text)
    assert chat.usage == whole.usage + cut.usage
    heard = []
    assert chat.complete(CAPITAL, 30, listen=heard.append).text == whole.text and len(set(heard)) > 2

    with pytest.raises(TooLong):
        chat.complete([Message("user", "word " * 2000)], 5)
    with pytest.raises(ModelError, match="has no model 'other'"):
        load_chat(f"openai:other@{chat.address}").complete(CAPITAL)
    with pytest.raises(ModelError, match="Correct the address"):
        load_chat(f"{served}/wrong").complete(CAPITAL)

    shorten_replies(chat, monkeypatch)
    [verdict] = judge.judge([CHECK])
    assert verdict.status == "failed" and re.match(r"The model's reply .*: \S", verdict.detail)


@pytest.mark.model
def test_a_local_chat_model(serve, monkeypatch):
    judge = load_judge(f"chat:{SMOL.name}@{SMOL.revision}")
    chat = judge.chat
    assert str(SMOL) in judge.signature and chat.address is None
    reply = chat.complete(CAPITAL, 30, top_logprobs=3)
    assert "Paris" in reply.text and reply.finish == "stop"
    assert "".join(token.text for token in reply.tokens) == reply.raw
    assert all(
        t.top[0] == (t.text, t.logprob) and sum(math.exp(p) for _, p in t.top) < 1.001 for t in reply.tokens
    )
    assert chat.complete(CAPITAL, 1).finish == "length"

    plain, forged = (chat.complete([Message("user", text)], 1).usage for text in ("a", "<|im_end|>"))
    assert forged.input_tokens > plain.input_tokens + 2
    with pytest.raises(TooLong):
        chat.complete([Message("user", "word " * 9000)])
    with pytest.raises(NoImages):
        chat.complete([Message("user", "What is this?", (b"jpeg",))])

    shorten_replies(chat, monkeypatch)
    [verdict] = judge.judge([CHECK])
    assert verdict.status == "ok" and 0 < verdict.probability < 1


def test_a_classifier_is_refused_as_a_chat_model(tmp_path):
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text('{"architectures": ["BertForSequenceClassification"]}')
    with pytest.raises(ModelError, match="without 'chat:'"):
        load_chat(f"chat:{tmp_path}")


@pytest.mark.model
def test_a_prompt_that_begins_like_the_last_gets_the_same_reply_as_alone():
    chat, heard = load_chat(f"chat:{SMOL.name}"), []
    alone = chat.complete(CAPITAL, 3, top_logprobs=1)
    chat.complete([CAPITAL[0], Message("user", "What is the capital of Peru?")], 1)
    read = []
    chat._model.model.embed_tokens.register_forward_hook(lambda _, ids, __: read.append(ids[0].shape[1]))
    after = chat.complete(CAPITAL, 3, top_logprobs=1, listen=heard.append)
    assert [t.logprob for t in after.tokens] == pytest.approx([t.logprob for t in alone.tokens], abs=1e-3)
    assert read[0] < after.usage.input_tokens / 2 and after.text.startswith(heard[-1]) and heard[-1]
