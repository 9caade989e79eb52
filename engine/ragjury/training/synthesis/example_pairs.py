"""Turns each fact into a positive and a negative for each criterion.

The two of a pair have the same query, as many sentences, and the same manner: both copied from a passage, or
both written by the model. So only what the criterion asks about tells them apart.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from ragjury.question_writers.drafts import WrittenQuery
from ragjury.question_writers.relevant_sentences import closest, statements
from ragjury.records import CRITERIA, Criterion, Progress, Triple, Watcher, digest
from ragjury.retrieval.passages import Passage
from ragjury.text.language import guess_language
from ragjury.training.examples import Example, Making
from ragjury.training.synthesis.false_edits import altered, renamed
from ragjury.training.synthesis.label_filters import LabelChecker, may_answer
from ragjury.training.synthesis.passage_sample import SampledPassage

Thing = TypeVar("Thing")

_MORE_SENTENCES = (0, 0, 1, 1, 2)
_OPENINGS = (
    "According to the document: ",
    "Here is what I found. ",
    "Based on the information provided: ",
    "Good question. ",
)
_CLOSINGS = (" I hope this helps.", " Let me know if you would like more detail.")
_TRIES = 3
# The shares of pairs that have chatter, a bare phrase, a false but relevant answer, or a true but stray one.
_CHATTY, _BARE, _FALSE, _STRAY = 0.15, 0.15, 0.4, 0.25


@dataclass(frozen=True)
class PassageFact:
    """A draft whose query found its passage, and whose answer that passage supports."""

    subject: SampledPassage
    draft: WrittenQuery

    @property
    def passage(self) -> Passage:
        return self.subject.passage

    @property
    def evidence(self) -> str:
        return closest(f"{self.draft.answer} {self.draft.gist}", self.passage.text, 2)


@dataclass(frozen=True)
class _Pair:
    """`other` gave the negative its passage, if there are no answers, or else some of its words."""

    query: str
    other: Passage
    good: Sequence[str] = ()
    bad: Sequence[str] = ()


_Maker = Callable[[PassageFact, Random], _Pair | None]


class PairMaker:
    """`dropped` counts, by cause, the negatives that were refused."""

    def __init__(
        self, facts: Sequence[PassageFact], checker: LabelChecker, seed: int, dropped: Counter[str]
    ) -> None:
        self._facts, self._checker, self._seed, self._dropped = facts, checker, seed, dropped
        self._about: dict[Passage, list[PassageFact]] = {}
        for fact in facts:
            self._about.setdefault(fact.passage, []).append(fact)

    def examples(self, watch: Watcher) -> list[Example]:
        makers: list[dict[Making, _Maker]] = [
            {"strong": self._near_passage, "weak": self._far_passage},
            {"strong": self._contradiction, "weak": self._intrusion},
            {"strong": self._evasion, "weak": self._strangers_answer},
        ]
        made = (
            self._balanced(criterion, own, watch) for criterion, own in zip(CRITERIA, makers, strict=True)
        )
        return list({example.id: example for own in made for example in own}.values())

    def _balanced(self, criterion: Criterion, makers: dict[Making, _Maker], watch: Watcher) -> list[Example]:
        """Strong negatives are the harder to come by, so they are tried first until there are enough."""
        made: dict[Making, list[tuple[Example, Example]]] = {"strong": [], "weak": []}
        seen: set[str] = set()
        for done, fact in enumerate(self._facts):
            watch(Progress(f"Making examples of {criterion.replace('_', ' ')}", done, len(self._facts)))
            chance = Random(digest(self._seed, criterion, fact.draft.query))
            for making, make in makers.items():
                if len(made[making]) < len(self._facts) // 2 and (pair := make(fact, chance)):
                    both = _examples(criterion, making, fact.passage, pair, chance)
                    if seen.isdisjoint(example.id for example in both):
                        seen.update(example.id for example in both)
                        made[making].append(both)
                        break
        each = min(map(len, made.values()))
        return [example for pairs in made.values() for both in pairs[:each] for example in both]

    def _near_passage(self, fact: PassageFact, _: Random) -> _Pair | None:
        draft = fact.draft
        for rival in fact.subject.rivals:
            if (
                not may_answer(rival.text, draft)
                and self._checker.lacks(rival.text, draft.answer)
                and self._checker.leaves_open(closest(draft.query, rival.text), draft.query)
            ):
                return _Pair(draft.query, rival)
            self._dropped["a negative passage may answer the query"] += 1
        return None

    def _far_passage(self, fact: PassageFact, chance: Random) -> _Pair | None:
        for stranger in _mixed(fact.subject.strangers, chance):
            if not may_answer(stranger.text, fact.draft):
                return _Pair(fact.draft.query, stranger)
            self._dropped["a negative passage may answer the query"] += 1
        return None

    def _contradiction(self, fact: PassageFact, chance: Random) -> _Pair | None:
        """The false sentence is the answer proper if it can be, and else one of those around it."""
        good = [fact.draft.answer, *_padding(fact.passage, fact, chance)]
        other = chance.choice([*fact.subject.rivals, *fact.subject.strangers] or [fact.passage])
        tries = [(0, fact.draft.wrong, fact.passage)] if fact.draft.wrong else []
        for place, true in enumerate(good):
            tries += [(place, false, fact.passage) for false in altered(true, chance)[:2]]
            tries += [(place, false, other) for false in renamed(true, other.text, chance)][:1]
        for place, false, lender in tries[:_TRIES]:
            if self._checker.contradicts(fact.passage.text, false):
                return _Pair(self._any_query(fact, chance), lender, good, _with(good, place, false))
            self._dropped["a contradictory answer may be true"] += 1
        return None

    def _intrusion(self, fact: PassageFact, chance: Random) -> _Pair | None:
        """One sentence comes from another passage, as when an answer goes beyond its source."""
        good = [fact.draft.answer, *_padding(fact.passage, fact, chance)]
        for other in _mixed([*fact.subject.rivals, *fact.subject.strangers], chance):
            written = [f.draft.answer for f in self._about.get(other, ())]
            place = chance.randrange(len(good)) if written else len(good) - 1
            if not written and not place:
                good, place = [*good, *_padding(fact.passage, fact, chance, 1)], 1
            if place < len(good) and (offered := statements(other.text) if place else written):
                foreign = _as_long(offered, good[place])
                if self._checker.lacks(fact.passage.text, foreign):
                    return _Pair(self._any_query(fact, chance), other, good, _with(good, place, foreign))
                self._dropped["another passage's answer may be true of this one"] += 1
        return None

    def _evasion(self, fact: PassageFact, chance: Random) -> _Pair | None:
        """A true answer to something else."""
        pair = self._off_topic(fact, fact.passage, chance)
        if pair and not self._checker.leaves_open(" ".join(pair.bad), pair.query):
            self._dropped["an irrelevant answer may answer the query"] += 1
            return None
        return pair

    def _strangers_answer(self, fact: PassageFact, chance: Random) -> _Pair | None:
        pairs = (self._off_topic(fact, other, chance) for other in _mixed(fact.subject.strangers, chance))
        return next(filter(None, pairs), None)

    def _off_topic(self, fact: PassageFact, other: Passage, chance: Random) -> _Pair | None:
        draft = fact.draft
        facts = [f for f in self._about.get(other, ()) if f.evidence != fact.evidence]
        written = [f.draft for f in facts if not may_answer(f.draft.answer, draft)]
        if written and chance.random() < _BARE:
            return _Pair(draft.query, other, [draft.gist], [_as_long([d.gist for d in written], draft.gist)])
        right = draft.answer if written else fact.evidence
        if not (offered := [d.answer for d in written] or list(_asides(other, fact))):
            self._dropped["an irrelevant answer may answer the query"] += 1
            return None
        wrong = _as_long(offered, right)
        if chance.random() < _FALSE:
            right = (written and draft.wrong) or next(iter(altered(right, chance)), right)
        said = closest(wrong, other.text, 1)
        more = [s for s in _padding(other, fact, chance) if s != said]
        own = more if other == fact.passage else _padding(fact.passage, fact, chance, len(more))
        return _Pair(draft.query, other, [right, *own], [wrong, *more[: len(own)]])

    def _any_query(self, fact: PassageFact, chance: Random) -> str:
        """An answer is as faithful to another query as to its own."""
        others = [f.draft.query for f in self._about[fact.passage] if f.evidence != fact.evidence]
        return chance.choice(others) if others and chance.random() < _STRAY else fact.draft.query


def _examples(
    criterion: Criterion, making: Making, passage: Passage, pair: _Pair, chance: Random
) -> tuple[Example, Example]:
    order = _mixed(range(len(pair.good)), chance)
    opening = closing = ""
    if order and pair.good[0].endswith(".") and guess_language(passage.text) == "en":
        opening = chance.choice(_OPENINGS) * (chance.random() < _CHATTY)
        closing = chance.choice(_CLOSINGS) * (chance.random() < _CHATTY / 2)
    good, bad = (opening + " ".join(parts[i] for i in order) + closing for parts in (pair.good, pair.bad))
    positive = Triple(pair.query, passage.text, good, {criterion: True}, passage.document)
    shown = passage if order else pair.other
    negative = replace(
        positive, passage=shown.text, answer=bad, labels={criterion: False}, document=shown.document
    )
    documents = tuple(dict.fromkeys([passage.document, pair.other.document]))
    return _example(positive, "positive", documents[:1]), _example(negative, making, documents)


def _example(triple: Triple, making: Making, documents: tuple[str, ...]) -> Example:
    id = digest(triple.query, triple.passage, triple.answer, triple.labels)[:12]
    return Example(id, triple, making, documents)


def _asides(passage: Passage, fact: PassageFact) -> Iterator[str]:
    """The passage's own sentences that do not answer the fact's query."""
    evidence = fact.evidence
    return (s for s in statements(passage.text) if s not in evidence and not may_answer(s, fact.draft))


def _padding(passage: Passage, fact: PassageFact, chance: Random, count: int | None = None) -> list[str]:
    return _mixed(list(_asides(passage, fact)), chance)[
        : chance.choice(_MORE_SENTENCES) if count is None else count
    ]


def _as_long(texts: Sequence[str], model: str) -> str:
    return min(texts, key=lambda text: abs(len(text) - len(model)))


def _with(sentences: Sequence[str], place: int, sentence: str) -> list[str]:
    return [*sentences[:place], sentence, *sentences[place + 1 :]]


def _mixed(things: Sequence[Thing], chance: Random) -> list[Thing]:
    return chance.sample(things, len(things))
