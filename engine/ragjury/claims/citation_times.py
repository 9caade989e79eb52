"""The time that a citation names: `@ 0:12-0:30`, `, 1:02:03`, ` 12s-30s` or `#t=12,30`."""

import re

from ragjury.records import Span

# A single time usually marks where a statement starts, and seldom exactly.
BEFORE_S, AFTER_S = 3.0, 10.0

_NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,3})?"
_TIME = rf"(?:{_CLOCK}|{_NUMBER}(?: ?s(?:ec)?)?)"
_TO = r" ?(?:-->|[-–—~]|to) ?"
# After a mere space or comma, a bare number is another source.
_PLAINLY_TIME = rf"(?={_CLOCK}|(?:{_NUMBER}{_TO})?{_NUMBER} ?s(?:ec)?\b)"
TIMES = re.compile(
    rf"(?:#t=(?:npt:)?{_TIME}(?:,{_TIME})?"
    rf"|(?: ?@ ?|(?:,? at |[,:|] | ?\(|[, ]){_PLAINLY_TIME}){_TIME}(?:{_TO}{_TIME})?\)?)(?= ?(?:[,;]|$))"
)


def span_of(written: str) -> Span:
    """Read a match of `TIMES`."""
    times = [
        sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))
        for time in re.findall(rf"{_CLOCK}|{_NUMBER}", written)
    ]
    if min(times) == max(times):
        return max(0.0, times[0] - BEFORE_S), times[0] + AFTER_S
    return min(times), max(times)


def split_time(citation: str) -> tuple[str, Span | None]:
    """Part a citation into the name of its source and any time that ends it."""
    match = TIMES.search(citation)
    if match is None or not match.start() or match.end() < len(citation):
        return citation, None
    return citation[: match.start()].strip(), span_of(match[0])
