"""An adapter is trained in padded batches and used without them, so the two must agree."""

import numpy as np
import pytest
from safetensors.torch import load_file

from judge_training import fit, objective
from judge_training.calibration import Calibration
from judge_training.samples import Case, Sample
from judge_training.written import claims_of
from ragjury.models import find_checkpoint
from ragjury.models.support import second_pass
from ragjury.models.support.support_model import SupportModel
from ragjury.models.support.tokens import SupportTokenizer
from tests.models.tiny import DEBERTA, save_classifier

PASSAGES = [("a b.", "c."), ("d e f g.",), ("h.", "i j.")]


def test_a_trained_and_saved_adapter_reads_as_it_did_in_training(tmp_path, monkeypatch):
    monkeypatch.setenv("RAGJURY_PRECISION", "float32")
    monkeypatch.setattr(objective, "has_quick_bf16", lambda device: False)
    monkeypatch.setattr(fit, "BATCH", 2)
    monkeypatch.setattr(second_pass, "_SURE", 1000)
    base = find_checkpoint(str(save_classifier(tmp_path, **DEBERTA, initializer_range=0.2)))
    tokenizer = SupportTokenizer(tmp_path / "tokenizer.json")
    asked = {"a": (0,), "d e": (0, 1), "z": (1,), "i j h": (2,), "y z": (2, 0)}
    cases = {
        claim: Case(
            tokenizer.claim(claim), seen, float("z" not in claim), False, frozenset({(seen[0], 0)}), 1, "set"
        )
        for claim, seen in asked.items()
    }
    passages, every = tuple(map(tokenizer.passage, PASSAGES)), tuple(cases.values())
    samples = [Sample(passages[:2], every[:3], False), Sample(passages, every[3:], False)]
    trained = fit.train(base, [*samples * 60, Sample(passages, every, True)], rate=3e-3)
    judged, odds = trained.judge(samples)
    assert [value > 0 for value in odds[:, 0]] == [case.support == 1 for case in judged]

    calibration = Calibration((0.5, 0.2), 1.0, (0.7, 0.1))
    fit.save(trained.weights, calibration, tmp_path / "adapter")
    readings = SupportModel(base, tmp_path / "adapter").read(
        [(claim, tuple(PASSAGES[place] for place in seen)) for claim, seen in asked.items()]
    )
    expected = [calibration.log_odds(odds)[judged.index(case)] for case in every]
    assert [reading.support for reading in readings] == pytest.approx(expected, abs=0.01)
    assert not any("word_embeddings" in name for name in load_file(tmp_path / "adapter"))


def test_calibration_weighs_sets_and_labels_alike():
    def case(origin, support):
        return Case((), (), support, None, frozenset(), 1, origin)

    rows = [(1.0, 3.0)] * 30 + [(1.0, 1.0)] * 10 + [(0.0, 3.0)] + [(0.0, 1.0)] * 3
    odds = np.array([(odds, 0) for _, odds in rows])
    calibration = Calibration.fit([case("a", support) for support, _ in rows], odds)
    # With both labels weighted alike, three in four are supported at 3, and one in four at 1.
    assert calibration.log_odds(np.array([(3, 0), (1, 0)])) == pytest.approx([1.0986, -1.0986], abs=0.01)


def test_each_pair_of_braces_makes_one_unsupported_claim():
    assert list(claims_of("+ It is {red|blue}{~ and old}.")) == [
        ("It is red.", 1.0, None),
        ("It is blue.", 0.0, True),
        ("It is red and old.", 0.0, False),
    ]


def test_a_set_that_is_left_out_is_measured_and_not_trained_on(tmp_path, monkeypatch, capsys):
    base = find_checkpoint(str(save_classifier(tmp_path, **DEBERTA)))
    tokenizer = SupportTokenizer(tmp_path / "tokenizer.json")

    def sample(origin, supports=(1.0, 0.0, 1.0, 0.0), held_back=False):
        claims = map(tokenizer.claim, "aabc")
        cases = (
            Case(c, (0,), s, None, frozenset(), 1, origin, c) for c, s in zip(claims, supports, strict=True)
        )
        return Sample((tokenizer.passage(["a b."]),), tuple(cases), held_back)

    [taught] = fit.labelled_by(base, [sample("unlabelled/kept", [None] * 4)])
    assert all(0 < case.support < 1 for case in taught.cases)
    trained_on, train = set(), fit.train
    monkeypatch.setattr(
        fit, "train", lambda base, own: trained_on.update(s.cases[0].origin for s in own) or train(base, own)
    )
    samples = [taught, sample("kept"), sample("kept", held_back=True), sample("out"), sample("changed/out")]
    fit.build(base, samples, {"out"}, tmp_path / "adapter")
    assert trained_on == {"kept", "unlabelled/kept"}
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if "AUC" in line] == [
        "kept",
        "out",
    ]
    assert SupportModel(base, tmp_path / "adapter").read([("a", (("a b.",),))])[0]
