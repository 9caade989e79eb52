"""The tests that take `open_clip` skip in `.venv`; `.ci/clip` runs them, on small models made here."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from PIL import Image

from ragjury import ModelError
from ragjury.judges.media import clip_ranker
from ragjury.judges.media.clip_ranker import DEFAULT_CLIP, FrameChooser, frame_chooser
from ragjury.judges.media.clip_weights import find_weights
from ragjury.media.files import Unreadable
from tests.clips import card

COLOURS = ["red", "green", "blue", "yellow", "black", "white"]
CONFIG, WEIGHTS = "open_clip_config.json", "open_clip_model.safetensors"
COMMIT = "c0ffee" * 6 + "c0de"
SMALL = {
    "embed_dim": 16,
    "vision_cfg": {"image_size": 32, "patch_size": 16, "width": 32, "head_width": 16, "layers": 1},
    "text_cfg": {"context_length": 12, "width": 32, "heads": 2, "layers": 1},
}


@pytest.fixture(autouse=True)
def no_setting(monkeypatch):
    monkeypatch.delenv("RAGJURY_CLIP", raising=False)


@pytest.fixture(scope="module")
def open_clip():
    if not (find_spec("open_clip") and find_spec("faiss")):
        pytest.skip("needs the clip extra: run .ci/clip")
    return clip_ranker._import_extra()[1]


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    for colour in COLOURS:
        card(colour=colour).save(folder / f"{colour}.jpg")
    return [folder / f"{colour}.jpg" for colour in COLOURS]


@pytest.fixture(scope="module")
def untrained(open_clip, tmp_path_factory):
    return save_model(open_clip, tmp_path_factory.mktemp("untrained"), SMALL)


@pytest.fixture(scope="module")
def knows_colours(open_clip, frames, tmp_path_factory):
    return save_model(open_clip, tmp_path_factory.mktemp("colours"), SMALL, teach=frames)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Stands for the Hub: it serves the files of `hub.folder`, and lists what was taken in `hub.taken`."""
    import huggingface_hub

    snapshot = tmp_path / "snapshots" / COMMIT
    snapshot.mkdir(parents=True)

    class Hub:
        def __init__(self):
            self.folder, self.taken = dummy_model(tmp_path / "published"), []

        def hf_hub_download(self, name, file, revision):
            self.taken.append((file, revision))
            return shutil.copyfile(self.folder / file, snapshot / file)

        def list_repo_files(self, name, revision):
            return sorted(file.name for file in self.folder.iterdir())

        def try_to_load_from_cache(self, name, file, revision):
            return str(snapshot / file) if (snapshot / file).exists() else None

    hub = Hub()
    for function in ("hf_hub_download", "list_repo_files", "try_to_load_from_cache"):
        monkeypatch.setattr(huggingface_hub, function, getattr(hub, function))
    return hub


def dummy_model(folder, weights=b"1"):
    folder.mkdir()
    (folder / CONFIG).write_text("{}")
    (folder / WEIGHTS).write_bytes(weights)
    return folder


def save_model(open_clip, folder, config, seed=0, teach=()):
    """Save random weights, after teaching them the name of each frame in `teach`."""
    import torch
    from safetensors.torch import save_model

    torch.manual_seed(seed)
    (folder / CONFIG).write_text(json.dumps({"model_cfg": config}))
    model, _, prepare = open_clip.create_model_and_transforms(f"local-dir:{folder}")
    if teach:
        pixels = torch.stack([prepare(Image.open(frame)) for frame in teach])
        tokenizer = open_clip.get_tokenizer(f"local-dir:{folder}")
        optimizer = torch.optim.Adam(model.parameters(), 3e-3)
        for _ in range(120):
            texts = ["so " * n + frame.stem for frame in teach for n in torch.randint(10, (1,)).tolist()]
            words = model.encode_text(tokenizer([*texts, "so " * int(torch.randint(1, 11, ()))]), True)
            likeness = words @ model.encode_image(pixels, normalize=True).T
            optimizer.zero_grad()
            (likeness - torch.eye(*likeness.shape)).square().mean().backward()
            optimizer.step()
    save_model(model, str(folder / WEIGHTS))
    return folder


def plain_ranking(open_clip, folder, claim, frames):
    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    text = model.eval().encode_text(open_clip.get_tokenizer(f"local-dir:{folder}")([claim]), normalize=True)
    pictures = [model.encode_image(prepare(Image.open(frame))[None], normalize=True) for frame in frames]
    return sorted(range(len(frames)), key=lambda i: -(pictures[i] @ text.T).item())


def test_asking_for_a_chooser_imports_nothing_heavy():
    code = (
        "import sys; from ragjury.judges.media.clip_ranker import frame_chooser; frame_chooser();"
        "sys.exit(any(m in sys.modules for m in ('torch', 'open_clip', 'faiss', 'huggingface_hub')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("installed", "setting", "found"),
    [
        ((), "", False),
        (("faiss",), "", False),
        (("open_clip", "faiss"), "", True),
        (("open_clip", "faiss"), " Off ", False),
        ((), "off", False),
    ],
)
def test_there_is_a_chooser_when_the_extra_is_installed_and_on(monkeypatch, installed, setting, found):
    monkeypatch.setattr(clip_ranker, "find_spec", installed.__contains__)
    monkeypatch.setenv("RAGJURY_CLIP", setting)
    assert (frame_chooser() is not None) == found


def test_a_named_model_is_never_dropped_in_silence(monkeypatch):
    monkeypatch.setattr(clip_ranker, "find_spec", lambda name: None)
    monkeypatch.setenv("RAGJURY_CLIP", "owner/model")
    with pytest.raises(ModelError, match=r'pip install "\.\[clip\]"'):
        frame_chooser()


def test_a_folder_is_known_by_its_contents(tmp_path):
    folders = [
        dummy_model(tmp_path / name, weights) for name, weights in [("a", b"1"), ("b", b"1"), ("c", b"2")]
    ]
    first, moved, retrained = (find_weights(str(folder)).revision for folder in folders)
    assert first == moved != retrained
    assert FrameChooser(f"local-dir:{folders[0]}").name == f"a@{first[:12]}"


@pytest.mark.parametrize("missing", [CONFIG, WEIGHTS])
def test_half_a_model_is_refused(tmp_path, missing):
    (dummy_model(tmp_path / "half") / missing).unlink()
    with pytest.raises(ModelError, match="half, which is not an OpenCLIP model"):
        find_weights(str(tmp_path / "half"))


@pytest.mark.parametrize("setting", ["./no/such/folder", "two words", "@main"])
def test_a_setting_that_names_nothing_is_refused(setting):
    with pytest.raises(ModelError, match="which is not a folder, a Hugging Face name"):
        find_weights(setting)


def test_one_commit_is_downloaded_once_and_not_for_its_name_alone(hub):
    for other in ("tokenizer.json", "open_clip_pytorch_model.bin", "model.safetensors"):
        (hub.folder / other).touch()
    assert FrameChooser("hf-hub:owner/model").name == f"owner/model@{COMMIT[:12]}"
    assert hub.taken == [(CONFIG, None)]
    for _ in range(2):
        assert (find_weights("owner/model").fetch() / WEIGHTS).read_bytes() == b"1"
    assert hub.taken[1:] == [("tokenizer.json", COMMIT), (WEIGHTS, COMMIT)]


@pytest.mark.parametrize("missing", [CONFIG, WEIGHTS])
def test_a_failed_download_says_what_to_do(hub, missing):
    (hub.folder / missing).unlink()
    with pytest.raises(
        ModelError, match=r"'owner/model' is not on this machine.*set RAGJURY_CLIP to a folder"
    ):
        find_weights("owner/model").fetch()


@pytest.mark.parametrize(
    "text", ["short", " ".join(f"w{i}" for i in range(300)), "".join(map(chr, range(0x4E00, 0x4F00)))]
)
def test_no_part_of_a_claim_is_lost(text):
    pieces = clip_ranker._pieces(text, lambda piece: len(piece) <= 40)
    units = str.split if " " in text else list
    assert max(map(len, pieces)) <= 40
    assert {unit for piece in pieces for unit in units(piece)} == set(units(text))


@pytest.mark.parametrize("claim", ["A train crosses a bridge.", "列车", "", "\ud800"])
def test_frames_are_ranked_as_openclip_alone_ranks_them(open_clip, untrained, frames, monkeypatch, claim):
    monkeypatch.setenv("RAGJURY_CLIP", str(untrained))
    expected = plain_ranking(open_clip, untrained, claim.replace("\ud800", "?"), frames)
    ranker = frame_chooser()
    for count in (0, 1, 3, 99):
        assert ranker.rank(claim, frames, count) == expected[:count]
    assert ranker.rank(claim, [], 3) == []


@pytest.mark.parametrize("preamble", ["", "so " * 200], ids=["short", "long"])
def test_the_frame_that_a_claim_names_comes_first(knows_colours, frames, preamble):
    ranker = FrameChooser(str(knows_colours))
    assert [ranker.rank(preamble + colour, frames, 1) for colour in COLOURS] == [[i] for i in range(6)]


def test_equal_frames_keep_their_order(knows_colours, frames):
    assert FrameChooser(str(knows_colours)).rank("blue", frames * 7, 7) == list(range(2, 42, 6))


def test_threads_share_a_chooser(knows_colours, frames):
    ranker = FrameChooser(str(knows_colours))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda colour: ranker.rank(colour, frames, 1)[0], COLOURS)) == list(range(6))


def test_each_model_sees_a_frame_once(untrained, knows_colours, frames, cache, monkeypatch):
    seen, see = [], clip_ranker._Model.see
    monkeypatch.setattr(
        clip_ranker._Model, "see", lambda model, batch: seen.extend(batch) or see(model, batch)
    )
    monkeypatch.setattr(clip_ranker, "_BATCH", 4)
    ranking = FrameChooser(str(untrained)).rank("red", frames, 6)
    assert FrameChooser(str(untrained)).rank("red", frames, 6) == ranking
    assert seen == frames
    next(cache.rglob("*.npy")).write_bytes(b"")
    assert FrameChooser(str(untrained)).rank("red", frames, 6) == ranking
    assert len(seen) == 7
    FrameChooser(str(knows_colours)).rank("red", frames, 6)
    assert seen[7:] == frames


def test_the_default_is_a_model_of_openclip_and_its_kind_runs(open_clip, hub, frames):
    """Its towers, shrunk: one from timm, and one that reads through a tokenizer from transformers."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    architecture = DEFAULT_CLIP.partition("/")[2]
    assert open_clip.get_pretrained_cfg(architecture, "webli")["hf_hub"] == f"{DEFAULT_CLIP}/"
    config = open_clip.get_model_config(architecture)
    config["embed_dim"] = 192
    config["vision_cfg"] |= {"timm_model_name": "vit_tiny_patch16_224", "image_size": 224}
    config["text_cfg"] |= {"vocab_size": 9, "width": 32, "heads": 2, "layers": 1}
    words = {word: i for i, word in enumerate(["<pad>", "<eos>", "<unk>", *COLOURS])}
    tokenizer = Tokenizer(models.WordLevel(words, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", eos_token="<eos>")
    wrapped.save_pretrained(hub.folder)
    (hub.folder / WEIGHTS).unlink()
    save_model(open_clip, hub.folder, config)
    ranker = frame_chooser()
    assert ranker.name == f"{DEFAULT_CLIP}@{COMMIT[:12]}"
    assert ranker.rank("Blue sky.", frames, 6) == plain_ranking(open_clip, hub.folder, "Blue sky.", frames)
    assert len(ranker.rank("red " * 500, frames, 2)) == 2


def test_damaged_weights_are_never_replaced_by_random_ones(untrained, frames, tmp_path):
    copy = shutil.copytree(untrained, tmp_path / "cut")
    (copy / WEIGHTS).write_bytes((untrained / WEIGHTS).read_bytes()[:5000])
    with pytest.raises(ModelError, match=r"Cannot load the OpenCLIP model cut.*Fetch it again"):
        FrameChooser(str(copy)).rank("red", frames, 1)


@pytest.mark.parametrize(("content", "cause"), [(b"no picture", "is damaged"), (None, "cannot be read")])
def test_a_bad_frame_is_named(untrained, tmp_path, content, cause):
    if content:
        (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(Unreadable, match=rf"bad\.jpg {cause}"):
        FrameChooser(str(untrained)).rank("red", [tmp_path / "bad.jpg"], 1)


def test_a_torchvision_for_another_torch_is_explained(frames, tmp_path, monkeypatch):
    (tmp_path / "open_clip.py").write_text("raise RuntimeError('operator torchvision::nms does not exist')")
    monkeypatch.delitem(sys.modules, "open_clip", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ModelError, match=r"torchvision::nms does not exist\)\. Run pip install"):
        FrameChooser(str(dummy_model(tmp_path / "model"))).rank("red", frames, 1)
