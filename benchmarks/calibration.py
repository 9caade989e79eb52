"""Replays WikiVideo's human labels through the annotation queue and the estimator.

    python -m benchmarks.calibration [PART...] [--draws 1000] [--data DIR]

Each label is one annotator's real vote, picked at random. The judge is the default one, which was trained
on two of the five topics.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.replay import Replay, spoil, with_judge
from judge_training.files import DATA
from ragjury import Project
from ragjury.annotation.calibration.consensus import value_of
from ragjury.annotation.calibration.label_sample import Study
from ragjury.annotation.calibration.label_snapshot import Ledger
from ragjury.annotation.calibration.population import Population
from ragjury.stats.calibrated import difference
from ragjury.stats.intervals import Interval
from ragjury.stats.sampling import Floats
from ragjury.store import Database
from ragjury.store.term_plans import TermRow

JUDGES = ("default", "inverted", "constant", "random")
BUDGETS = (30, 100)
LEVEL = 0.95


@dataclass(frozen=True)
class Votes:
    """One system and metric, with every annotator's vote on every check."""

    population: Population
    votes: dict[str, list[float | None]]

    @property
    def truth(self) -> float:
        means = [np.mean([v for v in self.votes[check] if v is not None]) for check in self.population.checks]
        return float(self.population.weights @ means)

    def voter(self, rng: np.random.Generator) -> Callable[[str], float | None]:
        return lambda check: self.votes[check][rng.integers(len(self.votes[check]))]


def load(data: Path, folder: Path) -> list[Votes]:
    """Score WikiVideo in `folder/scored`, and read the votes from a copy that imports them."""
    files = data / "wikivideo"
    project = Project(folder / "scored")
    project.import_files(*sorted(files.glob("predictions/*.json")), references=files / "references.json")
    project.score("info_f1")
    voted = Project(shutil.copytree(project.path, folder / "voted"))
    voted.labels.import_files(*sorted(files.glob("human_claims/*.json")))
    with Database(voted.path).read() as transaction:
        ledger = Ledger(transaction)
    votes = {check: [value_of(vote) for vote in opinion.votes] for check, opinion in ledger.opinions.items()}
    return [Votes(survey.population, votes) for survey in ledger.surveys.values()]


def check_against_a_project(sets: Sequence[Votes], folder: Path) -> None:
    """Run whole sessions through a stored project, and stop unless the replay gives the same intervals."""
    for seed in range(3):
        project = Project(shutil.copytree(folder / "scored", folder / f"session-{seed}"))
        session = project.labels.start_session("info_f1", labels=30, overlap=0, seed=seed)
        votes = {check: own[seed] for check, own in sets[0].votes.items()}
        names = {1.0: "supported", 0.0: "unsupported", None: "cant_tell"}
        while tasks := project.labels.take("replay").tasks:
            events = [
                {"event_id": t.check_id, "check_id": t.check_id, "choice": names[votes[t.check_id]]}
                for t in tasks
            ]
            project.labels.submit("replay", session.id, events)
        stored = {(row.system, row.metric): row for row in project.report().systems}
        for one in sets:
            found = _intervals(Study((Replay(one.population, votes.get, seed).start(30).label(),)))[0]
            row = stored[one.population.system, one.population.metric]
            if not np.allclose(
                [found.value, found.low, found.high],
                np.array([row.value, row.label_low, row.label_high], float),
            ):
                raise SystemExit(f"The replay gives {found}, but the project gives {row}.")
    print("The replay equals a stored project's report in 3 whole sessions.")


def wikivideo(sets: Sequence[Votes], draws: int) -> None:
    print("judge     labels  coverage (worst)  width  pooled F1 (worst)  error / plain labels  ARES / plain")
    for name in JUDGES:
        for budget in BUDGETS:
            rng = np.random.default_rng([budget, JUDGES.index(name)])
            rows = np.array([_one_round(sets, name, budget, rng) for _ in range(draws)])
            covered, width, pooled, ours, plain, ares = rows.mean(axis=0).T
            print(
                f"{name:<10}{budget:<8}{covered.mean():.3f} ({covered.min():.3f})     {width.mean():.3f}  "
                f"{pooled.min():<19.3f}{ours.sum() / plain.sum():<22.3f}{ares.sum() / plain.sum():.3f}",
                flush=True,
            )


def _one_round(sets: Sequence[Votes], judge: str, budget: int, rng: np.random.Generator) -> list[list[float]]:
    """Draw once for each system and metric. The sets come in pairs: a system's precision, then its recall."""
    populations = [
        with_judge(one.population, spoil(judge, one.population.probabilities, rng)) for one in sets
    ]
    seed = int(rng.integers(2**62))
    surveys = [
        Replay(p, one.voter(rng), seed).start(budget).label()
        for p, one in zip(populations, sets, strict=True)
    ]
    truths = [one.truth for one in sets]
    rows = []
    for number, (one, survey, truth) in enumerate(zip(sets, surveys, truths, strict=True)):
        found = _intervals(Study((survey,)))[0]
        pair = slice(number // 2 * 2, number // 2 * 2 + 2)
        pooled = _covers(_intervals(Study(tuple(surveys[pair])))[0], 2 / sum(1 / t for t in truths[pair]))
        errors = (np.array([found.value, *_peers(one, survey.population, budget, rng)]) - truth) ** 2
        rows.append([_covers(found, truth), found.high - found.low, pooled, *errors])
    return rows


def _peers(one: Votes, population: Population, budget: int, rng: np.random.Generator) -> tuple[float, float]:
    """From a uniform sample: the labels' weighted mean, and ARES's PPI on 0/1 verdicts."""
    vote = one.voter(rng)
    drawn = [
        (n, vote(population.checks[n])) for n in rng.choice(len(population.checks), budget, replace=False)
    ]
    index, labels = (
        np.array(column) for column in zip(*(pair for pair in drawn if pair[1] is not None), strict=True)
    )
    weights, verdicts = population.weights, population.probabilities >= 0.5
    plain = float(np.average(labels, weights=weights[index]))
    return plain, float(weights @ verdicts + plain - np.average(verdicts[index], weights=weights[index]))


def _simulate(rng: np.random.Generator, difficulty: Floats, judge: str, name: str = "s") -> Votes:
    """Answers of 2 to 11 claims to queries of this difficulty. About 70% hold, and one vote in ten is off."""
    answers = np.repeat(np.arange(len(difficulty)), rng.integers(2, 12, len(difficulty)))
    strength = 2 + (difficulty + rng.normal(0, 1, len(difficulty)))[answers] + rng.normal(0, 3, len(answers))
    said = spoil(judge, expit(0.6 * (strength + rng.normal(1, 2, len(answers)))), rng)
    terms = [
        TermRow(int(a), 1.0, str(n), None, p >= 0.5, p)
        for n, (a, p) in enumerate(zip(answers, said.tolist(), strict=True))
    ]
    votes = rng.random((len(answers), 3)) < expit(1.5 * strength)[:, None]
    return Votes(
        Population(name, "m", terms), {str(n): own for n, own in enumerate(votes.astype(float).tolist())}
    )


def new_queries(_sets: Sequence[Votes], draws: int) -> None:
    """Each draw has 60 new queries, in 20 groups that share most of their difficulty."""
    rng = np.random.default_rng(1)
    groups = np.repeat(np.arange(20), 3)
    truth = _simulate(rng, rng.normal(0, np.hypot(1.8, 0.6), 100_000), "default").truth
    print("judge     labels  coverage on new queries  width")
    for name in JUDGES:
        for budget in BUDGETS:
            found = []
            for seed in range(draws):
                world = _simulate(rng, rng.normal(0, 1.8, 20)[groups] + rng.normal(0, 0.6, 60), name)
                survey = Replay(world.population, world.voter(rng), seed).start(budget).label()
                found.append(_intervals(Study((survey,)), groups)[1])
            covered, width = np.mean([(_covers(one, truth), one.high - one.low) for one in found], axis=0)
            print(f"{name:<10}{budget:<8}{covered:<25.3f}{width:.3f}", flush=True)


def equal_systems(sets: Sequence[Votes], draws: int) -> None:
    """A budget of 30 labels, extended to 100 and read every 5 labels; any look that says "real" counts."""
    rng = np.random.default_rng(2)

    def simulated(_: int) -> list[Votes]:
        difficulty = rng.normal(0, 1.8, 150)
        return [_simulate(rng, difficulty, "default", name) for name in "ab"]

    print("equal systems                     called different  with a 95% interval at every look")
    for title, twins in {
        "WikiVideo, each against itself": lambda n: [sets[n % len(sets)]] * 2,
        "simulated, 150 queries": simulated,
    }.items():
        ours, naive = np.mean([_ever_different(twins(number), rng) for number in range(draws)], axis=0)
        print(f"{title:<34}{ours:<18.3f}{naive:.3f}", flush=True)


def _ever_different(twins: Sequence[Votes], rng: np.random.Generator) -> tuple[bool, bool]:
    replays = [Replay(one.population, one.voter(rng), int(rng.integers(2**62))).start(30) for one in twins]
    pairs = [(answer, answer, str(answer)) for answer in twins[0].population.answers]
    ours = naive = False
    for count in range(10, 101, 5):
        one, other = (
            Study(((replay.start(100) if count == 35 else replay).label(count),)) for replay in replays
        )
        found, first, second = one.minus(other, pairs, LEVEL), one.estimate(LEVEL), other.estimate(LEVEL)
        if found and first and second:
            ours |= not _covers(found[0], 0)
            naive |= not _covers(difference(first, second, [pair[2] for pair in pairs], LEVEL), 0)
    return ours, naive


def _intervals(study: Study, groups: np.ndarray | None = None) -> tuple[Interval, Interval]:
    """The interval on these answers and, given groups, the one on new queries."""
    estimate = study.estimate(LEVEL)
    if estimate is None:
        raise SystemExit("A full sample gave no estimate.")
    here = estimate.on_these_answers()
    return here, here if groups is None else estimate.on_new_queries(groups, LEVEL)


def _covers(interval: Interval, truth: float) -> bool:
    return interval.low <= truth <= interval.high


def main() -> None:
    parts = {part.__name__: part for part in (wikivideo, new_queries, equal_systems)}
    parser = argparse.ArgumentParser(description="Replay human labels through the queue and the estimator.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of labelled sets")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    sets = []
    if options.parts != ["new_queries"]:
        with tempfile.TemporaryDirectory() as folder:
            sets = load(options.data, Path(folder))
            check_against_a_project(sets, Path(folder))
    for name in options.parts or parts:
        parts[name](sets, options.draws)


if __name__ == "__main__":
    main()
