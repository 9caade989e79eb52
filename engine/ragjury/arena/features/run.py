"""One run of the features: which models measure them, and what to say of those that cannot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from ragjury import jobs
from ragjury.arena.features import FeatureTable
from ragjury.arena.features.feature_job import FeatureJob
from ragjury.arena.features.lexical import formulas
from ragjury.arena.features.llm_ratings import RUBRICS, LlmRating
from ragjury.arena.features.neural import DEFAULT_NLI, DEFAULT_RERANKER, NliSupport, Reranking
from ragjury.arena.features.stored_features import FeatureCoverage
from ragjury.jobs.usage import RunEstimate, destinations
from ragjury.judges import load_chat
from ragjury.judges.llm.endpoint_consent import Destination, lasting
from ragjury.models.spec import ModelSpec
from ragjury.records import Cancelled, InputError, ModelError, Progress, Watcher
from ragjury.records.remedies import Remedy
from ragjury.reports.answer_table import Table
from ragjury.scoring.project_folder import ProjectFolder

_NO_LLM, _DEFAULT = "none", "default"
_CLASSIFIERS = {"nli": (NliSupport, DEFAULT_NLI), "reranker": (Reranking, DEFAULT_RERANKER)}
_RATED = tuple(rubric.name for rubric in RUBRICS)
_FIRST_COLUMNS = ("system", "query_id", "language", "status")


class FeatureRun:
    """Creating one reads the answers and the names of the models. It sends nothing and stores nothing."""

    def __init__(
        self,
        folder: ProjectFolder,
        names: Sequence[str],
        llm: str | None,
        queries: int | None,
        watch: Watcher | None,
    ) -> None:
        self._database, self._names, self._named = folder.database, names, llm is not None
        if llm is None:
            self._llm = self._remembered("llm")
        else:
            self._llm = "" if llm.strip().lower() in ("", _NO_LLM) else lasting(ModelSpec.parse(llm).chat)
        self._coverage = FeatureCoverage(self._database, names, queries, partial(_heedless, watch))
        if not self._coverage.entries:
            raise InputError(f"{folder.path} has no answers to measure. Import a file first.")
        self._problems: list[str] = []

    def estimate(self) -> RunEstimate:
        return _estimate(self._rating_jobs())

    def measure(self, nli: str | None, reranker: str | None, watch: jobs.Monitor) -> None:
        given = {"nli": _classifier_spec("nli", nli), "reranker": _classifier_spec("reranker", reranker)}
        rating_jobs = self._allowed_rating_jobs()
        if self._named and not self._llm:
            with self._database.write() as transaction:
                transaction.set_setting("features_llm", "")
        for formula in formulas():
            if self._coverage.applies(formula.names):
                FeatureJob(self._coverage, formula, {}).run(watch)
        for role, spec in given.items():
            self._classify(role, spec, watch)
        watch.will_use(rating_jobs, lambda: _estimate(rating_jobs))
        for job in rating_jobs:
            with self._noted(job.model.names):
                job.run(watch)
                if job.failure:
                    self._problems.append(
                        f"Some ratings of {job.model.names[0]} failed, and the next run tries them again. "
                        f"{job.failure}"
                    )

    def table(self) -> FeatureTable:
        table = replace(self._coverage.table(), problems=tuple(self._problems))
        waiting = [name for name in _RATED if name in self._names and table.counts[name].unmeasured]
        if waiting and not self._llm:
            note = f"To measure {' and '.join(waiting)}, name an LLM {Remedy.WITH_LLM}, such as ollama:MODEL."
            return replace(table, notes=(note,))
        return table

    def _remembered(self, role: str) -> str:
        with self._database.read() as transaction:
            return transaction.setting(f"features_{role}") or ""

    def _classify(self, role: str, given: str, watch: Watcher) -> None:
        kind, default = _CLASSIFIERS[role]
        if self._coverage.applies(kind.names):
            spec = given or self._remembered(role) or default
            advice = f"Name another model, or a folder, {Remedy.OTHER_FEATURE_MODEL(role=role)}."
            with self._noted(kind.names, advice):
                FeatureJob(self._coverage, kind(spec), {f"features_{role}": spec}).run(watch)

    def _rating_jobs(self) -> list[FeatureJob]:
        rubrics = [rubric for rubric in RUBRICS if rubric.name in self._names]
        if not (self._llm and rubrics):
            return []
        chat, settings = load_chat(self._llm), {"features_llm": self._llm}
        ratings = [LlmRating(rubric, chat) for rubric in rubrics if self._coverage.applies([rubric.name])]
        return [FeatureJob(self._coverage, rating, settings) for rating in ratings]

    def _allowed_rating_jobs(self) -> list[FeatureJob]:
        """A bad name given now stops the run. An endpoint that only the project names gets no text."""
        rated = [name for name in _RATED if name in self._names]
        if self._named or not rated:
            return self._rating_jobs()
        with self._noted(rated):
            if remembered := Destination.in_spec(self._llm):
                remembered.require_named("llm", self._llm)
            return self._rating_jobs()
        return []

    @contextmanager
    def _noted(self, names: Sequence[str], advice: str = "") -> Iterator[None]:
        """A model that cannot be used costs only its own features."""
        try:
            yield
        except Cancelled:
            raise
        except (ModelError, InputError) as error:
            self._problems.append(f"Could not measure {' and '.join(names)}. {error} {advice}".strip())


def _heedless(watch: Watcher | None, step: Progress) -> None:
    """A cancelled run still returns its table, so the answers are read to the end."""
    with suppress(Cancelled):
        if watch:
            watch(step)


def _classifier_spec(role: str, spec: str | None) -> str:
    if spec is None:
        return ""
    # Later messages repeat the name, and this one may hold a secret.
    if ModelSpec.parse(spec).may_hold_secret:
        raise InputError(
            f"{Remedy.FEATURE_MODEL(role=role)} takes a Hugging Face model's name or a folder, not an "
            "address or a key."
        )
    return _CLASSIFIERS[role][1] if spec.strip().lower() in ("", _DEFAULT) else lasting(spec)


def _estimate(rating_jobs: Sequence[FeatureJob]) -> RunEstimate:
    usage = jobs.estimate(*rating_jobs)
    return RunEstimate(usage.requests, usage, destinations(rating_jobs))


def csv_columns(table: FeatureTable) -> Table:
    """An empty cell is explained in `status`."""
    rows = sorted(table.rows, key=lambda row: (row.system, row.language, row.query_id))
    statuses = []
    for row in rows:
        by_gap = {gap: [name for name in row.gaps if row.gaps[name] == gap] for gap in row.gaps.values()}
        statuses.append("; ".join(f"{gap}: {', '.join(names)}" for gap, names in by_gap.items()) or "ok")
    columns: Table = {name: [getattr(row, name) for row in rows] for name in _FIRST_COLUMNS[:-1]}
    return (
        columns | {"status": statuses} | {name: [row.values[name] for row in rows] for name in table.counts}
    )
