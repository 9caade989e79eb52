import errno
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from ragjury.cli.commands import app
from ragjury.formats.answers.ares import read_triples
from ragjury.jobs.usage import UsageRecord
from ragjury.models import SupportOdds, find_checkpoint
from ragjury.models.seq2seq import Seq2Seq
from ragjury.question_writers import t5_writer
from ragjury.question_writers.drafts import WrittenQuery
from ragjury.question_writers.relevant_sentences import sentences
from ragjury.question_writers.t5_writer import T5Writer
from ragjury.records import CRITERIA, InputError, ModelError, StoreError, digest
from ragjury.retrieval.passages import Passage
from ragjury.text.words import words
from ragjury.training.synthesis import label_filters, passage_sample
from ragjury.training.synthesis.false_edits import altered
from tests.clips import write_clip, write_subtitles
from tests.fakes import write_jsonl
from tests.media.drawn import printed, write_pdf
from tests.servers import serve  # noqa: F401

TOWNS = (
    *("Arvik", "Belmor", "Corvane", "Dunlow", "Eskil", "Fenwick", "Galtor", "Hovden"),
    *("Istrap", "Jorvel", "Kestun", "Lomax", "Murdoc", "Nyberg", "Oxted", "Pelham"),
)
FACT = re.compile(r"The (\w+) of (\w+) was built in (\d+) by")


def about(town):
    """Each sentence has a builder and a year that no other town's has."""
    year = 1500 + 30 * TOWNS.index(town)
    return " ".join(
        f"The {thing} of {town} was built in {year + i} by {digest(town, i)[:9]} {trade}."
        for i, (thing, trade) in enumerate(
            [
                ("mill", "masons"),
                ("quay", "sailors"),
                ("hall", "weavers"),
                ("gate", "smiths"),
                ("inn", "monks"),
            ]
        )
    )


ROWS = [{"text": about(town), "doc_id": town} for town in TOWNS]


def reply(call, change=lambda place, row: row):
    passage, ids = (json.loads(line.partition(": ")[2]) for line in call.prompt.splitlines())
    rows = (
        {"id": id, "query": f"When was the {thing} of {town} built?", "gist": year}
        | {"answer": f"The {thing} of {town} was built in {year}."}
        | {"wrong": f"The {thing} of {town} was built in {int(year) + 9}."}
        for id, (thing, town, year) in zip(ids, FACT.findall(passage), strict=False)
    )
    return "\n".join(json.dumps(change(place, row)) for place, row in enumerate(rows))


def is_true(answer, passage):
    said = re.findall(r"The \w+ of \w+ was (?:not )?built in \d+", answer)
    return bool(said) and all(one in passage for one in said)


@pytest.fixture
def checkers(monkeypatch):
    """Stand-ins that go by the words, for the embedder and the NLI model, and a reader that finds nothing."""

    def embed(texts):
        rows = np.zeros((len(texts), 4096), "float32")
        for row, text in zip(rows, texts, strict=True):
            row[[int(digest(word), 16) % 4096 for word in words(text)]] = 1
        return rows

    def read(pairs):
        return [SupportOdds(5, -5) if is_true(answer, text) else SupportOdds(-5, 5) for text, answer in pairs]

    monkeypatch.setattr(label_filters, "Embedder", lambda _: SimpleNamespace(embed=embed))
    monkeypatch.setattr(label_filters, "PairClassifier", lambda _: SimpleNamespace(read=read))
    reader = SimpleNamespace(write=lambda prompts, _: ["unanswerable"])
    monkeypatch.setattr(label_filters, "Seq2Seq", lambda _: reader)
    return reader


@pytest.fixture
def server(serve, checkers):  # noqa: F811
    return serve(reply)


@pytest.fixture
def training(project, server):
    project.training.synthesize(ROWS, model=server.spec)
    return project.training


def run(project, *arguments, **options):
    return CliRunner().invoke(app, ["train", *arguments, "--project", str(project.path)], **options)


def assert_labels_are_true(examples):
    for example in examples:
        triple, ((criterion, label),) = example.triple, example.triple.labels.items()
        asked = triple.query.removeprefix("When was the ").removesuffix(" built?")
        truths = (asked in triple.passage, is_true(triple.answer, triple.passage), asked in triple.answer)
        if criterion != "answer_relevance" or not triple.answer.isdigit():
            assert label == truths[CRITERIA.index(criterion)] == (example.making == "positive"), example


def test_the_classes_are_balanced_and_every_label_is_true(training):
    examples = training.examples().examples
    assert_labels_are_true(examples)
    for criterion in CRITERIA:
        counts = Counter(e.making for e in examples if criterion in e.triple.labels)
        assert counts == training.synthetic().counts[criterion]
        assert counts["positive"] == 2 * counts["weak"] == 2 * counts["strong"] >= 36


def test_the_two_answer_labels_come_apart(training):
    triples = [e.triple for e in training.examples().examples if len(e.triple.answer) > 4]
    relevant = [t for t in triples if t.labels.get("answer_relevance")]
    faithful = [t for t in triples if t.labels.get("answer_faithfulness")]
    assert any(not is_true(t.answer, t.passage) for t in relevant)
    assert any(t.query.split()[3] not in t.answer for t in faithful)


def test_examples_name_their_documents_which_fall_into_small_blocks(training):
    blocks = []
    for example in training.examples().examples:
        triple = example.triple
        named = {f"docid {town}" for town in TOWNS if town in triple.query + triple.passage + triple.answer}
        assert named == set(example.documents) or triple.answer.isdigit()
        named = set(example.documents)
        blocks = [b for b in blocks if not b & named] + [named.union(*(b for b in blocks if b & named))]
    assert max(map(len, blocks)) <= 6 and len(blocks) >= 3


def test_a_bad_draft_is_counted_and_never_becomes_a_wrong_label(project, serve, checkers):  # noqa: F811
    def spoil(place, row):
        town = row["query"].split()[5]
        faults = {
            "Arvik": {"query": f"When was the {('mill', 'quay', 'hall')[place]} of Pelham built?"},
            "Belmor": {"answer": row["wrong"]},
            "Corvane": {"wrong": row["answer"]},
            "Dunlow": {"answer": "Yes.", "gist": "Yes"},
            "Eskil": {"query": "Which of the following is a mill?"},
            "Fenwick": {"answer": None},
        }
        return row | faults.get(town, {})

    made = project.training.synthesize(ROWS, model=serve(lambda call: reply(call, spoil)).spec)
    assert (made.queries, made.filtered, made.failed) == (39, 3, {"the reply could not be read": 3})
    for cause in ("not support", "yes or a no", "no sense"):
        assert [n for name, n in made.dropped.items() if cause in name] == [3]
    assert_labels_are_true(project.training.examples().examples)


def test_a_passage_that_may_hold_the_answer_is_no_negative():
    draft = WrittenQuery("When did the Arvik mill open?", "It opened in 1889.", "in 1889")
    assert label_filters.may_answer("Grain has been ground there since 1889.", draft)
    assert label_filters.may_answer("The Arvik mill did open in the spring.", draft)
    assert not label_filters.may_answer("The Belmor mill burned down.", draft)
    passages = [Passage(about(town), town) for town in TOWNS]
    echo = Passage(about("Arvik")[:200] + about("Belmor")[:20], "Arvik")
    first, *_ = passage_sample.subjects(passages, [*passages, echo])
    assert first.rivals and echo not in (*first.rivals, *first.strangers)


def test_the_seed_decides_the_sample_and_duplicates_go(project, server):
    def ids(seed):
        made = project.training.synthesize(ROWS * 2, passages=10, seed=seed, model=server.spec)
        assert (made.available, made.passages) == (16, 10)
        return {example.id for example in project.training.examples().examples}

    assert ids(1) == ids(1) != ids(2)


def test_a_cancelled_run_goes_on_where_it_stopped(project, server, monkeypatch):
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    training, cancel, receipt = project.training, Event(), UsageRecord()
    assert training.synthesize_estimate(ROWS, model=server.spec).usage.requests == 16 and not server.calls
    options = {"model": server.spec, "cancel": cancel, "progress": lambda step: step.done and cancel.set()}
    assert training.synthesize(ROWS, **options).cancelled
    assert training.synthetic() is None and (before := len(server.calls))
    with (project.path / "training/synthetic/generations.jsonl").open("a") as journal:
        journal.write('\n{"format": 1, "key": "cut sh')
    training.synthesize(ROWS, model=server.spec, receipt=receipt)
    assert len(server.calls) == 16 and receipt.expected.checks == receipt.used.requests == 16 - before


def test_a_failed_run_keeps_the_last_set(training, server, serve, monkeypatch):  # noqa: F811
    before = training.examples()
    with pytest.raises(InputError, match="Too few passages: found 3"):
        training.synthesize(ROWS[:3], model=server.spec)
    with pytest.raises(ModelError, match="wrote no usable query"):
        training.synthesize(ROWS, model=serve(lambda call: "No.").spec)

    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(StoreError, match=r"No space left on device\. What was stored is unchanged"):
        training.synthesize(ROWS, model=server.spec, seed=1)
    assert training.examples() == before


def test_no_set_and_a_newer_set_are_explained(project, server):
    with pytest.raises(InputError, match="ragjury train synthesize"):
        project.training.examples()
    (project.path / "training/synthetic").mkdir(parents=True)
    (project.path / "training/synthetic/examples.json").write_text('{"format": 99}')
    with pytest.raises(StoreError, match="newer ragjury"):
        project.training.synthesize(ROWS, model=server.spec)
    assert not server.calls


def test_the_users_examples_are_shown(project, server):
    shot = {"Query": "Who ran it?", "Document": "Ada ran it.", "Answer": "Ada", "Contradictory_Answer": "Bo"}
    assert project.training.synthesize(ROWS, model=server.spec, examples=[shot]).few_shot == 1
    assert '{"query": "Who ran it?", "answer": "Ada", "wrong": "Bo"}' in server.calls[0].text("system")
    with pytest.raises(InputError, match="no row has an answer"):
        project.training.synthesize(ROWS, model=server.spec, examples=[shot | {"Answer": ""}])


@pytest.mark.parametrize("imported", [False, True])
def test_texts_pdfs_and_recordings_give_passages(project, server, tmp_path, imported):
    (folder := tmp_path / "documents").mkdir()
    for town in TOWNS[2:]:
        (folder / f"{town}.txt").write_text(about(town))
    write_pdf(folder / "Arvik.pdf", printed(*sentences(about("Arvik"))))
    write_clip(folder / "Belmor.mp4", seconds=1)
    names = [file.name for file in folder.iterdir()]
    write_subtitles(folder / "Belmor.srt", (0, 1, about("Belmor")))
    if imported:
        row = {"answer": "Yes.", "sources": [{"path": f"documents/{name}"} for name in names]}
        project.import_files(write_jsonl(tmp_path / "run.jsonl", [row]))
    made = project.training.synthesize(*([] if imported else [folder]), model=server.spec)
    assert {Path(e.triple.document).name for e in project.training.examples().examples} == set(names)
    assert made.available == 16 and not made.notes[:-1]


def test_a_review_flips_and_drops(project, training):
    right, wrong, dropped, fourth = training.examples_to_review(4)
    result = run(project, "review", input="r\n?\nw\nd\n")
    assert "1 right, 1 wrong and flipped, 1 dropped" in result.stdout and "so far: 50%" in result.stdout
    labels = {e.id: e.triple.labels for e in training.examples().examples}
    assert labels[right.id] == {right.criterion: right.label} and dropped.id not in labels
    assert labels[wrong.id] == {wrong.criterion: not wrong.label}
    shown = json.loads(run(project, "review", "--mark", f"{wrong.id}=right", "--json").stdout)
    assert (shown["review"]["error_rate"], shown["sample"][0]["id"]) == (0, fourth.id)
    assert [run(project, "review", "--mark", bad).exit_code for bad in ("x=right", f"{right.id}=ok")] == [
        2,
        2,
    ]


def test_a_new_set_says_first_what_it_replaces(project, server, tmp_path):
    line = ("synthesize", str(write_jsonl(tmp_path / "c.jsonl", ROWS)), "--model", server.spec)
    assert "replaces" not in run(project, *line).stderr
    assert f"replaces the {project.training.synthetic().examples} stored" in run(project, *line).stderr


@pytest.mark.parametrize("name", ["set.tsv", "set.jsonl"])
def test_an_export_is_marked_and_reads_back(project, server, tmp_path, name):
    corpus = write_jsonl(tmp_path / "c.jsonl", [row | {"text": f"=1+1\t\n\n{row['text']}"} for row in ROWS])
    made = json.loads(run(project, "synthesize", str(corpus), "--model", server.spec, "--json").stdout)
    assert [run(project, "export", str(tmp_path / name)).exit_code for _ in range(2)] == [0, 0]
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert text.count("model-labelled") == made["examples"]
    assert ("\"'=1+1" in text) == name.endswith(".tsv")
    stored = [example.triple for example in project.training.examples().examples]
    for read, triple in zip(read_triples(tmp_path / name), stored, strict=True):
        assert read == replace(triple, document=read.document)
    assert "--overwrite" in run(project, "export", str(corpus)).stderr


@pytest.mark.parametrize(
    ("sentence", "changed"),
    [
        ("It had a high yield.", "It had a low yield."),
        ("It was a late start.", "It was an early start."),
        ("IL-6 was not found.", "IL-6 was found."),
    ],
)
def test_an_edit_changes_one_thing(sentence, changed):
    assert altered(sentence, Random(0)) == [changed]


def test_a_strong_negative_goes_if_the_reader_finds_an_answer_in_it(project, server, checkers):
    def about_mills():
        project.training.synthesize(ROWS, model=server.spec)
        strong = (one.triple for one in project.training.examples().examples if one.making == "strong")
        return {name for triple in strong if "the mill of" in triple.query for name in triple.labels}

    assert about_mills() == set(CRITERIA)
    checkers.write = lambda prompts, _: ["long ago" if "the mill of" in prompts[0] else "unanswerable"]
    assert about_mills() == {"answer_faithfulness"}


@pytest.mark.model
def test_flan_t5_writes_a_query_and_a_whole_sentence():
    facts = [
        "The lighthouse on Skarv Island was built in 1874 by the engineer Marta Oyen.",
        "The harbour of Skarv Island is protected from winter storms by a granite wall.",
    ]
    passages = [*facts, "斯卡夫岛上的灯塔建于一八七四年，由一位工程师设计，至今仍在使用。"]
    writer = T5Writer(Seq2Seq(find_checkpoint("google/flan-t5-small")), [], 0)
    kept = {one.passage: one.outcome[0] for one in writer.write(passages)}
    drafts = [kept[fact] for fact in facts if isinstance(kept[fact], WrittenQuery)]
    assert drafts and kept[passages[2]] == "the model cannot read this script"
    for draft in drafts:
        assert draft.query.endswith("?") and draft.gist in draft.answer and len(draft.answer.split()) > 5


def test_a_wrong_answer_that_is_a_whole_sentence_is_kept():
    wrong = t5_writer._put("the mill was built by Danish monks", "The mill was built by masons.", "masons")
    assert wrong == "The mill was built by Danish monks."
