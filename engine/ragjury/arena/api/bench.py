"""MIRAGE-Bench's replies and surrogate judge."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Event

from ragjury import jobs
from ragjury.arena.api.features import Features
from ragjury.arena.api.rankings import Rankings
from ragjury.arena.generation_job import MAX_TOKENS, Generation, Writer
from ragjury.arena.leaderboard.results import Basis, Leaderboard
from ragjury.arena.surrogate import model_file, system_features
from ragjury.arena.surrogate import rating_predictor as surrogate
from ragjury.arena.surrogate.model_file import Model, Surrogate
from ragjury.arena.surrogate.results import SurrogateReport
from ragjury.arena.surrogate.system_features import AGAINST_REFERENCE, PUBLISHED, Measures
from ragjury.formats import Table
from ragjury.formats.answers.import_notes import quoted
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.judges import load_chat
from ragjury.records import Cancelled, InputError, Progress, Watcher
from ragjury.records.remedies import Remedy, StoredRemedy
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import answer_outlines, answers

_ByLanguage = dict[str, Measures]


class Bench:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def generate(
        self,
        *prompts: Table,
        model: str,
        system: str | None = None,
        queries: int | None = None,
        max_tokens: int = MAX_TOKENS,
        watcher: Watcher | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> Generation:
        """Have an LLM reply to the MIRAGE-Bench prompts that `system`, by default its name, has not answered.

        `queries` keeps the run to so many in each language. Setting `cancel` stops it; the replies so far are
        kept. A prompt that got no reply is counted, and the next run asks it again.
        """
        writer = self._writer(prompts, model, system, queries, max_tokens)
        database = self._folder.create().database
        writer.claim_name(database)
        with suppress(Cancelled), jobs.monitor(watcher, cancel, receipt) as watch:
            watch.will_use([writer], lambda: _forecast(writer))
            writer.run(database, watch)
        return writer.summary()

    def generate_estimate(
        self,
        *prompts: Table,
        model: str,
        system: str | None = None,
        queries: int | None = None,
        max_tokens: int = MAX_TOKENS,
    ) -> RunEstimate:
        """The prompts, as `checks`, and the tokens that `generate` would take. It sends no request."""
        return _forecast(self._writer(prompts, model, system, queries, max_tokens))

    def train_surrogate(
        self,
        *,
        features: str | Iterable[str] | None = None,
        basis: Basis | None = None,
        judge: str | None = None,
        hold_out: Iterable[str] = (),
        published: bool = False,
        seed: int = 0,
        watcher: Watcher | None = None,
    ) -> SurrogateReport:
        """Train a forest for each language, from the features measured so far to the leaderboard's ratings.

        It takes the place of the project's last surrogate. Systems without votes, and those in `hold_out`,
        are placed but not learned from. `published` takes the features that came with imported files.
        `judge` keeps one judge's votes out of several.
        """
        names, left = system_features.select(features), set(_listed(hold_out))
        if not 0 <= seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
        measured, imported = self._measures()
        languages = imported if published else measured
        _check(languages, left, published)
        models, notes = [], []
        pooled: set[str] = set()
        for done, (language, measures) in enumerate(sorted(languages.items())):
            if watcher:
                watcher(Progress("Training forests", done, len(languages)))
            try:
                board = self._board_in(language, basis, judge, alone=len(languages) == 1)
                ratings = {system: rating for system, rating in _ratings(board).items() if system not in left}
                models.append(surrogate.train(language, measures, ratings, board.basis, names, seed))
                if board.basis != "human" and len(board.judges) > 1:
                    pooled.update(board.judges)
            except InputError as error:
                notes.append(f"No surrogate for {language or 'queries of no known language'}: {error}")
        if not models:
            raise InputError("\n".join(notes))
        if pooled:
            notes.append(
                f"The ratings pool the judges {quoted(sorted(pooled))}. {StoredRemedy.LEARN_FROM_ONE}."
            )
        trained = Surrogate.of(models, [*notes, *self._on_references(models)])
        model_file.keep(self._folder.database, trained)
        return _report(trained, measured, imported)

    def surrogate(self) -> SurrogateReport | None:
        """The project's surrogate, with every system placed, or None if it has none. It only reads."""
        kept = model_file.kept(self._folder.database)
        return _report(kept, *self._measures()) if kept else None

    def export_surrogate(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write the project's surrogate as JSON. It holds the systems' names, but no query and no answer."""
        kept = model_file.kept(self._folder.database)
        if kept is None:
            raise InputError(f"{self._folder.path} has no surrogate. Train one {Remedy.TRAIN_SURROGATE}")
        model_file.output(file, overwrite).write(kept.model_dump_json() + "\n")

    def check_surrogate_export(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Raise now what `export_surrogate` would raise about the file, before a surrogate is trained."""
        model_file.output(file, overwrite)

    def load_surrogate(self, file: PathLike) -> SurrogateReport:
        """Put an exported surrogate in place of the project's, and place the project's systems by it."""
        loaded = model_file.read(Path(file))
        model_file.keep(self._folder.database, loaded)
        return _report(loaded, *self._measures())

    def _writer(
        self, prompts: tuple[Table, ...], model: str, system: str | None, queries: int | None, max_tokens: int
    ) -> Writer:
        if (queries is not None and queries < 1) or max_tokens < 1:
            raise InputError("The number of queries, and of a reply's tokens, must be at least 1.")
        chat, stored = load_chat(model), []
        if self._folder.exists():
            with self._folder.database.read() as transaction:
                stored = answers.headings(transaction)
        name = (system or "").strip() or chat.name.rpartition("@")[0] or chat.name
        return Writer(prompts, stored, chat, name, queries, max_tokens)

    def _measures(self) -> tuple[_ByLanguage, _ByLanguage]:
        return system_features.gather(self._folder.database, Features(self._folder).measured())

    def _board_in(self, language: str, basis: Basis | None, judge: str | None, alone: bool) -> Leaderboard:
        """Votes of no language count for a project's only one, unless there are votes in another too."""
        rankings = Rankings(self._folder)
        board = rankings.rank(basis, None if alone else language, judge=judge)
        if alone and language in board.languages and len(board.languages) > 1:
            return rankings.rank(basis, language, judge=judge)
        return board

    def _on_references(self, models: list[Model]) -> list[str]:
        overlapping = [model for model in models if any(f.name in AGAINST_REFERENCE for f in model.features)]
        trained = {trainee.system for model in overlapping for trainee in model.trainees}
        with self._folder.database.read() as transaction:
            return [
                f'The answers of "{system}" are the references, so its overlap with them is perfect '
                f"whatever their worth. It is trained on, as in the paper; {StoredRemedy.HOLD_OUT}."
                for system in answer_outlines.reference_systems(transaction)
                if system in trained
            ]


def _ratings(board: Leaderboard) -> dict[str, float]:
    """Ratings compare only within a group of systems that votes connect. The first is the largest."""
    return {row.system: row.rating for row in board.ratings if row.group == 1}


def _listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _check(languages: _ByLanguage, hold_out: set[str], published: bool) -> None:
    systems = {system: None for measures in languages.values() for system in measures.systems}
    if unknown := sorted(hold_out - systems.keys()):
        raise InputError(f"There is no system {quoted(unknown)} to hold out. There are {quoted(systems)}.")
    if not any(own for measures in languages.values() for own in measures.systems.values()):
        raise InputError(
            "No answer came with columns of features, as those of MIRAGE-Bench's outputs do."
            if published
            else f"No feature is measured yet. {Remedy.MEASURE_OR_PUBLISHED}"
        )


def _forecast(writer: Writer) -> RunEstimate:
    return RunEstimate(len(writer.waiting), writer.estimate(), destinations([writer]))


def _report(trained: Surrogate, measured: _ByLanguage, imported: _ByLanguage) -> SurrogateReport:
    languages = []
    for model in trained.models:
        order = (imported, measured) if model.features[0].maker == PUBLISHED else (measured,)
        sources = [found[model.language] for found in order if model.language in found]
        languages.append(surrogate.describe(model, sources))
    notes = list(trained.notes)
    told = {model.language for model in trained.models}
    if others := sorted(language or "unknown" for language in measured.keys() - told):
        notes.append(f"Systems are not placed in these languages, which have no forest: {', '.join(others)}.")
    return SurrogateReport(tuple(languages), tuple(notes))
