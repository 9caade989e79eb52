"""Which answers the features apply to, and which of their values the project holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ragjury.annotation.battles.battle_pairs import in_order
from ragjury.arena.features.catalog import FEATURES, Lack
from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.arena.features.results import FeatureCount, FeatureRow, FeatureTable, Gap
from ragjury.records import InputError, Progress, Watcher
from ragjury.records.queries import Pairs
from ragjury.store import Database, answer_pairs, answers, features
from ragjury.store.answers import Heading

_PAGE = 1000


@dataclass(frozen=True, slots=True)
class AnswerKeys:
    """An answer without its texts. `keys` holds, by feature, where its value is stored or what it lacks."""

    id: int
    system: str
    query_id: str
    language: str
    keys: Mapping[str, str | Lack]


class FeatureCoverage:
    """The answers, query by query, so that a run that is stopped has treated all systems alike.

    With `queries`, only so many in each language: those that the arena's battles take first.
    """

    def __init__(self, database: Database, names: Sequence[str], queries: int | None, watch: Watcher) -> None:
        if queries is not None and queries < 1:
            raise InputError(f"Features need at least 1 query, not {queries}.")
        self.database = database
        self.names = names
        self.entries: list[AnswerKeys] = []
        with database.read() as transaction:
            headings, paired = answers.headings(transaction), answer_pairs.load(transaction)
        languages = _choose(headings, paired, queries)
        rules = {name: FEATURES[name].key for name in names}
        for number, (id, parsed) in enumerate(self.parsed(languages)):
            if number % _PAGE == 0:
                watch(Progress("Reading answers", number, len(languages)))
            found = {rule: rule(parsed) for rule in set(rules.values())}
            keys = {name: found[rule] for name, rule in rules.items()}
            answer = parsed.answer
            self.entries.append(AnswerKeys(id, answer.system, answer.query_id, parsed.language, keys))

    def parsed(self, languages: Mapping[int, str]) -> Iterator[tuple[int, ParsedAnswer]]:
        """Load the answers with these ids a page at a time. Another process may have removed some."""
        ids = list(languages)
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            with self.database.read() as transaction:
                loaded = answers.load(transaction, page)
            yield from ((id, ParsedAnswer(loaded[id], languages[id])) for id in page if id in loaded)

    def applies(self, names: Sequence[str]) -> bool:
        return any(isinstance(entry.keys.get(name), str) for entry in self.entries for name in names)

    def lacking(self, names: Sequence[str], maker: str) -> dict[int, str]:
        """The id and the language of one answer for each value that is not stored, or that failed."""
        names = [name for name in names if name in self.names]
        with self.database.read() as transaction:
            stored = {name: features.load(transaction, name, maker) for name in names}
        known = {(key, name) for name in names for key, value in stored[name].items() if value is not None}
        found = {}
        for entry in self.entries:
            wanted = {(key, name) for name in names if isinstance(key := entry.keys[name], str)}
            if not wanted <= known:
                found[entry.id] = entry.language
                known |= wanted
        return found

    def table(self) -> FeatureTable:
        with self.database.read() as transaction:
            makers = {name: by for name, by in features.makers(transaction).items() if name in self.names}
            stored = {name: features.load(transaction, name, maker) for name, maker in makers.items()}
        rows = tuple(_row(entry, stored) for entry in self.entries)
        return FeatureTable(rows, {name: self._count(name, rows) for name in self.names}, makers)

    def _count(self, name: str, rows: Sequence[FeatureRow]) -> FeatureCount:
        gaps = Counter(row.gaps.get(name) for row in rows)
        needs = Counter(key.needs for entry in self.entries if isinstance(key := entry.keys[name], Lack))
        commonest = tuple(need for need, _ in needs.most_common())
        return FeatureCount(gaps[None], gaps["failed"], gaps["not_applicable"], gaps["unmeasured"], commonest)


def stored_features(database: Database) -> FeatureTable:
    return FeatureCoverage(database, tuple(FEATURES), None, lambda _: None).table()


def _choose(headings: Sequence[Heading], paired: Pairs, queries: int | None) -> dict[int, str]:
    """The language of each chosen answer, by its id. It is the one that the query's battles have."""
    taken: Counter[str] = Counter()
    chosen: dict[int, str] = {}
    for language, own in in_order(headings, paired):
        taken[language] += 1
        if queries is None or taken[language] <= queries:
            chosen |= {heading.id: language for heading in own}
    return chosen


def _row(entry: AnswerKeys, stored: Mapping[str, Mapping[str, float | None]]) -> FeatureRow:
    values: dict[str, float | None] = dict.fromkeys(entry.keys)
    gaps: dict[str, Gap] = {}
    for name, key in entry.keys.items():
        if isinstance(key, Lack):
            gaps[name] = "not_applicable"
        elif key not in stored.get(name, ()):
            gaps[name] = "unmeasured"
        elif (value := stored[name][key]) is None:
            gaps[name] = "failed"
        else:
            values[name] = value
    return FeatureRow(entry.system, entry.query_id, entry.language, values, gaps)
