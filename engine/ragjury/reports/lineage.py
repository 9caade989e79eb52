"""What a report makes of runs: a live system's name means its newest, and that one meets the one before."""

from collections.abc import Collection, Sequence

from ragjury.records import InputError
from ragjury.records.runs import Run
from ragjury.records.wording import count

# The largest share of a run's questions, or of a score's checks, that a gate can do without.
MOST_LACKING = 0.1


class Lineage:
    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = {run.system: run for run in runs}
        self._newest = {run.family: run for run in sorted(runs, key=lambda run: run.number)}

    def resolved(self, name: str) -> str:
        run = self._newest.get(name) or self._runs.get(name)
        if run and not run.answered:
            raise InputError(f'The run "{run.system}" got no answer. Run it again.')
        return run.system if run else name

    def last_change(self, named: Sequence[str]) -> tuple[str, str] | None:
        """The run that is named, or else the last of all, and before it the last that was nearly whole."""
        run = (
            self._runs.get(named[0] if named else next(reversed(self._runs), "")) if len(named) < 2 else None
        )
        earlier = [r for r in self._runs.values() if run and r.family == run.family and r.number < run.number]
        usable = [r for r in earlier if not self.doubt(r.system)] or [r for r in earlier if r.answered]
        return (usable[-1].system, self.resolved(run.system)) if run and usable else None

    def current(self, systems: Sequence[str]) -> list[str]:
        """Without the runs that a later one has replaced. A newest run with no answers must not go unseen."""
        for family in self._newest:
            self.resolved(family)
        return [s for s in systems if s not in self._runs or self._newest[self._runs[s].family].system == s]

    def doubt(self, system: str) -> str:
        """Why no gate can rely on this run, as the end of a sentence; empty if one can."""
        run = self._runs.get(system)
        return f"{_gap(run)}. Run it again." if run and run.lacking > MOST_LACKING * run.questions else ""

    def notes(self, systems: Collection[str]) -> list[str]:
        lacking = (run for run in self._runs.values() if run.lacking and run.system in systems)
        return [f"{_gap(run)}. Its scores leave those out." for run in lacking]


def _gap(run: Run) -> str:
    return f"{run.system} has no answer to {run.lacking:,} of its {count(run.questions, 'question')}"
