import json
import re
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ragjury import InputError, score_choices
from ragjury.cli.commands import app
from ragjury.qa.grid import Grid
from ragjury.retrieval.bm25 import Bm25
from tests.fakes import write_jsonl
from tests.qa.world import RIVERS, chunks, questions, reader, save_corpus
from tests.servers import STALL, error

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")
RAG = "rag_{}/scripted/atlas/bm25"


@pytest.fixture
def atlas(tmp_path):
    return save_corpus(tmp_path)


@pytest.fixture
def searches(monkeypatch):
    """Every list of queries that reaches BM25."""
    asked, search = [], Bm25.search
    monkeypatch.setattr(
        Bm25, "search", lambda self, texts, k: asked.append(list(texts)) or search(self, texts, k)
    )
    return asked


def test_a_grid_from_prompts_to_curves_answers_and_battles(project, atlas, serve, searches, judge, tmp_path):
    server = serve(reader)
    grid = Grid(server.spec, atlas, k=[1, 4, 2], move_gold=True)
    assert project.qa.estimate(questions(), grid).checks == 48 and not project.exists()
    summary = project.qa.run(questions(), grid)
    assert (len(summary.runs), summary.made, summary.failed) == (8, 48, 0)
    assert searches == [[row["question"] for row in questions()]]
    # The gold snippet ranks first, so moving it there repeats a prompt.
    assert len(server.calls) == 42

    report = project.qa.report()
    assert {row.run: row.right for row in report.runs} == {"cot/scripted": 2} | {
        RAG.format(k): 6 for k in (1, 2, 4)
    }
    assert (report.differences[0].fixed, report.differences[0].broken) == (4, 0)
    scaling = report.scaling[0]
    assert (scaling.fitted, scaling.slope.value, scaling.alone) == ((1, 2, 4), 0, pytest.approx(1 / 3))
    moved = next(one for one in report.positions if one.moved)
    assert [(point.first, round(6 * point.value)) for point in moved.points] == [
        (1, 6),
        (2, 2),
        (3, 2),
        (4, 2),
    ]
    assert moved.change.value == pytest.approx(-2 / 3)
    assert report.recall[0].at[0].found == 1

    page = project.qa.questions(RAG.format(2), "fixed", baseline="cot/scripted")
    assert [question.id for question in page.questions] == [
        name for name, way in RIVERS.items() if way == "south"
    ]
    reply = project.qa.reply(RAG.format(2), "rivers", "Bex")
    assert (reply.verdict, [shown.gold for shown in reply.snippets]) == ("right", [True, False])

    assert len(project.overview().systems) == 4
    project.score(["faithfulness"], judge=judge)
    inspected = project.inspect(RAG.format(2), reply.query_id)
    assert inspected.answer.sentences[0].citations == inspected.answer.relevant == ("pubmed_1",)
    assert inspected.scores[0].value > 0 and ("choice", "right") in inspected.answer.extras
    assert project.arena.judge_estimate().checks > 0

    again = project.qa.run(None, replace(grid, k=[1, 2, 4, 3]))
    assert (again.before, again.made, len(searches)) == (48, 6, 1)
    assert project.qa.export(tmp_path / "replies.jsonl") == 54
    assert set(report.runs) <= set(score_choices(questions(), tmp_path / "replies.jsonl").runs)
    before = len(server.calls)
    project.qa.run(None, Grid(server.spec, atlas, k=4, methods="rag"), replace=True, answers=False)
    assert len(server.calls) - before == 6
    project.qa.import_replies([row | {"PMID": [99]} for row in questions()])
    assert (project.qa.report().positions, project.qa.report().recall) == ((), ())
    project.qa.remove("cot/scripted")
    assert "cot/scripted" not in project.overview().systems


def test_failures_are_counted_and_asked_again_and_a_ramble_is_asked_for_its_choice(project, serve):
    def script(call):
        if "river Arn" in call.prompt and not mended:
            return error(400, "Too rude.")
        if "river Fal" in call.prompt:
            return error(400) if "letter alone" in call.prompt else "Rivers are wet."
        if "river Bex" in call.prompt:
            return "B" if "letter alone" in call.prompt else "Rivers are long."
        return "I cannot tell." if "river Cull" in call.prompt else "Answer: A"

    mended, server = False, serve(script)
    summary = project.qa.run(questions(), Grid(server.spec))
    assert (summary.made, summary.failed) == (5, 1) and "Too rude" in next(iter(summary.failures))
    report = project.qa.report()
    row = report.runs[0]
    assert (row.replies, row.right, row.refusals, row.failed, report.setups[0].asked_again) == (5, 2, 1, 1, 1)
    mended, before = True, len(server.calls)
    project.qa.run(None, Grid(server.spec))
    assert (len(server.calls) - before, project.qa.report().runs[0].missing) == (1, 0)


def test_snippets_fit_the_context_and_the_moved_gold_one_is_never_dropped(project, tmp_path, serve):
    long = [row | {"content": row["content"] + " It is wide." * 40} for row in chunks()]
    corpus = write_jsonl(tmp_path / "atlas.jsonl", long)
    server = serve(
        lambda call: error(400, "maximum context length is 480") if call.size > 480 else reader(call)
    )
    project.qa.run(questions()[:1], Grid(server.spec, corpus, k=6, methods="rag", move_gold=[6], context=700))
    facts = project.qa.report().setups[0]
    assert (facts.retrieved, facts.fitted) == (6, 2)
    moved = project.qa.reply("gold_6_of_6/scripted/atlas/bm25", "rivers", "Arn")
    assert [shown.gold for shown in moved.snippets] == [False] * 5 + [True]
    assert all(shown.snippet.text.endswith("…") for shown in moved.snippets)


def test_no_snippet_is_left_out_for_a_server_that_takes_them_all(project, tmp_path, serve):
    long = [row | {"content": row["content"] + " It is wide." * 600} for row in chunks()]
    corpus = write_jsonl(tmp_path / "atlas.jsonl", long)
    project.qa.run(questions()[:1], Grid(serve(reader).spec, corpus, k=6, methods="rag"))
    facts = project.qa.report().setups[0]
    assert (facts.retrieved, facts.fitted) == (6, 6)


def test_follow_up_queries_never_see_the_options(project, atlas, serve, searches):
    def script(call):
        if "Do not answer it yet" not in call.prompt:
            return reader(call)
        assert "Options" not in call.prompt
        return "Query: Where is the river Fal?\n**Query 2:** Where is the river Bex?"

    server = serve(script)
    project.qa.run(questions()[1:2], Grid(server.spec, atlas, k=1, methods="imedrag"))
    reply = project.qa.reply("imedrag_1/scripted/atlas/bm25", "rivers", "Bex")
    assert searches[-1] == ["Where is the river Fal?", "Where is the river Bex?"]
    assert "flows south [2]" in reply.steps[1][1] and reply.snippets[1].gold
    # The second round proposes nothing new, and is the last.
    assert (reply.verdict, len(server.calls)) == ("right", 5)


def test_other_replies_never_join_a_run_unasked(project, atlas, serve):
    grid = Grid(serve(reader).spec, atlas, k=1, limit=1)
    project.qa.run(questions(), grid, answers=False)
    write_jsonl(atlas / "chunk" / "more.jsonl", [{"id": "x", "content": "Lakes lie still."}])
    with pytest.raises(InputError, match=r"rag_1/scripted/atlas/bm25.*--tag NAME"):
        project.qa.run(questions(), grid)
    assert project.qa.run(questions(), grid, replace=True, answers=False).made == 2
    with pytest.raises(InputError, match="another question or other options"):
        project.qa.import_replies([row | {"question": "Why?"} for row in questions()])
    replies = [{"run": "theirs", "id": "Arn", "reply": "A"}]
    project.qa.import_replies(questions(), replies)
    with pytest.raises(InputError, match="with other replies"):
        project.qa.import_replies(None, [replies[0] | {"reply": "B"}])
    project.qa.import_replies([row | {"answer": "B"} for row in questions()], replies)
    assert project.qa.reply("theirs", "rivers", "Arn").verdict == "wrong"
    assert ("choice", "wrong") in project.inspect("theirs", "rivers/Arn").answer.extras


@pytest.mark.parametrize("workers", [1, 4])
def test_cancelling_leaves_an_endpoint_that_hangs_and_keeps_every_reply(
    project, atlas, serve, monkeypatch, workers
):
    """The endpoint is released only when the test ends. The stalled question has one reply of its two."""
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", str(workers))
    cancel, replied = threading.Event(), []

    def script(call):
        if "The river" in call.prompt and not cancel.is_set():
            return cancel.set() or STALL
        return replied.append(call) or reader(call)

    grid = Grid(serve(script).spec, atlas, k=1)
    summary = project.qa.run(questions(), grid, cancel=cancel)
    assert summary.cancelled and not summary.failed and summary.made == len(replied) > 0
    assert project.qa.estimate(None, grid).checks == 12 - summary.made
    assert project.qa.run(None, grid).before == summary.made and len(replied) == 12


def test_a_killed_run_repeats_at_most_a_batch(project, atlas, serve, tmp_path, monkeypatch):
    stalled = threading.Event()
    server = serve(lambda call: (stalled.set() or STALL) if call.number == 7 else reader(call))
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    benchmark = write_jsonl(tmp_path / "quiz.jsonl", questions())
    arguments = list(map(str, ["qa", "run", benchmark, "--project", project.path, "--corpus", atlas]))
    arguments += ["--model", server.spec, "--k", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "ragjury", *arguments], stderr=subprocess.DEVNULL
    ) as process:
        reached = stalled.wait(120)
        process.kill()
    assert reached
    result = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert (result["summary"]["before"], result["summary"]["made"]) == (4, 8)
    assert project.overview().systems == {"cot/scripted": 6, RAG.format(1): 6}
    shown = CliRunner().invoke(app, ["qa", "report", "--project", str(project.path)]).stdout
    assert re.search(r"rivers +100\.00 .* \+66\.7 ", shown)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"retrievers": "bm26"}, 'no retriever "bm26"'),
        ({"corpora": "nowhere"}, "no such file or folder"),
        ({"corpora": (), "methods": "rag"}, "Name a corpus"),
        ({"k": 2, "move_gold": [3]}, "from 1 to the highest k"),
        ({"sets": "lakes"}, 'no set "lakes"'),
        ({"models": ()}, "Name a model"),
    ],
)
def test_a_bad_grid_stores_nothing(project, atlas, options, cause):
    with pytest.raises(InputError, match=cause):
        project.qa.run(questions(), Grid(**{"models": "ollama:m", "corpora": atlas} | options))
    assert not project.exists()


@pytest.mark.model
def test_a_real_model_chooses_with_a_real_dense_retriever(project, atlas):
    grid = Grid("chat:HuggingFaceTB/SmolLM2-135M-Instruct", atlas, "bm25+dense", k=1, limit=1, max_tokens=4)
    assert project.qa.run(questions(), grid).made == 2
    report = project.qa.report()
    assert [row.unparsed for row in report.runs] == [0] * 4
    assert {row.retriever: row.at[0].found for row in report.recall} == {
        "bm25": 1,
        "dense": 1,
        "bm25+dense": 1,
    }


def test_an_export_replaces_only_an_earlier_one(project, tmp_path):
    project.qa.import_replies(questions(), [{"run": "theirs", "id": "Arn", "reply": "A"}], answers=False)
    for file in (project.path / "project.duckdb", write_jsonl(tmp_path / "benchmark.jsonl", questions())):
        before = file.read_bytes()
        with pytest.raises(InputError, match="Choose another name"):
            project.qa.export(file)
        assert file.read_bytes() == before
    assert [project.qa.export(tmp_path / "replies.jsonl") for _ in range(2)] == [1, 1]
