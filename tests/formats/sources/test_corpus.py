import pytest

from ragjury.formats.sources.corpus import read_corpus
from ragjury.records import InputError


@pytest.mark.parametrize(
    ("name", "content", "documents"),
    [
        ("a.tsv", "Document\nOne, two.\nThree.\n", ["a.tsv, row 1", "a.tsv, row 2"]),
        ("a.csv", 'doc_id,Text\n7,"One, two."\n8,\n7,Three.\n', ["docid 7", "docid 7"]),
        (
            "a.jsonl",
            '{"id": "p_1", "title": "", "content": "One, two.", "PMID": 12}\n'
            '{"id": "Anatomy_41", "title": "Anatomy", "content": "Three.", "contents": "Anatomy. Three."}\n',
            ["pmid 12", "Anatomy"],
        ),
    ],
)
def test_each_row_knows_its_document(tmp_path, name, content, documents):
    (tmp_path / name).write_text(content)
    sources = list(read_corpus(tmp_path / name, []))
    assert [(s.id, s.text) for s in sources] == list(zip(documents, ["One, two.", "Three."], strict=True))


def test_a_column_with_another_name_must_be_named():
    rows = [{"Notiz": "Eins."}]
    with pytest.raises(InputError, match=r'"Notiz".*--column'):
        list(read_corpus(rows, []))
    assert [source.text for source in read_corpus(rows, [], "notiz")] == ["Eins."]


def test_a_folder_notes_what_it_cannot_read_but_a_named_file_raises(tmp_path):
    (tmp_path / ".git").mkdir()
    for name in ("a.md", "b.docx", ".git/config"):
        (tmp_path / name).write_text("Words.")
    notes = []
    assert [source.id for source in read_corpus(tmp_path, notes)] == ["a.md"]
    assert len(notes) == 1 and "b.docx" in notes[0]
    for name in ("b.docx", "absent.txt", "absent.csv"):
        with pytest.raises(InputError, match=name):
            list(read_corpus(tmp_path / name, []))
