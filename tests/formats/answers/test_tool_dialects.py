"""The files of other tools, and tables whose columns are nobody's."""

import shlex

import pytest

from ragjury import InputError
from ragjury.formats.answers.reader import read_answers
from ragjury.records import Nugget
from tests.formats.saving import save

Q, A, GOLD, DOC = "When?", "In 1889.", "In March 1889.", "It opened in 1889."


@pytest.fixture
def read(tmp_path):
    def read(*rows, name="sys.jsonl", **options):
        return read_answers([save(tmp_path / name, rows)], **options)

    return read


@pytest.mark.parametrize("name", ["sys.jsonl", "sys.csv"])
@pytest.mark.parametrize(
    ("kind", "row", "reference"),
    [
        ("RAGAS 0.1", {"question": Q, "answer": A, "contexts": [DOC], "ground_truths": [GOLD]}, GOLD),
        (
            "RAGAS 0.1",
            {"question": Q, "answer": A, "sources": ["a.pdf"], "contexts": [DOC], "ground_truth": GOLD},
            GOLD,
        ),
        ("RAGAS", {"user_input": Q, "response": A, "retrieved_contexts": [DOC], "reference": GOLD}, GOLD),
        (
            "DeepEval",
            {
                "input": Q,
                "actualOutput": A,
                "context": ["?"],
                "retrievalContext": [DOC],
                "expectedOutput": GOLD,
            },
            GOLD,
        ),
        (
            "RAGChecker",
            {
                "query": Q,
                "response": A,
                "gt_answer": GOLD,
                "retrieved_context": [{"doc_id": "0", "text": DOC}],
            },
            GOLD,
        ),
        ("ARES", {"Query": Q, "Document": DOC, "Answer": A}, None),
        ("ALCE", {"question": Q, "answer": GOLD, "output": A, "docs": [{"title": "", "text": DOC}]}, GOLD),
        ("Phoenix", {"input": Q, "output": A, "context": DOC}, None),
        ("Phoenix", {"input": Q, "output": A, "reference": DOC}, None),
        ("Phoenix", {"input": Q, "output": A, "context": DOC, "reference": GOLD}, GOLD),
        ("answers", {"question": Q, "answer": A, "passages": [{"page_content": DOC}]}, None),
    ],
)
def test_the_whole_set_of_keys_tells_the_format(read, name, kind, row, reference):
    reading = read(row, name=name)
    (answer,) = reading.answers
    assert (reading.files[0].kind, answer.query, answer.text) == (kind, Q, A)
    assert ([s.text for s in answer.sources], answer.reference and answer.reference.text) == (
        [DOC],
        reference,
    )


@pytest.mark.parametrize(
    ("cell", "texts", "reading"),
    [
        ("['a', 'b']", ["a", "b"], "Python lists"),
        ("['a'\n \"b's\"]", ["a", "b's"], "Python lists"),
        ("[Document(metadata={'page': 1}, page_content='a')]", ["a"], "Python lists"),
        ('["a", "b"]', ["a", "b"], "JSON"),
        ("a|b", ["a", "b"], 'lists joined by "|"'),
        ("| a | b |\n|---|---|", ["| a | b |\n|---|---|"], "single texts"),
        ("[1] A paper.", ["[1] A paper."], "single texts"),
        ("[__import__('os').getpid()]", ["[__import__('os').getpid()]"], "single texts"),
        ("['']", [""], "Python lists"),
    ],
)
def test_a_list_cell_is_read_and_the_reading_is_said(read, cell, texts, reading):
    found = read({"answer": A, "contexts": cell}, name="sys.csv")
    assert [source.text for source in found.answers[0].sources] == texts
    assert f'"contexts" were read as {reading}.' in found.notes[0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("['a', 'b", "cut off"), ("['a' ... 'z']", "shortened"), ("['" + "a" * 32_765, "Excel cut it off")],
    ids=["open", "shortened", "excel"],
)
def test_a_broken_list_is_never_read_as_a_text(read, cell, cause):
    with pytest.raises(InputError, match=f'line 2: "contexts" starts like a list, but.*{cause}'):
        read({"answer": A, "contexts": cell}, name="sys.csv")


def test_bars_part_deepevals_passages_and_never_those_of_ares(read):
    row = {"name": "t1", "input": Q, "actual_output": A}
    (answer,) = read(row | {"retrieval_context": "deepeval_source=d#1,deepeval_context=a, b|c"}).answers
    assert (answer.query_id, [(s.id, s.text) for s in answer.sources]) == (
        "t1",
        [("d#1", "a, b"), ("2", "c")],
    )
    assert (
        len(read({"Query": Q, "Document": "['Tis] a|b", "Answer": A}, name="a.tsv").answers[0].sources) == 1
    )


def test_deepevals_ideal_context_is_not_what_was_retrieved(read):
    row = {"input": Q, "actual_output": A, "context": [DOC]}
    assert read(row).answers[0].sources is None
    assert "--map sources=context" in read(row).notes[-1]
    assert read(row, mapping={"sources": "context"}).answers[0].sources[0].text == DOC


def test_ragas_ids_name_its_passages(read):
    row = {"response": "So [b].", "retrieved_contexts": ["x", "y"], "retrieved_context_ids": ["a", "b"]}
    assert read(row).answers[0].citations == ("b",)
    with pytest.raises(InputError, match=r"has 1 ids, but .* has 2 passages"):
        read(row | {"retrieved_context_ids": [1]})


def test_alce_counts_its_passages_and_its_gold_fields_are_never_the_systems(read):
    docs = [{"id": "2", "title": "Tower", "text": DOC}, {"id": "1", "title": "Lift", "text": "Lift up."}]
    row = {"output": "In 1889 [1].", "docs": docs}
    asqa, eli5, qampari = read(
        row
        | {
            "question": "a",
            "qa_pairs": [{"question": Q, "short_answers": ["1889"]}],
            "annotations": [{"long_answer": GOLD}],
        },
        row | {"question": "b", "answer": GOLD, "claims": ["It was March."]},
        row | {"question": "c", "answers": [["Paris", "Lutetia"], ["Lyon"]]},
    ).answers
    assert [s.text for s in asqa.sources if s.id in asqa.citations] == [f"Tower\n\n{DOC}"]
    assert (asqa.reference.text, asqa.nuggets) == (GOLD, (Nugget(Q, ("1889",)),))
    assert (eli5.claims, eli5.reference.claims[0].text) == (None, "It was March.")
    assert qampari.nuggets == (Nugget("c", ("Paris", "Lutetia")), Nugget("c", ("Lyon",)))


@pytest.mark.parametrize(
    ("row", "listed"),
    [
        (
            {"Prompt": Q, "Bot reply": A, "Gold": GOLD, "Chunks": [DOC], "answer_score": 1},
            '"Prompt", "Bot reply"',
        ),
        ({"question": Q, "answer": GOLD, "prediction": A, "contexts": [DOC]}, "could each be the system's"),
        ({"in": {"q": Q}, "out": {"reply": A, "chunks": [DOC]}, "truth": GOLD}, '"in.q", "out.reply"'),
        ({"response": "ae54d7e0-62df-3e53", "text": A, "q": Q, "gold": GOLD, "docs": [DOC]}, '"response"'),
        ({"x": Q, "y": A, "z": [DOC], "reference": GOLD}, '"x", "y", "z"'),
    ],
)
def test_unknown_columns_are_listed_with_flags_that_work(read, row, listed):
    with pytest.raises(InputError, match=listed) as error:
        read(row)
    flags = shlex.split(str(error.value).partition("as in ")[2])
    (answer,) = read(row, mapping=dict(flag.split("=") for flag in flags[1::2])).answers
    assert (answer.query, answer.text, answer.reference.text, answer.sources[0].text) == (Q, A, GOLD, DOC)


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"answer": "Replies"}, 'no column "Replies".*Its columns are "Reply"'),
        ({"Reply": "answer"}, '"Reply" is not a field. The fields are answer, query'),
        ({"answer": "Reply", "response": "Other"}, 'two columns for "answer"'),
    ],
)
def test_a_mapping_that_does_not_fit(read, mapping, message):
    with pytest.raises(InputError, match=message):
        read({"Reply": A}, mapping=mapping)


def test_a_mapping_overrides_a_format_and_an_empty_column_leaves_a_field_unread(read):
    row = {"input": Q, "output": A, "reference": GOLD}
    assert "--map reference=reference" in read(row).notes[0]
    (answer,) = read(row, mapping={"reference": "reference", "query": ""}).answers
    assert (answer.reference.text, answer.sources, answer.query) == (GOLD, None, "")


@pytest.mark.parametrize("name", ["sys.jsonl", "sys.csv", "sys.parquet"])
def test_other_columns_are_kept_as_text(read, name):
    about = {"domain": "law", "hard": "no", "by": {"team": 7}}
    row = {"answer": A, "hard": True, "faithfulness": 0.5, "tags": ["a", "b"], "metadata": about}
    assert dict(read(row, name=name).answers[0].extras) == {
        "hard": "true",
        "faithfulness": "0.5",
        "tags": "a, b",
        "domain": "law",
        "metadata.hard": "no",
        "by.team": "7",
    }


def test_nuggets_come_from_the_answer_or_else_from_references_and_topics(read, tmp_path):
    asked = {"question": Q, "answers": [{"answer": "1889"}, 89]}
    topics = save(tmp_path / "t.jsonl", [{"qid": "b", "query": Q, "nuggets": [asked]}])
    references = save(tmp_path / "r.csv", [{"query_id": id, "nuggets": "Iron.|Tall."} for id in "ab"])
    own, given = read(
        {"query_id": "a", "answer": A, "nuggets": [{"text": "Own.", "importance": "vital"}]},
        {"query_id": "b", "answer": A},
        topics=topics,
        references=references,
    ).answers
    assert own.nuggets == (Nugget("Own.", ()),)
    assert given.nuggets == (Nugget(Q, ("1889", "89")), Nugget("Iron.", ()), Nugget("Tall.", ()))


def test_a_tsv_of_three_columns_is_scored(tmp_path, project, judge):
    rows = [{"Query": Q, "Document": DOC, "Answer": text} for text in ("It opened in 1889", "")]
    project.import_files(save(tmp_path / "ares.tsv", rows))
    scores = project.score("info_p_collection", judge=judge).answers
    assert [(row.value, row.status) for row in scores] == [(1, "ok"), (None, "no_claims")]


def test_text_that_looks_like_code_stays_text(read):
    texts = ["<img src=x onerror=alert(1)>", "${6*7}", "![](http://localhost/a)", "=SUM(A1)", "['a']"]
    answers = read(*({"answer": text, "note": text} for text in texts), name="sys.csv").answers
    assert [(answer.text, answer.extras[0][1]) for answer in answers] == [(text, text) for text in texts]
