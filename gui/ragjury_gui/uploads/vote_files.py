"""Dropped files of side-by-side votes: telling them from other tables, and reading them as the user says."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ragjury import InputError
from ragjury.formats.tables.headers import Expected
from ragjury.formats.tables.reader import stream_table
from ragjury.formats.votes.column_layouts import COLUMNS, VoteRow, layout_of
from ragjury.formats.votes.reader import read_votes
from ragjury.project import Project

# The votes of these layouts take more than one row to tell.
_OTHER_LAYOUTS = (("response_a", "response_b"), ("model", "score", "question_id", "judge"))
_JUDGE = {"file": None, "people": False, "judge": True}


@dataclass(frozen=True)
class Voters:
    """Who cast a file's votes. People's calibrate a judge only as a `random_sample`."""

    who: Literal["file", "people", "judge"] = "file"
    random_sample: bool = False


@dataclass(frozen=True)
class VoteFileTally:
    name: str
    kind: str
    human_votes: int
    judge_votes: int
    failed: int
    systems: int
    notes: list[str]


def holds_votes(path: Path) -> bool:
    """By the columns alone, so that a fault in a later row is reported as one in a file of votes."""
    try:
        head = VoteRow(next(stream_table(path, [], Expected.of(COLUMNS))))
        return any(head.has(*names) for names in _OTHER_LAYOUTS) or bool(layout_of(head))
    except InputError:
        return False


def tally(path: Path, name: str, voters: Voters) -> VoteFileTally:
    reading = read_votes(path, _JUDGE[voters.who])
    decided = [vote for vote in reading.votes if vote.share is not None]
    people = sum(vote.human for vote in decided)
    systems = {system for vote in reading.votes for system in (vote.first, vote.second)}
    failed = len(reading.votes) - len(decided)
    return VoteFileTally(
        name, reading.kind, people, len(decided) - people, failed, len(systems), reading.notes
    )


def store(project: Project, path: Path, name: str, voters: Voters, replace: bool) -> tuple[int, list[str]]:
    """Return how many votes were new, and the notes, which repeat those of `tally`."""
    done = project.arena.import_votes(
        path, judge=_JUDGE[voters.who], random_sample=voters.random_sample, name=name, replace=replace
    )
    return done.stored, list(done.notes)
