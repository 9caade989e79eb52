"""MIRAGE-Bench on the Arena page: the features, and the surrogate judge that learns from them."""

from dataclasses import asdict, replace
from functools import partial
from threading import Event
from typing import Any, Literal

from ragjury.arena.features import FEATURES
from ragjury.jobs import monitor
from ragjury.jobs.usage import UsageRecord
from ragjury.records import Watcher
from ragjury_gui.background_task import Task
from ragjury_gui.pages.judges import last_run
from ragjury_gui.wording import for_page
from ragjury_gui.workspace import Workspace

MEASURING, TRAINING = "Measuring features", "Training the surrogate"

Classifier = Literal["nli", "reranker"]
# The features that take a model, and its kind.
_MODELS = {
    "support_entailment": "nli",
    "support_neutral": "nli",
    "reranker_score": "reranker",
    "answer_overlap_score": "llm",
    "fluency_score": "llm",
}


def features(workspace: Workspace, language: str | None = None) -> dict[str, Any]:
    if not workspace.has_answers():
        return {"has_answers": False, "languages": []}
    table = workspace.once("features", lambda project: project.arena.measured())
    about = [
        asdict(count)
        | {
            "name": name,
            "title": FEATURES[name].title,
            "maker": table.makers.get(name),
            "model": _MODELS.get(name),
        }
        for name, count in table.counts.items()
    ]
    return {
        "has_answers": True,
        "languages": table.languages,
        "table": {"features": about, "systems": table.systems(language), "signature": table.signature},
        "spent": last_run(workspace)["spent"] if workspace.last_task() == MEASURING else None,
    }


def measure_features(
    workspace: Workspace,
    models: list[Classifier],
    llm: str,
    queries: int | None = None,
    nli: str = "",
    reranker: str = "",
) -> Task:
    arena = workspace.project.arena
    chosen: dict[str, Any] = {"names": _names(models, llm), "llm": llm or None, "queries": queries}

    def run(watcher: Watcher, cancel: Event, receipt: UsageRecord) -> None:
        table = arena.features(
            **chosen,
            nli=nli.strip() or None,
            reranker=reranker.strip() or None,
            watcher=watcher,
            cancel=cancel,
            receipt=receipt,
        )
        receipt.failure = " ".join(map(for_page, table.problems))

    return Task(MEASURING, run, partial(arena.features_estimate, **chosen), [llm], bool(models))


def surrogate(workspace: Workspace) -> dict[str, Any]:
    report = workspace.once("surrogate", lambda project: project.arena.surrogate())
    if report:
        languages = tuple(
            replace(own, warnings=tuple(map(for_page, own.warnings))) for own in report.languages
        )
        report = replace(report, languages=languages, notes=tuple(map(for_page, report.notes)))
    return {
        "has_answers": workspace.has_answers(),
        "languages": [own.language for own in report.languages] if report else [],
        "report": report,
        "headlines": {own.language: own.headline for own in report.languages} if report else {},
        "titles": {name: feature.title for name, feature in FEATURES.items()},
    }


def train_surrogate(workspace: Workspace, published: bool = False) -> Task:
    arena = workspace.project.arena

    def run(watcher: Watcher, cancel: Event, _: UsageRecord) -> None:
        with monitor(watcher, cancel) as watch:
            arena.train_surrogate(published=published, watcher=watch)

    return Task(TRAINING, run, loads_a_model=False)


def _names(models: list[Classifier], llm: str) -> list[str]:
    allowed = {None, *models, *(["llm"] if llm else [])}
    return [name for name in FEATURES if _MODELS.get(name) in allowed]
