"""Votes that take more than one row to tell: MT-Bench's single scores, and CrowdRAG-25's ratings."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.tables.reader import read_table
from ragjury.formats.votes.column_layouts import VoteRow
from ragjury.formats.votes.winners import outcome
from ragjury.records import Vote

_UNPARSED = -1


def scored_votes(rows: Iterable[VoteRow]) -> Iterator[Vote]:
    """Every two systems meet on each turn that both have a score for, and the higher score wins."""
    turns: dict[tuple[str, str, str], dict[str, float | None]] = defaultdict(dict)
    for row in rows:
        cell = row.name("score")
        try:
            score = float(cell.replace(",", ".") or _UNPARSED)
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise row.entry.error(f'the score "{cell[:80]}" is not a number. Write one, or -1 for none.')
        # A later run is appended to the file, and holds.
        turn = row.need("question_id"), row.name("turn"), row.judge()
        turns[turn][row.need("model")] = None if score == _UNPARSED else score
    for (question, _, judge), scores in turns.items():
        for (first, one), (second, other) in combinations(scores.items(), 2):
            share = None if one is None or other is None else 0.5 if one == other else float(one > other)
            yield Vote(first, second, share, question, human=False, rater=judge)


def crowdrag_votes(rows: Iterable[VoteRow], path: Path) -> Iterator[Vote]:
    """The votes on overall quality. A system is a kind of author and a style, from `responses.jsonl`."""
    beside = path.with_name("responses.jsonl")
    answers: dict[str, VoteRow] = {}
    for row in rows:
        column = next((name for name in ("quality_overall_vote", "quality_overall") if row.has(name)), None)
        if column is None:
            raise row.entry.error(
                'these votes name no systems. Add the columns "model_a", "model_b" and "winner". '
                f"The columns are {quoted(row.entry.value)}."
            )
        if not answers:
            if not beside.is_file():
                raise row.entry.error(
                    f"the votes name answers by their ids. Put {beside.name} beside the file."
                )
            answers = {own.name("response"): own for own in map(VoteRow, read_table(beside, []))}
        ids = row.need("response_a"), row.need("response_b")
        if missing := [id for id in ids if id not in answers]:
            raise row.entry.error(f'{beside.name} has no response "{missing[0]}". Add it, or delete the row.')
        one, other = (answers[id] for id in ids)
        systems = f"{one.need('kind')}-{one.need('style')}", f"{other.need('kind')}-{other.need('style')}"
        cell, human = row.get(column), column.endswith("vote")
        for choice in cell if isinstance(cell, list) else [cell]:
            yield Vote(
                *systems,
                outcome(row.entry, column, choice, systems, tie="n").share,
                row.name("query_id"),
                human,
                "crowd" if human else row.name("inference"),
                texts=(str(one.get("text") or ""), str(other.get("text") or "")),
            )
