import subprocess
import sys

import pytest

import ragjury
from ragjury import InputError
from ragjury.records.tabular import Tabular
from tests.reports.conftest import gate


def test_a_report_gives_its_scores_or_another_table(project, load, judge):
    load(*(gate(n, "red", system="old") for n in range(3)), *(gate(n, "tan", system="new") for n in range(3)))
    empty = project.report().to_frame()
    report = project.score("info_p", judge=judge)
    scores = report.to_frame()
    assert scores.set_index("system")["value"].to_dict() == {"old": 1.0, "new": 0.0}
    assert empty.empty and list(empty.columns) == list(scores.columns)
    assert report.to_frame("differences")["value"].tolist() == [-1.0]
    assert report.to_frame("answers").to_dict("records") == report.to_dict()["answers"]
    assert project.compare("old")[0].to_frame("worse_queries")["after"].tolist() == [0.0] * 3
    with pytest.raises(InputError, match="Choose from: systems, differences, answers"):
        report.to_frame("notes")


def test_results_without_a_project_are_tables_too(judge):
    checked = ragjury.verify([{"claim": "It is red.", "evidence": "It is red."}], judge=judge).to_frame()
    assert checked["supported"].tolist() == [True]
    rows = [{"judge": n % 2, "human": n % 2 if n < 20 else None} for n in range(40)]
    found = ragjury.calibrate(rows, judge_column="judge", human_column="human").to_frame()
    assert found["labels"].tolist() == [20]


def test_every_tabular_result_has_its_main_table():
    import ragjury.project  # noqa: F401

    for kind in Tabular.__subclasses__():
        blank = object.__new__(kind)
        vars(blank).update(dict.fromkeys(kind.__dataclass_fields__, ()))
        assert len(blank.to_frame().columns) > 1, kind


def test_pandas_is_not_imported_before_it_is_needed():
    code = "import sys, ragjury.project; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
