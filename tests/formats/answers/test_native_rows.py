import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury import InputError
from ragjury.formats.answers.reader import read_answers
from tests.fakes import write_jsonl

ROWS = [
    {"query_id": "007", "query": "Où?", "answer": "Le café est fermé [1].", "sources": ["Fermé."]},
    {"query_id": "q2", "answer": "Line\u2028separators stay."},
]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(*rows, **options):
        return read_answers([write_jsonl(tmp_path / "sys.jsonl", rows)], **options)

    return read


def read_bytes(tmp_path, data):
    (tmp_path / "sys.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_answers([tmp_path / "sys.jsonl"])


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\u2028", "\\u2028").encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n \n"),
        CLEAN.replace('"answer"', '"Answer"'),
        CLEAN.replace('"q2",', '"q2", "reference": NaN, "sources": null,'),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
    ],
)
def test_files_as_people_save_them(tmp_path, read, data):
    assert read_bytes(tmp_path, data).answers == read(*ROWS).answers


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "line 1: the file is empty"),
        ('{"answer": "a"}\n\n{"answer": "b"\n{"answer": "c"}', "line 3, column 15: not valid JSON"),
        ('{"answer": "a\n{"answer": "b"}', "line 1, column 12: not valid JSON"),
        ('{"answer": "a"}\n{"response": "b"}', r'line 2: "answer" is missing.*\(response\)'),
        ('{"answer": "a"}\n["b"]', "line 2: the row must be a JSON object"),
        ('[\n {"answer": "a"},\n {"answer":\n ["b"]}]', r'line 3: "answer" must be text, but is \["b"\]'),
        ('{"answer": "a", "answer": "b"}', 'line 1: the key "answer" appears twice'),
        ('{"answer": "a", "sources": [{"words": "x"}]}', r'"sources\[0\]" needs a "text"'),
        ('{"answer": "a", "claims": [{"text": "a", "weight": 3}]}', "must be from 0 to 1, but is 3"),
        (
            '{"answer": "a", "query_id": 1}\n{"answer": "b", "query_id": "1"}',
            "line 2: .*already answers .* line 1",
        ),
        ('{"query": "a", "reference": "b"}', 'line 1: no row has an "answer"'),
        ("query,answer\na,b\n", "line 1, column 1: not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_faults_name_the_file_line_and_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=f"sys.jsonl, .*{message}"):
        read_bytes(tmp_path, data)


def test_half_an_emoji_is_replaced(tmp_path):
    (answer,) = read_bytes(tmp_path, r'{"answer": "Cut \ud83d", "sources": ["\ud83d\ude00 \ud83d"]}').answers
    assert (answer.text, answer.sources[0].text) == ("Cut \ufffd", "😀 \ufffd")


KEYS = st.sampled_from(
    [
        "answer",
        "query",
        "sources",
        "id",
        "text",
        "path",
        "claims",
        "sentences",
        "citations",
        "reference",
        "reference_claims",
        "weight",
        "history",
        "prediction",
        "article",
        "claims_to_supporting_videos",
        "supporting_videos",
        "videos",
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.dictionaries(KEYS, VALUES, max_size=5), st.sampled_from(["answer", "prediction", "text"]))
def test_any_json_is_read_or_refused_clearly(tmp_path_factory, row, key):
    row = {key: "It is."} | row
    try:
        reading = read_bytes(
            tmp_path_factory.mktemp("any"), json.dumps({"t": row} if key == "prediction" else row)
        )
    except InputError as error:
        assert "sys.jsonl, line 1" in str(error)
    else:
        assert len(reading.answers) == 1


def test_markers_from_0_are_detected_per_file_and_said(read):
    rows = [
        {"answer": f"It is so [{n}].", "sources": [{"id": "a", "text": "x"}, {"id": "b", "text": "y"}]}
        for n in (1, 0)
    ]
    detected, forced = read(*rows), read(*rows, citation_base=1)
    assert [answer.citations for answer in detected.answers] == [("b",), ("a",)]
    assert "start at [0]" in detected.notes[0]
    assert (forced.answers[0].citations, forced.answers[1].dangling) == (("a",), ("[0]",))


def test_supplied_sentences_and_claims_are_used_as_given(read):
    sentences = [{"text": "One. Two.", "citations": [2, "/clips/a.mp4"], "claims": ["Same", "Same"]}]
    sources = [{"id": "a", "text": "x"}, {"id": "b", "text": "y"}]
    (answer,) = read({"answer": "One. Two.", "sentences": sentences, "sources": sources}).answers
    assert [(s.text, s.start, s.end) for s in answer.sentences] == [("One. Two.", 0, 9)]
    assert [(c.text, c.sentences, c.citations) for c in answer.claims] == [("Same", (0,), ("b", "a"))] * 2


def test_loose_claims_take_the_citations_of_their_sentence(read):
    row = {
        "answer": "Cats purr [1]. Dogs bark [2].",
        "claims": ["Dogs bark", "Cats purr"],
        "sources": ["x", "y"],
    }
    assert [claim.citations for claim in read(row).answers[0].claims] == [("2",), ("1",)]


def test_passages_with_one_id_stay_apart(read):
    sources = [{"id": "doc", "text": "x"}, {"id": "doc", "text": "y"}]
    assert read({"answer": "It is so [2].", "sources": sources}).answers[0].citations == ("doc (2)",)


def test_queries_without_ids_pair_by_text(read):
    rows = [("a", "Why?"), ("b", " Why? "), ("b", "Why?"), ("b", "How?")]
    first, second, repeat, other = read(*({"system": s, "query": q, "answer": "x"} for s, q in rows)).answers
    assert first.query_id == second.query_id == repeat.group
    assert len({first.query_id, repeat.query_id, other.query_id}) == 3


def test_unknown_keys_are_named(read):
    assert '"referance"' in read({"answer": "x", "referance": "y"}).notes[0]


def test_references_attach_by_id_or_text(read, tmp_path):
    references = [{"query_id": "q1", "reference": "One."}, {"query": "Two?", "reference": "Two."}]
    rows = [{"query_id": "q1"}, {"query": "Two?"}, {"query_id": "q3"}]
    reading = read(
        *({**row, "answer": "x"} for row in rows), references=write_jsonl(tmp_path / "r.jsonl", references)
    )
    assert [answer.reference and answer.reference.text for answer in reading.answers] == [
        "One.",
        "Two.",
        None,
    ]
    assert 'nothing for 1 query ("q3")' in reading.notes[0]


def test_paths_are_relative_to_the_file_and_stay_inside_its_folder(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    paths = [
        "docs/a.txt",
        "../secret.txt",
        str(tmp_path / "secret.txt"),
        "https://example.org/a.txt",
        "b.mp4",
    ]
    file = write_jsonl(
        tmp_path / "run" / "s.jsonl", [{"answer": "x", "sources": [{"path": p} for p in paths]}]
    )
    (file.parent / "docs").mkdir()
    (file.parent / "docs" / "a.txt").write_text("inside")
    sources = read_answers([file]).answers[0].sources
    assert [source.text for source in sources] == ["inside", "", "", "", ""]
    assert all(source.problem for source in sources[1:])
    assert read_answers([file], sources=tmp_path).answers[0].sources[1].text == "secret"


def test_a_sources_file_supplies_content_by_id(read, tmp_path):
    library = write_jsonl(tmp_path / "corpus.jsonl", [{"id": "d#1", "text": "Found."}])
    reading = read({"answer": "x", "sources": [{"id": "d#1"}, {"id": "d#2"}]}, sources=library)
    assert [source.text for source in reading.answers[0].sources] == ["Found.", ""]
    assert any('"d#2"' in note and "corpus.jsonl" in note for note in reading.notes)


def test_bare_ids_and_markers_are_looked_up_in_the_sources(read, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.html").write_text("Cats purr.")
    rows = [{"answer": "Cats purr [1].", "sources": ["a"]}, {"answer": "Cats purr [a]."}]
    for answer in read(*rows, sources=tmp_path / "docs").answers:
        assert (answer.sources[0].text, answer.citations) == ("Cats purr.", ("a",))


def test_ids_that_could_be_positions_are_pointed_out(read):
    row = {"query": "?", "answer": "So [1].", "sources": [{"id": 17, "text": "x"}, {"id": 1, "text": "y"}]}
    assert "with that id" in read(row).notes[0]


def test_thinking_is_left_out_of_supplied_sentences(read):
    text = "<think>Dogs bark.</think>Cats purr."
    assert read({"answer": text, "sentences": [text]}).answers[0].sentences[0].text == "Cats purr."
