"""Running a model over many things: what a job declares, and the one runner that does the rest."""

from ragjury.jobs.job import Job
from ragjury.jobs.runner import estimate, results, run
from ragjury.jobs.task_monitor import Monitor, monitor

__all__ = ["Job", "Monitor", "estimate", "monitor", "results", "run"]
