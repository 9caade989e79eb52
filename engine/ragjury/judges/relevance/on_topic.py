"""Whether a text bears on a query, by likeness of meaning and shared words. It needs only the embedder."""

import re
from collections.abc import Sequence

from scipy.special import expit

from ragjury.judges.support.passage_selection import find_passage, join, similarity
from ragjury.judges.word_overlap import coverage, terms
from ragjury.models import Embedder
from ragjury.records import Check, Segment, Source, Verdict
from ragjury.text.language import differ, guess_language

RELEVANCE = ("answer_relevance", "source_relevance")
# Signatures carry this name. Raise the number whenever a change here can alter a verdict.
METHOD = "likeness-1"

# The intercept, then a weight for each of `clues`. `python -m benchmarks.baselines fit` gives them.
WEIGHTS = {"same language": (-9.8, 23.2, 3.2), "across languages": (-9.8, 25.1)}
ASKED = re.compile(r"^(?:user|human): (.*)", re.IGNORECASE | re.MULTILINE)


def judge_relevance(check: Check, embedder: Embedder, threshold: float) -> Verdict:
    """The check's claim is the query. A follow-up is read alone, and after the turns in its context."""
    sources = [source for source in check.evidence if source.text.strip()]
    if not check.claim.strip():
        return Verdict(check.id, "failed", detail="The query is empty.")
    if not sources:
        return Verdict(check.id, "ok", False, 0.0, detail="There is no evidence.")
    readings = []
    for query in wordings(check.claim, check.context):
        found, segments = clues(query, sources, embedder)
        intercept, *weights = WEIGHTS["same language" if len(found) == 2 else "across languages"]
        odds = intercept + sum(weight * clue for weight, clue in zip(weights, found, strict=True))
        readings.append((float(expit(odds)), segments))
    probability, segments = max(readings, key=lambda reading: reading[0])
    detail = "" if probability >= threshold else "Even the closest passage is far from the query."
    return Verdict(check.id, "ok", probability >= threshold, probability, segments, detail)


def wordings(query: str, turns: str) -> list[str]:
    """The query alone and, if it is a follow-up, after what the user last asked."""
    return [query, *(f"{turn} {query}" for turn in ASKED.findall(turns)[-1:])]


def clues(
    query: str, sources: Sequence[Source], embedder: Embedder
) -> tuple[list[float], tuple[Segment, ...]]:
    """The closest segment's cosine and, within one language, the share of the query's words near it."""
    segments = find_passage(query, sources, embedder).segments
    passage = join(segments)
    found = [similarity(query, segments, embedder)]
    if not differ(guess_language(query), guess_language(passage)):
        found.append(coverage(terms(query), terms(passage).keys()))
    return found, segments
