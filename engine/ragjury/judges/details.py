"""Finds the names and negations in which a claim departs from its evidence."""

import re

from ragjury.judges.spelling import names
from ragjury.judges.terms import coverage, terms

_NEGATOR = re.compile(
    r"\b(?:not(?! only)|no|never|neither|nor|none|cannot|without|nicht(?! nur)|kein\w*|nie|ohne|pas|jamais"
    r"|aucune?|sans|nunca)\b|n['’]t\b",
    re.IGNORECASE,
)


def adds_negation(claim: str, passage: str) -> bool:
    """Say whether the claim negates something while the passage negates nothing."""
    return bool(_NEGATOR.search(claim)) and not _NEGATOR.search(passage)


def unstated_names(claim: str, evidence: str, present: frozenset[str], opening: bool = False) -> list[str]:
    """Return the claim's names of which the evidence, whose terms are `present`, has no part or acronym."""
    missing = []
    for words in names(claim, opening):
        if any(coverage(terms(word), present) >= 0.6 for word in words):
            continue
        if f"({words[0]})" in claim:
            continue
        initials = "".join(word[0] for word in words)
        if len(words) > 1 and re.search(r"\b" + r"\.?".join(initials), evidence):
            continue
        spelled_out = r"\b" + r"[\w.]*(?:[ -](?:of|and|for|the)\b)*[ -]?".join(words[0][:8])
        if len(words) == 1 and words[0].isupper() and re.search(spelled_out, evidence):
            continue
        missing.append(" ".join(words))
    return missing
