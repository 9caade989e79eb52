"""Lists a project's judges, and compares them on people's labels."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event

from ragjury import jobs
from ragjury.annotation.calibration.judge_comparison import Gold, JudgeComparison, compare
from ragjury.jobs.usage import RunEstimate, UsageRecord, caveats, destinations, tell_excerpts
from ragjury.judges import DEFAULT_JUDGE, Judge, TextJudge, load_judge
from ragjury.judges.compound import compound_kinds
from ragjury.judges.llm.endpoint_consent import Destination, identity, lasting
from ragjury.records import Cancelled, InputError, Progress, Watcher
from ragjury.records.remedies import Remedy
from ragjury.scoring.estimate import DryRun
from ragjury.scoring.few_shot import remembered, teach
from ragjury.scoring.judge_job import judge_stored
from ragjury.store import Database, Transaction, checks, known_judges
from ragjury.store.known_judges import Cost


class Judges:
    """Reached as `Project.judges`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def compare(
        self,
        *judges: str | TextJudge,
        progress: Callable[[Progress], None] | None = None,
        cancel: Event | None = None,
        receipt: UsageRecord | None = None,
    ) -> JudgeComparison:
        """Have these judges answer the labelled checks, and set them beside the judge in use.

        Their verdicts are kept, and the project keeps its judge. With none named, nothing runs, and every
        judge that the project knows is compared on its stored verdicts.
        """
        if not judges:
            with self._database.read() as transaction:
                return compare(transaction, *known(transaction))
        named, gold = _load(self._database, judges), self._gold()
        models = list(named.values())
        with self._database.write() as transaction:
            for name, judge in named.items():
                enlist(transaction, name, judge)
        with suppress(Cancelled), jobs.monitor(progress, cancel, receipt) as watch:
            watch.will_use(models, lambda: self._estimate(models, gold))
            del models[:]
            for number, name in enumerate(list(named), 1):
                which = f" (judge {number} of {len(judges)})" if len(judges) > 1 else ""
                # Each is dropped once it is done: several local models might not fit in memory.
                self._run(named.pop(name), gold, which, watch, receipt)
        with self._database.read() as transaction:
            signatures, in_use = known(transaction)
            wanted = [in_use, *(_name(transaction, judge) for judge in judges)]
            return compare(transaction, {name: signatures[name] for name in wanted}, in_use)

    def estimate(self, *judges: str | TextJudge) -> RunEstimate:
        """What `compare` would take. It sends no request."""
        return self._estimate(list(_load(self._database, judges).values()), self._gold())

    def add(self, spec: str) -> None:
        """List a judge, without running it."""
        ((name, judge),) = _load(self._database, [spec]).items()
        with self._database.write() as transaction:
            enlist(transaction, name, judge)
        if endpoint := Destination.of(judge):
            endpoint.allow()

    def remove(self, spec: str) -> None:
        """Take a judge off the list. Its verdicts stay, and count again if it comes back."""
        with self._database.write() as transaction:
            spec = spec if spec in known_judges.names(transaction) else _name(transaction, spec)
            if identity(spec) == identity(known(transaction)[1]):
                raise InputError("That judge is in use. Score with another one first.")
            listed = known_judges.names(transaction).items()
            known_judges.save_names(transaction, {k: v for k, v in listed if identity(k) != identity(spec)})

    def costs(self) -> dict[str, Cost]:
        """The requests, tokens and time that this project has taken, by signature or decomposer."""
        with self._database.read() as transaction:
            return known_judges.costs(transaction)

    def _gold(self) -> dict[str, str]:
        """The kind of each labelled check, in an order that keeps an answer's checks together."""
        with self._database.read() as transaction:
            subjects = {id: majority.subject for id, majority in Gold(transaction).majorities.items()}
        if not subjects:
            raise InputError(
                "Judges are compared on people's labels, and this project has no check with a majority of "
                f"votes. Label about 100 on the Annotate page, or {Remedy.IMPORT_LABELS}."
            )
        ranked = sorted(subjects.items(), key=lambda pair: (pair[1].query_id, pair[1].system))
        return {id: subject.kind for id, subject in ranked}

    def _todo(self, judge: Judge, gold: dict[str, str]) -> list[str]:
        with self._database.read() as transaction:
            return checks.unanswered(transaction, judge.signature, list(gold))

    def _estimate(self, judges: Sequence[Judge], gold: dict[str, str]) -> RunEstimate:
        dry = DryRun(self._database)
        for judge in judges:
            dry.ask_stored(judge, self._todo(judge, gold))
        return RunEstimate(dry.checks, dry.usage, destinations(judges), notes=caveats(judges))

    def _run(
        self, judge: Judge, gold: dict[str, str], which: str, watch: Watcher, receipt: UsageRecord | None
    ) -> None:
        todo = self._todo(judge, gold)
        kinds = compound_kinds(judge)
        plain = [id for id in todo if gold[id] not in kinds]
        compound = [id for id in todo if gold[id] in kinds]
        judge_stored(self._database, judge, plain, compound, f"Judging the labelled checks{which}", watch)
        if receipt:
            receipt.notes += tell_excerpts(self._database, judge, receipt)


def enlist(transaction: Transaction, name: str, judge: Judge) -> None:
    """Add a judge to the project's list, which also keeps the judge in use for when it no longer is."""
    signatures, in_use = known(transaction)
    listed = known_judges.names(transaction)
    if signatures[in_use] not in ("", in_use):
        listed.setdefault(in_use, signatures[in_use])
    known_judges.save_names(transaction, listed | {name: judge.signature})


def known(transaction: Transaction) -> tuple[dict[str, str], str]:
    """Each judge's signature by its name, and the name of the one whose verdicts the reports show."""
    listed = known_judges.names(transaction)
    in_use = known_judges.spec_in_use(transaction) or DEFAULT_JUDGE
    shown = transaction.setting("judge") if transaction.setting("judge_spec") else None
    if shown and listed.setdefault(in_use, shown) != shown:
        in_use = next((name for name, own in listed.items() if own == shown), shown)
        listed[in_use] = shown
    # Of the names that one endpoint was typed under, the one in use stands for all, or else the first.
    once: dict[object, tuple[str, str]] = {}
    for name, signature in ({in_use: "", DEFAULT_JUDGE: ""} | listed).items():
        once.setdefault((identity(name), signature), (name, signature))
    return dict(once.values()), in_use


def _name(transaction: Transaction, judge: str | TextJudge) -> str:
    """The name as the list gives it back, by whichever path a folder inside the project was named."""
    if not isinstance(judge, str):
        return judge.signature
    name = known_judges.located(transaction.folder, known_judges.portable(transaction.folder, lasting(judge)))
    listed = known(transaction)[0]
    return name if name in listed else next((own for own in listed if identity(own) == identity(name)), name)


def _load(database: Database, judges: Sequence[str | TextJudge]) -> dict[str, Judge]:
    loaded = [load_judge(judge.strip() if isinstance(judge, str) else judge) for judge in judges]
    examples = remembered(database)
    for judge in loaded:
        teach(judge, examples)
    with database.read() as transaction:
        return {_name(transaction, given): judge for given, judge in zip(judges, loaded, strict=True)}
