"""What a head is told of a verdict."""

import pytest

from ragjury.judges.default import DefaultJudge
from ragjury.judges.trained.heads import FEATURES, features_of
from ragjury.records import Check, Segment, Source
from tests.judges.recordings import source
from tests.judges.scripted import QuotingModel, TopicEmbedder, check

ROWS = "| Year | Revenue | Cost |", "| 2022 | 10 | 4 |", "| 2023 | 12 | 5 |"
TABLE = Source.from_text("a", "\n".join([ROWS[0], "|---|---|---|", *ROWS[1:]]))
STARTS = 100, 126, 144
PDF = source(
    *(Segment("", row, at, at + len(row), page=1) for row, at in zip(ROWS, STARTS, strict=True)), kind="pdf"
)


def judge(lenient=False):
    return DefaultJudge(QuotingModel(lenient=lenient), QuotingModel(lenient=lenient), TopicEmbedder())


def features(asked, lenient=False):
    (verdict,) = judge(lenient).judge_any_evidence([asked])
    return verdict, dict(zip(FEATURES, features_of(asked, verdict), strict=True))


@pytest.mark.parametrize("table", [TABLE, PDF])
def test_a_cell_counts_with_its_row_and_column(table):
    verdict, found = features(Check.support("Revenue in 2023 was 12.", [table], "together"), lenient=True)
    assert [segment.text for segment in verdict.segments] == ["12"]
    assert found["unstated_number"] == 0 and found["words_in_segments"] > 1


@pytest.mark.parametrize(
    ("claim", "objection"),
    [("The fee is 5 euros.", 0), ("The fee is waived.", 0), ("The fee is 7 euros.", 1)],
)
def test_a_mere_lack_of_support_is_no_objection(claim, objection):
    assert features(check(claim, "The fee is 5 euros."))[1]["gave_objection"] == objection
