"""Files that other tools wrote."""

import pytest

from ragjury.formats.answers.reader import read_answers


@pytest.mark.parametrize(
    ("name", "kind", "count", "metric"),
    [
        ("ares/gold_label_path.tsv", "ARES", 206, "info_p_collection"),
        ("ragas/results_fr.csv", "RAGAS", 6, "info_f1"),
        ("ragchecker/checking_inputs.json", "RAGChecker", 2, "info_f1"),
        ("trec_reports/run*.jsonl", "RAGTIME", 5, "cite_p_collection"),
    ],
)
def test_it_imports_and_scores(shared, project, judge, name, kind, count, metric):
    files = sorted(shared("formats").glob(name))
    summary = project.import_files(*files)
    assert {file.kind for file in summary.files} == {kind}
    assert [system.answers for system in summary.systems] == [count] * len(files)
    scores = [row for row in project.score(metric, judge=judge).systems if row.metric == metric]
    assert [(bool(score.scored), score.failed) for score in scores] == [(True, 0)] * len(files)


def test_a_run_without_documents_names_the_flags_that_it_needs(shared, project):
    summary = project.import_files(shared("formats/ragtime/T1_run_1.jsonl"), dry_run=True)
    assert (summary.systems[0].system, summary.systems[0].answers) == ("T1-e2e-omt", 103)
    assert "--sources" in next(row.needs for row in summary.coverage if row.metric == "cite_p_collection")
    assert any("--topics" in note for note in summary.notes)
    assert not any("dangling" in note for note in summary.notes)


def test_stored_labels_scores_and_topics_are_kept(shared):
    ares, ragas = (
        read_answers([shared(f"formats/{n}")]) for n in ("ares/gold_label_path.tsv", "ragas/results_fr.csv")
    )
    labels = {"Context_Relevance_Label", "Answer_Faithfulness_Label", "Answer_Relevance_Label"}
    assert all(dict(answer.extras).keys() == labels for answer in ares.answers)
    assert dict(ragas.answers[0].extras) == {"context_precision": "0.9999999999"}
    assert (
        ragas.answers[0]
        .sources[0]
        .text.startswith("Titre: Ateliers culinaires pour enfants à la Belle Enchantée\n")
    )
    folder = shared("formats/trec_reports")
    run = read_answers([folder / "run1.jsonl"], topics=folder / "topics.jsonl")
    assert run.answers[0].query.startswith("My 5-year-old")
