"""How MIRAGE's released scorer reads a reply, faults included, to reproduce the paper's tables."""

import re
from collections.abc import Mapping

from ragjury.qa.choices.strict_parser import read_choice
from ragjury.records.choices import ChosenOption

_FIELD = '"answer_choice": "'
_RULES = [
    re.compile(rule)
    for rule in (
        r"^\s*([A-D])(?:$| or| and|[/,])",
        r"[Oo]ption ([A-D])",
        r":\s*([A-D])",
        r'^\s*([A-D])[.":]',
    )
]


def read_as_published(reply: str, options: Mapping[str, str]) -> ChosenOption:
    """Where no rule applies it is "A", with the fault that the strict parser finds. No reply is no choice."""
    if not reply:
        return ChosenOption(None, "error")
    tail = reply.rpartition(_FIELD)[2].strip()
    for rule in _RULES:
        if match := rule.search(tail):
            return ChosenOption(match[1])
    return ChosenOption("A", read_choice(reply, options).fault or "unclear")
