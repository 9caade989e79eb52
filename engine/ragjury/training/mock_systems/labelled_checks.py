"""The labelled checks that mock systems are made of, from a table or from a project."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragjury.annotation.calibration.judge_comparison import Gold
from ragjury.records import CRITERIA, Check, Criterion, InputError, Triple
from ragjury.records.criteria import CRITERION_OF
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.store import Transaction, checks
from ragjury.training.mock_systems.results import Origin

# Whether a claim is supported: the question that is no criterion of ARES's.
SUPPORT = "support"
QUESTIONS = (*CRITERIA, SUPPORT)


@dataclass(frozen=True)
class LabelledCheck:
    """A check whose right answer is known. `answer` is the row's, even if the check does not ask about it.

    Those with one `document` have their evidence from one text, or in a project from one query's answers.
    """

    check: Check
    origin: Origin
    document: str = ""
    answer: str = ""

    @classmethod
    def labelled(cls, check: Check, label: bool, document: str = "", answer: str = "") -> "LabelledCheck":
        return cls(check, "positive" if label else "negative", document, answer)

    @property
    def label(self) -> bool:
        return self.origin == "positive"


@dataclass(frozen=True)
class LabelCount:
    """How many of a project's checks for one criterion people answered with yes, and with no."""

    criterion: str
    yes: int
    no: int


def in_table(
    triples: Sequence[Triple], criterion: str | None, source: str
) -> tuple[str, list[LabelledCheck]]:
    """The criterion, by default the one with the most labels, and the rows that have a label for it."""
    counts = Counter(name for triple in triples for name in triple.labels)
    wanted: list[Criterion] = [name for name, _ in counts.most_common() if criterion in (name, None)]
    if not wanted:
        column = f"{(criterion or CRITERIA[0]).title()}_Label"
        others = f" It has labels for {', '.join(counts)}." if counts else ""
        raise InputError(
            f'{source} has no labels in a column "{column}". Write 1 or 0 there; if every row is a good '
            f"example, write 1 throughout.{others}"
        )
    name = wanted[0]
    return name, [
        LabelledCheck.labelled(triple.check(name), triple.labels[name], triple.document, triple.answer)
        for triple in triples
        if name in triple.labels
    ]


def label_counts(gold: Gold) -> tuple[LabelCount, ...]:
    """For the criteria that have any labels, the best supplied first."""
    tally = Counter((_question(own.subject.kind), own.supported) for own in gold.majorities.values())
    counts = (LabelCount(name, tally[name, True], tally[name, False]) for name in QUESTIONS)
    return tuple(sorted((own for own in counts if own.yes + own.no), key=lambda own: -own.yes - own.no))


def in_project(transaction: Transaction, criterion: str | None) -> tuple[str, list[LabelledCheck]]:
    """As `in_table`, for the checks on which people's votes have a majority."""
    gold = Gold(transaction)
    known = [own.criterion for own in label_counts(gold)]
    name = criterion or next(iter(known), None)
    if name is None or name not in known:
        others = f" It has labels for {', '.join(known)}." if known else ""
        raise InputError(
            f"This project has no labels from people{f' for {name}' if name else ''}. Label some on the "
            f"Annotate page, {Remedy.IMPORT_LABELS}, or {Remedy.NAME_LABELLED_FILE}.{others}"
        )
    wanted = {id: own for id, own in gold.majorities.items() if _question(own.subject.kind) == name}
    loaded = checks.load(transaction, wanted)
    return name, [
        LabelledCheck.labelled(loaded[id], own.supported, own.subject.query_id)
        for id, own in wanted.items()
        if id in loaded
    ]


def distinct(labelled_rows: Iterable[LabelledCheck], notes: list[str]) -> list[LabelledCheck]:
    """Each check once, unless it has both labels. They come by id, so the rows' order changes nothing."""
    rows: dict[str, list[LabelledCheck]] = {}
    for row in labelled_rows:
        rows.setdefault(row.check.id, []).append(row)
    agreed = [own for _, own in sorted(rows.items()) if len({row.label for row in own}) == 1]
    if repeats := sum(len(own) - 1 for own in agreed):
        notes.append(f"Left out: {count(repeats, 'row')} with the same check as another.")
    if disputed := len(rows) - len(agreed):
        notes.append(f"Left out: {count(disputed, 'check')} labelled both yes and no.")
    return [min(own, key=lambda row: (row.document, row.answer)) for own in agreed]


def _question(kind: str) -> str:
    return CRITERION_OF.get(kind, SUPPORT if kind == SUPPORT else "")
