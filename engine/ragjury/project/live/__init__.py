"""`Project.live`, and the types of what it takes and returns."""

from ragjury.collection.definitions import Definition, Function, Pipeline, Service
from ragjury.collection.drafting import DraftQuestion
from ragjury.collection.duel import Choice, Corner, Duel
from ragjury.collection.history import RunSummary
from ragjury.project.live.asking import Asker, Asks
from ragjury.project.live.running import Collected, History, Runs, Trial
from ragjury.project.live.systems import LiveSystem

__all__ = [
    "Asker",
    "Choice",
    "Collected",
    "Corner",
    "Definition",
    "DraftQuestion",
    "Duel",
    "Function",
    "History",
    "Live",
    "LiveSystem",
    "Pipeline",
    "RunSummary",
    "Service",
    "Trial",
]


class Live(Runs, Asks):
    """Systems that can be asked: a service, a function, or a model over documents."""
