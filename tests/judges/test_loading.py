import math
import os
import subprocess
import sys

import pytest

from ragjury.claims import DECOMPOSER
from ragjury.judges import DEFAULT_JUDGE, load_judge
from ragjury.judges.default import DefaultJudge
from ragjury.models import Checkpoint
from ragjury.models.support.support_model import SupportModel
from ragjury.records import ModelError
from tests.judges.scripted import QuotingModel, TopicEmbedder, check
from tests.models.tiny import save_classifier

LOG = [math.log(p) for p in (0.1, 0.2, 0.7)]


@pytest.mark.parametrize(
    ("labels", "logits", "probability"),
    [
        (("contradiction", "neutral", "entailment"), LOG, 0.7),
        (("entailment", "neutral", "contradiction"), LOG, 0.1),
        (("supported", "unsupported"), [0, math.log(3)], 0.25),
        (("LABEL_0", "LABEL_1"), [0, math.log(3)], 0.75),
        (("LABEL_0",), [math.log(4)], 0.8),
    ],
)
def test_a_folder_judge_gives_its_own_probability(tmp_path, capfd, labels, logits, probability):
    judge = load_judge(str(save_classifier(tmp_path, labels, logits)))
    [verdict] = judge.judge([check("It opened.", "It opened in 1889.")])
    assert verdict.probability == pytest.approx(probability)
    assert verdict.supported is (probability > 0.5)
    assert capfd.readouterr().out == ""


def test_a_model_that_is_no_judge_is_refused_before_it_is_loaded(tmp_path):
    with pytest.raises(ModelError, match="NEGATIVE, POSITIVE"):
        load_judge(str(save_classifier(tmp_path, ("NEGATIVE", "POSITIVE"))))


def test_signatures_need_no_model_library_and_no_network(tmp_path):
    script = (
        "import sys; from ragjury.judges import load_judge;"
        "assert load_judge().signature != load_judge(sys.argv[1]).signature;"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    subprocess.run(
        [sys.executable, "-c", script, save_classifier(tmp_path / "m")], env=environment, check=True
    )


def test_the_default_has_one_signature_by_either_name():
    assert load_judge().signature == load_judge(DEFAULT_JUDGE).signature
    assert DECOMPOSER in load_judge().signature


def test_a_new_adapter_or_a_new_base_makes_a_new_signature(tmp_path):
    def signature(revision, adapter):
        (tmp_path / "adapter").write_text(adapter)
        model = SupportModel(Checkpoint("base", revision * 40), tmp_path / "adapter")
        return DefaultJudge(QuotingModel(), model, TopicEmbedder()).signature

    assert len({signature("0", "a"), signature("0", "a"), signature("f", "a"), signature("0", "b")}) == 3
