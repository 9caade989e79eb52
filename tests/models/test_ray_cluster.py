"""Runs on a real Ray cluster of two nodes, both on loopback."""

import json
import os
import pickle
import secrets
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ragjury import Grid, ModelError, Pipeline, Project, on_ray
from ragjury.arena.features.llm_ratings import RUBRICS, LlmRating
from ragjury.cli.commands import app
from ragjury.jobs.usage import UsageRecord
from ragjury.judges import load_chat
from ragjury.judges.classifier import ClassifierJudge
from ragjury.live.collection_job import LocalPipelineJob
from ragjury.media import segment_index
from ragjury.models import PairClassifier, find_checkpoint, ray_cluster
from ragjury.models.cross_encoder import CrossEncoder
from ragjury.models.llm.local_chat import LocalChat
from ragjury.qa.grid_job import GridJob
from ragjury.records.snippets import Snippet
from ragjury.retrieval import dense
from ragjury.retrieval.corpus import Corpus
from ragjury.retrieval.encoders import DenseEncoder
from tests.bench_files import prompt
from tests.clips import write_clip, write_subtitles
from tests.fakes import OverlapJudge, write_jsonl
from tests.models.tiny import DEBERTA, save_chat, save_classifier
from tests.qa.world import questions, save_corpus

ROOT = Path(__file__).parents[2]
ROWS = [
    {"query": f"Gate {n}?", "answer": f"Gate {n} is red. Gate {n} is old.", "reference": f"Gate {n} is red."}
    for n in range(120)
]


CLUSTER = """
import sys
from ray.cluster_utils import Cluster
nodes = Cluster(initialize_head=True, head_node_args={"include_dashboard": False})
nodes.add_node()
print("ready at", nodes.address, flush=True)
sys.stdin.read()
nodes.shutdown()
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("ray")
    # Without this file Ray's head asks the clouds' metadata services where it is, even with reports off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Every address is loopback.
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(16))
        own = {"HOME": str(home), "RAGJURY_CACHE": str(home / "cache"), "PYTHONPATH": str(ROOT)}
        command, pipe = [sys.executable, "-c", CLUSTER], subprocess.PIPE
        with subprocess.Popen(command, env=os.environ | own, stdin=pipe, stdout=pipe, text=True) as nodes:
            yield next(line for line in nodes.stdout if line.startswith("ready at")).split()[-1]


class Witness(OverlapJudge):
    """Writes down which process, and which copy of itself, judged each batch. It can die at a claim."""

    def __init__(self, log, fatal=None, deaths=0):
        super().__init__()
        self.log, self.fatal, self.deaths = log, fatal, deaths

    def judge(self, checks):
        with self.log.open("a") as file:
            print(os.getpid(), len(self.asked), file=file)
        if any(check.claim == self.fatal for check in checks):
            graves = list(self.log.parent.glob("*.died"))
            if len(graves) < self.deaths:
                self.log.with_name(f"{os.getpid()}.died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.2)
        return super().judge(checks)


def scored(folder, rows, judge):
    project = Project(folder / "project")
    project.import_files(write_jsonl(folder / "sys.jsonl", rows))
    return project.score("info_f1", judge=judge)


def test_scores_equal_the_local_ones_though_a_worker_is_killed_midway(address, tmp_path, caplog):
    log = tmp_path / "batches"
    with on_ray(address):
        remote = scored(tmp_path / "remote", ROWS, Witness(log, "Gate 60 is old.", deaths=1))
    assert remote == scored(tmp_path / "local", ROWS, OverlapJudge())
    assert len(list(tmp_path.glob("*.died"))) == 1 and "Another takes over" in caplog.text
    batches = [tuple(map(int, line.split())) for line in log.read_text().splitlines()]
    workers = {pid for pid, _ in batches}
    assert len(workers) >= 2 and os.getpid() not in workers
    assert sum(asked == 0 for _, asked in batches) == len(workers) < len(batches)


def test_a_batch_that_kills_every_worker_stops_the_run_and_keeps_the_rest(address, tmp_path, monkeypatch):
    monkeypatch.setattr(ray_cluster, "_TRIES", 2)
    with on_ray(address), pytest.raises(ModelError, match="2 workers of the Ray cluster failed on one batch"):
        scored(tmp_path, ROWS, Witness(tmp_path / "batches", "Gate 110 is old.", deaths=9))
    rest = OverlapJudge()
    assert Project(tmp_path / "project").score("info_f1", judge=rest).systems[0].failed == 0
    assert 0 < len(rest.asked) < 3 * len(ROWS)


def test_media_and_real_networks_run_on_the_workers(address, tmp_path, monkeypatch):
    model = str(save_classifier(tmp_path / "model", **DEBERTA))
    clip = write_clip(tmp_path / "talk.m4a", video=None)
    write_subtitles(clip.with_suffix(".vtt"), (0, 2, "The gate is red."))
    rows = [{"query": "Gate?", "answer": "The gate is red [1].", "sources": [{"path": clip.name}]}]
    file = write_jsonl(tmp_path / "sys.jsonl", rows)
    texts = [Snippet(str(n), "", f"gate {n}", str(n)) for n in range(20)]
    monkeypatch.setattr(dense, "_BATCH", 3)

    def run(folder):
        encoder = DenseEncoder("dense", [model])
        judge = ClassifierJudge(PairClassifier(find_checkpoint(model)), encoder._embedders[0])
        project = Project(folder / "project")
        project.import_files(file)
        report = project.score("cite_p_collection", judge=judge)
        index = dense.Dense(Corpus.build(folder, [lambda _: texts], print), folder, encoder)
        index.build(print)
        (vectors,) = folder.rglob("*.f16")
        return report, vectors.read_bytes(), "model" in vars(encoder._embedders[0])

    local, local_vectors, loaded = run(tmp_path / "local")
    assert loaded and local.systems[0].scored == 1
    monkeypatch.delattr(segment_index, "index")
    with on_ray(address):
        assert run(tmp_path / "remote") == (local, local_vectors, False)


def test_a_grid_and_a_pipeline_retrieve_here_and_each_worker_loads_their_model_once(
    address, tmp_path, monkeypatch
):
    model, atlas, log = f"chat:{save_chat(tmp_path / 'chat')}", save_corpus(tmp_path), tmp_path / "batches"
    grid = Grid(model, atlas, k=[1, 2], move_gold=[2], max_tokens=4)

    def run(project):
        record = UsageRecord()
        assert project.qa.run(questions(), grid, receipt=record).made > 0
        project.qa.export(project.path / "replies.jsonl")
        calls = project.live.run(questions(), "own", Pipeline(model, atlas, max_tokens=4)).run.calls
        answers = [project.inspect("own@1", call.query_id).answer for call in calls if not call.fault]
        return (project.path / "replies.jsonl").read_text(), record.used, answers

    def witnessed(job):
        def work(model, batch):
            with log.open("a") as file:
                print(os.getpid(), int("_model" in vars(model.chat)), file=file)
            return job.work(model, batch)

        return staticmethod(work)

    local = run(Project(tmp_path / "local"))
    remote = Project(tmp_path / "remote")
    with on_ray(address):
        with monkeypatch.context() as patch:
            for job in (GridJob, LocalPipelineJob):
                patch.setattr(job, "work", witnessed(job))
            assert run(remote) == local and local[-1]
        here = remote.qa.run(None, replace(grid, methods="imedrag", move_gold=False, limit=1, rounds=1))
    assert here.made + here.failed == 2 and "no model of this grid ran on Ray" in here.notes[-1]
    batches = [tuple(map(int, line.split())) for line in log.read_text().splitlines()]
    workers = {pid for pid, _ in batches}
    assert len(batches) == 12 and os.getpid() not in workers
    assert sum(not loaded for _, loaded in batches) == len(workers)


def test_features_and_replies_are_made_on_workers_and_tokens_counted(address, tmp_path, monkeypatch):
    reranker = str(save_classifier(tmp_path / "reranker", ["LABEL_0"], [2]))
    chat = f"chat:{save_chat(tmp_path / 'chat')}"
    prompts = write_jsonl(tmp_path / "prompts.jsonl", [prompt(str(n), f"Tower {n}?") for n in range(2)])
    rows = [row | {"answer": f"{row['reference']} [1]", "sources": ["A gate."]} for row in ROWS[:3]]
    file = write_jsonl(tmp_path / "sys.jsonl", rows)

    def run(folder, *more):
        def arena(*words):
            done = CliRunner().invoke(app, ["arena", *words, "--project", str(folder), "--json", *more])
            return json.loads(done.stdout)

        Project(folder).import_files(file)
        table = arena("features", "--features", "reranker_score,answer_bleu", "--reranker", reranker)
        return table, arena("generate", str(prompts), "--model", chat, "--max-tokens", "1")

    table, replies = run(tmp_path / "local")
    assert table["systems"][0]["means"]["reranker_score"] == 2 and replies["usage"]["requests"] == 2
    monkeypatch.delattr(CrossEncoder, "load")
    monkeypatch.delattr(LocalChat, "_generate")
    remote_table, remote_replies = run(tmp_path / "remote", "--ray", address)
    assert (remote_table, remote_replies["usage"]) == (table, replies["usage"])


def test_a_worker_has_one_copy_of_a_chat_model_for_all_jobs(tmp_path, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_CONTEXT", "600")
    chat = load_chat(f"chat:{save_chat(tmp_path / 'chat')}")
    monkeypatch.delenv("RAGJURY_LLM_CONTEXT")
    one, other = (pickle.loads(pickle.dumps(chat)) for _ in range(2))
    assert one is other is not chat and (one.name, one.context, one.limit) == (chat.name, 600, 600)
    assert len({LlmRating(rubric, chat).signature for rubric in RUBRICS}) == 2


@pytest.mark.parametrize(
    ("nodes", "workers"),
    [
        ([{"CPU": 2}], [{"num_cpus": 2}]),
        ([{"memory": 1}, {"CPU": 16}, {"CPU": 6}], [{"num_cpus": 4}] * 5),
        ([{"CPU": 32}, {"CPU": 6, "GPU": 2}], [{"num_gpus": 1, "num_cpus": 3}] * 2),
        ([{"memory": 1}], []),
    ],
)
def test_a_worker_gets_a_gpu_or_a_few_cores(nodes, workers):
    assert ray_cluster.shares(nodes) == workers


@pytest.mark.parametrize(("port", "said"), [(None, "Cannot reach a Ray cluster"), ("ray", "Give HOST:PORT")])
def test_a_wrong_address_stops_the_command_before_it_imports(tmp_path, port, said):
    file, folder = write_jsonl(tmp_path / "sys.jsonl", ROWS), tmp_path / "project"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{port or deaf.getsockname()[1]}"
        done = CliRunner().invoke(
            app, ["score", str(file), "--project", str(folder), "--ray", where, "--json"]
        )
    assert done.exit_code == 2 and said in json.dumps(json.loads(done.stdout)) and not folder.exists()
