"""Votes and leaderboards."""

import os
from collections.abc import Sequence
from dataclasses import replace as changed

from ragjury.annotation.battles import battle_pairs
from ragjury.annotation.battles.project_votes import gather, load
from ragjury.arena import vote_import
from ragjury.arena.leaderboard import matchup_battles, ratings
from ragjury.arena.leaderboard.results import Basis, BattlePage, ImportedVotes, Leaderboard, VoteFile
from ragjury.formats import Table
from ragjury.formats.votes.reader import VoteReading
from ragjury.records import InputError
from ragjury.records.wording import count
from ragjury.scoring.project_folder import ProjectFolder


def rank_votes(
    *votes: Table,
    judge_votes: Table = None,
    basis: Basis | None = None,
    language: str | None = None,
    style: bool = False,
    judge: str | None = None,
    seed: int = 0,
) -> Leaderboard:
    """Rank files or tables of votes, with no project. People's are taken as a random sample.

    `judge_votes` is a file, a list of files or a table, whose votes are a model's. See `Arena.rank`.
    """
    readings = vote_import.fresh(None, _read(votes, judge_votes))
    found = [vote for reading in readings for vote in reading.votes]
    notes = [note for reading in readings for note in reading.notes]
    return ratings.rank(
        found, basis=basis, language=language, style=style, judge=judge, seed=seed, notes=notes
    )


class Rankings:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def rank(
        self,
        basis: Basis | None = None,
        language: str | None = None,
        style: bool = False,
        *,
        judge: str | None = None,
        seed: int = 0,
        votes: Table = None,
        judge_votes: Table = None,
    ) -> Leaderboard:
        """The leaderboard on `basis`, by default the best that the votes allow. It is empty with no votes.

        `style` takes out what length and formatting are worth. `judge` keeps one judge's votes out of
        several. `votes` and `judge_votes` are counted too, as in `rank_votes`, and not stored.
        """
        readings = _read(_tables(votes), judge_votes)
        battle_pairs.pair(self._folder.database)
        with self._folder.database.read() as transaction:
            readings = vote_import.fresh(transaction, readings)
            more = [vote for reading in readings for vote in reading.votes]
            found, void = gather(transaction, texts=style, more=more)
            notes = [*battle_pairs.unanswered(transaction), *(note for one in readings for note in one.notes)]
        if void:
            notes.append(f"Left out, since an answer was changed or removed: {count(void, 'vote')}.")
        return ratings.rank(
            found, basis=basis, language=language, style=style, judge=judge, seed=seed, notes=notes
        )

    def battles(
        self, system: str, rival: str, *, language: str | None = None, offset: int = 0, limit: int = 20
    ) -> BattlePage:
        """The battles of two systems that have a vote, each from the side of `system`."""
        with self._folder.database.read() as transaction:
            found = load(transaction, texts=True, between=(system, rival))
        return matchup_battles.page(found, system, language, offset, limit)

    def import_votes(
        self,
        *files: Table,
        judge: str | bool | None = None,
        random_sample: bool = False,
        language: str | None = None,
        name: str | None = None,
        replace: bool = False,
    ) -> ImportedVotes:
        """Store every vote in `files`, or raise `InputError` and store none. Doing it again adds nothing.

        `judge` names the model that cast them; False says that people did, and None leaves it to the file.
        People's votes calibrate only as a `random_sample`. `language` is for votes that have none. A file
        is stored under `name`, by default its own; `replace` drops the votes that had that name.
        """
        if not files or (name is not None and (len(files) > 1 or not name.strip())):
            raise InputError(
                "A name goes with one file, and is not blank." if files else "Give a file of votes."
            )
        readings = vote_import.read(files, judge, language)
        if name is not None:
            readings = [changed(readings[0], name=name.strip())]
        battle_pairs.pair(self._folder.create().database)
        with self._folder.database.write() as transaction:
            return vote_import.store(transaction, readings, random_sample, replace)

    def vote_files(self) -> tuple[VoteFile, ...]:
        """The imported files of votes."""
        with self._folder.database.read() as transaction:
            return vote_import.listing(transaction)

    def remove_votes(self, name: str) -> None:
        """Drop the votes that were imported under this name."""
        with self._folder.database.write() as transaction:
            vote_import.remove(transaction, name)


def _read(votes: Sequence[Table], judge_votes: Table) -> list[VoteReading]:
    return [*vote_import.read(votes, None), *vote_import.read(_tables(judge_votes), True)]


def _tables(given: Table) -> Sequence[Table]:
    """A list of paths is several files, and a list of rows is one table."""
    if isinstance(given, list | tuple) and all(isinstance(member, str | os.PathLike) for member in given):
        return given
    return [] if given is None else [given]
