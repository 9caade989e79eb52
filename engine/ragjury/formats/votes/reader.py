"""Files of side-by-side votes: Chatbot Arena's, MT-Bench's, evalica's and MIRAGE-Bench's."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from ragjury.formats.tables.headers import Expected
from ragjury.formats.tables.reader import Table, path_of, stream_table
from ragjury.formats.tables.size_limits import MOST_ROWS, TOO_MANY_ROWS
from ragjury.formats.votes.column_layouts import COLUMNS, VoteRow, layout_of
from ragjury.formats.votes.from_ratings import crowdrag_votes, scored_votes
from ragjury.records import InputError, Vote
from ragjury.text.language_codes import language_code


@dataclass(frozen=True)
class VoteReading:
    name: str
    kind: str
    votes: list[Vote]
    notes: list[str]


def read_votes(table: Table, judge: str | bool | None = None, language: str | None = None) -> VoteReading:
    """Read every vote, or raise `InputError`. The format is told by the columns.

    With `judge`, a name or True, they are a model's votes, and with False people's, whatever the file says.
    `language` is for the votes that have none.
    """
    path = path_of(table) or Path("table")
    notes: list[str] = []
    rows: Iterator[VoteRow] = map(VoteRow, stream_table(table, notes, Expected.of(COLUMNS, shown=())))
    head = next(rows)
    rows = chain([head], rows)
    skipped: Counter[str] = Counter()
    if head.has("response_a", "response_b") and not head.has("model_a"):
        kind, found = "CrowdRAG-25's ratings", crowdrag_votes(rows, path)
    elif head.has("model", "score", "question_id"):
        kind, found = "MT-Bench's single scores", scored_votes(rows)
    else:
        layout = layout_of(head)
        rows = _noting_named(rows, path, notes) if head.has("anony") else rows
        kind, found = layout.kind, layout.votes(rows, skipped)
    votes = []
    for vote in found:
        if vote.first == vote.second:
            skipped["votes between a system and itself"] += 1
            continue
        if judge is not None or not (vote.human or vote.rater):
            own = path.stem if vote.human else vote.rater or path.stem
            rater = vote.rater if judge is False else judge if isinstance(judge, str) else own
            vote = replace(vote, human=judge is False, rater=rater)
        spoken = vote.language or (language or "").strip()
        code = spoken and (language_code(spoken) or spoken)
        votes.append(vote if code == vote.language else replace(vote, language=code))
        if len(votes) > MOST_ROWS:
            raise InputError(f"{path}: {TOO_MANY_ROWS}")
    left_out = [f"{what} ({number:,})" for what, number in skipped.items()]
    if not votes:
        raise InputError(
            f"{path}: it holds no vote between two systems{''.join(f', only {x}' for x in left_out)}."
        )
    notes += [f"{path.name}: left out {what}." for what in left_out]
    if head.has("weight"):
        notes.append(f'{path.name}: the column "weight" is ignored, since every vote weighs the same.')
    if judge is None and all(vote.human and not vote.rater for vote in votes):
        notes.append(f"{path.name} does not say who voted, and is taken as people's votes, not a judge's.")
    return VoteReading(path.name, kind, votes, notes)


def _noting_named(rows: Iterator[VoteRow], path: Path, notes: list[str]) -> Iterator[VoteRow]:
    named = 0
    for row in rows:
        named += row.name("anony").lower() in ("false", "0")
        yield row
    if named:
        notes.append(
            f'{path.name}: the voter saw the systems\' names where "anony" is false ({named:,}). '
            "Those votes count here, but not on Chatbot Arena's own leaderboard."
        )
