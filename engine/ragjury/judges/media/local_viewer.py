"""A small local vision-language model as a judge of pictures."""

import re
from collections.abc import Sequence
from pathlib import Path

from scipy.special import expit

from ragjury.judges.media.frame_cache import Album
from ragjury.judges.media.misheard_names import sure_names
from ragjury.judges.numbers import quantities
from ragjury.judges.protocol import Sight
from ragjury.judges.word_overlap import coverage, terms
from ragjury.models import Embedder
from ragjury.models.batch_cache import BatchCache
from ragjury.models.vision import Exchange, VisionModel
from ragjury.text.english_words import usual_tag, words
from ragjury.text.language import FUNCTION_WORDS, guess_language

# Log-odds. `python -m benchmarks.fit_viewer` gives the first two.
LEAST_YES, LEAST_PICTORIAL = 1.0, -5.0
_CLEAR, _LEAD = 2.0, 2.0
_MOST_FRAMES, _MOST_REPAIRS = 4, 3
_LONGEST_CLAIM = 400
_MOST_COUNTED = 10

_DESCRIBE, _INFORM = "Describe the image.", "Tell me some background facts."
# Capitalised, but telling a kind of thing that can be seen rather than which one it is.
_KINDS = words("American Greek Indian Russian US UK TV PC SUV CGI LED Earth Moon Sun Christmas")
# No description of an image speaks of a film.
_MOVING_PICTURE = re.compile(
    r"(?:(?<=[Tt]he )|(?<=[Tt]his ))(?:video|clip|footage|film|movie|recording)(?= shows?\b)"
)
_UNIT = re.compile(
    r"[ -]?(?:%|per ?cent|years?|months?|weeks?|days?|hours?|minutes?|seconds?|times|o'clock"
    r"|[ap]\.?m\b|[kcm]?m\b|k?g\b|kilo|met(?:er|re)|miles?|feet|foot|inch|pounds?|tons?|lit(?:er|re)"
    r"|degrees?|dollars?|euros?)"
)
_BEYOND_A_MOMENT = re.compile(
    r"\b(?:because|will|would|should|must|never|always|usually|often|ago|earlier|yesterday|tomorrow|every"
    r"|(?:last|next) (?:night|week|month|year)|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|due to|in order to"
    r"|(?:in|on|of|since) (?:January|February|March|April|May|June|July|August|\w+[eo]m?ber))\b"
)


class LocalViewer:
    """Asks whether a frame shows the claim, and reads the odds of a yes."""

    def __init__(self, model: VisionModel, embedder: Embedder) -> None:
        self._model = model
        self._embedder = embedder
        self._album = Album(model)
        self._styles: BatchCache[str, float] = BatchCache(20_000)
        self._odds: BatchCache[tuple[str, Path], float] = BatchCache(20_000)

    def could_show(self, claim: str) -> bool:
        """The model agrees to what it knows or finds plausible, so it is asked only what looks can settle."""
        if not _is_english(claim):
            return True
        return (
            len(claim) <= _LONGEST_CLAIM and not beyond_sight(claim) and self.style(claim) >= LEAST_PICTORIAL
        )

    def style(self, claim: str) -> float:
        """The log-odds that a sentence is from the description of a picture, rather than a list of facts."""
        return self._styles.recall([_MOVING_PICTURE.sub("image", claim)], self._rate_styles)[0]

    def view(self, claim: str, frames: Sequence[Path], rival: str = "", heard: bool = False) -> Sight:
        if not _is_english(claim):
            return Sight(None, detail="The picture model reads English only.")
        chosen = self.closest(claim, frames)
        odds, best = max(
            zip(self.odds(claim, [frames[i] for i in chosen]), chosen, strict=True), key=lambda p: p[0]
        )
        margin = odds - LEAST_YES
        if rival and margin >= 0:
            margin = min(margin, odds - self.odds(rival[:_LONGEST_CLAIM], [frames[best]])[0] - _LEAD)
        for i in chosen if heard and margin < -_CLEAR else ():
            if repair := self._repair(claim, frames[i]):
                return Sight(float(expit(margin)), i, repair, contradicted=True)
        return Sight(float(expit(margin)), best)

    def describe(self, frames: Sequence[Path]) -> list[str]:
        return self._album.captions(frames)

    def odds(self, claim: str, frames: Sequence[Path]) -> list[float]:
        def rate(new: list[tuple[str, Path]]) -> list[float]:
            pictures = [self._album.features(frame) for _, frame in new]
            return [rating.yes for (rating,) in self._model.rate(pictures, [_question(claim)])]

        return self._odds.recall([(claim, frame) for frame in frames], rate)

    def closest(self, claim: str, frames: Sequence[Path]) -> list[int]:
        """The first frame, and those whose captions are most like the claim. Repeated captions come last."""
        if len(frames) <= _MOST_FRAMES:
            return list(range(len(frames)))
        captions, wanted = self._album.captions(frames), terms(claim)
        vectors = self._embedder.embed([claim, *captions])
        likeness = [
            float(v @ vectors[0]) + coverage(wanted, terms(c).keys()) / 2
            for v, c in zip(vectors[1:], captions, strict=True)
        ]
        ranked = sorted(range(1, len(frames)), key=lambda i: (captions[i] in captions[:i], -likeness[i]))
        return [0, *ranked[: _MOST_FRAMES - 1]]

    def _repair(self, claim: str, frame: Path) -> str:
        """Say which one word of the claim to change, if that turns a clear no into a yes.

        This tells a picture that contradicts a claim from one that is about something else.
        """
        places = {m.start(): m[0] for m in re.finditer(r"\w+", claim) if _is_content(m[0])}
        if len(places) < 3:
            return ""
        picture = self._album.features(frame)
        ((told,),) = self._model.rate([picture], [Exchange(_DESCRIBE, claim)])
        repairs: dict[str, str] = {}
        for token in sorted((t for t in told.tokens if t.start in places), key=lambda t: t.chance):
            word, others = places[token.start], (w[1:] for w in token.likeliest if w[:1] == " ")
            other = next((w for w in others if _is_content(w) and w.lower() not in claim.lower()), None)
            if other and len(repairs) < _MOST_REPAIRS:
                mended = claim[: token.start] + other + claim[token.start + len(word) :]
                repairs[mended] = f"“{other}” fits it better than “{word}”."
        if not repairs:
            return ""
        (ratings,) = self._model.rate([picture], [_question(mended) for mended in repairs])
        odds, repair = max(zip((rating.yes for rating in ratings), repairs.values(), strict=True))
        return repair if odds >= max(0, self.odds(claim, [frame])[0] + 2 * _CLEAR) else ""

    def _rate_styles(self, claims: list[str]) -> list[float]:
        blank = self._album.features(None)
        rated = (self._model.rate([blank], [Exchange(_DESCRIBE, c), Exchange(_INFORM, c)])[0] for c in claims)
        return [described.chance - informed.chance for described, informed in rated]


def beyond_sight(claim: str) -> bool:
    """Say whether a claim holds a name, a date, a measure or a reason, which no picture shows."""
    if any(len(run) > 1 or not (run[0] in _KINDS or usual_tag(run[0]) == "JJ") for run in sure_names(claim)):
        return True
    measured = any(
        n.value > _MOST_COUNTED or n.value % 1 or _UNIT.match(claim, n.end) for n in quantities(claim)
    )
    return measured or bool(re.search(r"[$€£]", claim) or _BEYOND_A_MOMENT.search(claim))


def _question(claim: str) -> Exchange:
    return Exchange(f'Does the image show this: "{claim}" Answer yes or no.')


def _is_english(claim: str) -> bool:
    return guess_language(claim) in ("en", None)


def _is_content(word: str) -> bool:
    return word.isalpha() and len(word) > 2 and word.lower() not in FUNCTION_WORDS["en"]
