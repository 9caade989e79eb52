import gc

import pytest

from ragjury import InputError
from ragjury.claims.citation_markers import MarkerReader
from tests.fakes import write_jsonl

ONE = {"query_id": "q1", "query": "Is it open?", "answer": "The gate is open."}
TWO = {"query_id": "q2", "query": "Is it far?", "answer": "The gate is near."}
FULL = {**ONE, "reference": "The gate is open.", "sources": ["The gate is open."]}


def test_importing_twice_changes_nothing(load, project):
    assert [load(FULL, TWO).systems[0].stored for _ in range(2)] == [2, 0]
    assert project.overview().systems == {"sys": 2}


def test_a_file_that_grew_adds_its_new_answers(load, project):
    load(ONE)
    assert load(ONE, TWO).systems[0].stored == 1
    assert project.overview().systems == {"sys": 2}


@pytest.mark.parametrize(
    "row", [{**FULL, "answer": "It is shut."}, {**FULL, "reference": "It is shut."}, TWO]
)
def test_different_answers_under_a_taken_name_need_a_flag(load, project, row):
    load(FULL)
    with pytest.raises(InputError, match=r"--system NAME.*--replace"):
        load(row)
    assert project.inspect("sys", "q1").answer.reference.text == FULL["reference"]
    load(row, system="other")
    load(row, replace=True)
    assert project.overview().systems == {"sys": 1, "other": 1}
    assert project.inspect("sys", row["query_id"]).answer.text == row["answer"]


def test_a_system_named_on_purpose_takes_more_queries(load, project):
    load(ONE, system="live")
    load(TWO, system="live")
    assert project.overview().systems == {"live": 2}


@pytest.mark.parametrize("order", [(ONE, FULL), (FULL, ONE)])
def test_a_reference_is_gained_and_never_lost(load, project, order):
    for row in order:
        load(row)
    answer = project.inspect("sys", "q1").answer
    assert answer.reference.text == answer.sources[0].text == FULL["reference"]


def test_a_source_that_turns_up_is_scored(load, project, judge, tmp_path):
    row = {**ONE, "sources": [{"path": "gate.txt"}]}
    load(row)
    assert project.score(judge=judge).answers[0].status == "missing_source"
    (tmp_path / "gate.txt").write_text(ONE["answer"])
    load(row)
    assert project.score(judge=judge).answers[0].value == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_query_without_an_id_pairs_with_one_that_has_it(load, project, order):
    for name, row in [("a", ONE), ("b", {"query": ONE["query"], "answer": "No."})][::order]:
        load(row, name=name)
    (query,) = project.overview().queries
    assert (query.query_id, set(query.systems)) == ("q1", {"a", "b"})


def test_one_bad_file_imports_nothing(project, tmp_path):
    good, bad = write_jsonl(tmp_path / "a.jsonl", [ONE]), write_jsonl(tmp_path / "b.jsonl", [ONE, {}])
    with pytest.raises(InputError, match=r"b.jsonl, line 2"):
        project.import_files(good, bad)
    assert not project.path.exists()


def test_a_dry_run_stores_nothing(load, project):
    summary = load(FULL, dry_run=True)
    assert {row.metric for row in summary.coverage if row.answers} >= {"info_f1", "info_p_collection"}
    assert not project.path.exists()


def test_a_removed_system_keeps_its_verdicts(load, project, judge):
    load(FULL)
    before = project.score(judge=judge)
    project.remove_system("sys")
    assert project.report().systems == ()
    load(FULL)
    judge.asked.clear()
    assert (project.score(judge=judge), judge.asked) == (before, [])


def test_users_text_stays_text(load, project, judge):
    text = 'Robert\'); DROP TABLE answers; -- $ids \0 \\ "x" 😀'
    load(
        {
            "system": text,
            "query_id": text,
            "query": text,
            "answer": text,
            "sources": [{"id": text, "text": text}],
        }
    )
    project.score(judge=judge)
    answer = project.inspect(text, text).answer
    assert answer.query == answer.text == answer.sources[0].id == answer.sources[0].text == text


def test_new_extras_update_an_answer_and_keep_its_scores(load, project, judge):
    load({**FULL, "domain": "law", "rating": 2})
    scores = project.score("info_f1", judge=judge).answers
    assert [load({**ONE, "rating": 5, "by": "'a'"}).systems[0].stored for _ in range(2)] == [1, 0]
    answer = project.inspect("sys", "q1").answer
    assert dict(answer.extras) == {"domain": "law", "rating": "5", "by": "'a'"}
    assert project.report("info_f1").answers == scores


def test_nuggets_are_gained_and_never_swapped(load, project):
    load(FULL)
    load({**ONE, "nuggets": ["It is open."]})
    answer = project.inspect("sys", "q1").answer
    assert answer.nuggets and answer.reference and answer.sources
    with pytest.raises(InputError, match="--replace"):
        load({**ONE, "nuggets": ["It is shut."]})


def test_an_import_reads_markers_once_and_leaves_the_garbage_collector_as_it_was(load, monkeypatch):
    usual, seen, markers = gc.get_threshold(), [], MarkerReader.markers

    def watched(reader, text):
        seen.append(gc.get_threshold()[0])
        return markers(reader, text)

    monkeypatch.setattr(MarkerReader, "markers", watched)
    load(FULL | {"answer": "The gate is open [1]."})
    once = len(seen)
    load(FULL | {"answer": "The gate is open. It is red [1]. It is old [1]."}, replace=True)
    assert len(seen) == 2 * once and min(seen) > usual[0]
    with pytest.raises(InputError):
        load(FULL)
    assert gc.get_threshold() == usual
