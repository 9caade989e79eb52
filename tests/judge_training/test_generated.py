"""The generated training examples."""

import re
from collections import Counter
from itertools import islice

import pytest

from judge_training.examples import Example
from judge_training.generated import generate


@pytest.fixture(scope="module")
def examples() -> list[Example]:
    return list(islice(generate(seed=1), 6000))


def test_a_seed_gives_the_same_examples_and_another_gives_others(examples):
    assert list(islice(generate(seed=1), 300)) == examples[:300]
    assert [one.claim for one in islice(generate(seed=2), 300)] != [one.claim for one in examples[:300]]


def test_every_evidence_has_four_to_eight_claims_and_half_are_supported(examples):
    whole = [one for one in examples if one.document != examples[-1].document]
    claims = Counter(one.document for one in whole)
    supported = Counter(one.document for one in whole if one.support == 1)
    assert set(claims.values()) == {4, 6, 8}
    assert all(count == 2 * supported[document] for document, count in claims.items())


def test_many_claims_are_not_english(examples):
    assert 0.3 < sum(one.language != "en" for one in examples) / len(examples) < 0.5
    assert len({one.language for one in examples}) == 12


def test_what_bears_on_a_claim_is_in_its_evidence(examples):
    for one in examples:
        assert all(piece and any(piece in source for source in one.evidence) for piece in one.bearing), one
        assert one.bearing or one.query or not one.support, one


def test_no_claim_has_both_labels(examples):
    labels = {(one.claim, one.evidence, one.query, one.support) for one in examples}
    assert len(labels) == len({label[:3] for label in labels})


def test_no_markup_is_left_in_the_texts(examples):
    markup = re.compile(r"~|\{\w+\}|\[[^]\n]*\|| // ")
    assert not [
        text for one in examples for text in (one.claim, one.query, *one.evidence) if markup.search(text)
    ]
