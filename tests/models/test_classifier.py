import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ragjury.models import PairClassifier, find_checkpoint
from ragjury.models.devices import choose_precision, import_torch
from ragjury.records import ModelError
from tests.models.tiny import DEBERTA, save_classifier

PAIRS = [("a b", "c"), ("a c", "c d"), ("the tower opened in 1889", "it opened"), ("word " * 60, "the end")]


def classifier(folder):
    return PairClassifier(find_checkpoint(str(folder)))


def supports(model, pairs):
    return [reading and reading.support for reading in model.read(pairs)]


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize(
    "config",
    [
        {},
        DEBERTA,
        DEBERTA | {"position_buckets": 8},
        DEBERTA | {"position_buckets": -1, "max_relative_positions": 16},
        DEBERTA | {"position_biased_input": True, "type_vocab_size": 2, "num_hidden_layers": 1},
        DEBERTA | {"share_att_key": False},
        DEBERTA | {"conv_kernel_size": 3},
    ],
)
def test_batched_readings_equal_the_stock_model_on_one_pair_at_a_time(tmp_path, monkeypatch, config, half):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    monkeypatch.setenv("RAGJURY_PRECISION", "float32")
    save_classifier(tmp_path, **config)
    if half:
        AutoModelForSequenceClassification.from_pretrained(tmp_path).half().save_pretrained(tmp_path / "half")
        AutoTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path := tmp_path / "half")
    stock = AutoModelForSequenceClassification.from_pretrained(tmp_path, dtype=import_torch().float32)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    expected = [
        stock(**tokenizer(*p, return_tensors="pt")).logits.softmax(1)[0, 0].logit().item() for p in PAIRS
    ]
    assert max(expected) - min(expected) > 0.1
    assert supports(classifier(tmp_path), PAIRS) == pytest.approx(expected, abs=1e-3)


def test_in_the_best_precision_a_reading_is_near_float32s_and_the_same_in_any_batch(tmp_path, monkeypatch):
    save_classifier(tmp_path, **DEBERTA, initializer_range=0.3)
    together = supports(classifier(tmp_path), PAIRS)
    one_by_one = classifier(tmp_path)
    assert [supports(one_by_one, [pair])[0] for pair in PAIRS] == pytest.approx(together, abs=1e-5)
    monkeypatch.setenv("RAGJURY_PRECISION", "float32")
    assert max(together) - min(together) > 0.2
    assert supports(classifier(tmp_path), PAIRS) == pytest.approx(together, abs=0.05)


def test_sharing_a_batch_among_cores_leaves_other_threads_all_of_them(tmp_path):
    torch = import_torch()
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        assert all(classifier(save_classifier(tmp_path, **DEBERTA)).read(PAIRS))
        with ThreadPoolExecutor(1) as later:
            assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


def test_a_precision_that_the_cpu_lacks_is_refused(monkeypatch):
    monkeypatch.setattr(import_torch().cpu, "get_capabilities", lambda: {"avx2": True})
    assert choose_precision() == "float32"
    monkeypatch.setenv("RAGJURY_PRECISION", "bfloat16")
    with pytest.raises(ModelError, match="RAGJURY_PRECISION is 'bfloat16', but this CPU has only: float32"):
        choose_precision()


def test_a_pair_that_is_too_long_has_no_reading_and_harms_no_other(tmp_path):
    model = classifier(save_classifier(tmp_path, logits=[1, 0, 0], max_position_embeddings=32))
    fitting, too_long = ("a" * 28, "b"), ("a" * 29, "b")
    assert model.fits(*fitting) and not model.fits(*too_long)
    assert [reading is not None for reading in model.read([too_long, fitting])] == [False, True]


@pytest.mark.parametrize("config", [{}, DEBERTA])
def test_an_input_that_breaks_the_model_harms_no_other(tmp_path, config):
    model = classifier(save_classifier(tmp_path, vocab_size=10, **config))
    assert [reading is not None for reading in model.read([("a", "b"), ("z", "b"), ("b", "a")])] == [
        True,
        False,
        True,
    ]


def test_a_model_that_answers_nan_gives_no_reading(tmp_path):
    assert classifier(save_classifier(tmp_path, logits=[float("nan"), 0, 0])).read([("a", "b")]) == [None]


def test_special_tokens_and_lone_surrogates_are_read_as_text(tmp_path):
    model = classifier(save_classifier(tmp_path))
    marker, spelled, broken = supports(model, [("a [SEP] b", "c"), ("a [ sep ] b", "c"), ("a \ud800", "c")])
    assert marker == pytest.approx(spelled, abs=1e-4)
    assert broken is not None


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    from transformers import AutoModel

    config = (save_classifier(tmp_path / "whole") / "config.json").read_text()
    AutoModel.from_pretrained(tmp_path / "whole").save_pretrained(save_classifier(tmp_path / "headless"))
    (tmp_path / "headless" / "config.json").write_text(config)
    with pytest.raises(ModelError, match="no weights for classifier"):
        classifier(tmp_path / "headless").read(PAIRS)


def test_a_models_own_code_is_never_run(tmp_path):
    config = json.loads((save_classifier(tmp_path) / "config.json").read_text())
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="code of its own"):
        classifier(tmp_path).read(PAIRS)
    assert not (tmp_path / "ran").exists()


def test_damaged_weights_are_a_readable_error(tmp_path):
    (save_classifier(tmp_path) / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="Cannot load the model"):
        classifier(tmp_path).read(PAIRS)


def test_a_folder_with_no_tokenizer_is_refused(tmp_path):
    for file in save_classifier(tmp_path).glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ModelError, match="tokenizer"):
        classifier(tmp_path).read(PAIRS)
