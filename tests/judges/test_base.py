"""A user's own judge has only a signature and `judge`, and is given all the rest."""

from ragjury.judges import load_judge
from ragjury.judges.base import ask_directly
from ragjury.judges.protocol import Sight
from ragjury.records import Check, Verdict
from tests.judges.media.test_judge import named_frames  # noqa: F401
from tests.judges.recordings import shown, source


class QuoteJudge:
    signature = "quote-1"

    def __init__(self):
        self.batches_seen = []

    def judge(self, checks):
        self.batches_seen.append(len(checks))
        quoted = [any(check.claim in source.text for source in check.evidence) for check in checks]
        return [Verdict(check.id, "ok", yes, float(yes)) for check, yes in zip(checks, quoted, strict=True)]


class QuoteViewer(QuoteJudge):
    def could_show(self, claim):
        return True

    def view(self, claim, frames, rival="", heard=False):
        return Sight(0.9)


def test_it_scores_a_project_in_batches_of_the_size_that_it_asks_for(project, load):
    claims = [f"Gate {number} is red." for number in range(5)]
    load({"answer": "Gates.", "claims": claims, "sources": [{"id": "a", "text": " ".join(claims[:4])}]})
    judge = QuoteJudge()
    judge.batch_size = 2
    (score,) = project.score("info_p_collection", judge=judge).systems
    assert (score.value, judge.batches_seen) == (0.8, [2, 2, 1])


def test_it_is_shown_the_frames_if_it_is_a_viewer():
    check = Check.support("A dog sits on a bench.", [source(shown(0, 3, "dog"))], "any")
    (verdict,) = ask_directly(load_judge(QuoteViewer()), [check])
    assert (verdict.supported, verdict.modalities) == (True, ("frame",))
