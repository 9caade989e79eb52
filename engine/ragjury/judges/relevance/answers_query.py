"""Whether a text answers a query: ARES's context relevance and answer relevance, with no training.

Likeness tells a text on another subject. A ranker, which reads the query and the text together, tells the
near miss that is on the right subject. It knows only English.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from scipy.special import expit

from ragjury.claims.short_answers import bare_answer, question_of, split_polar
from ragjury.judges import pinned_models
from ragjury.judges.faithfulness import claims_of
from ragjury.judges.numbers import quantities
from ragjury.judges.relevance import on_topic
from ragjury.judges.support.passage_selection import embed_ahead, join
from ragjury.judges.word_overlap import coverage, terms
from ragjury.models import Embedder
from ragjury.models.cross_encoder import CrossEncoder, Ranker
from ragjury.records import Check, Segment, Source, Verdict
from ragjury.records.criteria import parts_of_check
from ragjury.text.language import guess_language
from ragjury.text.segments import size, text_segments

ANSWERING = ("context_relevance", "grounded_relevance")
# Signatures carry this name. Raise it whenever a change here or in `faithfulness` can alter a verdict.
METHOD = "ares-2"

Text = Literal["passages", "answer"]
_Question = tuple[str, Sequence[Source]]
# The intercept, then a weight for each of `Answering.clues`, by how many there are: three in English, two
# within another language, one across languages. `python -m benchmarks.criteria` gives them.
WEIGHTS: dict[Text, dict[int, tuple[float, ...]]] = {
    "passages": {3: (0.64, 0.06, 0.0, 0.48), 2: (-6.21, 8.75, 3.52), 1: (-6.25, 11.88)},
    "answer": {3: (1.37, 0.0, 0.0, 0.39), 2: (-4.34, 6.36, 3.0), 1: (-4.46, 8.94)},
}
# How much it counts that a follow-up fits better when it is read after the turn before it.
# The first is set, not fitted.
EARLIER_TURN: dict[Text, float] = {"passages": 0.5, "answer": 0.0}

_FRAGMENT = 60  # Characters.
_QUOTED = 0.75
_MOST_PLACES = 3
_BY_FORM = 0.85
_OPEN = re.compile(r"(?:^|, )(?:\w+ )?(?:who|whom|whose|what|which|when|where|why|how)\b", re.IGNORECASE)
_CLOSED = re.compile(r"(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b", re.IGNORECASE)
_FOR_A_NUMBER = re.compile(
    r"\b(?:how (?:many|much|long|old|far|tall|high|big)|(?:what|which) (?:year|date|age|percentage))\b"
    r"|^when\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Answering:
    embedder: Embedder
    ranker: CrossEncoder

    def judge(self, check: Check, threshold: float) -> Verdict:
        _, query, answer = parts_of_check(check)
        sources = [source for source in check.evidence if source.text.strip()]
        if not query.strip():
            return Verdict(check.id, "failed", detail="The query is empty.")
        if check.kind == "grounded_relevance":
            probability, segments, why_not = self._of_answer(check, answer, sources)
        elif sources:
            probability, segments = self._chance("passages", check, sources)
            why_not = "Even the closest passage does not seem to give what is asked for."
        else:
            probability, segments, why_not = 0.0, (), "There is no evidence."
        met = probability >= threshold
        return Verdict(check.id, "ok", met, probability, segments, "" if met else why_not)

    def clues(self, query: str, sources: Sequence[Source]) -> tuple[list[float], tuple[Segment, ...]]:
        """Those of `relevance.clues` and, in English, the ranker's score: the best of the closest segments
        added up, and of the sources that they are in."""
        found, segments, pairs = self._likeness(query, sources)
        if pairs:
            scores = self.ranker.read(pairs)
            if None in scores:
                raise RuntimeError("the ranker failed on this text")
            found.append(max(score[0] for score in scores if score))
        return found, segments

    def read_ahead(self, questions: Sequence[_Question]) -> None:
        """Have the ranker read in one call what `clues` will ask it."""
        if pairs := [pair for question in questions for pair in self._likeness(*question)[2]]:
            self.ranker.read(pairs)

    def _likeness(
        self, query: str, sources: Sequence[Source]
    ) -> tuple[list[float], tuple[Segment, ...], list[tuple[str, str]]]:
        """What `relevance.clues` gives, and the pairs for the ranker."""
        found, segments = on_topic.clues(query, sources, self.embedder)
        passage = join(segments)
        if len(found) < 2 or not {guess_language(query), guess_language(passage)} <= {"en", None}:
            return found, segments, []
        places = {segment.source for segment in segments}
        texts = [passage, *(source.text for source in sources if source.digest in places)]
        return found, segments, [(query, text) for text in texts]

    def _chance(
        self, text: Text, check: Check, sources: Sequence[Source]
    ) -> tuple[float, tuple[Segment, ...]]:
        readings = []
        for query in _readings(text, check):
            found, segments = self.clues(query, sources)
            readings.append((log_odds(WEIGHTS[text][len(found)], found), segments))
        best, segments = max(readings, key=lambda reading: reading[0])
        return float(expit(readings[0][0] + EARLIER_TURN[text] * (best - readings[0][0]))), segments

    def _of_answer(
        self, check: Check, answer: str, sources: Sequence[Source]
    ) -> tuple[float, tuple[Segment, ...], str]:
        """A fragment such as "In 1889" shares nothing with its query, so it is read in the passages."""
        question = question_of(parts_of_check(check)[1])
        answer = bare_answer(answer.strip())
        if (polar := split_polar(answer))[0] and not polar[1]:
            closed = _CLOSED.match(question) or not _OPEN.search(question)
            return _BY_FORM if closed else 1 - _BY_FORM, (), "The query does not ask for a yes or a no."
        if not claims_of(check):
            return 0.0, (), "The answer states nothing."
        alone, _ = self._chance("answer", check, [Source.from_text("", answer)])
        found: list[tuple[float, tuple[Segment, ...]]] = [(alone, ())]
        if size(answer) <= _FRAGMENT:
            for place in _places(answer, question, sources):
                found.append((self._chance("answer", check, [Source.from_text("", join(place))])[0], place))
            if quantities(answer) and len(answer.split()) <= 3 and _FOR_A_NUMBER.search(question):
                found.append((_BY_FORM, ()))
        return *max(found, key=lambda reading: reading[0]), "The answer seems to be about something else."


def judge_queries(checks: Sequence[Check], embedder: Embedder, threshold: float) -> dict[str, Verdict]:
    """Answer those of the checks that ask about a query: RAGAS's relevancies, and ARES's relevances."""
    answering = Answering(embedder, shared_ranker())
    likeness = [check for check in checks if check.kind in on_topic.RELEVANCE]
    ranked = [check for check in checks if check.kind in ANSWERING]
    questions = [question for check in ranked for question in _questions(check)]
    embed_ahead(questions + [question for check in likeness for question in _questions(check)], embedder)
    answering.read_ahead(questions)
    found = {check.id: on_topic.judge_relevance(check, embedder, threshold) for check in likeness}
    return found | {check.id: answering.judge(check, threshold) for check in ranked}


@cache
def shared_ranker() -> Ranker:
    return Ranker(pinned_models.RANKER)


def wordings(check: Check) -> list[str]:
    turns, query, _ = parts_of_check(check)
    return on_topic.wordings(query, "\n".join(turns))


def log_odds(weights: Sequence[float], clues: Sequence[float]) -> float:
    return weights[0] + sum(weight * clue for weight, clue in zip(weights[1:], clues, strict=True))


def _readings(text: Text, check: Check) -> list[str]:
    return wordings(check)[: 2 if EARLIER_TURN[text] else 1]


def _questions(check: Check) -> list[_Question]:
    """The queries and texts that judging a check starts with. A fragment is mostly settled otherwise."""
    sources = [source for source in check.evidence if source.text.strip()]
    if check.kind in on_topic.RELEVANCE:
        queries = on_topic.wordings(check.claim, check.context)
    elif check.kind == "context_relevance":
        queries = _readings("passages", check)
    else:
        queries, answer = _readings("answer", check), bare_answer(check.claim.strip())
        sources = [Source.from_text("", answer)] if size(answer) > _FRAGMENT else []
    return [(query, sources) for query in queries] if sources and queries[0].strip() else []


def _places(fragment: str, question: str, sources: Sequence[Source]) -> list[tuple[Segment, ...]]:
    """The sentences that hold a fragment, each with the one before it; the closest to the question first."""
    said, asked = terms(fragment), terms(question)
    places = [
        segments[max(0, i - 1) : i + 1]
        for segments in map(text_segments, sources)
        for i, segment in enumerate(segments)
        if coverage(said, terms(segment.text).keys()) >= _QUOTED
    ]
    return sorted(places, key=lambda place: -coverage(asked, terms(join(place)).keys()))[:_MOST_PLACES]
