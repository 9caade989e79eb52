"""The labels that a head may learn from, kind by kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ragjury.annotation.calibration.judge_comparison import draw_weights, yes_or_no
from ragjury.annotation.calibration.label_snapshot import Ledger
from ragjury.judges.compound import COMPOUND
from ragjury.judges.trained.heads import adaptable
from ragjury.metrics import KINDS
from ragjury.records import Check, Verdict
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.store import Transaction, answers, checks, labels
from ragjury.training.adapt.results import KindLabels

MIN_LABELS = 30
MIN_OF_EACH = 5
# Fewer queries or claims than this cannot take turns at being left out.
MIN_UNITS = 5


@dataclass(frozen=True)
class Lesson:
    """A check, the base judge's verdict, and the share of yes votes. Only a drawn one has a `weight`."""

    check: Check
    verdict: Verdict
    label: float
    weight: float | None
    query: str
    group: str


@dataclass(frozen=True)
class Material:
    counts: KindLabels
    lessons: Sequence[Lesson]


def gather(transaction: Transaction, signature: str) -> list[Material]:
    """Join people's votes to this judge's stored verdicts. A compound check follows from its parts."""
    ledger = Ledger(transaction)
    weights = draw_weights(ledger.surveys.values())
    subjects = labels.subjects(transaction, ledger.opinions)
    wanted = sorted(id for id, s in subjects.items() if yes_or_no(s.kind) and s.kind not in COMPOUND)
    asked, verdicts = checks.load(transaction, wanted), checks.verdicts(transaction, signature, wanted)
    groups = {h.query_id: h.group for h in answers.headings(transaction) if h.group}
    # A label whose answer was replaced still says what people think of its check.
    queries = {label.check_id: label.subject.query_id for label in ledger.labels}
    found = []
    for kind in KINDS:
        own = {id: ledger.opinions[id] for id in wanted if asked[id].kind == kind}
        # An overrule is given where the judge erred, so a head would learn that it always does.
        voted = {id: o.value for id, o in own.items() if o.answered and o.value is not None}
        lessons = []
        for id, value in voted.items():
            if id in verdicts and adaptable(asked[id], verdicts[id]):
                query = subjects[id].query_id or queries[id]
                lessons.append(
                    Lesson(asked[id], verdicts[id], value, weights.get(id), query, groups.get(query, query))
                )
        if own:
            overruled = sum(not opinion.answered for opinion in own.values())
            found.append(select(kind, lessons, overruled, len(voted) - len(lessons)))
    return found


def problem_with(found: Sequence[Material]) -> str:
    """Why no kind can have a head, or nothing."""
    more = f"Label more on the Annotate page, or {Remedy.IMPORT_LABELS}."
    if not found:
        return f"Adapting takes at least {MIN_LABELS} labels, and there are none. {more}"
    if all(material.counts.problem for material in found):
        return f"{max(found, key=lambda material: material.counts.labels).counts.problem} {more}"
    return ""


def select(kind: str, lessons: Sequence[Lesson], overruled: int = 0, unjudged: int = 0) -> Material:
    """Labels that no draw chose may have been picked for what they say, so they serve only where needed."""
    drawn = [lesson for lesson in lessons if lesson.weight is not None]
    used = drawn if 2 * len(drawn) >= len(lessons) and not _shortage(kind, drawn) else lessons
    problem = _shortage(kind, used)
    if problem and unjudged:
        problem += f" The judge has no usable verdict on {count(unjudged, 'more labelled check')}."
    if problem and overruled:
        problem += f" Overrules given on Inspect ({overruled:,}) do not count."
    counts = KindLabels(
        kind=kind,
        question=KINDS[kind].question,
        labels=len(used),
        drawn=len(drawn),
        **_majorities(used),
        set_aside=len(lessons) - len(used),
        overruled=overruled,
        unjudged=unjudged,
        problem=problem,
    )
    return Material(counts, used)


def _shortage(kind: str, lessons: Sequence[Lesson]) -> str:
    about, majorities = f"“{KINDS[kind].question}”", _majorities(lessons)
    if len(lessons) < MIN_LABELS:
        return f"Adapting takes at least {MIN_LABELS} labels on one question, and {about} has {len(lessons)}."
    if min(majorities.values()) < MIN_OF_EACH:
        return (
            f"Adapting takes at least {MIN_OF_EACH} labels of each answer, and on {about} people said yes "
            f"to {majorities['yes']:,} and no to {majorities['no']:,}."
        )
    if len({lesson.check.claim for lesson in lessons}) < MIN_UNITS:
        return f"The labels on {about} are about fewer than {MIN_UNITS} different texts."
    return ""


def _majorities(lessons: Sequence[Lesson]) -> Mapping[str, int]:
    return {"yes": sum(own.label > 0.5 for own in lessons), "no": sum(own.label < 0.5 for own in lessons)}
