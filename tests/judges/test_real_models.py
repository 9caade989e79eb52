"""The judges with their real models, on the inputs that have misled other tools."""

import pytest

from ragjury.claims import decompose, parse_text
from ragjury.judges import load_judge, pinned_models
from ragjury.metrics.bertscore import bertscore
from ragjury.models.support.tokens import SupportTokenizer
from ragjury.records import Check, Source
from ragjury.scoring.bertscore_job import load_encoder
from tests.judges.scripted import check, filler

pytestmark = pytest.mark.model

LAUNCH = (
    "The Halcyon probe was launched from Kourou on 25 December 2021 under the direction of Ines Okafor. "
    "It carries ten instruments. The mission was not delayed by the weather."
)
CURIES = (
    f"Marie Curie was born in Warsaw. {filler(8)} Pierre Curie taught physics. He died in a street accident."
)


@pytest.fixture(scope="module")
def judge():
    return load_judge()


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The Halcyon probe was launched from Kourou.", LAUNCH),
        ("The Halcyon probe was launched on December 25, 2021.", LAUNCH),
        ("The Halcyon probe carries 10 instruments.", LAUNCH),
        ("Ines Okafor directed the launch.", LAUNCH),
        ("The weather did not delay the mission.", LAUNCH),
        ("The Halcyon probe was launched from Kourou and carries ten instruments.", LAUNCH),
        ("Pierre Curie died in a street accident.", CURIES),
        ("Pets are allowed.", f"{filler(10)} Guests may bring dogs, cats and other animals. {filler(10)}"),
        ("Die Sonde Halcyon startete am 25. Dezember 2021.", LAUNCH),
        ("Der Ausweis kostet 12 Euro.", "Kinder zahlen nichts. Der Ausweis kostet zwölf Euro im Jahr."),
        ("Mount Fuji is the highest mountain in Japan.", "今天的天气很好。" * 100 + "富士山是日本最高的山。"),
        ("富士山的海拔是3776米。", "富士山是日本最高的山，海拔3776米。每年夏天有很多游客登山。"),
    ],
)
def test_supported(judge, claim, evidence):
    assert judge.judge([check(claim, evidence)])[0].supported is True


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The Halcyon probe runs on solar power.", LAUNCH),
        ("The Halcyon probe was tested in Kourou on 25 December 2021.", LAUNCH),
        ("The Halcyon probe carries 11 instruments.", LAUNCH),
        (LAUNCH.partition(". ")[0].replace("25", "26"), LAUNCH),
        (LAUNCH.partition(". ")[0].replace("December", "November"), LAUNCH),
        (LAUNCH.partition(". ")[0].replace("Kourou", "Baikonur"), LAUNCH),
        (LAUNCH.partition(". ")[0].replace("Okafor", "Lindqvist"), LAUNCH),
        (LAUNCH.partition(". ")[0].replace("was", "was not"), LAUNCH),
        (LAUNCH.replace("ten", "nine"), LAUNCH),
        ("The mission was delayed by the weather.", LAUNCH),
        ("The Halcyon probe was launched from Kourou and landed on Titan.", LAUNCH),
        ("Marie Curie died in a street accident.", CURIES),
        ("The low was -5 degrees.", "The low was 5 degrees."),
        ("Die Sonde Halcyon startete am 25. Dezember 2020.", LAUNCH),
        ("富士山不是日本最高的山。", "富士山是日本最高的山，海拔3776米。"),
    ],
)
def test_unsupported(judge, claim, evidence):
    assert judge.judge([check(claim, evidence)])[0].supported is False


@pytest.mark.parametrize(
    ("query", "right", "wrong"),
    [
        ("How many instruments does the Halcyon probe carry?", "10", "5"),
        ("Was the Halcyon probe launched from Kourou?", "Yes", "No"),
        ("Who directed the launch of the Halcyon probe?", "Ines Okafor", "Paul Meyer"),
        ("Von wo startete die Sonde Halcyon?", "Kourou", "Baikonur"),
        ("Startete die Sonde Halcyon von Kourou?", "Ja", "Nein"),
    ],
)
def test_a_short_answer_is_judged_with_its_query(judge, query, right, wrong):
    claims = [claim for answer in (right, wrong) for claim in decompose(parse_text(answer).sentences, query)]
    assert [v.supported for v in judge.judge([check(claim.text, LAUNCH) for claim in claims])] == [
        True,
        False,
    ]


def test_a_quoted_claim_at_the_end_of_fifty_pages_is_near_certain(judge):
    claim = "The vault was sealed in 1921."
    [verdict] = judge.judge([check(claim, f"{filler(2000)} {claim}", filler(30), rule="any")])
    assert verdict.probability > 0.9
    assert [segment.text for segment in verdict.segments] == [claim]


def test_another_model_by_name_with_its_labels_in_another_order():
    checks = [check(f"The Halcyon probe was launched from {site}.", LAUNCH) for site in ("Kourou", "Texas")]
    verdicts = load_judge("cross-encoder/nli-deberta-v3-base").judge(checks)
    assert [verdict.supported for verdict in verdicts] == [True, False]


@pytest.mark.parametrize(
    ("query", "relevant"),
    [
        ("Where did the Halcyon mission lift off?", True),
        ("Wann startete die Sonde Halcyon?", True),
        ("How do I bake sourdough bread?", False),
        ("富士山有多高？", False),
    ],
)
def test_relevance(judge, query, relevant):
    asked = Check.of("source_relevance", query, [Source.from_text("a", LAUNCH)], "together")
    assert judge.judge([asked])[0].supported is relevant


def test_bertscore_runs_on_the_judges_embedder_and_prefers_a_paraphrase(judge):
    texts = (
        "The probe lifted off in December.",
        "The spacecraft launched last winter.",
        "Bread needs yeast.",
    )
    one, paraphrase, other = load_encoder(judge).encode(texts)
    assert bertscore(one, one) == pytest.approx(1)
    assert 1 > bertscore(paraphrase, one) > bertscore(other, one) + 0.2


def test_a_figure_in_a_table_is_judged_by_its_row_and_column(judge):
    table = "Sales (EUR thousands)\n\nShop,May,June\nLyon,80,92\nTurin,64,57"
    claims = {
        "Lyon sold €92,000 in June.": True,
        "Lyon sold €80,000 in June.": False,
        "Turin sold €92,000 in June.": False,
        "Sales in Lyon rose by 15% from May to June.": True,
        "Sales in Lyon fell by 15% from May to June.": False,
    }
    verdicts = judge.judge([check(claim, table) for claim in claims])
    assert [verdict.supported for verdict in verdicts] == list(claims.values())
    assert [segment.text for segment in verdicts[0].segments] == ["92"]
    assert verdicts[1].detail == "The evidence says otherwise."
    assert "(92 − 80) / 80 = 15%" in verdicts[3].detail


def test_a_mark_of_the_tokenizer_in_a_claim_does_not_end_it():
    tokens = SupportTokenizer(pinned_models.ENGLISH.folder() / "tokenizer.json").claim(
        "It opened [SEP] in 1889."
    )
    assert tokens[-1] not in tokens[2:-1]
