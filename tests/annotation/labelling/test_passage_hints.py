import pytest

from ragjury.annotation.labelling.passage_hints import likely
from ragjury.records import Check, Segment, Source, Verdict

RED, BLUE = Source.from_text("a", "Gate 1 is red."), Source.from_text("b", "Blue.")


@pytest.mark.parametrize(
    ("kind", "pointed_at"), [("each_source", [BLUE]), ("citation", [BLUE]), ("support", [])]
)
def test_the_likely_passage_does_not_tell_a_no_from_a_yes(kind, pointed_at):
    def hint(supported, sources):
        segments = tuple(Segment(source.digest, source.text, 0, len(source.text)) for source in sources)
        return likely(check, Verdict(check.id, "ok", supported, float(supported), segments))

    check = Check.of(kind, "Gate 1 is red.", [RED, BLUE], "together")
    assert hint(False, pointed_at) == hint(True, [RED]) == Segment(RED.digest, RED.text, 0, len(RED.text))


@pytest.mark.parametrize("figure", [400, 500, 900])
def test_the_likely_cell_is_the_one_that_the_claim_is_about_whatever_its_figure_and_verdict(figure):
    table = Source.from_text("a", "| Item | 2023 | 2024 |\n|-|-|-|\n| Revenue | 400 | 500 |\n| Tax | 7 | 9 |")
    check = Check.of("support", f"Revenue in 2024 was {figure}.", [table], "together")
    verdict = Verdict(check.id, "ok", figure == 500, 0.5, (Segment(table.digest, "Item", 2, 6),))
    assert likely(check, verdict).text == "500"
