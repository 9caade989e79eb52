"""Right refusals and other sets of queries fail no gate, and hide no worse system."""

import pytest

from ragjury.reports.requested_analyses import ReportRequest
from tests.reports.conftest import gate
from tests.reports.test_losses import JUDGE, WAYS, scored, whole


def outcomes(project, **flags):
    return {one.system: one.outcome for one in project.review(ReportRequest(**flags)).gates}


@pytest.mark.parametrize("way", ["refused", "sourceless"])
def test_what_both_systems_leave_unanswered_is_right_unless_it_is_most(tmp_path, way):
    rows = [row | {"part": "a"} for row in whole(6)] + [WAYS[way](n) | {"part": "b"} for n in range(6, 9)]
    rows[5]["part"] = "b"
    project, limit = scored(tmp_path, {"main": rows, "new": rows}), ["faithfulness=0.9"]
    assert outcomes(project, fail_under=limit) == {"main": "passed", "new": "passed"}
    assert outcomes(project, fail_under=limit, baseline="main") == {"new": "passed"}
    assert outcomes(project, fail_under=limit, baseline="main", where={"part": "b"}) == {"new": "cannot_tell"}


def test_a_system_with_other_queries_is_no_measure(tmp_path):
    project = scored(tmp_path, {"north": whole(8), "south": whole(12)[8:]})
    assert outcomes(project, fail_under=["faithfulness=0.9"]) == {"north": "passed", "south": "passed"}
    assert project.standing("faithfulness").losses == ()


def test_extra_queries_do_not_fail_the_first_of_two(run, tmp_path):
    project = scored(tmp_path, {"main": whole(8), "new": whole(12)})
    assert run("--fail-under faithfulness=0.9 --fail-if-worse faithfulness", project).exit_code == 0
    assert "--baseline" in run("--fail-under faithfulness=0.9 --json", project).data["gates"][0]["message"]


def test_shared_refusals_that_score_0_leave_no_room_to_drop_a_wrong_answer(tmp_path):
    rows = [*(gate(n, "red", "tall", "old") for n in range(39)), *map(WAYS["refused"], range(39, 49))]
    wrong = [*rows, WAYS["wrong"](49)]
    project = scored(tmp_path, {"main": wrong, "same": wrong, "fewer": rows}, "info_f1,info_f1_pooled")
    for limit in ("info_f1=0.79", "info_f1_pooled=0.875"):
        found = outcomes(project, baseline="main", fail_under=[limit])
        assert found == {"same": "under", "fewer": "cannot_tell"}
    assert outcomes(project, baseline="main", fail_under=["info_f1_pooled=0.86"])["same"] == "passed"


def test_a_refusal_ranks_between_a_wrong_answer_and_a_right_one(run, tmp_path):
    systems = {"main": "refused", "same": "refused", "invents": "wrong"}
    rows = {name: [*whole(6), *map(WAYS[way], range(6, 10))] for name, way in systems.items()}
    project = scored(tmp_path, rows | {"answers": [*whole(9), WAYS["wrong"](9)]})
    data = run("--baseline main --fail-if-worse faithfulness --json", project).data
    assert [row["passed"] for row in data["gates"]] == [True, False, True]
    assert data["comparisons"][1]["headline"] == "invents answers poorly on Faithfulness where main refuses"
    assert data["gates"][1]["queries"] == ["q6", "q7", "q8", "q9"]
    data = run("--baseline main --system invents --json", project).data
    assert data["standing"]["headline"] == data["comparisons"][0]["headline"]


def test_an_answer_is_lost_even_if_its_query_has_no_reference(tmp_path):
    rows = [*whole(4), *(row | {"reference": None, "reference_claims": None} for row in whole(8)[4:])]
    empty = [*rows[:4], *(row | {"answer": "", "claims": []} for row in rows[4:])]
    project = scored(tmp_path, {"main": rows, "same": rows, "missing": rows[:4], "empty": empty}, "info_f1")
    for flags in ({"fail_under": ["info_f1=0.3"]}, {"fail_if_worse": ["info_f1"]}):
        found = outcomes(project, baseline="main", **flags)
        assert found == {"same": "passed", "missing": "cannot_tell", "empty": "cannot_tell"}


def test_a_refusal_is_right_where_the_reference_refuses(tmp_path):
    def rows(way):
        reference = {"reference": "The documents do not say.", "reference_claims": None}
        return [*whole(6), *(WAYS[way](n) | reference for n in range(6, 10))]

    flags = {"fail_under": ["faithfulness=0.9"]}
    assert outcomes(scored(tmp_path / "alone", {"new": rows("refused")}), **flags) == {"new": "passed"}
    project = scored(tmp_path, {"main": rows("wrong"), "new": rows("refused")})
    gates = project.review(ReportRequest(baseline="main", fail_if_worse=["faithfulness"], **flags)).gates
    assert [(one.passed, one.lost) for one in gates] == [(True, 0)] * 2


def test_the_leaderboard_says_who_left_queries_unanswered(tmp_path):
    project = scored(tmp_path, {"main": whole(8), "few": whole(3), "other": whole(12)[8:]})
    (warning,) = project.arena.rank().warnings
    assert warning.startswith("few has no answer to 5 of the 8 queries")


def test_the_diagnosis_marks_an_overruled_claim(tmp_path):
    project = scored(tmp_path, {"new": [gate(0, "pink", "wet")]}, "info_p,faithfulness")
    project.labels.overrule(
        project.inspect("new", "q0").claims[0].findings["faithfulness"].check_id, "supported"
    )
    rows = project.diagnosed_claims("new", "invented").rows
    assert [row.overruled for row in rows] == ["Overruled: in a source", ""]


def test_dropping_answers_that_people_found_wrong_does_not_raise_a_calibrated_score(tmp_path, load, project):
    rows = [gate(n, "red") for n in range(100)]
    load(*(row | {"system": name} for name in ("main", "new") for row in rows))
    project.score("faithfulness", judge=JUDGE)
    labels = [f"new,q{n},faithfulness,Gate {n} is red,{int(n > 3)}" for n in range(40)]
    (tmp_path / "labels.csv").write_text("\n".join(["system,query_id,metric,claim,label", *labels]))
    project.labels.import_files(tmp_path / "labels.csv", annotator="model", random_sample=True)
    flags = {"baseline": "main", "fail_under": ["faithfulness=0.91"]}
    assert outcomes(project, **flags) == {"new": "under"}
    load(*(row | {"system": "new"} for row in rows[2:]), replace=True)
    project.score("faithfulness", judge=JUDGE)
    assert outcomes(project, **flags) == {"new": "cannot_tell"}
