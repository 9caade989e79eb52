import pytest

from ragjury.records.headline import Headline, span


def test_names_are_filled_in_and_never_read_as_places():
    headline = Headline("{0} beats {1}", "{1} is second.", ("{1}", "--replace"))
    assert str(headline) == "{1} beats --replace. --replace is second."


@pytest.mark.parametrize(
    ("low", "high", "signed", "said"),
    [
        (-0.001, 0.5, False, "0.00 to 0.50"),
        (-0.2, 0.1, True, "-0.20 to +0.10"),
        (0.0002, 0.1, True, "+0.001 to +0.10"),
        (-0.1, -0.003, True, "-0.10 to -0.003"),
    ],
)
def test_an_interval_that_leaves_out_zero_does_not_read_as_zero(low, high, signed, said):
    assert span(low, high, signed) == said
