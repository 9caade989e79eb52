import json

import pytest

from ragjury import InputError
from ragjury.formats.answers.reader import read_answers
from ragjury.formats.sources.source_ids import canonical_id

PREDICTION = {
    "prediction": "The kite flew. It tore.",
    "sentences": ["The kite flew.", "It tore."],
    "claims": [["The kite flew"], ["The kite tore"]],
    "citations": [["/data/videos/abc.mp4"], ["/data/videos/zzz.mp4"]],
}
REFERENCE = {
    "article": "The kite flew high.",
    "claims": [["From another text"]],
    "videos": {"abc": {}, "def": {}},
    "claims_to_supporting_videos": {
        "The kite flew": {"supporting_videos": ["watch?v=abc&t=46s"]},
        "The kite was red": {"supporting_videos": []},
    },
}


@pytest.fixture
def files(tmp_path):
    def files(**second):
        (tmp_path / "sys.json").write_text(json.dumps({"kite": PREDICTION, **second}, indent=1))
        (tmp_path / "refs.json").write_text(json.dumps({"kite": REFERENCE}))
        return [tmp_path / "sys.json", tmp_path / "refs.json"]

    return files


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("/data/videos/a_b-c.mp4", "a_b-c"),
        ("C:\\videos\\abc.MP4", "abc"),
        ("watch?v=abc&t=46s", "abc"),
        ("https://www.youtube.com/watch?app=x&v=abc", "abc"),
        ("https://youtu.be/abc?t=3", "abc"),
        ("msmarco_v2.1_doc_16#3_12", "msmarco_v2.1_doc_16#3_12"),
        ("10.1000/182", "10.1000/182"),
    ],
)
def test_canonical_id(name, id):
    assert canonical_id(name) == id


def test_three_spellings_are_one_source_and_the_rest_is_reported(files):
    reading = read_answers(files())
    (answer,) = reading.answers
    assert [source.id for source in answer.sources] == ["abc", "def"]
    assert [(claim.text, claim.citations) for claim in answer.reference.claims] == [
        ("The kite flew", ("abc",))
    ]
    assert (answer.claims[0].citations, answer.dangling) == (("abc",), ("zzz",))
    assert any("dangling" in note and '"zzz"' in note for note in reading.notes)


def test_a_cited_source_outside_the_topic_is_citable_but_not_in_the_collection(
    files, tmp_path, project, judge
):
    (tmp_path / "videos").mkdir()
    for name, text in {
        "abc.txt": "The kite flew.",
        "def.txt": "Wind.",
        "zzz.txt": "The kite tore.",
    }.items():
        (tmp_path / "videos" / name).write_text(text)
    project.import_files(*files(), sources=tmp_path / "videos")
    values = {row.metric: row.value for row in project.score(judge=judge).answers}
    assert (values["cite_p_collection"], values["info_p_collection"]) == (1, 0.5)


def test_uneven_lists_name_the_topic_and_its_line(files):
    with pytest.raises(
        InputError, match=r'sys.json, line 25 \(topic "bad"\).* 2 "sentences" but 1 lists of "claims"'
    ):
        read_answers(files(bad={**PREDICTION, "claims": [["Only one"]]}))


def test_a_prediction_alone_is_split(files):
    answer = read_answers(files(raw={"prediction": "One thing fell. Another rose."})).answers[1]
    assert (len(answer.sentences), answer.claims) == (2, None)


def test_a_topic_that_was_rounded_to_a_number_is_named(tmp_path):
    (file := tmp_path / "system.json").write_text('{"1.5e+10": {"prediction": "The gate is red."}}')
    with pytest.raises(InputError, match=r"system\.json.*lost digits"):
        read_answers([file])
