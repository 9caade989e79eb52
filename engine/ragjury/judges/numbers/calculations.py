"""Checks a calculation that a claim writes out, such as "(500 - 400) / 400 = 25%"."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ragjury.judges.numbers.calculation_results import show
from ragjury.judges.numbers.figures import Figure, figures

_SIGNS = str.maketrans("−–×·÷≈＝[]（）", "--**/==()()")
# In the outline of a claim a figure is "#" and then "_" to its end. A noun or a "per month" may follow it.
_TERM = r"[( ]*-?#_*(?: ?/ ?[^\W\d_]{2,}| per [^\W\d_]+| (?!x )[^\W\d_]+(?= ?[-+*/=x)]))?[) ]*"
_SIDE = rf"{_TERM}(?:[-+*/x^]{_TERM})*"
_CHAIN = re.compile(rf"{_SIDE}(?:={_SIDE})+")
_TOKEN = re.compile(r"#|/(?! ?[^\W\d_]{2})|[-+*^()]|(?<![^\W_])x(?![^\W_])")
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: math.pow,
}  # fmt: skip
_LONGEST = 400


@dataclass(frozen=True, slots=True)
class Equation:
    """`left` and `right` are as written, and `value` is that of the left side in the terms of the right."""

    left: str
    right: str
    operands: tuple[Figure, ...]
    results: tuple[Figure, ...]
    value: str
    holds: bool


def equations(claim: str) -> Iterator[Equation]:
    """Yield each equation between numbers. One with a variable in it is left alone."""
    signs = claim.translate(_SIGNS)
    if "=" not in signs or len(claim) > 5 * _LONGEST:
        return
    outline = list(signs.replace("#", "?").replace("_", "?"))
    found = [figure for figure in figures(claim) if figure.kind in ("amount", "year") and not figure.spelled]
    for start, end in (figure.span for figure in found):
        outline[start:end] = "#" + "_" * (end - start - 1)
    shape = "".join(outline)
    for chain in _CHAIN.finditer(shape):
        before, after = shape[: chain.start()].rstrip(), shape[chain.end() :]
        if re.search(r"[-+*/^√]$|\bof$", before[1:]) or re.match(r"[-+*/^]|[^\W\d_](?! ?[^\W\d_])", after):
            continue
        sides = [(chain.start() + m.start(), chain.start() + m.end()) for m in re.finditer("[^=]+", chain[0])]
        for left, right in pairwise(sides):
            a, b = (tuple(f for f in found if start <= f.span[0] < end) for start, end in (left, right))
            if len(a) < len(b) and len(a) == 1:
                left, right, a, b = right, left, b, a
            # 90-100 is a range.
            if (
                len(a) > 1
                and left[1] - left[0] < _LONGEST
                and not re.fullmatch(" *#_*-#_* *", shape[slice(*left)])
            ):
                first, second = (claim[slice(*side)].strip() for side in (left, right))
                if equation := _check(first, second, shape[slice(*left)], shape[slice(*right)], a, b):
                    yield equation


def _check(
    left: str, right: str, left_shape: str, right_shape: str, a: tuple[Figure, ...], b: tuple[Figure, ...]
) -> Equation | None:
    """People drop scales, units and the factor of 100 on the way, so any consistent reading will do."""
    last = b[0]
    readings: tuple[Callable[[Figure], float], ...] = (
        lambda f: f.values[0] / (100 if f.dimension == "percent" else 1),
        lambda f: f.values[0],
        lambda f: f.values[0] / f.scale,
        lambda f: abs(f.base),
        lambda f: f.values[-1],
    )
    percents = sum(figure.dimension == "percent" for figure in a)
    if 0 < percents < len(a) and not re.search(r"[*/x]", left_shape):
        return None  # $80 - 20% takes a fifth off.
    if last.dimension == "percent" and not percents and not any(f.values[0] == 100 for f in a[1:]):
        readings = readings[:1]
    values = [(_evaluate(left_shape, a, read), _evaluate(right_shape, b, read)) for read in readings]
    first = values[0][0]
    if first is None or values[0][1] is None:
        return None
    rough = len(b) > 1 or bool(last.bound) or any(f.grain < f.scale for f in a)
    holds = False
    for read, (got, stated) in zip(readings, values, strict=True):
        if got is not None and stated is not None:
            grain = last.grain * read(last) / last.values[0] if len(b) == 1 and last.values[0] else 0
            allowed = max(
                grain * 0.999 if got % (grain or 1) > 1e-9 else 0, abs(stated) * (0.005 if rough else 1e-9)
            )
            holds |= abs(abs(got) - abs(stated)) <= allowed
    if last.dimension == "percent" and len(b) == 1:
        hundredfold = any(f.values[0] == 100 and not f.unit for f in a[1:]) and "*" in left_shape.replace(
            "x", "*"
        )
        return Equation(left, right, a, b, f"{show(first * (1 if hundredfold else 100))}%", holds)
    return Equation(left, right, a, b, show(first), holds)


def _evaluate(shape: str, terms: Sequence[Figure], read: Callable[[Figure], float]) -> float | None:
    numbers = iter(terms)
    spelled = {"x": "*", "^": "**"}
    tokens = [
        repr(float(read(next(numbers)))) if t == "#" else spelled.get(t, t) for t in _TOKEN.findall(shape)
    ]
    source = " ".join(tokens)
    # The sentence's own brackets may open before the calculation, or close after it.
    unclosed = source.count("(") - source.count(")")
    try:
        value = _value(ast.parse("(" * -unclosed + source + ")" * unclosed, mode="eval").body)
    except (SyntaxError, ArithmeticError, ValueError, RecursionError):
        return None
    return value if math.isfinite(value) else None


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
    if isinstance(node, ast.UnaryOp):
        return -_value(node.operand)
    if isinstance(node, ast.Constant) and isinstance(node.value, float):
        return node.value
    raise ValueError("not arithmetic")
