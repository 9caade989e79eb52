import math

import pytest

from ragjury.models import understand_labels
from ragjury.records import ModelError


def config(*labels):
    return {"id2label": {str(i): label for i, label in enumerate(labels)}}


@pytest.mark.parametrize(
    ("labels", "support", "contradiction"),
    [
        (("entailment", "neutral", "contradiction"), 0, 2),
        (("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), 2, 0),
        (("contradiction", "entailment", "neutral"), 1, 0),
        (("REFUTES", "NOT ENOUGH INFO", "SUPPORTS"), 2, 0),
        (("entailment", "not_entailment"), 0, None),
        (("not_entailment", "entailment"), 1, None),
        (("supported", "unsupported"), 0, None),
        (("Not Supported", "Supported"), 1, None),
        (("hallucinated", "consistent"), 1, None),
        (("not_hallucinated", "hallucinated"), 0, None),
        (("LABEL_0", "LABEL_1"), 1, None),
        (("0", "1"), 1, None),
        (("LABEL_0",), 0, None),
    ],
)
def test_the_supported_class_is_found(labels, support, contradiction):
    found = understand_labels("m", config(*labels))
    assert (found.support, found.contradiction) == (support, contradiction)


def test_a_configuration_without_names_has_two_classes():
    assert understand_labels("m", {}).support == 1


@pytest.mark.parametrize(
    "labels",
    [("NEGATIVE", "POSITIVE"), ("LABEL_0", "LABEL_1", "LABEL_2"), ("hallucination",), ("yes", "true")],
)
def test_labels_that_would_need_a_guess_are_refused_by_name(labels):
    with pytest.raises(ModelError, match=f"which label of m .* {', '.join(labels)}"):
        understand_labels("m", config(*labels))


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(ModelError, match="GPT2LMHeadModel, not a sequence classifier"):
        understand_labels("m", {"architectures": ["GPT2LMHeadModel"]})


def test_readings_are_the_log_odds_of_the_softmax():
    labels = understand_labels("m", config("contradiction", "entailment", "neutral"))
    reading = labels.read([math.log(0.1), math.log(0.6), math.log(0.3)])
    assert reading.support == pytest.approx(math.log(0.6 / 0.4))
    assert reading.contradiction == pytest.approx(math.log(0.1 / 0.9))
