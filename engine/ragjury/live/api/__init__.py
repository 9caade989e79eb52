"""`Project.live`, and the types of what it takes and returns."""

from ragjury.live.api.asking import Asker, Asks
from ragjury.live.api.running import Collected, History, Runs, Trial
from ragjury.live.api.systems import LiveSystem
from ragjury.live.question_drafts import DraftQuestion
from ragjury.live.run_summary import RunSummary
from ragjury.live.side_by_side import Choice, Corner, Duel
from ragjury.live.systems.definitions import Definition, Function, Pipeline, Service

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
