"""What a metric is called where its family's name does not stand beside it."""

from ragjury.metrics import ALL_METRICS

_SELF_NAMING = ("MiRAGE", "Overlap", "People")


def metric_title(name: str) -> str:
    metric = ALL_METRICS[name]
    return metric.title if metric.family in _SELF_NAMING else f"{metric.family} {metric.title.lower()}"


def title_in_sentence(name: str) -> str:
    title = metric_title(name)
    return f"pooled {title.removesuffix(', pooled')}" if title.endswith(", pooled") else title
