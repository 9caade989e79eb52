"""What the default judge does around its model, which is scripted here."""

from types import SimpleNamespace

import pytest

from ragjury.judges.default import DefaultJudge
from ragjury.judges.support import chunk_search, premise
from ragjury.judges.support.chunks import LONGEST_CHUNK, chunks_of
from ragjury.judges.support.evidence_marks import find_marks
from ragjury.judges.user_turns import with_user
from ragjury.models.support.support_model import SupportReading
from ragjury.records import Check, Source
from ragjury.text.language import suits_english_model
from ragjury.text.statements import statements
from tests.judges.scripted import QuotingModel, TopicEmbedder, check, filler

TABLE = """Results (USD millions)

| Item | 2023 | 2024 |
|---|---|---|
| Revenue | 400 | 500 |
| Tax | 36 | 55 |"""
CODE = "Create it with `Client(api_key=key, timeout=30)`. See https://example.com/docs for more."


@pytest.fixture
def model():
    return QuotingModel(lenient=True)


@pytest.fixture
def judge(model):
    return DefaultJudge(model, model, TopicEmbedder("physician doctor", "automobile car"))


@pytest.mark.parametrize(
    ("claim", "evidence", "named"),
    [
        ("Revenue in 2024 was $520 million.", TABLE, "520"),
        ("Revenue in 2024 was $500 billion.", TABLE, "500"),
        ("Revenue grew by 20% from 2023 to 2024.", TABLE, "20%"),
        ("Growth = (500 - 400) / 400 = 30%", TABLE, "25"),
        ("Create it with `Client(api_key=key, deadline=30)`.", CODE, "deadline"),
        ("See https://example.com/doc for more.", CODE, "https://example.com/doc"),
    ],
)
def test_a_wrong_number_or_name_is_rejected_whatever_the_model_says(judge, claim, evidence, named):
    [verdict] = judge.judge([check(claim, evidence)])
    assert verdict.supported is False and named in verdict.detail


def test_a_step_is_shown_to_the_model_and_given_as_the_reason(judge, model):
    [verdict] = judge.judge([check("Revenue had an increase of 25% from 2023 to 2024.", TABLE)])
    assert "is an increase of 25%" in model.asked[0][0]
    assert verdict.supported and "(500 − 400) / 400 = 25%" in verdict.detail
    assert [segment.text for segment in verdict.segments] == ["400", "500"]


def test_a_written_calculation_may_leave_out_the_scale_of_its_operands(judge):
    evidence = "Sales were $2.5 billion last year and $3 billion this year."
    right, invented = (
        check(f"Growth = ({new} - 2.5) / 2.5 = {rate}%", evidence) for new, rate in ((3, 20), (17.5, 600))
    )
    assert [verdict.supported for verdict in judge.judge([right, invented])] == [True, False]


def test_a_short_source_that_quotes_the_claim_is_tried_before_long_ones_that_resemble_it():
    model, claim = QuotingModel(), "The fee is 5 euros."
    decoys = [
        " ".join(f"The fee is not {word} {n}" + " euros." for word in ("in", "by", "at")) for n in "ABCDE"
    ]
    [verdict] = DefaultJudge(model, model, TopicEmbedder()).judge([check(claim, *decoys, claim, rule="any")])
    assert verdict.supported


def test_only_the_sentences_that_bear_on_a_claim_are_marked():
    model = QuotingModel()
    evidence = "The vault is old. The vault has a steel door. A guard sits outside."
    judge = DefaultJudge(model, model, TopicEmbedder())
    yes, unrelated = judge.judge(
        [check(claim, evidence) for claim in ("The vault is old.", "Bees make honey.")]
    )
    assert [segment.text for segment in yes.segments] == ["The vault is old."]
    assert (unrelated.supported, unrelated.segments) == (False, ())


def test_the_model_reads_what_the_user_said_without_its_label(judge, model):
    claim, rule = (
        "Your parcel came 45 days ago.",
        Source.from_text("a", "Parcels can be returned in 30 days."),
    )
    sources = with_user(claim, "My parcel came 45 days ago. Can I return it?", (), [rule])
    assert judge.judge([Check.support(claim, sources, "together")])[0].supported
    assert "The user says: My parcel came 45 days ago." in model.asked[0][0]
    assert "given fact" not in model.asked[0][0]


@pytest.mark.parametrize("sentences", [40, 400, 4000])
def test_a_paraphrase_with_no_word_in_common_is_read_in_a_source_of_any_length(judge, model, sentences):
    fact = "One doctor owned a car."
    judge.judge([check("Some physician had an automobile.", f"{filler(sentences)} {fact} {filler(50)}")])
    [(read, _)] = model.asked
    assert fact in read and len(read) < 1.1 * chunk_search.READ_WHOLE


def test_sources_too_large_to_keep_are_still_indexed_once_for_a_batch(monkeypatch, model):
    indexed = []
    monkeypatch.setattr(premise, "_REMEMBERED_CHARACTERS", 100)
    monkeypatch.setattr(
        chunk_search, "statements", lambda source: indexed.append(source) or statements(source)
    )
    books = [f"{filler(100)} Vault {name} was sealed." for name in "ABCD"]
    checks = [check(f"Vault {name} was sealed.", *books, rule="any") for name in "AB"]
    assert all(v.supported for v in DefaultJudge(model, model, TopicEmbedder()).judge(checks))
    assert len(indexed) == len(books)


def test_every_chunk_of_a_long_table_has_its_heading():
    rows = "".join(f"| Plant {n} | {n} | {n + 1} |\n" for n in range(200))
    read = statements(
        Source.from_text("", f"Output (tonnes)\n\n| Site | 2023 | 2024 |\n|---|---|---|\n{rows}")
    )
    chunks = chunks_of(read)
    assert tuple(s for chunk in chunks for s in chunk.statements if s) == read
    assert len(chunks) > 5
    assert all("tonnes" in chunk.lines[0] and chunk.size < 1.1 * LONGEST_CHUNK for chunk in chunks)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("The tower opened in 1889.", True),
        ("Dividend per share, 2020: 4.68 USD.", True),
        ("Café Velden serves Mexican food.", True),
        ("42%", True),
        ("Police Gold gilt nicht im Ausland und kostet mehr.", False),
        ("Altezza: 24 cm.", False),
        ("Mnara ulifunguliwa mwaka 1889.", False),
        ("富士山是日本最高的山。", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert suits_english_model(text) is english


def test_a_claim_or_evidence_in_another_language_goes_to_the_multilingual_model():
    english, other = QuotingModel(), QuotingModel()
    said, gesagt = "The tower is made of iron.", "Der Turm ist aus Eisen."
    DefaultJudge(english, other, TopicEmbedder()).judge(
        [check(said, said), check(said, gesagt), check(gesagt, said)]
    )
    assert (english.asked, other.asked) == ([(said, said)], [(gesagt, said), (said, gesagt)])


def test_a_batch_holds_many_checks_on_shared_evidence_and_few_on_evidence_of_their_own(judge):
    shared = [check(f"Claim {n}.", filler(40)) for n in range(300)]
    apart = [check("A claim.", f"{filler(40)} {n}") for n in range(300)]
    assert [c for batch in judge.batches(shared + apart) for c in batch] == shared + apart
    assert len(next(judge.batches(shared))) > 200 > 25 > len(next(judge.batches(apart)))


@pytest.mark.parametrize(
    ("other", "marked"),
    [
        ("Coaches leave from the forecourt.", False),
        ("The Kelby shuttle has night buses.", True),
        ("From Kelby the coaches leave.", True),
    ],
)
def test_a_line_of_another_source_is_not_marked_for_one_word_alone(other, marked):
    claim, best = "Night buses leave every 40 minutes.", "At Kelby they run every 40 minutes."
    sources = [Source.from_text("a", best), Source.from_text("b", other)]
    grounds = tuple((statement,) for source in sources for statement in statements(source))
    read = SimpleNamespace(passages=((best,), (other,)), grounds=grounds, working=SimpleNamespace(steps=()))
    found = find_marks(claim, read, SupportReading(6, -3, ((0.7,), (0.3,))))
    assert {segment.text for segment in found.segments} == ({best, other} if marked else {best})
