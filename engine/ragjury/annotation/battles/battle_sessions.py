"""Arena sessions. They draw a battle only when someone is ready for it, so the votes so far can steer."""

import math
from collections.abc import Sequence

import numpy as np

from ragjury.annotation.battles import project_votes
from ragjury.annotation.battles.battle_draw import doubts, draw
from ragjury.annotation.battles.battle_pairs import pair
from ragjury.records import InputError, Session
from ragjury.store import Database, Transaction, battle_draws, battles, sessions

_NO_DRAW = 0


def start(database: Database, goal: Session) -> Session:
    if len(goal.systems) == 1:
        raise InputError(f'A battle takes two systems. Name another beside "{goal.systems[0]}", or none.')
    pair(database)
    with database.write() as transaction:
        if not battle_draws.pool_size(transaction, goal):
            raise InputError(_why_none(transaction, goal.systems))
        return sessions.save(transaction, goal)


def undrawn(transaction: Transaction, session: Session, drawn: int) -> int:
    """How many battles the session has yet to draw, beside the `drawn` ones that are still fought."""
    return (
        min(session.labels - drawn, battle_draws.pool_size(transaction, session))
        if drawn < session.labels
        else 0
    )


def doubled(session: Session, drawn: int) -> int:
    """How many of the first `drawn` battles go to two people. They are evenly spread."""
    return math.floor(np.random.default_rng(session.seed).random() + drawn * session.overlap)


def extend(transaction: Transaction, session: Session, count: int) -> None:
    """Queue `count` more battles."""
    pool = battle_draws.pool(transaction, session)
    before = len(sessions.task_checks(transaction, session.id))
    rng = np.random.default_rng([session.seed, before])
    drawn = draw(pool, doubts(project_votes.load(transaction), list(pool)), count, rng)
    battle_draws.save(transaction, drawn)
    tasks = [
        (id, _NO_DRAW, 1 + doubled(session, rank + 1) - doubled(session, rank))
        for rank, id in enumerate(drawn, before)
    ]
    sessions.add_tasks(transaction, session.id, tasks)


def _why_none(transaction: Transaction, systems: Sequence[str]) -> str:
    own = [b for b in battles.pairings(transaction) if not systems or {b.first, b.second} <= set(systems)]
    if not own:
        return (
            "There is no battle to vote on: that takes two systems that answered the same query. Import "
            "another system's answers, with the same query ids."
        )
    if all(battle.identical for battle in own):
        return "The systems gave identical answers, so every battle is a tie and needs no vote."
    return (
        "Every battle has a vote, or waits in an open session. Go on with that session, or import more "
        "answers."
    )
