"""Works out which output of a classifier means "supported", from its configuration alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ragjury.records import ModelError

_SUPPORT = re.compile(
    r"entail(s|ed|ment)?|support(s|ed)?|(factually )?(consistent|correct)|factual|faithful|grounded"
    r"|attributable|true|yes|(not|no|non) hallucinat(ed|ion)|(label )?1"
)
_CONTRADICTION = re.compile(r"contradict(s|ed|ion|ory)?|refute[sd]?")
_OTHER = re.compile(
    r"(not|non|no|un|in) ?(entail|support|consistent|correct|factual|faithful|grounded|attributable)\w*"
    r"|factually in\w+|hallucinat\w+|false|no|(label )?0"
)


@dataclass(frozen=True, slots=True)
class SupportOdds:
    """What a classifier makes of one pair, as log-odds: of support, and of outright contradiction.

    A model with no class for contradiction has None there.
    """

    support: float
    contradiction: float | None = None


@dataclass(frozen=True, slots=True)
class ClassPositions:
    """The positions of the classes that matter among a classifier's outputs."""

    support: int
    contradiction: int | None = None

    def read(self, logits: Sequence[float]) -> SupportOdds:
        if len(logits) == 1:
            return SupportOdds(float(logits[0]))
        contradiction = None if self.contradiction is None else _log_odds(logits, self.contradiction)
        return SupportOdds(_log_odds(logits, self.support), contradiction)


def understand_labels(name: str, config: Mapping[str, Any]) -> ClassPositions:
    """Find the class that means "supported", or raise `ModelError` rather than guess.

    Two unnamed classes follow the fact-checkers' convention that 1 is supported. Three unnamed
    classes have no convention: NLI models use every order.
    """
    architectures = config.get("architectures") or []
    if architectures and not any(a.endswith("ForSequenceClassification") for a in architectures):
        raise ModelError(
            f"{name} is a {architectures[0]}, not a sequence classifier. "
            "A judge must be an NLI or fact-checking model, such as cross-encoder/nli-deberta-v3-base."
        )
    given = config.get("id2label") or {i: f"LABEL_{i}" for i in range(config.get("num_labels", 2))}
    names = {int(i): re.sub(r"[\W_]+", " ", str(label)).strip().lower() for i, label in given.items()}
    if len(names) == 1:
        # A lone output that is named for the bad case scores the opposite of support.
        if names[0] in ("label 0", "0") or not (_OTHER.fullmatch(names[0]) or _CONTRADICTION.match(names[0])):
            return ClassPositions(0)
    else:
        supports = [i for i, label in names.items() if _SUPPORT.fullmatch(label)]
        contradictions = [i for i, label in names.items() if _CONTRADICTION.fullmatch(label)]
        if len(supports) == 1 and (len(names) == 2 or not names[supports[0]].endswith("1")):
            return ClassPositions(
                supports[0], contradictions[0] if contradictions and len(names) > 2 else None
            )
    raise ModelError(
        f"Cannot tell which label of {name} means that a claim is supported: it has "
        f"{', '.join(map(str, given.values()))}. Use an NLI or fact-checking model, or save a copy "
        "whose id2label in config.json calls that class 'entailment' or 'supported'."
    )


def _log_odds(logits: Sequence[float], index: int) -> float:
    return float(logits[index] - np.logaddexp.reduce(np.delete(np.asarray(logits, float), index)))
