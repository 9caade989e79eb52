"""TREC's runs, with their topics and collections."""

import json

import pytest

from ragjury import InputError
from ragjury.formats.answers import input_file
from ragjury.formats.answers.input_file import describe_file
from ragjury.formats.answers.reader import read_answers
from tests.formats.saving import save

A, B = "msmarco_v2.1_doc_16#3_12", "msmarco_v2.1_doc_16#4"
TEXTS = ["It opened. Crowds came.", "Nobody knows."]
DOCUMENTS = [{"docid": A, "segment": "First."}, {"docid": B, "segment": "Second."}]


def said(*citations):
    return [{"text": text, "citations": cited} for text, cited in zip(TEXTS, citations, strict=True)]


def about(**members):
    return {"metadata": {"team_id": "t", "run_id": "run"} | members, "references": [A, B]}


RUNS = [
    ("TREC RAG 2024", {"run_id": "run", "topic_id": "7", "references": [A, B], "answer": said([1, 0], [])}),
    ("TREC RAG 2025", about(narrative_id=7) | {"answer": said([1, 0], [])}),
    ("TREC RAG 2025", about(narrative_id=7) | {"answer": said(["1", "0"], [])}),
    ("TREC RAG 2025", about(narrative_id=7) | {"answer": said([B, A], [])}),
    ("TREC RAG 2026", about(narrative_id="7", run_desc="x") | {"answer": said([B, A], [])}),
    ("RAGTIME", about(topic_id="7") | {"responses": said({B: 0.9, A: 0}, {})}),
    ("RAGTIME", about(request_id="7") | {"responses": said([B, A], [])}),
    ("MAGMaR", about(query_id="7", task="rag") | {"responses": said([B, A], [])}),
]
RUN = RUNS[0][1]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(("kind", "row"), RUNS)
def test_every_run_gives_the_same_answer(tmp_path, kind, row, ending):
    reading = read_answers([save(tmp_path / f"a.{ending}", [row])], sources=DOCUMENTS)
    (answer,) = reading.answers
    assert (reading.files[0].kind, answer.system, answer.query_id) == (kind, "run", "7")
    assert [(s.text, s.citations) for s in answer.sentences] == [(TEXTS[0], (B, A)), (TEXTS[1], ())]
    assert [(s.id, s.text) for s in answer.sources] == [(A, "First."), (B, "Second.")]
    assert "--topics" in reading.notes[-1]


def test_a_citation_outside_the_references_dangles_unless_the_collection_has_it():
    row = RUN | {"references": [A], "answer": said([0, 1, -1], [B, "d9"])}
    (answer,) = read_answers([[row]], sources=DOCUMENTS).answers
    assert ([s.id for s in answer.sources], answer.dangling) == ([A, B], ("[1]", "[-1]", "d9"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("topics.tsv", '6\t"Odd" one?\n7\tWhen, and why?\n'),
        ("topics.txt", "7\tWhen, and why?\r\n"),
        ("t.tsv", "id\tquery\n7\tWhen, and why?\n"),
        ("t.jsonl", json.dumps({"request_id": 7, "title": "t", "problem_statement": "When, and why?"})),
        ("t.jsonl", json.dumps({"query_id": "7", "query": "When, and why?", "title": "t", "language": "en"})),
        ("t.json", json.dumps([{"id": "7", "narrative": "When, and why?"}])),
    ],
)
def test_topics_in_every_layout_with_their_flag_or_without(tmp_path, name, text):
    topics = tmp_path / name
    topics.write_bytes(text.encode())
    for reading in (read_answers([[RUN]], topics=topics), read_answers([[RUN], topics])):
        assert (reading.answers[0].query, reading.files[1].kind) == ("When, and why?", "topics")


def test_topics_that_miss_are_named_and_their_columns_are_kept():
    topics = [{"query_id": "7", "query": "Why?", "query_type": "biased"}]
    reading = read_answers([[RUN, RUN | {"topic_id": "8"}]], topics=topics)
    assert dict(reading.answers[0].extras)["query_type"] == "biased"
    assert 'The topics have nothing for 1 query ("8").' in reading.notes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("collection.tsv", f'{A}\tFirst.\nd9\t"Odd\n'),
        ("c.json", json.dumps({A: "First.", "d9": "Odd"})),
        ("c.json", json.dumps({A: {"text": "First."}})),
        ("c.jsonl", json.dumps({"_id": A, "title": "", "text": "First."})),
        ("c.csv", f"Doc ID;Contents\n{A};First.\n"),
    ],
)
def test_collections_with_their_usual_keys(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_answers([[RUN]], sources=tmp_path / name).answers[0].sources[0].text == "First."


def test_a_collection_with_other_keys_lists_them():
    with pytest.raises(InputError, match=r'needs an "id".*The columns are "key", "words"'):
        read_answers([[RUN]], sources=[{"key": A, "words": "First."}])


def test_a_folder_may_hold_shards_beside_other_files(tmp_path):
    save(tmp_path / "00.jsonl.gz", DOCUMENTS[:1])
    save(tmp_path / "more" / "01.parquet", DOCUMENTS[1:])
    (tmp_path / "notes.json").write_text("{broken")
    assert [s.text for s in read_answers([[RUN]], sources=tmp_path).answers[0].sources] == [
        "First.",
        "Second.",
    ]


def test_a_large_collection_is_streamed_and_only_named_documents_are_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(input_file, "_READ_WHOLE", 0)
    monkeypatch.setattr("ragjury.formats.tables.size_limits.MOST_BYTES", 10)
    path = save(tmp_path / "c.jsonl", [*DOCUMENTS, {"docid": "x", "segment": ["no text"]}])
    reading = read_answers([[RUN], path])
    assert (reading.answers[0].sources[1].text, reading.files[1].rows) == ("Second.", 3)
    assert describe_file(path)[0] == reading.files[1]


def test_a_run_without_its_collection_names_the_flag(project, judge):
    project.import_files([RUN])
    with pytest.raises(InputError, match="--sources"):
        project.score("cite_p_collection", judge=judge)
    project.import_files([RUN], sources=DOCUMENTS, topics=[{"id": 7, "query": "Why?"}])
    assert project.score("cite_p_collection", judge=judge).answers[0].status == "ok"
