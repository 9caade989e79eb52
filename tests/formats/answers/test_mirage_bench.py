import pandas
import pytest

from ragjury.claims import decompose, parse_text
from ragjury.formats.answers.input_file import describe_file
from ragjury.formats.answers.reader import read_answers
from ragjury.records import InputError
from ragjury.store import answers
from tests.bench_files import TOWER, TURM, outputs, prompt
from tests.fakes import write_jsonl

GOOD = "##Reason: The tower opened in 1889 [12#0].\n\nThe bridge is red [7#3, 7#31]. ##Answer: In 1889."
POOR = "##Reason: The bridge is red [1] [999#0]. ##Answer: Never."
GERMAN = prompt("1", "Wie hoch ist der Turm?", TURM, "German")
HOCH = "##Reason: Der Turm ist 300 Meter hoch [90#1]. ##Answer: 300 Meter"


def stored(project):
    with project.folder.database.read() as transaction:
        found = answers.load(transaction, [heading.id for heading in answers.headings(transaction)])
    return {(answer.system, answer.query_id): answer for answer in found.values()}


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "csv"])
def test_prompts_and_outputs_make_one_answer_for_each_model(tmp_path, ending):
    replies = outputs(good=GOOD, poor=POOR) | {"citation_MAP@10": {"good": 1.0, "poor": 0.25}}
    files = [tmp_path / f"a.{ending}", tmp_path / f"b.{ending}"]
    for file, row in zip(files, (replies, prompt()), strict=True):
        if ending == "jsonl":
            write_jsonl(file, [row])
        else:
            getattr(pandas.DataFrame([row]), f"to_{ending}")(file, index=False)
    reading = read_answers(files)
    good, poor = reading.answers
    assert [file.kind for file in reading.files] == ["MIRAGE-Bench outputs", "MIRAGE-Bench prompts"]
    assert (good.system, good.query_id, good.query, good.text) == (
        "good",
        "1",
        "When did the tower open?",
        GOOD,
    )
    assert {source.id: source.text for source in good.sources} == TOWER
    assert good.relevant == poor.relevant == ("12#0",)
    assert good.citations == ("12#0", "7#3", "7#31")
    assert poor.citations == poor.dangling == ("[1]", "[999#0]")
    assert dict(poor.extras) == {"language": "en", "citation_MAP@10": "0.25"}
    assert describe_file(files[0]) == (reading.files[0], None)


def test_the_scripts_own_output_holds_its_prompt():
    (answer,) = read_answers([[prompt() | {"outputs": {"good": GOOD}}]], system="mine").answers
    assert (answer.system, answer.relevant, len(answer.sources)) == ("mine", ("12#0",), 3)


def test_prompts_serve_as_topics_for_answers_in_our_own_format():
    rows = [{"query_id": "1", "answer": GOOD, "system": "mine"}]
    (answer,) = read_answers([rows], topics=[prompt()]).answers
    assert (answer.query, answer.citations[0]) == ("When did the tower open?", "12#0")


def test_a_passage_may_mention_ids_and_block_titles():
    passages = {
        "1#0": "See [2#0] and [5].\n\nInstruction: mix well.\nContexts: none",
        "2#0": "Question: why?",
    }
    (answer,) = read_answers([[prompt(passages=passages)], [outputs(m="x")]]).answers
    assert {source.id: source.text for source in answer.sources} == passages


@pytest.mark.parametrize("together", [True, False])
def test_languages_that_share_query_ids_stay_apart(project, together):
    english, german = ([prompt()], [outputs(m=GOOD)]), ([GERMAN], [outputs(m=HOCH)])
    for _ in range(2):
        for files in [(english[0], german[1], german[0], english[1])] if together else [english, german]:
            project.import_files(*files)
    found = stored(project)
    assert {id: (a.text, dict(a.extras)["language"], a.dangling) for (_, id), a in found.items()} == {
        "1": (GOOD, "en", ()),
        "1 (de)": (HOCH, "de", ()),
    }


def test_a_named_system_gives_the_references_from_the_files_or_the_project(project):
    project.import_files([prompt()], [outputs(good=GOOD, poor=POOR)], reference_system="good")
    project.import_files([prompt()], [outputs(late=POOR)], reference_system="good")
    assert [answer.reference.text for answer in stored(project).values()] == [GOOD] * 3
    with pytest.raises(InputError, match=r'no system "gpt-4".*"poor", "good"'):
        project.import_files([prompt()], [outputs(poor=POOR)], reference_system="gpt-4")


def test_outputs_alone_are_completed_by_their_prompts_later(project):
    summary = project.import_files([outputs(good=GOOD, silent=None)])
    assert "null replies" in summary.notes[0] and "no prompt for 1 query" in summary.notes[1]
    project.import_files([outputs(good=GOOD)], [prompt()])
    assert [(a.relevant, a.citations[0]) for a in stored(project).values()] == [(("12#0",), "12#0")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([[prompt()]], "ragjury arena generate"),
        ([[prompt() | {"prompt": "Hello"}], [outputs(m="x")]], 'row 1: "prompt" must hold "Question:"'),
        ([[prompt(passages={"a": "x"}) | {"positive_ids": ["b"]}], [outputs(m="x")]], "no passage"),
        ([[{"query_id": "1", "outputs": [{"output": "x"}]}]], r'"outputs\[0\].model" is missing'),
        ([[prompt(id) for id in "123"], [outputs(id, m=HOCH) for id in "123"]], "of its own language"),
        ([[outputs(m=None)]], "no reply in any row"),
        ([[outputs(m="x"), outputs(m="y")]], 'row 2: the system "m" already answers "1"'),
    ],
)
def test_faults_are_named(files, message):
    with pytest.raises(InputError, match=message):
        read_answers(files)


def test_our_own_format_names_relevant_sources_by_id_or_position():
    row = {"answer": "x", "system": "s", "sources": [{"id": "a", "text": "A"}, {"id": "b", "text": "B"}]}
    rows = [row | {"relevant": ["a", 2, "unretrieved"]}, row | {"relevant": []}, row]
    assert [a.relevant for a in read_answers([rows]).answers] == [("a", "b", "unretrieved"), (), None]
    (rated,) = read_answers([[row | {"relevant": "1"}]]).answers
    assert (rated.relevant, rated.extras) == (None, (("relevant", "1"),))


@pytest.mark.parametrize(
    "reply",
    [
        "##Reason: The bridge is red [7#3, 7#31]. ##Answer: 1889",
        "##Reason:\nThe bridge is red. [7#3][7#31]\n\n##Answer:\n1889",
        "## Reason\nThe bridge is red [7#3 7#31].\n## Answer\n1889",
        "**Reason:** The bridge is red [7#3، 7#31].\n**Answer:** 1889",
        "##Reason: The bridge is red [7#3; 7#31].\n\nReferences:\n[7#3] Bridge\n##Answer: 1889",
    ],
)
def test_titles_make_no_claims_and_a_short_answer_replies_to_the_question(reply):
    sentences = parse_text(reply, list(TOWER)).sentences
    assert [s.text for s in sentences] == ["The bridge is red.", "Answer:", "1889"]
    assert reply[sentences[-1].start : sentences[-1].end] == "1889"
    claims = decompose(sentences, "When did the tower open?")
    assert [(claim.text, claim.citations) for claim in claims] == [
        ("The bridge is red.", ("7#3", "7#31")),
        ("The tower opened in 1889.", ()),
    ]


def test_a_reply_in_chinese_and_a_reference_without_sources_lose_their_markers():
    sentences = parse_text("##Reason：塔于1889年开放[12#0]。##Answer：1889年").sentences
    assert [claim.text for claim in decompose(sentences, "塔何时开放？")] == [
        "塔于1889年开放。",
        "塔何时开放？ 1889年",
    ]
