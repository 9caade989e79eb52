"""What `MediaJudge` does around a text judge and a picture model."""

from dataclasses import replace
from pathlib import Path

import pytest

from ragjury.judges import media_method
from ragjury.judges.classifier import ClassifierJudge
from ragjury.judges.default import DefaultJudge
from ragjury.judges.media import frame_selection as frames
from ragjury.judges.media import judge as media_judge
from ragjury.judges.media.judge import MediaJudge
from ragjury.judges.protocol import Sight
from ragjury.judges.user_turns import with_user
from ragjury.media import frames_and_ocr
from ragjury.media.files import Unreadable
from ragjury.models import SupportOdds
from ragjury.records import Check, ModelError, Segment, Source
from tests.fakes import OverlapJudge
from tests.judges.recordings import SeeingJudge, said, shown, source, written
from tests.judges.scripted import QuotingClassifier, QuotingModel, TopicEmbedder


@pytest.fixture(autouse=True)
def named_frames(monkeypatch):
    def frame_file(media, segment):
        if segment.text == "lost":
            raise Unreadable("its file has moved")
        return Path(segment.text)

    monkeypatch.setattr(frames_and_ocr, "frame_file", frame_file)
    monkeypatch.setattr(media_judge, "frame_chooser", lambda: None)


class Chooser:
    name = "backwards@1"

    def rank(self, claim, frames, count):
        return list(reversed(range(len(frames))))[:count]


def ask(claim, *evidence, rule="together", judge=None):
    check = Check.support(claim, evidence, rule)
    (verdict,) = (judge if isinstance(judge, MediaJudge) else MediaJudge(judge or SeeingJudge())).judge(
        [check]
    )
    assert verdict.check_id == check.id
    assert {s.source for s in (*verdict.segments, *verdict.conflict)} <= {s.digest for s in evidence}
    return verdict


def test_text_passes_through_untouched_and_in_order():
    inner = OverlapJudge()
    first, last = (
        Check.support(c, [Source.from_text("a", "Cats purr.")], "any") for c in ("Cats purr.", "No.")
    )
    heard = Check.support("Dogs bark.", [source(said(1, 2, "Dogs bark."))], "any")
    verdicts = inner.judge_any_evidence([first, heard, last])
    assert inner.asked[:2] == [first, last]
    assert verdicts[::2] == OverlapJudge().judge([first, last])
    assert verdicts[1].modalities == ("speech",)


def test_the_method_names_the_frame_chooser(monkeypatch):
    plain = media_method()
    monkeypatch.setattr(media_judge, "frame_chooser", Chooser)
    assert "backwards@1" in media_method() != plain


def test_a_source_with_no_segments_supports_nothing_and_costs_nothing():
    judge = SeeingJudge()
    verdict = ask("Dogs bark.", source(), judge=judge)
    assert (verdict.status, verdict.supported, judge.asked, judge.viewed) == ("ok", False, [], [])


def test_a_sentence_is_joined_across_cues_and_starts_at_its_own_words():
    clip = source(
        said(0, 6, "Good evening and welcome to the programme. The harbour", "subtitles"),
        said(6, 9, "bridge closed today.", "subtitles"),
    )
    verdict = ask("The harbour bridge closed.", clip)
    assert [s.text for s in verdict.segments] == ["The harbour", "bridge closed today."]
    assert 4 < verdict.segments[0].start < 5.5


def test_the_moment_is_found_late_in_a_long_sentence_without_punctuation():
    cues = ["so the bridge was on our minds", "and we talked and talked", "about this and that all night"]
    cues += ["until somebody remembered", "the old bridge opens on friday", "which was news to me"]
    verdict = ask(
        "The bridge opens on Friday.", source(*(said(5 * i, 5 * i + 5, c) for i, c in enumerate(cues)))
    )
    assert verdict.segments[0].start == 20


def test_an_untimed_transcript_is_given_no_invented_moment():
    clip = source(said(0, 60, "After a great many other things the bridge closed.", "transcript"))
    assert ask("The bridge closed.", clip).segments[0].start == 0


def test_a_pdf_points_at_characters_of_its_page():
    text = "Intro words. The dam holds."
    verdict = ask("The dam holds.", source(Segment("", text, 40, 40 + len(text), page=3), kind="pdf"))
    (segment,) = verdict.segments
    assert (segment.text, segment.start, segment.end, segment.page) == ("The dam holds.", 53, 67, 3)
    assert verdict.modalities == ("text",)


def test_every_supporting_modality_is_named_and_words_come_first():
    speech, scene = said(3, 5, "A red ship."), shown(0, 9, "a red ship")
    verdict = ask("A red ship.", source(speech, scene), Source.from_text("note", "A red ship."))
    assert (verdict.modalities, verdict.conflict) == (("text", "speech", "frame"), ())
    # A picture of the words is not a picture of the ship.
    assert ask("A red ship.", source(speech, scene, written(2, 6, "A red ship."))).modalities == (
        "speech",
        "ocr",
    )


def test_modalities_add_up_within_a_source_and_sources_only_together():
    speech, screen = said(1, 3, "The ferry leaves."), written(1, 3, "Pier Nine")
    claim = "The ferry leaves Pier Nine."
    assert ask(claim, source(speech, screen), source(said(0, 1, "Hello.")), rule="any").supported
    assert not ask(claim, source(speech), source(screen), rule="any").supported
    assert ask(claim, source(speech), source(screen), rule="together").supported
    assert ask(claim, source(speech), Source.from_text("t", "Pier Nine"), rule="together").supported


def test_one_fact_may_be_said_and_another_shown():
    speech, picture = said(1, 3, "The ferry leaves at 9."), shown(20, 30, "the ferry is red")
    claim = "The ferry leaves at 9, and the ferry is red."
    assert ask(claim, source(speech, picture)).modalities == ("speech", "frame")
    assert not ask(claim, source(speech), source(picture), rule="any").supported


def test_a_claim_about_how_something_is_conveyed_needs_that_modality():
    clip = source(said(1, 3, "The road is closed."), shown(0, 9, "the road is wet"))
    assert ask("The narrator says that the road is closed.", clip).supported
    assert not ask('The sign reads "The road is closed".', clip).supported
    assert not ask("The narrator says that the road is wet.", clip).supported


def test_a_misheard_name_is_forgiven_but_not_a_misprinted_one():
    assert ask("We left Sintra.", source(said(0, 2, "We left Cintra."))).supported
    assert not ask("We left Sintra.", source(said(0, 2, "We left Cintra.", "subtitles"))).supported


def test_one_changed_word_is_not_carried_by_all_those_that_match():
    clip = source(said(0, 5, "The famous old red ferry leaves from the North Pier every single morning."))
    lenient = OverlapJudge(threshold=0.8)
    assert ask("The famous old ferry leaves from the North Pier.", clip, judge=lenient).supported
    verdict = ask("The famous old blue ferry leaves from the North Pier.", clip, judge=lenient)
    assert (verdict.supported, verdict.detail) == (
        False,
        "The evidence has “old red ferry”, not “old blue ferry”.",
    )
    assert not ask("The famous old ferry leaves from the North Quay.", clip, judge=lenient).supported


def test_speech_against_the_screen_is_a_conflict_and_silence_is_not():
    speech = said(1, 4, "The ferry leaves from the north pier.")
    claim = "The ferry leaves from the north pier."
    verdict = ask(claim, source(speech, written(1, 4, "The ferry leaves from the east pier.")))
    assert (verdict.supported, verdict.modalities) == (True, ("speech",))
    assert [s.modality for s in verdict.conflict] == ["ocr"]
    assert "but the on-screen text says otherwise: “The ferry leaves from the east pier.”" in verdict.detail
    assert not ask(claim, source(speech, written(1, 4, "Harbour news"), shown(0, 5, "a desk"))).conflict
    assert not ask(claim, source(speech, written(1, 4, "The ferry leaves from the n0rth pier."))).conflict


def test_two_words_changing_places_is_a_conflict_even_if_the_judge_accepts_both():
    right, wrong = (
        f"You cannot use your {a} because your {b} does not work."
        for a, b in (("computer", "mouse"), ("mouse", "computer"))
    )
    verdict = ask(right, source(said(1, 4, wrong, "subtitles"), written(1, 4, right)))
    assert (verdict.modalities, [s.text for s in verdict.conflict]) == (("ocr",), [wrong])
    listed = "We sell red apples and pears every day.", "We sell red pears and apples every day."
    assert not ask(listed[0], source(said(1, 4, listed[0]), written(1, 4, listed[1]))).conflict


def test_speech_is_set_against_the_picture_of_its_moment_only():
    judge = SeeingJudge()
    clip = source(shown(0, 10, "a beach"), shown(20, 30, "a rabbit digs!"), said(22, 24, "A dog digs."))
    verdict = ask("A dog digs.", clip, judge=judge)
    assert judge.viewed == [("A dog digs.", ["a rabbit digs!"], "", True)]
    assert (verdict.supported, [s.start for s in verdict.conflict]) == (True, [20])


class DenyingClassifier(QuotingClassifier):
    def _infer(self, pairs):
        return [SupportOdds(r.support, -r.support) for r in super()._infer(pairs)]


def test_what_the_speech_says_instead_is_the_rival_of_a_picture():
    viewer = SeeingJudge()
    judge = media_judge.MediaJudge(ClassifierJudge(DenyingClassifier(), TopicEmbedder()), viewer)
    clip = source(said(1, 3, "A giant dog digs holes."), shown(0, 5, "a giant rabbit digs holes"))
    verdict = ask("A giant rabbit digs holes.", clip, judge=judge)
    assert viewer.viewed[0][2] == "A giant dog digs holes."
    assert (verdict.modalities, verdict.conflict[0].modality) == (("frame",), "speech")
    # The classifier calls everything a contradiction, but this speech is about something else.
    assert not ask(
        "Snow falls.", source(said(1, 3, "Dogs dig."), shown(0, 5, "snow falls")), judge=judge
    ).conflict


def test_a_picture_does_not_rescue_a_near_miss_of_the_words():
    scene = shown(0, 5, "the night ferry leaves late")
    assert ask("The night ferry leaves late.", source(scene)).supported
    for words in (said, written):
        clip = source(words(0, 5, "The night ferry leaves early."), scene)
        assert not ask("The night ferry leaves late.", clip).supported


@pytest.mark.parametrize(("scene", "cause"), [("lost", "its file has moved"), ("crash", "out of memory")])
def test_a_failed_picture_fails_its_own_check_unless_words_settle_it(scene, cause):
    broken = source(shown(0, 5, scene), said(1, 2, "Dogs bark."))
    asked = [("Cats purr.", broken), ("Dogs bark.", broken), ("Cats purr.", source(shown(0, 5, "cats purr")))]
    verdicts = SeeingJudge().judge_any_evidence([Check.support(c, [s], "any") for c, s in asked])
    assert [(v.status, v.supported) for v in verdicts] == [("failed", None), ("ok", True), ("ok", True)]
    assert cause in verdicts[0].detail


def test_a_failed_reading_is_no_rejection():
    assert (
        ask("Cats purr.", source(said(0, 1, "Hello.")), judge=SeeingJudge(fail_on="Cats")).status == "failed"
    )


def test_a_claim_that_the_viewer_cannot_read_fails_only_where_there_are_no_words():
    judge = SeeingJudge()
    judge.view = lambda *_: Sight(None, detail="English only.")
    assert ask("Ein Hund.", source(shown(0, 5, "dog")), judge=judge).status == "failed"
    assert ask("Ein Hund.", source(shown(0, 5, "dog"), said(0, 1, "Hallo.")), judge=judge).supported is False


def test_a_model_that_cannot_be_loaded_raises():
    def view(*_):
        raise ModelError("no weights")

    judge = SeeingJudge()
    judge.view = view
    with pytest.raises(ModelError):
        ask("A dog.", source(shown(0, 5, "dog")), judge=judge)


def test_a_long_video_is_sampled_from_end_to_end_after_the_frame_of_the_closest_words():
    judge = SeeingJudge()
    scenes = [shown(15 * i, 15 * i + 15, f"{i}") for i in range(240)]
    ask("A tall yellow crane turns.", source(*scenes, said(1505, 1507, "Look at that crane.")), judge=judge)
    seen = [int(name) for name in judge.viewed[0][1]]
    assert seen[0] == 100
    assert len(seen) <= frames.SPREAD + frames.NEAR
    assert min(seen) < 20 and max(seen) > 220


def test_a_chooser_picks_the_frames(monkeypatch):
    monkeypatch.setattr(media_judge, "frame_chooser", Chooser)
    scenes = [shown(i, i + 1, "a wall") for i in range(99)] + [shown(99, 100, "a crane")]
    assert ask("A crane.", source(*scenes)).segments[0].start == 99


def test_a_clip_is_judged_by_its_own_part():
    whole = source(said(1, 3, "Dogs bark."), said(40, 43, "Cats purr."))
    assert ask("Cats purr.", whole.clipped((35, 50))).supported
    assert not ask("Cats purr.", whole.clipped((0, 10))).supported
    assert not ask("Cats purr.", replace(whole, index=None)).supported


class Credulous(QuotingModel):
    """Takes any "90 days" for support, unless it also reads "30 days"."""

    def _reading(self, claim, passages):
        reading = super()._reading(claim, passages)
        premise, _ = self.asked[-1]
        if "30 days" in premise:
            return replace(reading, support=-6, contradiction=3)
        return replace(reading, support=6 if "90 days" in premise else -6)


@pytest.mark.parametrize("screen", [(), (written(1, 3, "Acme Stores"),)])
def test_a_question_does_not_answer_itself_against_a_recording(screen):
    claim, model = "Refunds take 90 days.", Credulous()
    clip = source(said(1, 3, "Refunds take 30 days."), *screen)
    evidence = with_user(claim, "Do refunds take 90 days?", (), [clip])
    verdict = ask(claim, *evidence, judge=DefaultJudge(model, model, TopicEmbedder()))
    assert verdict.supported is False and verdict.contradicted
    assert len(model.asked) == 1 + len(screen) and all("90 days" in premise for premise, _ in model.asked)


@pytest.mark.parametrize("segment", [said(1, 3, "Students get a discount."), shown(1, 3, "a shop")])
def test_what_the_user_states_counts_beside_a_recording_as_text(segment):
    claim, model = "Ann is a student.", QuotingModel()
    evidence = with_user(claim, "Ann is a student. What does she pay?", (), [source(segment)])
    judge = media_judge.MediaJudge(DefaultJudge(model, model, TopicEmbedder()), SeeingJudge())
    verdict = ask(claim, *evidence, judge=judge)
    assert verdict.supported and verdict.modalities == ("text",)


def test_what_the_user_states_is_not_what_the_narrator_says():
    claim, model = "The narrator says that Ann is a student.", QuotingModel()
    clip = source(said(1, 3, "Students get a discount."))
    evidence = with_user(claim, "Ann is a student. What does she pay?", (), [clip])
    verdict = ask(claim, *evidence, judge=DefaultJudge(model, model, TopicEmbedder()))
    assert (verdict.supported, verdict.detail) == (False, "Only the user says this.")
