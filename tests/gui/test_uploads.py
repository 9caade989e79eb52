import json

import pytest

from ragjury import InputError
from ragjury_gui.uploads.answer_files import Options, Tray

ANSWER = {"query_id": "q", "answer": "It opened in 1889 [1]."}
REFERENCE = {"query_id": "q", "reference": "It opened in 1889."}


@pytest.fixture
def tray():
    tray = Tray()
    yield tray
    tray.close()


def drop(tray, name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    tray.receive(name, text.encode(), first=True, last=True)


@pytest.mark.parametrize("source", [{"path": "guide.txt"}, {"path": "docs/guide.txt"}, {"id": "guide"}])
@pytest.mark.parametrize("name", ["guide.txt", "corpus/guide.txt"])
def test_a_dropped_document_is_found_by_path_or_id(source, name, tray, project):
    drop(tray, "sys.jsonl", ANSWER | {"sources": [source]})
    drop(tray, name, "The tower opened in 1889.")
    tray.import_into(project, Options())
    assert project.inspect("sys", "q").answer.sources[0].text == "The tower opened in 1889."


@pytest.mark.parametrize("order", ["abr", "arb", "rab"])
def test_files_can_come_one_after_another_in_any_order(order, tray, project):
    for name in order:
        drop(tray, f"{name}.jsonl", REFERENCE if name == "r" else ANSWER)
        if tray.preview(project, Options()):
            tray.import_into(project, Options())
    assert [project.inspect(system, "q").answer.reference.text for system in "ab"] == [
        "It opened in 1889."
    ] * 2
    assert tray.preview(project, Options()) is None


def test_later_references_join_answers_under_the_name_that_they_were_given(tray, project):
    drop(tray, "first.jsonl", ANSWER)
    tray.import_into(project, Options())
    drop(tray, "second.jsonl", ANSWER)
    tray.import_into(project, Options(system="named"))
    drop(tray, "references.jsonl", REFERENCE)
    tray.import_into(project, Options())
    assert project.overview().systems == {"first": 1, "named": 1}
    assert project.inspect("named", "q").answer.reference


def test_a_taken_name_points_at_the_controls_and_replace_works(tray, project):
    drop(tray, "sys.jsonl", ANSWER)
    tray.import_into(project, Options())
    drop(tray, "sys.jsonl", ANSWER | {"answer": "Never."})
    with pytest.raises(InputError, match='ticking "Replace"') as error:
        tray.preview(project, Options())
    assert "--" not in str(error.value)
    tray.import_into(project, Options(replace=True))
    assert project.inspect("sys", "q").answer.text == "Never."


def test_notes_name_no_temporary_folder(tray, project):
    drop(tray, "sys.jsonl", ANSWER | {"sources": [{"id": "absent"}]})
    drop(tray, "other.txt", "Some text.")
    assert "none of the added files matches it" in tray.preview(project, Options()).notes[0]


def test_a_file_counts_only_once_its_last_piece_is_there(tray, project):
    data = json.dumps(ANSWER).encode()
    tray.receive("sys.jsonl", data[:10], first=True, last=False)
    with pytest.raises(InputError, match="only in part"):
        tray.import_into(project, Options())
    tray.receive("sys.jsonl", data[10:], first=False, last=True)
    assert tray.import_into(project, Options()).systems[0].answers == 1


@pytest.mark.parametrize("name", ["", ".", "../out.txt", "a/../../out.txt", "{folder}/out.txt", "a\0b"])
def test_a_name_cannot_lead_out_of_the_tray(name, tray, tmp_path):
    with pytest.raises(InputError, match="cannot be the name"):
        drop(tray, name.format(folder=tmp_path), "text")


def test_a_file_of_sources_and_loose_files_are_both_used(tray, project):
    drop(tray, "sys.jsonl", ANSWER | {"sources": [{"id": "a"}, {"id": "b"}, {"id": "c"}]})
    drop(tray, "corpus.csv", "id,text,path\na,In the file.,\nc,,clips/far.txt\n")
    drop(tray, "b.txt", "Answer\nLoose.")
    drop(tray, "far.txt", "0:01\tNamed by path.")
    tray.import_into(project, Options())
    texts = [source.text for source in project.inspect("sys", "q").answer.sources]
    assert texts == ["In the file.", "Answer\nLoose.", "0:01\tNamed by path."]


def test_each_table_has_its_own_mapping_and_role(tray, project):
    drop(tray, "a.csv", "Frage;Antwort;Notiz\nWann?;Im Mai.;Im Juni.\n")
    drop(tray, "b.csv", "Prompt,Reply\nWann?,Nie.\n")
    drop(tray, "gold.csv", "Prompt,Answer key\nWann?,Im März.\n")
    tray.map_columns("gold.csv", "references", None)
    tray.map_columns("a.csv", "answers", {"query": "Frage"})
    with pytest.raises(InputError, match=r"Choose the column of a\.csv"):
        tray.preview(project, Options())
    tray.map_columns("a.csv", "answers", {"query": "Frage", "answer": "Notiz"})
    tray.import_into(project, Options())
    (query,) = project.overview().queries
    answers = [project.inspect(system, query.query_id).answer for system in query.systems]
    assert [(a.text, a.reference.text) for a in answers] == [("Im Juni.", "Im März."), ("Nie.", "Im März.")]
