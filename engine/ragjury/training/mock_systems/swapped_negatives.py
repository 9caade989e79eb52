"""Makes negatives by giving a good row another row's passage or answer.

Nobody reads them, so a swap is refused wherever the set gives a reason to think that it is still true.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ragjury.records import Check
from ragjury.records.criteria import CRITERION_OF, parts_of_check
from ragjury.text.words import words
from ragjury.training.mock_systems.labelled_checks import SUPPORT, LabelledCheck
from ragjury.training.mock_systems.results import Origin

# Texts that share this much of their telling words may say the same.
_ALIKE = 0.5
# A word tells nothing if more than this share of the set's passages, or of its queries, have it.
_COMMON = 0.2
# Passages that share a run of so many words are copies, or overlapping cuts of one text.
_RUN = 12
_DONORS_TRIED = 30
_BARE_REPLIES = frozenset(("yes", "no", "maybe", "true", "false"))


@dataclass(frozen=True)
class _Row:
    """A row in words. A claim stands for both its query and its answer."""

    row: LabelledCheck
    query: tuple[str, ...]
    answer: tuple[str, ...]
    passage: tuple[str, ...]

    @classmethod
    def of(cls, row: LabelledCheck) -> "_Row":
        check = row.check
        query = answer = check.claim
        if check.kind in CRITERION_OF:
            _, query, answer = parts_of_check(check)
        passage = " ".join(source.text for source in check.evidence)
        return cls(row, *(tuple(words(text)) for text in (query, answer or row.answer, passage)))

    @cached_property
    def document(self) -> object:
        return self.row.document or tuple(source.digest for source in self.row.check.evidence)

    @cached_property
    def runs(self) -> frozenset[int]:
        starts = range(max(len(self.passage) - _RUN, 0) + 1)
        return frozenset(hash(self.passage[start : start + _RUN]) for start in starts)


def swapped(good: Sequence[LabelledCheck], criterion: str, wanted: int) -> list[LabelledCheck]:
    """Up to `wanted` negatives, one from a row at most: half within a document, as far as that can be."""
    rows = [_Row.of(row) for row in good]
    swaps = _Swaps(rows, criterion)
    hosts = random.Random(0).sample(rows, len(rows))
    # Another part of the evidence for a query often supports the same claim.
    near = list(islice(swaps.made(hosts, "same_document"), 0 if criterion == SUPPORT else wanted // 2))
    used = {host.row.check.id for host, _ in near}
    others = [host for host in hosts if host.row.check.id not in used]
    far = list(islice(swaps.made(others, "random_document"), wanted - len(near)))
    used.update(host.row.check.id for host, _ in far)
    rest = [host for host in hosts if host.row.check.id not in used and criterion != SUPPORT]
    near += islice(swaps.made(rest, "same_document"), wanted - len(near) - len(far))
    return [row for _, row in near + far]


class _Swaps:
    def __init__(self, rows: Sequence[_Row], criterion: str) -> None:
        self._rows, self._criterion, self._rng = rows, criterion, random.Random(0)
        self._seen = {row.row.check.id for row in rows}
        self._by_document: dict[object, list[_Row]] = defaultdict(list)
        self._by_query: dict[tuple[str, ...], list[_Row]] = defaultdict(list)
        for row in rows:
            self._by_document[row.document].append(row)
            self._by_query[row.query].append(row)
        self._askers = Counter(answer for answer, _ in {(row.answer, row.query) for row in rows})
        self._common = _common({row.passage for row in rows}) | _common({row.query for row in rows})

    def made(self, hosts: Sequence[_Row], origin: Origin) -> Iterator[tuple[_Row, LabelledCheck]]:
        near = origin == "same_document"
        for host in hosts:
            among = self._by_document[host.document] if near else self._rows
            for donor in self._rng.sample(among, min(len(among), _DONORS_TRIED)):
                if (donor.document == host.document) != near or self._may_be_true(host, donor):
                    continue
                check = self._swap(host.row.check, donor.row.check)
                if check.id not in self._seen:
                    self._seen.add(check.id)
                    yield host, LabelledCheck(check, origin, host.row.document)
                    break

    def _swap(self, host: Check, donor: Check) -> Check:
        if self._criterion in (SUPPORT, "context_relevance"):
            return Check.of(host.kind, host.claim, donor.evidence, host.rule, host.context)
        return Check.of(host.kind, donor.claim, host.evidence, host.rule, host.context)

    def _may_be_true(self, host: _Row, donor: _Row) -> bool:
        """The donor must differ from every good row of the host's query, and not only from the host."""
        if self._alike(host.query, donor.query):
            return True
        own = self._by_query[host.query]
        if self._criterion in (SUPPORT, "context_relevance"):
            if not donor.passage or self._within(host.query, donor.passage):
                return True
            return any(row.runs & donor.runs or self._within(row.answer, donor.passage) for row in own)
        # A refusal or a bare yes suits many queries.
        if self._askers[donor.answer] > 1 or _BARE_REPLIES.issuperset(donor.answer):
            return True
        if self._criterion == "answer_relevance":
            on_topic = self._within(host.query, donor.answer)
            return on_topic or any(self._alike(row.answer, donor.answer) for row in own)
        return not host.passage or bool(host.runs & donor.runs) or self._within(donor.answer, host.passage)

    def _alike(self, one: Sequence[str], other: Sequence[str]) -> bool:
        return one == other or self._within(one, other) or self._within(other, one)

    def _within(self, text: Sequence[str], other: Sequence[str]) -> bool:
        telling = set(text) - self._common or set(text)
        return bool(telling) and len(telling.intersection(other)) >= _ALIKE * len(telling)


def _common(texts: set[tuple[str, ...]]) -> set[str]:
    counts = Counter(word for text in texts for word in set(text))
    return {word for word, times in counts.items() if times > max(_COMMON * len(texts), 2)}
