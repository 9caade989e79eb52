"""The part of the facade that scores a project."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from ragjury import jobs
from ragjury.annotation.calibration.judge_list import Judges, enlist, lasting
from ragjury.annotation.calibration.training_leaks import record_training
from ragjury.claims.llm_decomposer import LlmDecomposer
from ragjury.formats import Table
from ragjury.jobs.usage import RunEstimate, UsageRecord, caveats, destinations, tell_excerpts
from ragjury.judges import Judge, TextJudge, Usage, is_llm, load_decomposer, load_judge
from ragjury.judges.llm.destinations import Destination, UsesChat, chat_spec
from ragjury.judges.trained.adapted import AdaptedJudge, base_of, read_recipe
from ragjury.media.segment_index import SpeechOptions
from ragjury.metrics import F1, METRICS, Metric, parts_of, select
from ragjury.metrics.ragas import FAITHFULNESS
from ragjury.project import upgrade
from ragjury.project.reporting import Reporting
from ragjury.project.upgrade import Upgrade
from ragjury.records import Cancelled, InputError, Progress, Triple, Watcher
from ragjury.scoring import resplit, split_job
from ragjury.scoring.estimate import Foresight
from ragjury.scoring.few_shot import read_examples, remember, remembered, teach
from ragjury.scoring.judge_upgrade import Move
from ragjury.scoring.media_job import Reading
from ragjury.scoring.results import Report
from ragjury.scoring.run import run
from ragjury.scoring.split_job import RULES
from ragjury.store import checks, plans
from ragjury.training.api.adapting import Adapting
from ragjury.training.seen_examples import queries_seen

__all__ = ["RULES", "Reading", "Running"]

_LEAST_DEMANDING = ("info_f1", "info_p_collection")


@dataclass(frozen=True)
class _Order:
    """What a run is to do. Each spec loads its model again; no decomposer means the rules."""

    metrics: list[Metric | F1]
    judge: Judge
    judge_spec: str
    decomposer: LlmDecomposer | None
    decomposer_spec: str
    rederive: bool
    back_to_rules: bool = False
    examples: tuple[Triple, ...] | None = None
    notes: tuple[str, ...] = ()
    # The judge is the project's own, named or not. With `refit`, it is the base of the project's adapted one.
    own: bool = False
    refit: bool = False

    @property
    def models(self) -> list[UsesChat]:
        return [self.judge, self.decomposer] if self.decomposer else [self.judge]


class Running(Reporting):
    def score(
        self,
        metrics: str | Iterable[str] | None = None,
        *,
        judge: str | TextJudge | None = None,
        examples: Table = None,
        decomposer: str | None = None,
        rederive: bool = False,
        faithfulness: str | None = None,
        transcribe: bool | None = None,
        whisper: str | None = None,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> Report:
        """Judge what has not been judged yet, and return the report.

        By default every metric that the data allows is computed, by the project's last judge and
        decomposer, which is "rules" or an LLM. Claims stay as they are until `rederive` splits them and
        finds the references' sources anew. Setting `cancel` stops the run; what was judged is kept.

        `transcribe` asks for the speech of recordings even where they have subtitles, and `whisper` names
        the model that hears it. The project remembers both, and also `examples`: an ARES few-shot file that
        an LLM is shown with ARES's criteria, or "default" for our own.

        If the project's judge has changed, all that it had judged is judged again before any score moves.
        `faithfulness` is that metric's rule, "together" or "any", which the project remembers too. It must
        be given where labels would stop counting under "together".
        """
        order = self._taught(self._order(metrics, judge, decomposer, rederive), examples)
        move = self._move(order, faithfulness)
        at_stake = upgrade.consented(self.database, move, faithfulness)
        _admit(order, judge is not None, decomposer is not None)
        if order.examples is not None:
            remember(self.database, order.judge, order.examples)
        failure = ""
        moved: tuple[str, ...] = (upgrade.UNFINISHED,) if move else ()
        with suppress(Cancelled), jobs.monitor(progress, cancel, receipt) as watch:
            watch.will_use(order.models, lambda: self._forecast(order, move))
            listed = judge is None or isinstance(judge, str)
            self._note_training(order.judge)
            left = upgrade.carry_out(self.database, move, order.judge_spec, listed, watch) if move else 0
            if left is not None:
                moved = upgrade.notes_on(move, at_stake, left) if move else ()
                if order.refit:
                    order, outcome = self._refitted(order)
                    moved += (outcome,)
                elif listed:
                    with self.database.write() as transaction:
                        enlist(transaction, order.judge_spec, order.judge)
                self._run(order, self.speech_options(transcribe, whisper), watch)
            failure = self._failure(order.judge)
        notes = (*moved, *order.judge.notes, *order.notes)
        notes += tell_excerpts(self.database, order.judge, receipt)
        if order.decomposer or decomposer is not None:
            splits = split_job.survey(self.database)
            notes += tuple(split_job.notes_on(splits, order.decomposer, decomposer is not None))
        if receipt:
            receipt.failure, receipt.notes = failure, tuple(dict.fromkeys(receipt.notes + notes))
        report = self.report(None if metrics is None else [metric.name for metric in order.metrics])
        return replace(report, notes=(*filter(None, [failure]), *notes, *report.notes))

    def estimate(
        self,
        metrics: str | Iterable[str] | None = None,
        *,
        judge: str | TextJudge | None = None,
        examples: Table = None,
        decomposer: str | None = None,
        rederive: bool = False,
        faithfulness: str | None = None,
    ) -> RunEstimate:
        """The checks and tokens that `score` would take. It sends no request, and stores nothing."""
        order = self._taught(self._order(metrics, judge, decomposer, rederive), examples)
        return self._forecast(order, self._move(order, faithfulness))

    def rederive_warning(self, decomposer: str | None = None) -> str:
        """What `score(rederive=True)` would take away."""
        by_rules = (decomposer or self.overview().decomposer).strip().lower() == RULES
        return resplit.forewarning(self.database, by_rules)

    def upgrade(self) -> Upgrade | None:
        """What scoring would change because an earlier version scored the project, if anything."""
        with self.database.read() as transaction:
            return upgrade.foresee(transaction)

    @property
    def judges(self) -> Judges:
        """The project's judges, and how they compare on people's labels."""
        return Judges(self.database)

    def _order(
        self,
        metrics: str | Iterable[str] | None,
        judge: str | TextJudge | None,
        decomposer: str | None,
        rederive: bool,
    ) -> _Order:
        chosen = select(metrics)
        overview = self.overview()
        if not overview.systems:
            raise InputError(f"{self.path} has no answers to score. Import a file first.")
        wanted = [row for row in overview.coverage if METRICS[row.metric] in chosen]
        if not any(row.answers for row in wanted):
            named = [row for row in wanted if metrics is not None or row.metric in _LEAST_DEMANDING]
            needs = "; ".join(f"{row.metric} needs {row.needs}" for row in named)
            raise InputError(f"Nothing can be scored: {needs}.")
        spec = lasting(judge) if isinstance(judge, str) else overview.judge
        by_name = judge is None or isinstance(judge, str)
        rater = load_judge(spec if by_name else judge)
        own = by_name and Path(spec).resolve() == Path(overview.judge).resolve()
        order = _Order(chosen, rater, spec, None, RULES, rederive, own=own)
        if own and isinstance(rater, AdaptedJudge) and rater.outdated and self._has_changed(rater):
            order = replace(order, judge=rater.base, judge_spec=rater.base_spec, refit=True)
        by = overview.decomposer if decomposer is None else decomposer.strip()
        if by.lower() == RULES:
            return replace(order, back_to_rules=overview.decomposer != RULES)
        if not is_llm(by):
            raise InputError(f'A decomposer is "{RULES}", or an LLM such as openai:MODEL or ollama:MODEL.')
        splitter = load_decomposer(by)
        # One chat means one copy of a local model, and one pace for a server.
        if (chat := rater.chat) and chat.name == splitter.chat.name:
            splitter.chat = chat
        return replace(order, decomposer=splitter, decomposer_spec=lasting(chat_spec(by)))

    def _taught(self, order: _Order, examples: Table) -> _Order:
        """Show the judge these examples, or else those that the project remembers."""
        new = None if examples is None else read_examples(examples)
        note = teach(order.judge, remembered(self.database) if new is None else new)
        return replace(order, examples=new, notes=(note,) if new else ())

    def _has_changed(self, judge: Judge) -> bool:
        with self.database.read() as transaction:
            return upgrade.has_changed(transaction, judge)

    def _move(self, order: _Order, faithfulness: str | None) -> Move | None:
        scored = order.rederive or FAITHFULNESS in order.metrics
        with self.database.read() as transaction:
            return upgrade.needed(transaction, order.judge, order.own, faithfulness, scored)

    def _refitted(self, order: _Order) -> tuple[_Order, str]:
        """Adapt the judge that the project has just moved to, and say how that went."""
        try:
            result = Adapting(self).adapt()
        except InputError as error:
            return order, f"{upgrade.UNADAPTED} {error}"
        if not result.switched:
            return order, f"{upgrade.UNADAPTED} Adapting it to the same labels did not make it better."
        recipe = read_recipe(result.judge)
        judge = AdaptedJudge(order.judge, order.judge_spec, recipe.heads if recipe else {})
        return replace(order, judge=judge, judge_spec=result.judge), upgrade.REFITTED

    def _note_training(self, judge: Judge) -> None:
        if seen := queries_seen(judge):
            with self.database.write() as transaction:
                record_training(transaction, base_of(judge).signature, seen)

    def _forecast(self, order: _Order, move: Move | None) -> RunEstimate:
        rule = move.rule if move else None
        metrics = _with(order.metrics, {FAITHFULNESS.name} if rule else set())
        if order.rederive:
            with self.database.read() as transaction:
                metrics = _with(metrics, {name for _, name in plans.settled(transaction)})
        ahead = Foresight(self.database, order.judge)
        with self.database.read() as transaction:
            plain, compound = move.owed(transaction) if move else ([], [])
            told = upgrade.forewarning(transaction, move) if move else ()
        ahead.add_stored(plain + compound)
        ahead.add_run(parts_of(metrics), order.rederive, rule)
        splits = split_job.survey(self.database, order.rederive)
        texts = splits.texts() if order.decomposer else []
        frozen, notes = splits.frozen(order.decomposer), told + order.notes + caveats([order.judge])
        if order.rederive:
            notes += (resplit.forewarning(self.database, order.decomposer is None),)
        if texts:
            notes += ("The checks are counted on the rules' claims. The LLM may make more or fewer.",)
        if frozen and order.decomposer:
            notes += (f"The LLM will not split the {frozen} answers and references that have claims.",)
        return RunEstimate(
            checks=ahead.checks,
            usage=ahead.usage + (order.decomposer.estimate(texts) if order.decomposer else Usage()),
            endpoints=destinations(order.models),
            texts=len(texts),
            frozen=frozen,
            notes=notes,
        )

    def _run(self, order: _Order, hearing: SpeechOptions, watch: Watcher) -> None:
        database, metrics, rederive = self.database, order.metrics, order.rederive
        if order.decomposer:
            dropped = split_job.split(database, order.decomposer, order.decomposer_spec, rederive, watch)
            metrics, rederive = _with(metrics, dropped), False
        elif order.back_to_rules:
            with database.write() as transaction:
                transaction.set_setting("decomposer_spec", RULES)
        run(database, order.judge, order.judge_spec, metrics, rederive, hearing, watch)

    def _failure(self, judge: Judge) -> str:
        """Why a finished run has left the reports with another judge, if it has."""
        with self.database.read() as transaction:
            if transaction.setting("judge") == judge.signature:
                return ""
            why = checks.last_failure(transaction, judge.signature)
            answered = checks.count_answered(transaction, judge.signature)
        failed = "too many checks" if answered else "every check"
        return f"The judge failed on {failed}, so the scores are still the earlier judge's. {why}".strip()


def _admit(order: _Order, judge_named: bool, decomposer_named: bool) -> None:
    """An endpoint that only the project names gets no text."""
    judge, decomposer = Destination.of(order.judge), Destination.of(order.decomposer)
    for endpoint, named in ((judge, judge_named), (decomposer, decomposer_named)):
        if endpoint and named:
            endpoint.allow()
    if judge and not judge_named:
        judge.require_named("judge", order.judge_spec)
    if decomposer and not decomposer_named:
        decomposer.require_named("decomposer", order.decomposer_spec)


def _with(metrics: list[Metric | F1], names: set[str]) -> list[Metric | F1]:
    """Splitting anew drops every term, so every metric scored before is scored again."""
    return [*metrics, *(METRICS[name] for name in sorted(names & METRICS.keys()))]
