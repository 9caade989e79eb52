import json

import pytest

from ragjury import InputError
from ragjury_gui.uploads.answer_files import Options, Uploads

ANSWER = {"query_id": "q", "answer": "It opened in 1889 [1]."}
REFERENCE = {"query_id": "q", "reference": "It opened in 1889."}


@pytest.fixture
def uploads():
    uploads = Uploads()
    yield uploads
    uploads.close()


def drop(uploads, name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    uploads.receive(name, text.encode(), first=True, last=True)


@pytest.mark.parametrize("source", [{"path": "guide.txt"}, {"path": "docs/guide.txt"}, {"id": "guide"}])
@pytest.mark.parametrize("name", ["guide.txt", "corpus/guide.txt"])
def test_a_dropped_document_is_found_by_path_or_id(source, name, uploads, project):
    drop(uploads, "sys.jsonl", ANSWER | {"sources": [source]})
    drop(uploads, name, "The tower opened in 1889.")
    uploads.import_into(project, Options())
    assert project.inspect("sys", "q").answer.sources[0].text == "The tower opened in 1889."


@pytest.mark.parametrize("order", ["abr", "arb", "rab"])
def test_files_can_come_one_after_another_in_any_order(order, uploads, project):
    for name in order:
        drop(uploads, f"{name}.jsonl", REFERENCE if name == "r" else ANSWER)
        if uploads.preview(project, Options()):
            uploads.import_into(project, Options())
    assert [project.inspect(system, "q").answer.reference.text for system in "ab"] == [
        "It opened in 1889."
    ] * 2
    assert uploads.preview(project, Options()) is None


def test_later_references_join_answers_under_the_name_that_they_were_given(uploads, project):
    drop(uploads, "first.jsonl", ANSWER)
    uploads.import_into(project, Options())
    drop(uploads, "second.jsonl", ANSWER)
    uploads.import_into(project, Options(system="named"))
    drop(uploads, "references.jsonl", REFERENCE)
    uploads.import_into(project, Options())
    assert project.overview().systems == {"first": 1, "named": 1}
    assert project.inspect("named", "q").answer.reference


def test_a_taken_name_points_at_the_controls_and_replace_works(uploads, project):
    drop(uploads, "sys.jsonl", ANSWER)
    uploads.import_into(project, Options())
    drop(uploads, "sys.jsonl", ANSWER | {"answer": "Never."})
    with pytest.raises(InputError, match='ticking "Replace"') as error:
        uploads.preview(project, Options())
    assert "--" not in str(error.value)
    uploads.import_into(project, Options(replace=True))
    assert project.inspect("sys", "q").answer.text == "Never."


def test_notes_name_no_temporary_folder(uploads, project):
    drop(uploads, "sys.jsonl", ANSWER | {"sources": [{"id": "absent"}]})
    drop(uploads, "other.txt", "Some text.")
    assert "no single match for it in the added files" in uploads.preview(project, Options()).notes[0]


def test_a_file_counts_only_once_its_last_piece_is_there(uploads, project):
    data = json.dumps(ANSWER).encode()
    uploads.receive("sys.jsonl", data[:10], first=True, last=False)
    with pytest.raises(InputError, match="only in part"):
        uploads.import_into(project, Options())
    uploads.receive("sys.jsonl", data[10:], first=False, last=True)
    assert uploads.import_into(project, Options()).systems[0].answers == 1


@pytest.mark.parametrize("name", ["", ".", "../out.txt", "a/../../out.txt", "{folder}/out.txt", "a\0b"])
def test_a_name_cannot_lead_out_of_the_uploads(name, uploads, tmp_path):
    with pytest.raises(InputError, match="cannot be the name"):
        drop(uploads, name.format(folder=tmp_path), "text")


def test_a_file_of_sources_and_loose_files_are_both_used(uploads, project):
    drop(uploads, "sys.jsonl", ANSWER | {"sources": [{"id": "a"}, {"id": "b"}, {"id": "c"}]})
    drop(uploads, "corpus.csv", "id,text,path\na,In the file.,\nc,,clips/far.txt\n")
    drop(uploads, "b.txt", "Answer\nLoose.")
    drop(uploads, "far.txt", "0:01\tNamed by path.")
    uploads.import_into(project, Options())
    texts = [source.text for source in project.inspect("sys", "q").answer.sources]
    assert texts == ["In the file.", "Answer\nLoose.", "0:01\tNamed by path."]


def test_each_table_has_its_own_mapping_and_role(uploads, project):
    drop(uploads, "a.csv", "Frage;Antwort;Notiz\nWann?;Im Mai.;Im Juni.\n")
    drop(uploads, "b.csv", "Prompt,Reply\nWann?,Nie.\n")
    drop(uploads, "gold.csv", "Prompt,Answer key\nWann?,Im März.\n")
    uploads.map_columns("gold.csv", "references", None)
    uploads.map_columns("a.csv", "answers", {"query": "Frage"})
    with pytest.raises(InputError, match=r"Choose the column of a\.csv"):
        uploads.preview(project, Options())
    uploads.map_columns("a.csv", "answers", {"query": "Frage", "answer": "Notiz"})
    uploads.import_into(project, Options())
    (query,) = project.overview().queries
    answers = [project.inspect(system, query.query_id).answer for system in query.systems]
    assert [(a.text, a.reference.text) for a in answers] == [("Im Juni.", "Im März."), ("Nie.", "Im März.")]
