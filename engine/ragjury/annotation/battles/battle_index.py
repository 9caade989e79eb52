"""Which of a project's battles a vote from a file is about."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ragjury.records import Vote, digest
from ragjury.records.queries import query_key
from ragjury.store import Transaction, answer_pairs, answers, battles
from ragjury.store.battles import Pairing
from ragjury.text.language import language_of


class BattleIndex:
    """The project's battles, or those `between` two systems."""

    def __init__(self, transaction: Transaction, between: Sequence[str] = ()) -> None:
        self._transaction, self._between = transaction, between
        self._languages: dict[str, str] = {}
        self._digests: dict[tuple[str, str], str] = {}
        self.pairings = battles.pairings(transaction, between)
        self._queries = battles.queries(transaction)

    def vote(self, battle: Pairing, share: float | None, texts: bool, **rest: object) -> Vote:
        query, group = self._queries[battle.query_id]
        return Vote(
            battle.first,
            battle.second,
            share,
            battle.query_id,
            language=battle.language,
            battle=battle.check_id,
            query=query,
            texts=self._sides(battle) if texts else None,
            group=group,
            **rest,  # type: ignore[arg-type]
        )

    def tie(self, vote: Vote, texts: bool = False) -> Vote | None:
        """The vote as one on the battle of its query and systems, if its texts are that battle's or unknown.

        A vote that was tied to a battle is void, and None, once either answer has changed.
        """
        if not (self._queries or vote.battle):
            return vote
        query_id = self._query_of(vote)
        battle = self._by_systems.get((query_id, frozenset((vote.first, vote.second))))
        battle = battle or self._unpaired(query_id, vote)
        if battle is None or (vote.battle not in ("", battle.check_id) and vote.battle != self._stamp(vote)):
            return None if vote.battle else vote
        turn = 1 if battle.first == vote.first else -1
        if not (vote.battle or self._fits(vote, battle, turn)):
            return vote
        share = vote.share if turn == 1 or vote.share is None else 1 - vote.share
        own = {name: getattr(vote, name) for name in ("human", "rater", "both_bad", "drawn", "reason")}
        tied = self.vote(battle, share, texts, **own)
        return tied if tied.language or not vote.language else replace(tied, language=vote.language)

    def pin(self, vote: Vote) -> Vote:
        """The vote as it is stored. On a query outside the arena, a stamp stands for the battle's id."""
        tied = self.tie(vote) or vote
        return tied if tied is vote or tied.battle else replace(tied, battle=self._stamp(tied))

    def is_ambiguous(self, vote: Vote) -> bool:
        """MIRAGE-Bench's languages share ids, which a project tells apart as `7` and `7 (de)`."""
        return vote.query_id in self._shared_ids and not (vote.language or vote.query)

    def _stamp(self, vote: Vote) -> str:
        """It changes when the text of either answer does."""
        keys = sorted((vote.query_id, system) for system in (vote.first, vote.second))
        for key in keys:
            if key not in self._digests:
                self._digests[key] = digest(self._texts[key])
        return "+".join(self._digests[key] for key in keys)

    def _unpaired(self, query_id: str, vote: Vote) -> Pairing | None:
        """The arena takes only some of the queries. A vote on another still gets its texts and language."""
        if not query_id or not all(
            (query_id, system) in self._extras for system in (vote.first, vote.second)
        ):
            return None
        if query_id not in self._languages:
            extras = {name.casefold(): value for name, value in self._extras[query_id, vote.first]}
            self._languages[query_id] = language_of(self._queries[query_id][0], extras)
        return Pairing("", query_id, vote.first, vote.second, False, self._languages[query_id])

    def _query_of(self, vote: Vote) -> str:
        if vote.battle:
            return vote.query_id
        ids = () if self.is_ambiguous(vote) else (f"{vote.query_id} ({vote.language})", vote.query_id)
        by_id = next((id for id in ids if id in self._queries), "")
        by_text = self._by_text.get(query_key(vote.query), "")
        same = by_id and query_key(self._queries[by_id][0]) == query_key(vote.query)
        return by_id if same else by_text or by_id

    def _fits(self, vote: Vote, battle: Pairing, turn: int) -> bool:
        """An id alone proves little: whatever else the vote tells of its battle must agree."""
        query = self._queries[battle.query_id][0]
        asked = query_key(vote.query), query_key(query)
        pair = asked if all(asked) else (vote.language, battle.language)
        known = [pair] if all(pair) else []
        known += zip(vote.texts[::turn], self._sides(battle), strict=True) if vote.texts else ()
        return all(_squeezed(one) == _squeezed(other) for one, other in known)

    @cached_property
    def _shared_ids(self) -> set[str]:
        return {id.rpartition(" (")[0] for id in self._queries if id.endswith(")")}

    @cached_property
    def _extras(self) -> dict[tuple[str, str], tuple[tuple[str, str], ...]]:
        paired = answer_pairs.load(self._transaction)
        return {(paired.of(row), row.system): row.extras for row in answers.headings(self._transaction)}

    def _sides(self, battle: Pairing) -> tuple[str, str]:
        return self._texts[battle.query_id, battle.first], self._texts[battle.query_id, battle.second]

    @cached_property
    def _texts(self) -> dict[tuple[str, str], str]:
        return battles.texts(self._transaction, self._between)

    @cached_property
    def _by_text(self) -> dict[str, str]:
        return {query_key(query): id for id, (query, _) in self._queries.items() if query.strip()}

    @cached_property
    def _by_systems(self) -> dict[tuple[str, frozenset[str]], Pairing]:
        return {(row.query_id, frozenset((row.first, row.second))): row for row in self.pairings}


def _squeezed(text: str) -> str:
    return " ".join(text.split())
