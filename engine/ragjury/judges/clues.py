"""Gathers what the default judge knows about one statement and its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ragjury.judges.details import adds_negation, unstated_names
from ragjury.judges.languages import differ, guess_language
from ragjury.judges.numbers import unstated_numbers
from ragjury.judges.passages import (
    Passage,
    all_terms,
    find_passage,
    fit_passage,
    join,
    similarity,
    worth_showing,
)
from ragjury.judges.procedure import Question
from ragjury.judges.terms import coverage, terms
from ragjury.models import Embedder, PairClassifier, Reading
from ragjury.records import Segment

Route = Literal["english", "multilingual", "crosslingual"]


@dataclass(frozen=True, slots=True)
class Clues:
    """`passage` and `focus` are NLI log-odds of support, on all the chosen segments and on the closest.

    `contradiction`, also log-odds, and `coverage`, the share of the statement's words, are of the closest.
    `numbers` and `names` are those of the statement that the evidence lacks.
    """

    route: Route
    passage: float
    focus: float
    contradiction: float
    coverage: float
    passage_coverage: float
    similarity: float
    numbers: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    adds_negation: bool = False
    segments: tuple[Segment, ...] = ()


@dataclass(frozen=True, slots=True)
class Panel:
    """The default judge's models. Each is loaded only if a statement needs it."""

    english_passage: PairClassifier
    english_focus: PairClassifier
    multilingual: PairClassifier
    embedder: Embedder

    def gather(self, questions: Sequence[Question], route: Route | None = None) -> list[Clues | None]:
        """Return the clues for each question, or None where a model cannot read it.

        `route` overrides the choice by language, so that every route can be fitted on English labels.
        """
        passages = [find_passage(claim, sources, self.embedder) for claim, sources in questions]
        routes = [route or _route(claim, p) for (claim, _), p in zip(questions, passages, strict=True)]
        clues: list[Clues | None] = [None] * len(questions)
        for way in dict.fromkeys(routes):
            wide, narrow = (self.english_passage, self.english_focus)
            if way != "english":
                wide = narrow = self.multilingual
            fitted = {
                i: (claim, passage)
                for i, (claim, _) in enumerate(questions)
                if routes[i] == way and (passage := fit_passage(passages[i], claim, wide))
            }
            if not fitted:
                continue
            on_passages = wide.read([(join(p.segments), claim) for claim, p in fitted.values()])
            on_focuses = narrow.read([(join(p.focus), claim) for claim, p in fitted.values()])
            # One batch for all; `similarity` then finds every vector remembered.
            self.embedder.embed(
                [t for claim, p in fitted.values() for t in (claim, *(s.text for s in p.segments))]
            )
            for i, on_passage, on_focus in zip(fitted, on_passages, on_focuses, strict=True):
                if on_passage and on_focus:
                    clues[i] = self._clues(questions[i], fitted[i][1], way, on_passage, on_focus)
        return clues

    def _clues(
        self, question: Question, passage: Passage, route: Route, on_passage: Reading, on_focus: Reading
    ) -> Clues:
        claim, sources = question
        text = join(passage.segments)
        comparable = route != "crosslingual"
        denied = max(on_passage.support, on_focus.support) < 0
        everything = " ".join(source.text for source in sources)
        return Clues(
            route=route,
            passage=on_passage.support,
            focus=on_focus.support,
            contradiction=on_focus.contradiction or 0.0,
            coverage=coverage(terms(claim), terms(join(passage.focus)).keys()) if comparable else 0.0,
            passage_coverage=coverage(terms(claim), terms(text).keys()) if comparable else 0.0,
            similarity=similarity(claim, passage.segments, self.embedder),
            numbers=tuple(unstated_numbers(claim, text)),
            names=tuple(unstated_names(claim, everything, all_terms(sources), opening=denied))
            if comparable
            else (),
            adds_negation=comparable and adds_negation(claim, text),
            segments=worth_showing(passage, claim),
        )


def _route(claim: str, passage: Passage) -> Route:
    asked, closest, around = map(guess_language, (claim, join(passage.focus), join(passage.segments)))
    if {asked, closest, around} <= {"en", None}:
        return "english"
    return "crosslingual" if differ(asked, closest or around) and differ(asked, around) else "multilingual"
