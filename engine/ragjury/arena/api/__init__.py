"""The part of the facade that deals with battles."""

from ragjury.arena.api.bench import Bench
from ragjury.arena.api.features import Features
from ragjury.arena.api.judging import Judging
from ragjury.arena.api.rankings import Rankings


class Arena(Rankings, Judging, Features, Bench):
    """Reached as `Project.arena`."""
