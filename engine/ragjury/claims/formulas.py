"""Code and worked formulas, which are never split."""

import re

_EQUATION = re.compile(r"(?P<name>[^=≈.!?。]{0,80}?) ?[=≈] ?(?P<value>.*[\d()+*/×÷^].*)")
_FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_NAMED_YEAR = re.compile(r"(?<=[a-z] )(?:19|20)\d\d\b|\b(?:19|20)\d\d(?= [A-Za-z])")
_LATEX = (
    (r"\\(?:text|mathrm|mathbf|textbf|boxed)\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1) / (\2)"),
    (r"\\(?:times|cdot)\b", "×"),
    (r"\\approx\b", "≈"),
    (r"\\(?:left|right)\b|\\[\[\]()]|\$\$|\\(?=[%$])", ""),
)
# A formula may hold these and still apply to nothing in particular.
_CONSTANTS = frozenset({"1", "2", "100"})


def is_code(text: str) -> bool:
    """Do several lines show by their signs that they are code?"""
    return "\n" in text and bool(re.search(r"[=(){}<>$]|--", text))


def without_latex(text: str) -> str:
    if re.search(r"\\(?:[dt]?frac|text|times|approx|cdot)\b", text):
        for pattern, plain in _LATEX:
            text = re.sub(pattern, plain, text)
    return text


def equated(sentence: str) -> str | None:
    """Return the left side of "Growth = (500 - 400) / 400", or None for a sentence that is no equation."""
    match = _EQUATION.fullmatch(sentence)
    return match["name"] if match and "://" not in match["name"] else None


def has_figures(sentence: str) -> bool:
    """Is this an equation with the numbers put in?"""
    match = _EQUATION.fullmatch(sentence)
    return bool(match and set(_FIGURE.findall(_NAMED_YEAR.sub("", match["value"]))) - _CONSTANTS)
