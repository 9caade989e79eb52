import csv
import json

import numpy as np
import pytest
from scipy.stats import kendalltau

from ragjury.stats.paired_tests import kendall_by_row
from tests.fakes import write_jsonl
from tests.reports.conftest import gate


def test_tau_is_scipys_and_0_where_that_is_undefined():
    rng = np.random.default_rng(0)
    one, other = rng.integers(0, 3, (2, 150, 4)).astype(float)
    one[rng.random(one.shape) < 0.25] = np.nan
    expected = [
        np.nan_to_num(kendalltau(a[known], b[known]).statistic) if known.sum() > 1 else np.nan
        for a, b, known in zip(one, other, ~np.isnan(one), strict=True)
    ]
    np.testing.assert_allclose(kendall_by_row(one, other), expected, atol=1e-12)
    assert np.isnan(expected).any() and 0 in expected


def test_each_annotator_and_their_mean_against_both_kinds_of_rating(project, load, judge, run, tmp_path):
    def rate(*rows):
        project.labels.import_files(write_jsonl(tmp_path / "labels.jsonl", rows))

    def rating(system, query, annotator, stars):
        return {"system": system, "query_id": query, "annotator": annotator, "rating": stars}

    load(*(gate(n, "red", system="good") for n in range(3)))
    assert "two or more systems" in project.metric_agreement().needs
    load(*(gate(n, "pink", system="poor") for n in range(3)))
    project.score("info_p", judge=judge)
    assert "would need people's ratings" in run("--agreement", project).stdout
    rate(rating("good", "q2", "ann", 5))
    assert "at least two systems' answers" in project.metric_agreement().needs
    stars = {("q0", "ann"): (5, 1), ("q1", "ann"): (3, 3), ("q0", "bo"): (2, 3), ("q1", "bo"): (4, 2)}
    grounded = {"query_id": "q0", "metric": "grounding", "source": "s", "annotator": "cy"}
    rate(
        *(
            rating(s, *key, n)
            for key, pair in stars.items()
            for s, n in zip(("good", "poor"), pair, strict=True)
        ),
    )
    rate(
        grounded | {"system": "good", "claim": "Gate 0 is red", "label": "unsupported"},
        grounded | {"system": "poor", "claim": "Gate 0 is pink", "label": "supported"},
    )
    rows = run("--agreement --json", project).data["agreement"]["rows"]
    assert [(row["against"], row["annotator"], row["value"], row["queries"]) for row in rows] == [
        ("quality", None, 1, 2),
        ("quality", "ann", 0.5, 2),
        ("quality", "bo", 0, 2),
        ("grounding", None, -1, 1),
        ("grounding", "cy", -1, 1),
    ]
    assert all(-1 <= row["low"] <= row["value"] <= row["high"] <= 1 > row["low"] for row in rows)
    assert "people's grounding ratings" in run("--agreement --html r.html", project).stdout
    assert "With quality ratings" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_recipe_on_wikivideo_gives_what_the_published_rouge_l_gives(wikivideo, project, judge):
    """The paper's own row is over ten topics, and five are here; so it is worked out again from its files."""
    predictions = sorted(wikivideo.glob("predictions/*.json"))
    project.import_files(*predictions, references=wikivideo / "references.json")
    project.score("rouge_l", judge=judge)
    project.labels.import_files(wikivideo / "human_quality.csv")
    published = {
        path.stem: json.loads((wikivideo / "published_scores" / f"{path.stem}.rouge.json").read_text())
        for path in predictions
    }
    rated = {}
    for row in csv.DictReader((wikivideo / "human_quality.csv").read_text().splitlines()):
        pair = published[row["system"]][row["topic"]]["rougeL"], int(row["rating"])
        rated.setdefault(row["annotator"], {}).setdefault(row["topic"], []).append(pair)
    expected = {
        who: np.mean([np.nan_to_num(kendalltau(*np.transpose(pairs)).statistic) for pairs in topics.values()])
        for who, topics in rated.items()
    }
    rows = project.metric_agreement("rouge_l").rows
    assert {row.annotator: row.value for row in rows[1:]} == pytest.approx(expected)
    assert len(expected) == 3 and {row.queries for row in rows} == {5}
