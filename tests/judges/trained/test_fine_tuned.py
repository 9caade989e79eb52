"""What a trained judge reads, and what it leaves to the default judge."""

from threading import Event

import pytest

from ragjury.judges.trained.criterion_model import CriterionModel, inputs_of
from ragjury.judges.trained.fine_tuned import TrainedJudge
from ragjury.models import SupportOdds, find_checkpoint
from ragjury.records import CRITERIA, Source, Triple
from ragjury.records.criteria import criterion_check
from tests.fakes import OverlapJudge, words
from tests.judges.recordings import SeeingJudge, said, source
from tests.judges.scripted import TopicEmbedder, filler
from tests.models.tiny import save_classifier

FACT = "The Halcyon probe left Kourou in 2021."
QUERY = "Halcyon probe left Kourou?"


class WordModel(CriterionModel):
    """Reads 512 letters, and says yes if the shorter text's words are all in the longer."""

    def _infer(self, pairs):
        assert all(len(self._encode(pair)["input_ids"]) <= 512 for pair in pairs)
        ordered = (sorted(pair, key=len) for pair in pairs)
        return [SupportOdds(3.0 if words(short) <= words(long) else -3.0) for short, long in ordered]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return WordModel(find_checkpoint(str(save_classifier(tmp_path_factory.mktemp("tiny")))))


def trained(model, criteria=CRITERIA, deputy=None):
    deputy = deputy or OverlapJudge()
    deputy.embedder = TopicEmbedder()
    return TrainedJudge(dict.fromkeys(criteria, model), deputy)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_end_of_one_of_many_long_sources_is_found(model, criterion):
    sources = [Source.from_text(str(n), f"{filler(40 + n)} {FACT * (n == 2)}") for n in range(4)]
    (verdict,) = trained(model).judge([criterion_check(criterion, QUERY, FACT, sources)])
    assert verdict.supported
    (segment,) = (segment for segment in verdict.segments if segment.text == FACT)
    assert segment.source == sources[2].digest and sources[2].text[segment.start : segment.end] == FACT


def test_a_long_answer_is_read_to_its_last_claim(model):
    passage = " ".join(f"Gate {n} opens at dawn." for n in range(40))
    checks = [Triple("When?", passage, f"{passage} {end}").check("answer_faithfulness") for end in ("", FACT)]
    faithful, unfaithful = trained(model).judge(checks)
    assert faithful.supported and unfaithful.supported is False and "Halcyon" in unfaithful.detail


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "text", ["word " * 150, "长" * 600, "\ud83d [SEP] " * 90], ids=["run-on", "zh", "odd"]
)
def test_every_input_fits_the_model(model, criterion, text):
    passage = Source.from_text("a", text.encode(errors="replace").decode())
    inputs = inputs_of(criterion_check(criterion, text, text, [passage]), model, TopicEmbedder())
    assert all(model.fits(*one.pair) for one in inputs) and (inputs or criterion == "answer_faithfulness")


def test_a_follow_up_is_also_read_after_the_question_before_it(model):
    turns = ("user: What is Halcyon?", "assistant: A probe.")
    check = Triple("When did it leave?", FACT, turns=turns).check("context_relevance")
    queries = [one.pair[0] for one in inputs_of(check, model, TopicEmbedder())]
    assert queries == ["When did it leave?", "What is Halcyon? When did it leave?"]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_recording_is_judged_by_its_words_and_the_moment_is_given(model, criterion):
    recording = source(said(0, 4, "Good evening to everyone."), said(30, 34, FACT), kind="audio")
    judge = trained(model, deputy=SeeingJudge())
    (verdict,) = judge.judge([criterion_check(criterion, QUERY, FACT, [recording])])
    assert verdict.supported and 30 <= verdict.segments[0].start < 34 and not judge.base.asked


def test_a_failure_stays_with_its_check(model, monkeypatch):
    read = model.read
    monkeypatch.setattr(model, "read", lambda pairs: 1 / 0 if "boom" in str(pairs) else read(pairs))
    verdicts = trained(model).judge([Triple(q, FACT).check("context_relevance") for q in ("boom", QUERY)])
    assert [verdict.status for verdict in verdicts] == ["failed", "ok"]


def test_the_default_judge_is_never_asked_a_check_twice(model, project, load, judge):
    row = {"query": QUERY, "answer": FACT, "sources": [{"id": "a", "text": FACT}]}
    load(row)
    project.score("faithfulness", judge=judge)
    load(row | {"answer": "It was blue."}, name="other")
    own = trained(model, ["context_relevance"], judge)
    assert project.estimate("faithfulness", judge=own).checks == 1
    report = project.score("faithfulness,context_relevance", judge=own)
    assert all("trained-1" in score.signature and score.scored == 1 for score in report.systems)
    project.score("faithfulness", judge=judge)
    assert [check.kind for check in judge.asked] == ["support", "support"]


def test_what_it_had_asked_before_a_cancel_shows(model, project, load):
    cancel = Event()
    judge = trained(model, ["context_relevance"])
    judge.base.batch_size = 2
    load(*({"query_id": f"q{n}", "answer": f"Gate {n} is red.", "reference": "It is red."} for n in range(6)))
    report = project.score(
        "info_p", judge=judge, cancel=cancel, progress=lambda _: judge.base.asked and cancel.set()
    )
    assert (report.judge, report.systems[0].scored, report.systems[0].pending) == (judge.signature, 2, 4)
