"""Puts a claim to the pictures of its evidence, in the light of what the words made of it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scipy.special import expit, logit

from ragjury.judges.media import frame_selection
from ragjury.judges.media.clip_ranker import FrameChooser
from ragjury.judges.media.frame_selection import VideoShot
from ragjury.judges.media.transcript_check import TranscriptVerdict
from ragjury.judges.protocol import Viewer
from ragjury.judges.word_overlap import coverage, terms
from ragjury.media.files import Unreadable
from ragjury.records import Cancelled, Check, Modality, ModelError, StoreError, Verdict

logger = logging.getLogger(__name__)

# Words that hold this much of a claim are about it. A frame with this many characters is mostly print.
_ABOUT, _WORDY = 0.6, 200
# Log-odds. A picture model half reads the print and half hears the topic, and says yes to a near miss.
_CAUTION = 3.0


def look(
    check: Check,
    claim: str,
    readings: Mapping[Modality, TranscriptVerdict],
    viewer: Viewer,
    chooser: FrameChooser | None,
) -> Verdict | None:
    """Return the pictures' verdict, or None if they have no say. A failure is a verdict too."""
    shots = frame_selection.shots_of(check.evidence)
    try:
        return _look(check, claim, shots, readings, viewer, chooser) if shots else None
    except (ModelError, StoreError, Cancelled):
        raise
    except Unreadable as cause:
        return Verdict(check.id, "failed", detail=f"A picture could not be loaded: {cause}.")
    except Exception as error:
        logger.debug("The pictures of check %s failed", check.id, exc_info=True)
        return Verdict(
            check.id, "failed", detail=f"The picture model failed: {type(error).__name__}: {error}"[:200]
        )


def _look(
    check: Check,
    claim: str,
    shots: Sequence[VideoShot],
    readings: Mapping[Modality, TranscriptVerdict],
    viewer: Viewer,
    chooser: FrameChooser | None,
) -> Verdict | None:
    shares = {
        m: coverage(terms(claim), terms(r.passage).keys()) for m, r in readings.items() if r.verdict.segments
    }
    closest = sorted(shares, key=lambda m: (not readings[m].verdict.supported, -shares[m]))
    heard = any(reading.verdict.supported for reading in readings.values())
    telling = [
        readings[m].verdict for m in closest if readings[m].verdict.supported or (not heard and shares[m])
    ]
    near = next(
        (found for verdict in telling if (found := frame_selection.near(shots, verdict.segments[0]))), []
    )
    # Once words have settled a claim, only the picture that goes with them is worth its cost.
    if (heard and not near) or not viewer.could_show(claim):
        return None
    chosen = near if heard else frame_selection.candidates(claim, shots, near, chooser)
    rival = (
        "" if heard else next((readings[m].passage for m in closest if readings[m].verdict.contradicted), "")
    )
    sight = viewer.view(claim, [shot.file for shot in chosen], rival, heard)
    if sight.probability is None:
        return None if readings else Verdict(check.id, "failed", detail=sight.detail)
    if not 0 <= sight.probability <= 1:
        raise ValueError("it gave no probability")

    shot, probability = chosen[sight.frame], sight.probability
    written = shot.characters > _WORDY or shares.get("ocr", 0) >= _ABOUT
    if written or (not heard and not rival and max(shares.values(), default=0) >= _ABOUT):
        probability = _lowered(probability, _CAUTION * (1 + (written and bool(rival))))
    supported = probability >= 0.5
    detail = "" if supported else sight.detail or "No frame that was looked at shows this."
    segment = replace(shot.segment, source=shot.source.digest)
    return Verdict(
        check.id, "ok", supported, probability, (segment,), detail, contradicted=sight.contradicted
    )


def _lowered(probability: float, by: float) -> float:
    return float(expit(logit(probability) - by))
