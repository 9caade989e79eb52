"""MIRAGE-Bench's features."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Event

from ragjury import jobs
from ragjury.annotation.calibration.judge_list import lasting
from ragjury.arena.features import FEATURES, FeatureTable
from ragjury.arena.features.catalog import select
from ragjury.arena.features.coverage import Survey
from ragjury.arena.features.feature_job import measure
from ragjury.arena.features.lexical import formulas
from ragjury.arena.features.llm_ratings import RUBRICS, Rating
from ragjury.arena.features.neural import DEFAULT_NLI, DEFAULT_RERANKER, Reranking, Support
from ragjury.formats.output_files import Output
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.judges import Usage, load_chat
from ragjury.judges.llm.destinations import Destination, chat_spec
from ragjury.models.llm.addresses import holds_key
from ragjury.records import Cancelled, InputError, ModelError, Progress, Watcher
from ragjury.records.remedies import Remedy
from ragjury.reports.answer_table import Table, as_csv
from ragjury.scoring.project_folder import PathLike, ProjectFolder

_NO_LLM, _DEFAULT = "none", "default"
_CLASSIFIERS = {"nli": (Support, DEFAULT_NLI), "reranker": (Reranking, DEFAULT_RERANKER)}
_RATED = tuple(rubric.name for rubric in RUBRICS)
_FIRST_COLUMNS = ("system", "query_id", "language", "status")


class Features:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def features(
        self,
        *,
        names: str | Iterable[str] | None = None,
        llm: str | None = None,
        reranker: str | None = None,
        nli: str | None = None,
        queries: int | None = None,
        csv: PathLike | None = None,
        overwrite: bool = False,
        watcher: Watcher | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> FeatureTable:
        """Measure the features that are lacking, by default all, and return them.

        The project remembers a model that worked: "default" goes back to MIRAGE-Bench's `reranker` or `nli`,
        and "none" forgets the `llm`. A model that cannot be used leaves its features unmeasured, and says so
        in the table's `problems`. `queries` keeps the run to so many in each language. `csv` names a file
        for one row an answer. Setting `cancel` stops the run; what was measured is kept.
        """
        chosen = select(names)
        given = {"nli": _classifier_spec("nli", nli), "reranker": _classifier_spec("reranker", reranker)}
        output = None if csv is None else Output(csv, "a table of features", overwrite)
        problems: list[str] = []
        ratings = self._ratings(llm, chosen, problems)
        survey = self._survey(chosen, queries, partial(_heedless, watcher))
        if llm is not None and self._llm_spec(llm) == "":
            with self._folder.database.write() as transaction:
                transaction.set_setting("features_llm", "")
        with suppress(Cancelled), jobs.monitor(watcher, cancel, receipt) as watch:
            for formula in formulas():
                if survey.applies(formula.names):
                    measure(survey, formula, {}, watch)
            for role, spec in given.items():
                self._classify(survey, role, spec, watch, problems)
            ratings = [rating for rating in ratings if survey.applies(rating.names)]
            watch.will_use(ratings, lambda: _forecast(survey, ratings))
            self._rate(survey, ratings, llm, watch, problems)
        table = replace(survey.table(), problems=tuple(problems))
        waiting = [name for name in _RATED if name in chosen and table.counts[name].unmeasured]
        if waiting and not self._llm_spec(llm):
            note = f"To measure {' and '.join(waiting)}, name an LLM {Remedy.WITH_LLM}, such as ollama:MODEL."
            table = replace(table, notes=(note,))
        if output:
            output.write(as_csv(_columns(table)))
        return table

    def features_estimate(
        self, *, names: str | Iterable[str] | None = None, llm: str | None = None, queries: int | None = None
    ) -> RunEstimate:
        """The ratings, as `checks`, and the tokens that `features` would ask of an LLM. It sends nothing."""
        chosen, spec = select(names), self._llm_spec(llm)
        survey = self._survey(chosen, queries, lambda _: None)
        return _forecast(survey, _raters(spec, chosen))

    def measured(self) -> FeatureTable:
        """Every answer, with the values that are stored. It only reads."""
        return Survey(self._folder.database, tuple(FEATURES), None, lambda _: None).table()

    def _survey(self, names: Sequence[str], queries: int | None, watch: Watcher) -> Survey:
        survey = Survey(self._folder.database, names, queries, watch)
        if not survey.entries:
            raise InputError(f"{self._folder.path} has no answers to measure. Import a file first.")
        return survey

    def _remembered(self, role: str) -> str:
        with self._folder.database.read() as transaction:
            return transaction.setting(f"features_{role}") or ""

    def _llm_spec(self, llm: str | None) -> str:
        if llm is None:
            return self._remembered("llm")
        return "" if llm.strip().lower() in ("", _NO_LLM) else lasting(chat_spec(llm))

    def _ratings(self, llm: str | None, names: Sequence[str], problems: list[str]) -> list[Rating]:
        """A bad name given now stops the run. An endpoint that only the project names gets no text."""
        spec = self._llm_spec(llm)
        if llm is not None:
            return _raters(spec, names)
        with _noted([name for name in _RATED if name in names], "", problems):
            if set(_RATED) & set(names) and (remembered := Destination.in_spec(spec)):
                remembered.require_named("llm", spec)
            return _raters(spec, names)
        return []

    def _classify(self, survey: Survey, role: str, given: str, watch: Watcher, problems: list[str]) -> None:
        kind, default = _CLASSIFIERS[role]
        if survey.applies(kind.names):
            spec = given or self._remembered(role) or default
            with _noted(
                kind.names,
                f"Name another model, or a folder, {Remedy.OTHER_FEATURE_MODEL(role=role)}.",
                problems,
            ):
                measure(survey, kind(spec), {f"features_{role}": spec}, watch)

    def _rate(
        self, survey: Survey, ratings: list[Rating], llm: str | None, watch: Watcher, problems: list[str]
    ) -> None:
        for rating in ratings:
            with _noted(rating.names, "", problems):
                measure(survey, rating, {"features_llm": self._llm_spec(llm)}, watch)
                if rating.failure:
                    problems.append(
                        f"Some ratings of {rating.names[0]} failed, and the next run tries them again. "
                        f"{rating.failure}"
                    )


def _heedless(watch: Watcher | None, step: Progress) -> None:
    """A cancelled run still returns its table, so the answers are read to the end."""
    with suppress(Cancelled):
        if watch:
            watch(step)


def _classifier_spec(role: str, spec: str | None) -> str:
    if spec is None:
        return ""
    # Later messages repeat the name, and this one may hold a secret.
    if "://" in spec or holds_key(spec):
        raise InputError(
            f"{Remedy.FEATURE_MODEL(role=role)} takes a Hugging Face model's name or a folder, not an "
            "address or a key."
        )
    return _CLASSIFIERS[role][1] if spec.strip().lower() in ("", _DEFAULT) else lasting(spec)


def _raters(spec: str, names: Sequence[str]) -> list[Rating]:
    rubrics = [rubric for rubric in RUBRICS if rubric.name in names]
    chat = load_chat(spec) if spec and rubrics else None
    return [Rating(rubric, chat) for rubric in rubrics] if chat else []


@contextmanager
def _noted(names: Sequence[str], advice: str, problems: list[str]) -> Iterator[None]:
    """A model that cannot be used costs only its own features."""
    try:
        yield
    except Cancelled:
        raise
    except (ModelError, InputError) as error:
        problems.append(f"Could not measure {' and '.join(names)}. {error} {advice}".strip())


def _forecast(survey: Survey, ratings: Sequence[Rating]) -> RunEstimate:
    usage = Usage()
    for rating in ratings:
        for _, specimen in survey.specimens(survey.lacking(rating.names, rating.maker)):
            usage += rating.estimate(specimen)
    return RunEstimate(usage.requests, usage, destinations(ratings))


def _columns(table: FeatureTable) -> Table:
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
