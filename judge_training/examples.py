"""What the judge learns from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    """A claim, and the texts of its sources, which are read together.

    `support` is 1 for a supported claim and 0 for any other, or the share of people who said so. It is None
    where the base model is to give the label. `contradicted` says whether the evidence denies an unsupported
    claim or only leaves it out, and is None if that is not known.

    `origin` names the set or generator. Examples of one `document` are never on both sides of a split.
    `bearing` holds the pieces of the evidence that settle the claim, copied exactly, where they are known.
    `language` is that of the claim, and `evidence_language` is given only if it differs.
    """

    claim: str
    evidence: tuple[str, ...]
    support: float | None
    origin: str
    document: str
    language: str = "en"
    evidence_language: str = ""
    query: str = ""
    contradicted: bool | None = None
    bearing: tuple[str, ...] = ()
