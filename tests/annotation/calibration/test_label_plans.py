import pytest

from ragjury.annotation.calibration.trust_results import LabellingPlan
from tests.annotation.world import annotate, truth


def follow(project, plan, opinion=truth):
    project.labels.start_session("info_p", plan.systems, labels=plan.labels, overlap=0, seed=1)
    return annotate(project, opinion=opinion)


def test_the_first_plan_is_the_default_and_then_the_open_draw(scored):
    assert scored.labels.trust("info_f1").to_start == LabellingPlan(("sys",), 50, 100)
    scored.labels.start_session("info_p", labels=30, overlap=0)
    annotate(scored, count=4)
    assert scored.labels.trust("info_p").to_start == LabellingPlan(("sys",), 30, 26)


def test_a_plan_asks_for_the_labels_that_it_says_and_makes_up_for_skipped_checks(scored):
    follow(
        scored,
        LabellingPlan(("sys",), 30, 30),
        lambda claim: "cant_tell" if "pink" in claim else truth(claim),
    )
    before = scored.labels.trust("info_p", width=0.5)
    (own,) = before.systems
    assert before.to_start is None and not own.narrow and own.score.skipped > 0
    assert len(follow(scored, before.to_narrow)) == before.to_narrow.more
    assert scored.labels.trust("info_p").systems[0].labels == pytest.approx(own.for_width, abs=5)
    # A quarter of the checks is skipped, and no number of labels narrows that.
    assert scored.labels.trust("info_p", width=0.15).systems[0].for_width is None
    wide = scored.labels.trust("info_p", width=0.9)
    assert wide.systems[0].narrow and wide.to_narrow is None


def test_a_lenient_judge_has_a_bias_and_an_irrelevant_one_does_not_help(scored):
    follow(
        scored,
        LabellingPlan(("sys",), 60, 60),
        lambda claim: truth("red" if int(claim.split()[1]) % 2 else ""),
    )
    (own,) = scored.labels.trust("info_p").systems
    assert own.bias.value == pytest.approx(0.75 - own.score.value) and own.bias.low > 0
    assert own.helps is False
