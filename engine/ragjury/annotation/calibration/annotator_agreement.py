"""How well annotators agree, how long they take, and where they differ."""

from dataclasses import dataclass
from itertools import combinations
from statistics import median

from ragjury.annotation.calibration.consensus import Opinion, gather, value_of
from ragjury.records import Check, Label, LabelSubject
from ragjury.records.tabular import Tabular
from ragjury.stats.agreement import cohen_kappa, krippendorff_alpha
from ragjury.store import Database, checks, labels


@dataclass(frozen=True)
class Annotator:
    """`seconds` is the median time per label, of those that were timed."""

    name: str
    labels: int
    skipped: int
    seconds: float | None


@dataclass(frozen=True)
class Pair:
    """Two annotators on the `checks` that both answered. `same` is the share on which they gave one value."""

    one: str
    other: str
    checks: int
    same: float
    kappa: float | None


@dataclass(frozen=True)
class KindAgreement:
    """Krippendorff's `alpha` over the `overlap` checks of a kind that have two answers or more."""

    kind: str
    checks: int
    overlap: int
    alpha: float | None
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Dispute:
    check_id: str
    subject: LabelSubject
    votes: tuple[Label, ...]
    ruling: Label | None


@dataclass(frozen=True)
class RaterReport(Tabular):
    """Agreement is measured on the votes as cast, before any ruling. Open disputes come first."""

    kinds: tuple[KindAgreement, ...]
    annotators: tuple[Annotator, ...]
    disputes: tuple[Dispute, ...]

    main_table = "annotators"


def rater_report(database: Database) -> RaterReport:
    with database.read() as transaction:
        opinions = {id: found for id, found in gather(labels.current(transaction)).items() if found.votes}
    by_kind: dict[str, list[Opinion]] = {}
    by_name: dict[str, list[Label]] = {}
    for opinion in opinions.values():
        by_kind.setdefault(opinion.votes[0].subject.kind, []).append(opinion)
        for vote in opinion.votes:
            by_name.setdefault(vote.annotator, []).append(vote)
    disputes = [
        Dispute(id, o.votes[0].subject, o.votes, o.ruling) for id, o in opinions.items() if o.disputed
    ]
    return RaterReport(
        kinds=tuple(_agreement(kind, own) for kind, own in by_kind.items()),
        annotators=tuple(_annotator(name, votes) for name, votes in sorted(by_name.items())),
        disputes=tuple(sorted(disputes, key=lambda dispute: dispute.ruling is not None)),
    )


def load_check(database: Database, check_id: str) -> Check | None:
    with database.read() as transaction:
        return checks.load(transaction, [check_id]).get(check_id)


def _annotator(name: str, votes: list[Label]) -> Annotator:
    times = [vote.seconds for vote in votes if vote.seconds is not None]
    return Annotator(
        name, len(votes), sum(value_of(vote) is None for vote in votes), median(times) if times else None
    )


def _agreement(kind: str, opinions: list[Opinion]) -> KindAgreement:
    shared: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for opinion in opinions:
        given = sorted(
            (vote.annotator, value) for vote in opinion.votes if (value := value_of(vote)) is not None
        )
        for (one, first), (other, second) in combinations(given, 2):
            shared.setdefault((one, other), []).append((first, second))
    pairs = tuple(
        Pair(one, other, len(values), sum(a == b for a, b in values) / len(values), cohen_kappa(values))
        for (one, other), values in sorted(shared.items())
    )
    units = [opinion.values for opinion in opinions]
    return KindAgreement(
        kind, len(units), sum(len(unit) > 1 for unit in units), krippendorff_alpha(units), pairs
    )
