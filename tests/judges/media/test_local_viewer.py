"""The local picture model: its cache and its choices with a scripted one, then the real one."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from ragjury.judges import pinned_models
from ragjury.judges.media.frame_cache import Album
from ragjury.judges.media.judge import MediaJudge
from ragjury.judges.media.local_viewer import LocalViewer
from ragjury.media.files import Unreadable
from ragjury.media.probe import probe
from ragjury.models import Checkpoint
from ragjury.models.devices import import_torch
from ragjury.models.vision import Exchange, ReplyToken, VisionModel, VisionReply
from ragjury.records import Check, ModelError, Source
from tests.fakes import OverlapJudge
from tests.judges.recordings import shown, source
from tests.judges.scripted import TopicEmbedder


class ReadingModel(VisionModel):
    """Its pictures are files of text. It agrees to what one holds, and would say that in a reply."""

    def __init__(self):
        super().__init__(Checkpoint("reading", "2" * 40))
        self.encoded, self.rated = [], 0

    def encode(self, file):
        self.encoded.append(file)
        return np.array(list(file.read_bytes() if file else b""), np.float16)

    def write(self, pictures, prompt, opening, longest):
        return [bytes(picture.astype(np.uint8)).decode() for picture in pictures]

    def rate(self, pictures, exchanges):
        self.rated += len(pictures)
        return [[self._rate(scene, e) for e in exchanges] for scene in self.write(pictures, "", "", 0)]

    def _rate(self, scene, exchange):
        pairs = zip(exchange.reply.split(), scene.split(), strict=False)
        tokens = tuple(ReplyToken(exchange.reply.index(a), -9.0 * (a != b), (f" {b}",)) for a, b in pairs)
        return VisionReply(8.0 if f'"{scene}"' in exchange.prompt else -8.0, tokens)


@pytest.fixture
def scenes(tmp_path):
    def scenes(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.jpg").write_text(text)
        return [tmp_path / f"{number}.jpg" for number in range(len(texts))]

    return scenes


def test_captions_narrow_many_frames_to_a_few_and_nothing_is_encoded_twice(scenes):
    files = scenes(*(f"Wall {'x' * n} stands." for n in range(11)), "A crane turns.")
    first, second = ReadingModel(), ReadingModel()
    for model in (first, second):
        sight = LocalViewer(model, TopicEmbedder()).view("A crane turns.", files)
        assert (sight.frame, sight.probability > 0.9, model.rated) == (11, True, 4)
    assert (len(first.encoded), second.encoded) == (12, [])


def test_damaged_features_are_made_again(scenes, cache):
    (file,), album = scenes("abc"), Album(ReadingModel())
    before = album.features(file)
    next(cache.rglob("features-*.npy")).write_bytes(b"\x93NUM")
    assert (album.features(file) == before).all()


def test_a_picture_must_show_a_claim_better_than_its_rival(scenes):
    viewer, files = LocalViewer(ReadingModel(), TopicEmbedder()), scenes("A cat sits.")
    assert viewer.view("A cat sits.", files, rival="A dog sits.").probability > 0.5
    assert viewer.view("A cat sits.", files, rival="A cat sits.").probability < 0.5


def test_a_picture_contradicts_only_a_claim_that_one_word_would_mend(scenes):
    viewer, files = LocalViewer(ReadingModel(), TopicEmbedder()), scenes("The giant rabbit digs holes.")
    sight = viewer.view("The giant dog digs holes.", files, heard=True)
    assert sight.contradicted and sight.detail == "“rabbit” fits it better than “dog”."
    assert not viewer.view("The old ferry leaves port.", files, heard=True).contradicted


def test_a_missing_model_raises(tmp_path):
    with pytest.raises(ModelError, match="Cannot load the model"):
        VisionModel(Checkpoint("none", "0", tmp_path)).encode(None)


@pytest.mark.model
def test_the_real_model_judges_a_picture_as_its_stock_forward_pass_would(tmp_path, cache):
    torch = import_torch()
    image = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(image).ellipse((100, 100, 412, 412), "red")
    image.save(file := tmp_path / "disc.png")
    model = VisionModel(pinned_models.VISION)
    judge = MediaJudge(OverlapJudge(), LocalViewer(model, TopicEmbedder()))
    picture = Source.from_media("disc", probe(file)).indexed(source(shown(0, 0, "")).index)
    claims = [
        "There is a red circle.",
        "There is a blue circle.",
        "Circles have been studied since ancient times.",
    ]
    verdicts = judge.judge([Check.support(claim, [picture], "any") for claim in claims])
    assert [verdict.modalities for verdict in verdicts] == [("frame",), (), ()]

    frame = next(cache.rglob("frame-*.jpg"))
    features = Album(model).features(frame)
    assert "red" in model.write([features], "What colour is it?", "It is", 3)[0]
    ((_, packed),) = model.rate(
        [features], [Exchange("Is it <end_of_utterance> blue?"), Exchange("Is it red?")]
    )
    tokens = f"<fake_token_around_image><global-img>{'<image>' * len(features)}<fake_token_around_image>"
    ids = model._special(f"<|im_start|>User:{tokens}Is it red?<end_of_utterance>\nAssistant:")
    with torch.inference_mode(), Image.open(frame) as saved:
        pixels = (torch.tensor(np.array(saved)).permute(2, 0, 1)[None, None] / 255 - 0.5) / 0.5
        logits = model._model(input_ids=torch.tensor([ids]), pixel_values=pixels).logits[0, -1]
    yes, no = logits[model._answers].view(2, -1).logsumexp(-1).tolist()
    assert packed.yes == pytest.approx(yes - no, abs=0.02)

    file.write_bytes(b"not a picture")
    with pytest.raises(Unreadable, match="damaged"):
        Album(model).features(file)
