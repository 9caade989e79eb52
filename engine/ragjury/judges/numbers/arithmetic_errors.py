"""Finds a step that an English claim puts in words, and that its own numbers refute.

This vetoes a claim, so it takes only a claim that has no other amount and ends with the step.
"""

import re
from collections.abc import Sequence

from ragjury.judges.numbers.calculation_results import show
from ragjury.judges.numbers.figures import Figure, figures
from ragjury.text.statements import Statement

# In the outline of a claim an amount is "#", a percentage "%" and a year or a date "@".
_WHEN = r"(?: in @)?"
_END = r"\.?$"
_MOVE = rf"from #{_WHEN} to #{_WHEN}"
_CHANGED = r"(?:rose|grew|increased|climbed|fell|dropped|declined|decreased)"
_CHANGE = r"(?:increase|rise|decrease|drop|decline)"
_PERCENT_CHANGE = re.compile(
    rf"\b{_CHANGED} (?:(?:by )?%,? {_MOVE}"
    rf"|{_MOVE}, (?:which is |and that is )?an? (?:% {_CHANGE}|{_CHANGE} of %)){_END}"
)
_SUM = re.compile(rf"\b(?:is|was|are|costs?) #(?: \+ #)+, which (?:is|equals|makes) #{_END}")
_COMPARISON = re.compile(
    rf"\b(?:is|was|were) [#%]{_WHEN}, which (?:is|was) (?:(?P<more>more|higher|greater)|less|lower) than "
    rf"(?:the )?[#%]{_WHEN}{_END}"
)
# With one of these the step may be denied, or be taken on other numbers than those shown.
_QUALIFIED = re.compile(
    r"n['’]t\b|\b(?:no|not|never|false|wrong\w*|incorrect\w*|if|real|adjust\w*|inflation|constant|organic\w*"
    r"|annual\w*|yearly|monthly|average|compound\w*|per|share|terms|basis|loss\w*|deficits?|tax\w*|after"
    r"|(?:in|ex)cluding|with|without)\b"
)
# How far a number may have been rounded, if that is more than its last digit shows.
_ROUNDING = 0.05


def refutation(claim: str, statements: Sequence[Statement]) -> str:
    """Return the correction, or nothing. A step that one statement has the numbers of is the evidence's."""
    amounts = [figure for figure in figures(claim) if figure.kind == "amount"]
    if len(amounts) < 2 or any(f.bound or f.spelled or f.value <= 0 or len(f.values) > 1 for f in amounts):
        return ""
    outline = _outline(claim)
    if _QUALIFIED.search(outline):
        return ""
    if comparison := _COMPARISON.search(outline):
        return _wrong_order(amounts, more=bool(comparison["more"]))
    if (total := _SUM.search(outline)) and total[0].count("#") == len(amounts):
        wrong = _wrong_sum(amounts)
    elif _PERCENT_CHANGE.search(outline) and len(amounts) == 3:
        wrong = _wrong_change(amounts)
    else:
        return ""
    own = {figure.values for figure in amounts}
    return wrong if wrong and not any(own <= {f.values for f in figures(s.text)} for s in statements) else ""


def _outline(claim: str) -> str:
    outline = re.sub("[#%@]", "?", claim)
    for figure in reversed(figures(claim)):
        mark = "@" if figure.kind != "amount" else "%" if figure.dimension == "percent" else "#"
        outline = outline[: figure.span[0]] + mark + outline[figure.span[1] :]
    return outline.lower().strip()


def _in_one_unit(amounts: Sequence[Figure]) -> bool:
    """Of "from $900 to $1.2 million", the first may be thousands."""
    return len({(figure.unit, figure.scale) for figure in amounts}) == 1


def _wrong_order(amounts: Sequence[Figure], more: bool) -> str:
    """A bare number may be a rank, which is higher when it is less."""
    if len(amounts) != 2 or not _in_one_unit(amounts) or not amounts[0].unit:
        return ""
    first, second = amounts
    if first.value == second.value or (first.value > second.value) == more:
        return ""
    return f"{first.written} is {'less' if more else 'more'} than {second.written}."


def _wrong_sum(amounts: Sequence[Figure]) -> str:
    *terms, stated = amounts
    total = sum(term.value for term in terms)
    is_rounded = stated.scale > 1 or any(term.grain < stated.grain for term in terms)
    allowed = sum(figure.grain for figure in amounts) if is_rounded else stated.grain / 2
    if not _in_one_unit(amounts) or abs(total - stated.value) <= max(allowed, _ROUNDING * total):
        return ""
    return f"{' + '.join(term.written for term in terms)} is {show(total)}, not {stated.written}."


def _wrong_change(amounts: Sequence[Figure]) -> str:
    (stated,) = (figure for figure in amounts if figure.dimension == "percent")
    old, new = (figure for figure in amounts if figure is not stated)
    if not _in_one_unit((old, new)) or (old.unit and not old.money):
        return ""
    a, b, slack = (max(figure.grain / 2, _ROUNDING * figure.value) for figure in (old, new, stated))
    least = 100 * ((new.value - b) / (old.value + a) - 1)
    most = 100 * ((new.value + b) / (old.value - a) - 1) if old.value > a else float("inf")
    if any(least - slack <= value <= most + slack for value in (stated.value, -stated.value)):
        return ""
    change = show(100 * abs(new.value / old.value - 1))
    return f"From {old.written} to {new.written} is {change}%, not {stated.written}."
