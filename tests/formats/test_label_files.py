"""Label files and Label Studio's exports, below the store."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury import InputError
from ragjury.formats.labels.label_rows import COLUMNS, choice_name, read_labels, write_labels
from ragjury.formats.output_files import Output
from ragjury.metrics import KINDS
from tests.annotation.studio import annotation, flat, save, task
from tests.formats import saving

DATA = {"check_id": "007e1", "claim": "It is red.", "holder": "Label Studio", "after": ""}
WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12) | st.sampled_from(
    ["=SUM(A1)", "'=1", "-5", "007", "1e5", 'a "b",\r\nc;d', "NaN", '{"text": [', "\ufeffx"]
)
FILLED = WORDS.filter(str.strip)
KEYS = st.sampled_from(
    [
        *COLUMNS,
        *annotation(1, "x"),
        *("data", "annotations", "drafts", "value", "choices", "text", "type", "email", "annotation_id"),
        *("claims", "supported_by", "judgment", "rating", "after", "holder", "chance", "video"),
    ]
)
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | WORDS
    | st.sampled_from(["choices", "0001-01-01T00:00:00+05:00", "9" * 400, 10**400, "[" * 5000]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


def said(path, notes=None):
    rows = [item.row for item in read_labels(path, [] if notes is None else notes)]
    return [(row.check_id, row.annotator, row.label, row.note, row.seconds) for row in rows]


def as_csv(folder, rows):
    with (folder / "export.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, sorted({k for row in rows for k in row}), quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows(rows)
    return folder / "export.csv"


def test_drafts_and_predictions_are_counted_and_are_no_labels(tmp_path):
    model = annotation(5, "unsupported")
    copied = annotation(2, "unsupported", parent_prediction=5, lead_time=None)
    accepted = annotation(3, "bad_claim", by=2, parent_prediction=5)
    export = [
        task(DATA, annotation(1, "supported"), copied, accepted, drafts=[model], predictions=[5, 6]),
        task(DATA, annotation(4, "supported", result=[])),
        task({"text": "Someone else's task"}, annotation(6, "Cat")),
    ]
    for rows, counts in [
        (export, ["drafts: 1", "predictions: 2", "from predictions: 1", "no choice: 1", '"check_id": 1']),
        (flat(export), ["copies of predictions are: 1", "no choice: 1", '"check_id": 1']),
    ]:
        notes = []
        found = said(save(tmp_path, rows), notes)
        assert [row[1:3] for row in found] == [
            ("Label Studio user 1", "supported"),
            ("Label Studio user 2", "bad_claim"),
        ]
        assert [count for count in counts if count not in notes[0]] == []


SEVERAL = {"choices": ["a", "b"]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"data": DATA}], "none of these Label Studio tasks has a person's submitted label"),
        ([task(DATA, predictions=[annotation(1, "supported")])], r"submitted label \(predictions: 1\)"),
        ([task({"text": "x"}, annotation(1, "Yes"))], 'its tasks have no "check_id"'),
        (flat([task({"text": "x"}, annotation(1, "Yes"))]), 'its tasks have no "check_id"'),
        ([task(DATA, annotation(1, "x", result=[{"type": "choices", "value": SEVERAL}]))], '"a", "b"'),
        ([flat([task(DATA, annotation(1, "x"))])[0] | {"label": json.dumps(SEVERAL)}], '"a", "b"'),
        (
            [task(DATA, annotation(1, "x", lead_time="long"))],
            r'annotations\[0\]\.lead_time" must be a number',
        ),
    ],
)
def test_an_export_that_gives_no_labels_says_why(tmp_path, rows, message):
    with pytest.raises(InputError, match=rf"export\.json.*{message}"):
        said(save(tmp_path, rows))


def test_the_real_export_of_another_project_is_explained(shared):
    with pytest.raises(InputError, match='a Label Studio export, but its tasks have no "check_id"'):
        said(shared("formats/label_studio/choices.json"))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_choice_goes_by_its_name_or_its_title(kind):
    for choice in kind.choices:
        spellings = (choice.name, choice.title, f" {choice.title.upper()} ")
        assert {choice_name(spelling, kind.name) for spelling in spellings} == {choice.name}


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.integers(1, 3), FILLED, st.none() | FILLED, st.floats(0, 1e6)), min_size=1, max_size=3
    )
)
def test_the_three_shapes_of_an_export_say_the_same(tmp_path_factory, given):
    folder = tmp_path_factory.mktemp("export")
    export = [
        task(DATA | {"claim": choice}, annotation(id, choice, by, note, lead_time=seconds))
        for id, (by, choice, note, seconds) in enumerate(given)
    ]
    expected = [("007e1", f"Label Studio user {by}", choice, note or "", s) for by, choice, note, s in given]
    for path in (save(folder, export), save(folder, flat(export), "min.json"), as_csv(folder, flat(export))):
        assert said(path) == expected


@settings(max_examples=25)
@given(st.lists(st.tuples(FILLED, FILLED, st.floats(0, 1e6)), min_size=1, max_size=3))
def test_written_labels_are_read_back(tmp_path_factory, given):
    folder = tmp_path_factory.mktemp("labels")
    rows = [
        dict.fromkeys(COLUMNS)
        | {"check_id": "007", "annotator": "1.0", "label": "supported", "tags": ["ocr"], "draws": []}
        | {"claim": claim, "note": note, "seconds": seconds, "moment": round(seconds, 1)}
        for claim, note, seconds in given
    ]
    for path in (folder / "labels.csv", folder / "labels.jsonl"):
        write_labels(Output(path, "labels"), rows)
        for row, item in zip(rows, read_labels(path, []), strict=True):
            written = {key: value for key, value in row.items() if value is not None}
            assert item.row.model_dump(include=set(written)) == written


def places(value):
    """Every (container, key) in a JSON value."""
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [place for key, member in members for place in [(value, key), *places(member)]]


EXPORT = [task(DATA, annotation(1, "supported", {"id": 1, "email": "one@example.com"}, "A note"))]
SOUND_FILES = [
    EXPORT,
    flat(EXPORT),
    [{"check_id": "a", "label": "1", "tags": "ocr", "moment": "1:02", "seconds": "2", "draws": "[]"}],
    [{"topic": "t", "claim": "c", "video": "v", "supported_by": ["audio"]}],
    {"topic": {"claims": {"A sentence.": [{"claim": "c", "judgment": True}]}}},
]


@settings(max_examples=150)
@given(st.sampled_from(SOUND_FILES), st.integers(0, 1000), ANYTHING, st.none() | KEYS)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, sound, where, value, new_key):
    rows = json.loads(json.dumps(sound))
    container, key = places(rows)[where % len(places(rows))]
    container[new_key if new_key and isinstance(container, dict) else key] = value
    try:
        found = read_labels(save(tmp_path_factory.getbasetemp(), rows, "damaged.json"), [])
    except InputError as error:
        assert "damaged.json" in str(error)
    else:
        assert found and all(item.row.label.strip() for item in found)


@pytest.mark.parametrize(
    ("name", "claim"),
    [("a.jsonl", "'-5' is odd."), ("a.jsonl.gz", "'-5' is odd."), ("a.csv", "-5' is odd.")],
)
def test_only_a_table_guards_a_formula_with_an_apostrophe(tmp_path, name, claim):
    path = saving.save(tmp_path / name, [{"claim": "'-5' is odd.", "label": "1"}])
    assert [item.row.claim for item in read_labels(path, [])] == [claim]


@pytest.mark.parametrize(
    "row",
    [
        {"check_id": "a", "label": "1", "seconds": "long"},
        {"check_id": "a", "label": "1", "annotation_id": 1, "lead_time": "long"},
    ],
)
def test_a_fault_in_a_workbook_names_its_sheet_and_row(tmp_path, row):
    path = saving.workbook(tmp_path / "labels.xlsx", Monday=saving.grid([row]))
    with pytest.raises(InputError, match=r'sheet "Monday", row 2: .* must be a number'):
        read_labels(path, [])
