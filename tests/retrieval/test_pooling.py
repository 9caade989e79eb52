"""A dense retriever makes its vectors as the model's sentence-transformers files say."""

import json

import numpy as np
import pytest

from ragjury.models import Checkpoint
from ragjury.records import RagjuryError
from ragjury.retrieval import encoders
from ragjury.retrieval.encoders import DenseEncoder
from tests.models.tiny import save_classifier

POOLING = "1_Pooling/config.json"


def modules(*folders):
    kinds = [("Transformer", ""), *((folder.partition("_")[2], folder) for folder in folders)]
    return [{"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in kinds]


def model(folder, files):
    """The folder, and its network's vectors of the tokens of "ab"."""
    from transformers import AutoModel, AutoTokenizer

    if not folder.exists():
        save_classifier(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    inputs = AutoTokenizer.from_pretrained(folder)("ab", return_tensors="pt")
    return str(folder), AutoModel.from_pretrained(folder)(**inputs)[0][0].detach().numpy()


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-4)


@pytest.mark.parametrize(
    ("files", "first"),
    [
        ({POOLING: {"pooling_mode": "cls"}}, True),
        ({POOLING: {"pooling_mode": ["cls"]}}, True),
        ({POOLING: {"pooling_mode": "mean", "pooling_mode_cls_token": True}}, False),
        ({POOLING: {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}}, False),
        (
            {
                "modules.json": modules("7_Pooling", "8_Normalize"),
                "7_Pooling/config.json": {"pooling_mode": "cls"},
            },
            True,
        ),
    ],
)
def test_pooling_is_read_from_old_and_new_files(tmp_path, files, first):
    folder, states = model(tmp_path / "m", files)
    assert DenseEncoder("dense", [folder]).queries(["ab"])[0] == unit(states[0] if first else states.mean(0))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode": "lasttoken"}}, "pools by lasttoken"),
        ({POOLING: {"pooling_mode": ["cls", "mean"]}}, "pools by cls and mean"),
        ({POOLING: {"pooling_mode_weightedmean_tokens": True}}, "pools by weightedmean"),
        ({POOLING: '{"pooling_mode": "cl'}, "Cannot read"),
        ({"modules.json": modules("1_Pooling", "2_LayerNorm")}, "LayerNorm"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, files, cause):
    with pytest.raises(RagjuryError, match=cause):
        DenseEncoder("dense", [model(tmp_path / "m", files)[0]]).queries(["ab"])


def test_an_index_that_was_pooled_otherwise_is_not_reused(tmp_path):
    folder, _ = model(tmp_path / "m", {})
    by_mean = DenseEncoder("dense", [folder]).signature
    model(tmp_path / "m", {POOLING: {"pooling_mode": "mean"}})
    assert DenseEncoder("dense", [folder]).signature == by_mean
    model(tmp_path / "m", {POOLING: {"pooling_mode": "cls"}})
    assert DenseEncoder("dense", [folder]).signature != by_mean


def test_the_model_of_queries_has_its_own_pooling_and_a_layer_after_it(tmp_path):
    from safetensors.numpy import save_file

    dense = {"2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"}}
    files = {"modules.json": modules("1_Pooling", "2_Dense"), POOLING: {"pooling_mode": "cls"}} | dense
    folder, states = model(tmp_path / "queries", files)
    weight = np.random.default_rng(0).normal(size=(5, states.shape[1])).astype(np.float32)
    save_file(
        {"linear.weight": weight, "linear.bias": weight[:, 0].copy()}, f"{folder}/2_Dense/model.safetensors"
    )
    encoder = DenseEncoder("dense", [folder, model(tmp_path / "snippets", {})[0]])
    assert encoder.queries(["ab"])[0] == unit(np.tanh(weight @ states[0] + weight[:, 0]))


def test_pooling_is_not_guessed_when_its_file_cannot_be_fetched(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.setattr(encoders, "find_checkpoint", lambda name: Checkpoint(name, "0" * 40))
    with pytest.raises(RagjuryError, match="Connect to the network once"):
        _ = DenseEncoder("dense", ["nobody/nothing"]).signature
