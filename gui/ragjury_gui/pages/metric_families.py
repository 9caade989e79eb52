"""Which metrics belong together on a page."""

from ragjury import InputError
from ragjury.metrics import ALL_METRICS, F1, Metric


def family(name: str) -> tuple[Metric | F1, ...]:
    """The per-answer F1 that a metric is or is part of, with its precision and recall; else it alone."""
    if name not in ALL_METRICS:
        raise InputError(f'There is no metric "{name}". The metrics are {", ".join(ALL_METRICS)}.')
    metric = ALL_METRICS[name]
    for f1 in ALL_METRICS.values():
        if isinstance(f1, F1) and not f1.pooled and all(part in f1.parts for part in metric.parts):
            return (f1, *f1.parts)
    return (metric,)


def per_answer(name: str) -> str:
    """The metric itself or, since a pooled F1 has no value for one answer, its plain F1."""
    first = family(name)[0]
    return first.name if ALL_METRICS[name].pooled else name


def calibratable(name: str) -> str:
    """The metric itself or, since a sample cannot correct a mean of per-answer F1, its pooled F1."""
    family(name)
    metric = ALL_METRICS[name]
    return metric.as_pooled().name if isinstance(metric, F1) and not metric.pooled else name
