import pickle

import pytest

from ragjury.models import find_checkpoint
from ragjury.models.devices import import_torch
from ragjury.models.support import support_model
from ragjury.models.support.network import SupportNetwork
from ragjury.models.support.support_model import SupportModel
from ragjury.models.support.tokens import SupportTokenizer
from ragjury.records import ModelError
from tests.models.tiny import DEBERTA, save_classifier

TOWER, RIVER = ("the tower opened.", "it is iron."), ("a river runs by.",)
QUESTIONS = [
    ("it opened", (TOWER,)),
    ("the tower is iron", (TOWER, RIVER)),
    ("a river", (RIVER,)),
    ("it is wood", (TOWER,)),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    from safetensors.torch import save_file

    monkeypatch.setenv("RAGJURY_PRECISION", "float32")
    torch, name = import_torch(), "deberta.encoder.layer.0.attention.self.key_proj.weight"
    save_classifier(tmp_path, ("entailment", "not_entailment"), **DEBERTA)
    adapter = {"echo.weight": (2, 16), f"{name}.up": (16, 2), f"{name}.down": (2, 16)}
    save_file({name: torch.randn(shape) / 2 for name, shape in adapter.items()}, tmp_path / "adapter")
    return tmp_path


def load(folder):
    return SupportModel(find_checkpoint(str(folder)), folder / "adapter")


def supports(model, questions):
    return [reading and reading.support for reading in model.read(questions)]


def test_a_reading_depends_on_its_claim_and_passages_alone(folder):
    together = supports(load(folder), QUESTIONS)
    assert len({round(value, 3) for value in together}) == len(QUESTIONS)
    assert [supports(load(folder), [q])[0] for q in QUESTIONS] == pytest.approx(together, abs=1e-4)
    assert supports(load(folder), [("it opened", (RIVER,))]) != pytest.approx([together[0]], abs=1e-2)


def test_a_passage_is_encoded_once_for_all_its_claims(folder, monkeypatch):
    encoded, encode = [], SupportNetwork.encode
    monkeypatch.setattr(
        SupportNetwork, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts)
    )
    model = load(folder)
    model.read(QUESTIONS[:2])
    model.read(QUESTIONS[2:])
    assert len(encoded) == 2


def test_more_evidence_than_can_be_kept_gives_the_same_readings(folder, monkeypatch):
    expected = supports(load(folder), QUESTIONS)
    monkeypatch.setattr(support_model, "_REMEMBERED_TOKENS", 10)
    assert supports(load(folder), QUESTIONS) == pytest.approx(expected, abs=1e-4)


def test_attention_is_shared_out_among_the_lines(folder):
    [reading] = load(folder).read([QUESTIONS[1]])
    assert list(map(len, reading.attention)) == [2, 1]
    assert sum(map(sum, reading.attention)) == pytest.approx(1)


def test_a_long_passage_is_read_to_its_end_and_a_long_claim_has_no_reading(folder):
    one, other = (("a", (("word " * 300, end),)) for end in ("x", "y"))
    first, second, long = supports(load(folder), [one, other, ("word " * 300, (TOWER,))])
    assert first != second and long is None


def test_special_tokens_and_lone_surrogates_are_read_as_text(folder):
    tokenizer = SupportTokenizer(folder / "tokenizer.json")
    assert tokenizer.claim("a [SEP] b") == tokenizer.claim("a [ sep ] b")
    assert tokenizer.claim("a \ud800") == tokenizer.claim("a ?")


def test_a_copy_for_another_process_reads_the_same(folder):
    model = load(folder)
    expected = supports(model, QUESTIONS)
    assert supports(pickle.loads(pickle.dumps(model)), QUESTIONS) == expected


def test_damaged_weights_are_a_readable_error(folder):
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="Cannot load the model"):
        load(folder).read(QUESTIONS)
