"""ROUGE and BERTScore: values that are computed, not judged."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from ragjury import ModelError
from ragjury.metrics import METRICS, Case
from ragjury.metrics.bertscore import bertscore
from ragjury.models.token_encoder import Tokens
from ragjury.records import Answer, Reference
from ragjury.scoring import bertscore_job
from ragjury.scoring.decompositions import NO_ACCOUNT
from tests.fakes import OverlapJudge, WordEncoder
from tests.models.tiny import save_classifier

NAMES = {"rouge1": "rouge1", "rouge2": "rouge2", "rouge_l": "rougeL"}
ORACLE = RougeScorer(list(NAMES.values()), use_stemmer=False)


def rouge(answer, reference):
    case = Case(Answer("", "", "", answer, (), reference=Reference(reference)), NO_ACCOUNT, NO_ACCOUNT)
    return [METRICS[name].terms(case)[0].value for name in NAMES]


def test_worked_example():
    assert rouge("In 1932 the bridge opened [1].", "The bridge opened in March 1932.") == pytest.approx(
        [10 / 11, 4 / 9, 6 / 11]
    )


TEXTS = st.lists(st.sampled_from(["The", "of", "cats", "cat", "U.S.", "3.50", "it's", "a_b", "—", "\n"]))


@given(TEXTS.map(" ".join), TEXTS.map(" ".join))
def test_english_equals_rouge_score(answer, reference):
    answer, reference = f"{answer} café", f"It is in the Québécois café {reference}"
    expected = ORACLE.score(reference, answer)
    assert rouge(answer, reference) == pytest.approx([expected[name].fmeasure for name in NAMES.values()])


@pytest.mark.parametrize(
    ("text", "other", "shared"),
    [
        ("富士山很高。", "泰山很高。", 2 / 3),
        ("Мост открыт зимой.", "мост закрыт зимой", 2 / 3),
        ("Ça été à Évian.", "Ça ôté à Évian.", 3 / 4),
        ("पुल खुला है", "पुल बंद है", 2 / 3),
        ("The capital is 北京.", "The capital is 上海.", 3 / 5),
    ],
)
def test_other_languages_keep_their_words(text, other, shared):
    assert rouge(text, text) == [1, 1, 1]
    assert rouge(other, text)[0] == pytest.approx(shared)


def test_reasoning_does_not_count_and_nothing_scores_0():
    assert rouge("<think>Dogs bark.</think>Cats purr.", "Cats purr.") == [1, 1, 1]
    assert rouge("", "Cats purr.") == rouge("Cats purr.", "") == [0, 0, 0]


def test_the_published_wikivideo_scores(wikivideo, project, judge):
    project.import_files(*wikivideo.glob("predictions/*.json"), references=wikivideo / "references.json")
    rows = project.score(list(NAMES), judge=judge).answers
    assert len(rows) == 45
    for row in rows:
        published = json.loads((wikivideo / f"published_scores/{row.system}.rouge.json").read_bytes())
        assert row.value == pytest.approx(published[row.query_id][NAMES[row.metric]], abs=5e-5)


def test_bertscore_worked_example():
    answer = Tokens(np.array([[1, 0], [0.6, 0.8], [-1, 0]], np.float32), np.array([True, True, False]))
    reference = Tokens(np.array([[1, 0]], np.float32), np.array([True]))
    assert bertscore(answer, reference) == pytest.approx(2 * 0.8 / 1.8)
    assert bertscore(*WordEncoder().encode([""]), reference) == 0


def test_values_are_stored_compared_and_outlive_an_edit(load, project, judge, monkeypatch):
    for name, answer in (("old", "Gate {} is shut."), ("new", "Gate {} is open.")):
        rows = (
            {"query_id": n, "answer": answer.format(n), "reference": f"Gate {n} is open."} for n in range(20)
        )
        load(*rows, name=name)
    report = project.score("rouge1,bertscore", judge=judge)
    assert judge.asked == []
    assert [row.value for row in report.systems] == pytest.approx([0.75, 1] * 2)
    assert [(gap.value, gap.real) for gap in report.differences] == [(0.25, True)] * 2
    assert "|method:words|" in report.systems[-1].signature and "judge" not in report.systems[-1].signature

    monkeypatch.delattr(WordEncoder, "encode")
    project.labels.edit_claim("old", "0", "prediction", "Gate 0 is shut.", ["Gate 0 is closed."])
    assert project.report("rouge1,bertscore").systems == report.systems


def test_a_backbone_that_cannot_load_is_a_counted_failure(load, project, judge, monkeypatch):
    class Absent(WordEncoder):
        def encode(self, text):
            raise ModelError("offline")

    load({"answer": "Cats purr.", "reference": "Cats purr."})
    with monkeypatch.context() as patched:
        patched.setattr(bertscore_job, "default_encoder", lambda _: Absent())
        report = project.score(judge=judge)
    assert {row.metric: row.value for row in report.systems if row.failed} == {"bertscore": None}
    assert "BERTScore" in report.notes[0]
    assert project.score("bertscore", judge=OverlapJudge()).systems[0].value == 1


def test_another_backbone_reads_a_long_text_to_its_end(load, project, judge, tmp_path, monkeypatch):
    folder = save_classifier(tmp_path / "tiny", max_position_embeddings=16)
    load({"answer": "a " * 99 + "b", "reference": "a " * 99 + "c"})
    project.score("bertscore", judge=judge)
    monkeypatch.setenv(bertscore_job.VARIABLE, f"{folder}:1")
    assert bertscore_job.load_encoder(judge).encode(["a " * 100])[0].own.sum() == 100
    (total,) = project.score("bertscore", judge=judge).systems
    assert 0.9 < total.value < 0.9999 and "|method:tiny@" in total.signature and ":1|" in total.signature
    monkeypatch.setenv(bertscore_job.VARIABLE, f"{folder}:3")
    with pytest.raises(ModelError, match=r"RAGJURY_BERTSCORE.*layers 1 to 2"):
        project.score("bertscore", judge=judge)


def test_a_backbone_needs_no_pooler(load, project, judge, tmp_path, monkeypatch):
    folder = save_classifier(tmp_path / "tiny", kind="roberta")
    load({"answer": "a b", "reference": "a b"})
    monkeypatch.setenv(bertscore_job.VARIABLE, str(folder))
    assert project.score("bertscore", judge=judge).systems[0].value == pytest.approx(1)
