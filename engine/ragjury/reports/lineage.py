"""What a report makes of runs: a live system's name means its newest, and that one meets the one before."""

from collections.abc import Collection, Iterable, Sequence

from ragjury.records import InputError
from ragjury.records.runs import Run
from ragjury.records.wording import count
from ragjury.store import Transaction, answers, runs
from ragjury.store.answers import Heading

# The largest share of a run's questions, or of a score's checks, that a gate can do without.
MOST_LACKING = 0.1


class Lineage:
    def __init__(self, transaction: Transaction, headings: Iterable[Heading] | None = None) -> None:
        self._runs = {
            run.system: run for run in sorted(runs.listing(transaction), key=lambda run: run.number)
        }
        self._newest = {run.family: run for run in self._runs.values()}
        self._asked: dict[str, dict[str, str]] = {system: {} for system in self._runs}
        for heading in (headings or answers.headings(transaction)) if self._runs else ():
            self._asked.get(heading.system, {})[heading.query_id] = heading.query

    def resolved(self, name: str) -> str:
        run = self._newest.get(name) or self._runs.get(name)
        if run and not run.answered:
            raise InputError(f'The run "{run.system}" got no answer. Run it again.')
        return run.system if run else name

    def changes(self, named: Sequence[str]) -> dict[str, str]:
        """For the named runs, or else each live system's newest: the last one before it that can be its
        baseline.
        """
        found = {}
        for run in (
            [self._runs[name] for name in named if name in self._runs] if named else self._newest.values()
        ):
            own = (r for r in self._runs.values() if r.family == run.family and r.number < run.number)
            earlier = [r.system for r in own if r.answered]
            if (
                usable := [s for s in earlier if not (self.doubt(s) or self.mismatch(run.system, s))]
                or earlier
            ):
                found[self.resolved(run.system)] = usable[-1]
        return found

    def mismatch(self, system: str, baseline: str, emptied: Collection[str] | None = None) -> str:
        """Why two runs cannot be compared, as the end of a sentence; empty if they can, or are not both runs.

        `emptied` holds the queries on which the baseline has a value and the system has none.
        """
        if system not in self._runs or baseline not in self._runs:
            return ""
        new, old = self._asked[system], self._asked[baseline]
        shared = sum(old.get(id) == text for id, text in new.items())
        if 2 * shared < max(len(new), len(old)) or shared < (1 - MOST_LACKING) * len(new.keys() & old.keys()):
            return f"of their {len(new):,} and {len(old):,} questions, only {shared:,} are the same."
        if (lost := len(new.keys() & set(emptied or ()))) > MOST_LACKING * shared:
            return f"{count(lost, 'answer')} of {system} lost their value, for lack of sources or claims."
        return ""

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
