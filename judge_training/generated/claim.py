"""A generated claim, and how pairs of them become the examples of one evidence."""

from collections.abc import Iterable
from dataclasses import dataclass

from judge_training.examples import Example
from judge_training.generated.language import Voices


@dataclass(frozen=True)
class Claim:
    text: str
    supported: bool
    bearing: tuple[str, ...] = ()
    contradicted: bool | None = False


Pair = tuple[Claim, Claim]
"""A supported claim, and one like it that is not."""


def pair(true: str, false: str, bearing: Iterable[str]) -> Pair:
    """Two claims that the same pieces of evidence settle, one each way."""
    pieces = tuple(dict.fromkeys(bearing))
    return Claim(true, True, pieces), Claim(false, False, pieces, contradicted=True)


def examples(
    pairs: Iterable[Pair | None],
    evidence: Iterable[str],
    voices: Voices,
    origin: str,
    document: str,
    query: str = "",
) -> list[Example]:
    """The examples of the first four pairs that repeat no claim, or none if there are under two."""
    claims: dict[str, Claim] = {}
    for true, false in filter(None, pairs):
        if true.text != false.text and not claims.keys() & {true.text, false.text}:
            claims |= {true.text: true, false.text: false}
        if len(claims) == 8:
            break
    sources = tuple(evidence)
    return [
        Example(
            claim=claim.text,
            evidence=sources,
            support=float(claim.supported),
            origin=f"generated_{origin}",
            document=document,
            language=voices.answer.code,
            evidence_language=voices.source.code if voices.source != voices.answer else "",
            query=query,
            contradicted=claim.contradicted,
            bearing=claim.bearing,
        )
        for claim in claims.values()
        if len(claims) >= 4
    ]
