"""The features that need no model, through a project."""

import csv
import json
from threading import Event

import pytest
from typer.testing import CliRunner

from ragjury import InputError
from ragjury.annotation.battles import battle_pairs
from ragjury.arena.features import FEATURES, lexical
from ragjury.claims import parse_text
from ragjury.cli.commands import app
from ragjury.project import Project
from ragjury.store import battles
from ragjury.text.sentences import sentence_spans
from tests.fakes import write_jsonl
from tests.languages import SAMPLES

PLAIN = [name for name in FEATURES if "language" in name or name.startswith("citation")]
PLAIN += ["answer_rougeL", "answer_bleu"]
SOURCES = [{"id": f"{n}#0", "text": f"Passage {n}."} for n in range(1, 13)]


def values(table):
    return {(row.system, row.query_id): row.values for row in table.rows}


def reply(sample, answer):
    return f"##Reason: {sample.first} [1#0] {sample.second} [2#0, 1#0]\n\n##Answer: {answer}"


@pytest.fixture(scope="module")
def multilingual(tmp_path_factory):
    """No file names a language."""
    folder, rows = tmp_path_factory.mktemp("languages"), []
    for code, own in SAMPLES.items():
        other = SAMPLES["de" if code == "en" else "en"]
        replies = {"same": reply(own, own.first), "reworded": reply(own, own.reworded)}
        replies |= {"beside": reply(own, own.second), "foreign": reply(other, other.first)}
        common = {"query_id": code, "query": own.query, "reference": f"##Reason: - ##Answer: {own.first}"}
        rows += [common | {"system": s, "answer": text, "sources": SOURCES} for s, text in replies.items()]
    project = Project(folder / "project")
    project.import_files(write_jsonl(folder / "replies.jsonl", rows))
    return project.arena.features(names=PLAIN)


@pytest.mark.parametrize("code", SAMPLES)
def test_each_language_passes_through_splitting_detection_and_overlap(multilingual, code):
    sample = SAMPLES[code]
    text = f"{sample.first} {sample.second}"
    assert [text[start:end] for start, end in sentence_spans(text)] == [sample.first, sample.second]
    first, second, *_ = parse_text(reply(sample, "-"), ["1#0", "2#0"]).sentences
    assert (first.citations, second.citations) == (("1#0",), ("2#0", "1#0"))

    assert {row.language for row in multilingual.rows if row.query_id == code} == {code}
    found = values(multilingual)
    same, reworded, beside, foreign = (found[s, code] for s in ("same", "reworded", "beside", "foreign"))
    assert same["target_language"] > 0.8 and foreign["target_language"] < 0.01
    assert (same["english_language"] > 0.5, foreign["english_language"] > 0.5) == (code == "en", code != "en")

    assert same["answer_rougeL"] == 1 and same["answer_bleu"] == pytest.approx(1)
    assert 0.5 < reworded["answer_rougeL"] < 0.9 and beside["answer_rougeL"] < 0.25
    assert 0.15 < reworded["answer_bleu"] < 0.7 and beside["answer_bleu"] < 0.1


@pytest.mark.parametrize(
    ("text", "recall", "average"),
    [
        ("A [1#0]. B [2#0].", 1, 1),
        ("A [3#0, 2#0]. B [1#0].", 1, (1 / 2 + 2 / 3) / 2),
        ("A [1#0]. B [1#0][3#0][2#0].", 1, (1 + 2 / 3) / 2),
        ("A [99#0]. B [2#0].", 0.5, 0.5),
        ("A " + "".join(f"[{n}#0]" for n in (*range(3, 12), 1, 2)), 0.5, 0.1 / 2),
        ("No citation.", 0, 0),
    ],
)
def test_citations_count_once_in_order_if_supplied(project, load, text, recall, average):
    load({"query_id": "q", "answer": text, "sources": SOURCES, "relevant": ["1#0", "2#0"]})
    [row] = project.arena.features(names=["citation_recall@10", "citation_MAP@10"]).rows
    assert row.values == pytest.approx({"citation_Recall@10": recall, "citation_MAP@10": average})


def test_overlap_agrees_with_the_usual_tools_on_english(project, load):
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    answer = "The rivers flowed north, and flooded 3 towns in spring."
    reference = "In spring the river flows north and floods towns."
    load({"query": "What happens?", "answer": answer.replace(",", " [1],"), "reference": reference})
    [row] = project.arena.features(names=PLAIN).rows
    rouge = RougeScorer(["rougeL"], use_stemmer=True).score(reference, answer)["rougeL"].fmeasure
    assert row.values["answer_rougeL"] == pytest.approx(rouge)
    assert row.values["answer_bleu"] == pytest.approx(
        sacrebleu.sentence_bleu(answer, [reference]).score / 100
    )


def test_what_the_data_does_not_allow_is_not_zero(project, load):
    load({"query_id": "bare", "answer": "It is long."})
    table = project.arena.features()
    assert table.names == ("english_language",) and not table.problems
    assert table.counts["answer_bleu"].needs == ("a reference answer",)
    assert table.counts["support_entailment"].not_applicable == table.counts["fluency_score"].unmeasured == 1
    assert table.systems()[0].means["citation_MAP@10"] is None
    assert "--llm" in table.notes[0]


def test_a_reply_that_breaks_off_or_is_empty_has_no_overlap(project, load):
    common = {"query": "Which river?", "reference": "The Nile."}
    load(
        common | {"system": "cut", "answer": "##Reason: The Nile."}, common | {"system": "mute", "answer": ""}
    )
    cut, mute = project.arena.features(names=PLAIN).systems()
    assert cut.means["answer_rougeL"] == cut.means["answer_bleu"] == mute.means["target_language"] == 0


def test_a_rerun_measures_only_what_changed(project, load, monkeypatch):
    compared, real = [], lexical.bleu
    monkeypatch.setattr(lexical, "bleu", lambda *texts: compared.append(texts[0]) or real(*texts))
    rows = [{"query": f"What is {n}?", "answer": f"It is {n}.", "reference": "It is 1."} for n in (1, 2)]
    load(*rows)
    assert project.arena.measured().counts["answer_bleu"].unmeasured == 2
    first = project.arena.features(names=PLAIN)
    revision = project.revision()
    assert values(project.arena.features(names=PLAIN)) == values(first) and project.revision() == revision
    assert project.arena.measured().names == first.names
    load(rows[0], rows[1] | {"answer": "It is two."}, replace=True)
    assert project.arena.measured().counts["answer_bleu"].unmeasured == 1
    project.arena.features(names=PLAIN)
    assert sorted(compared) == ["It is 1.", "It is 2.", "It is two."]


def test_a_cancelled_run_keeps_its_work(project, load):
    load(*({"query": f"What is {n}?", "answer": f"It is {n}.", "reference": "No."} for n in range(250)))
    cancel = Event()
    table = project.arena.features(watcher=lambda step: step.done == 200 and cancel.set(), cancel=cancel)
    assert (table.counts["target_language"].measured, table.counts["answer_bleu"].measured) == (200, 0)
    steps = []
    project.arena.features(names="target_language", watcher=steps.append)
    assert (steps[-1].done, steps[-1].total) == (50, 50)
    assert project.arena.features(cancel=cancel).counts["answer_bleu"].unmeasured == 250


def test_fewer_queries_are_those_of_the_battles(project, load):
    queries = [(f"{code}{n}", code) for code in ("de", "fr") for n in range(5)]
    load(*({"system": s, "query_id": id, "lang": code, "answer": s} for id, code in queries for s in "ab"))
    table = project.arena.features(queries=2)
    battle_pairs.pair(project.folder.database, 2)
    with project.folder.database.read() as transaction:
        fought = {(battle.query_id, battle.language) for battle in battles.pairings(transaction)}
    assert {(row.query_id, row.language) for row in table.rows} == fought and len(fought) == 4


def test_bad_options_say_what_to_do(project, load, tmp_path):
    with pytest.raises(InputError, match="no answers"):
        project.create().arena.features()
    load({"answer": "Yes."})
    with pytest.raises(InputError, match="Did you mean answer_bleu"):
        project.arena.features(names="answer_blue")
    with pytest.raises(InputError, match="at least 1 query"):
        project.arena.features(queries=0)
    with pytest.raises(InputError, match="--overwrite"):
        project.arena.features(csv=tmp_path / "sys.jsonl")
    assert project.arena.measured().names == ()


def test_the_command_prints_tables_and_json_and_writes_a_safe_csv(project, load, tmp_path):
    def run(*flags):
        return CliRunner().invoke(app, ["arena", "features", "--project", str(project.path), *flags])

    load(
        {"system": "=1+1", "query": SAMPLES["de"].query, "answer": "Der Nil.", "reference": "Der Nil."},
        {"system": "=1+1", "query": "Which river?", "answer": "The Nile."},
        {"system": "[red]", "query": "Which river?", "answer": "The Congo."},
    )
    shown = run("--csv", str(tmp_path / "out.csv"))
    assert shown.exit_code == 0 and "[red]" in shown.stdout and "1.000*" in shown.stdout
    assert "Not applicable to 2 answers without a reference answer: answer_rougeL" in shown.stdout
    assert "Means in de\n" in run("--by-language", "--csv", str(tmp_path / "out.csv")).stdout
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        german, english, _ = csv.DictReader(file)
    assert (german["system"], german["answer_rougeL"], english["answer_rougeL"]) == ("'=1+1", "1.0", "")
    assert "answer_rougeL" in english["status"]
    printed = json.loads(run("--json").stdout)
    assert printed["systems"][0]["means"]["answer_rougeL"] == 1 and len(printed["answers"]) == 3
    assert [row["feature"] for row in printed["features"]] == list(FEATURES)
    assert (run("--features", "citation_MAP@10").exit_code, run("--features", "x").exit_code) == (1, 2)
