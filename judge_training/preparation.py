"""Turns examples into samples, through the very premises that the judge builds."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from judge_training.examples import Example
from judge_training.mix import Drawn
from judge_training.samples import Case, Sample, is_natural
from ragjury.judges import pinned_models
from ragjury.judges.support.premise import Premise, Premises
from ragjury.judges.user_turns import with_user
from ragjury.models import Checkpoint, Embedder
from ragjury.models.support.tokens import LONGEST_TEXT, PassageTokens, SupportTokenizer
from ragjury.records import Source

_MOST_CASES = 8
# In tokens. Padding makes every sample of a block cost as much as the largest.
_LONGEST_CLAIM, _LONGEST_SAMPLE = 160, 2000


class Preparer:
    def __init__(self) -> None:
        self._premises = Premises(Embedder(pinned_models.EMBEDDER))
        self._built: dict[Example, Premise] = {}
        self._teacher = SupportTokenizer(pinned_models.ENGLISH.folder() / "tokenizer.json")
        self._teachers_passage = cache(self._teacher.passage)

    def samples(self, mix: Iterable[Drawn], base: Checkpoint) -> list[Sample]:
        tokenizer = SupportTokenizer(base.folder() / "tokenizer.json")
        passage_tokens = cache(tokenizer.passage)
        groups: dict[tuple[object, ...], list[Drawn]] = defaultdict(list)
        for drawn in mix:
            groups[drawn.example.evidence, drawn.example.origin, drawn.round, drawn.held_back].append(drawn)
        samples, draw = [], random.Random(0)
        for group in groups.values():
            places: dict[PassageTokens, int] = {}
            cases: list[Case] = []
            for drawn in draw.sample(group, len(group)):
                example, premise = drawn.example, self._premise(drawn.example)
                claim, own = tokenizer.claim(example.claim), list(map(passage_tokens, premise.passages))
                pair = self._pair(example.claim, premise) if example.support is None else ()
                if not _is_fit(example, premise) or len(claim) > _LONGEST_CLAIM or len(pair) > LONGEST_TEXT:
                    continue
                if cases and (len(cases) == _MOST_CASES or _length({*places, *own}) > _LONGEST_SAMPLE):
                    samples.append(Sample(tuple(places), tuple(cases), drawn.held_back))
                    places, cases = {}, []
                seen = tuple(places.setdefault(passage, len(places)) for passage in own)
                bearing = frozenset((seen[passage], line) for passage, line in _bearing(example, premise))
                label = example.support, example.contradicted
                cases.append(Case(claim, seen, *label, bearing, drawn.weight, example.origin, pair))
            if cases:
                samples.append(Sample(tuple(places), tuple(cases), group[0].held_back))
        return samples

    def _premise(self, example: Example) -> Premise:
        if example not in self._built:
            sources = with_user(example.claim, example.query, (), _sources(example))
            [self._built[example]] = self._premises.build([(example.claim, sources)])
        return self._built[example]

    def _pair(self, claim: str, premise: Premise) -> tuple[int, ...]:
        texts = self._teachers_passage(tuple(line for chunk in premise.chunks for line in chunk.lines)).texts
        return (*(token for text in texts for token in text), *self._teacher.claim(claim)[2:])


def _sources(example: Example) -> list[Source]:
    return [Source.from_text("", text) for text in dict.fromkeys(example.evidence)]


def _is_fit(example: Example, premise: Premise) -> bool:
    """A made-up claim whose number was not found would teach the model to accept what it cannot see."""
    return bool(premise.chunks) and (
        example.support == 0 or is_natural(example.origin) or not premise.working.unfound
    )


def _bearing(example: Example, premise: Premise) -> Iterator[tuple[int, int]]:
    spans = [
        (source.digest, start, start + len(piece))
        for source in (_sources(example) if example.bearing else ())
        for piece in example.bearing
        if (start := source.text.find(piece)) >= 0
    ]
    lines = ((passage, line) for passage, own in enumerate(premise.passages) for line in range(len(own)))
    for place, statements in zip(lines, premise.grounds, strict=True):
        segments = [statement.segment for statement in statements]
        if any(
            s.source == source and s.start < end and start < s.end
            for s in segments
            for source, start, end in spans
        ):
            yield place


def _length(passages: Iterable[PassageTokens]) -> int:
    return sum(len(passage.lines) for passage in passages)
