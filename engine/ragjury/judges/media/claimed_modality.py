"""Tells what a claim asserts from how it says that this is conveyed: spoken, written or shown.

A transcript holds "the bridge is closed", never "the narrator says that the bridge is closed".
"""

import re
from dataclasses import dataclass

from ragjury.records import Modality

WORDS: tuple[Modality, ...] = ("text", "speech", "ocr")

_SPEAKER = (
    r"(?:narrat(?:or|ion)|speaker|voice(?:-?over)?|lecturer|professor|presenter|host|announcer|reporter"
    r"|anchor|commentator|reader|instructor|teacher|audio|speech|lecture|talk|podcast|soundtrack)"
)
_PERSON = r"(?:man|woman|person|he|she|they|someone|somebody)"
_WRITING = (
    r"(?:(?:on-?screen|burned-in|overlaid|opening|closing|first|last|final) )?"
    r"(?:text|words?|title(?: card| screen| slide)?|slide|sign|banner|heading|headline|label|overlay|ticker"
    r"|screen|card|poster|credits|flyer|page|scan|document|(?:on-?screen|burned-in) (?:caption|subtitle)s?)"
)
_CAPTIONS = r"(?:captions?|subtitles?|transcript)"
_FILE = r"(?:video|clip|footage|film|recording|image|picture|photo(?:graph)?|scene|frame|animation)"
_PLACE = (
    r"(?: (?:shown |displayed )?"
    rf"(?:on(?: the)?[ -]screen|at the (?:top|bottom|start|end)|(?:in|of|on) the {_FILE}))?"
)
_SAYS = (
    r"(?:say|said|state|explain|note|mention|tell (?:us|viewers|the audience)|announce|declare|claim|report"
    r"|remark|add|point out|points out|tells (?:us|viewers|the audience)|read|indicate|admit|warn)(?:s|e?d)?"
)
_SHOWS = r"(?:shows?|showed|displays?|depicts?|features?|lists?|gives?|includes?|contains?|is|are)"
_THE = r"(?:(?:the|an?|this) )?"

_SPOKEN: tuple[Modality, ...] = ("text", "speech")
_WRITTEN: tuple[Modality, ...] = ("text", "ocr")
_ANY: tuple[Modality, ...] = (*WORDS, "frame")


def _reporting(who: str) -> str:
    return rf"according to {_THE}{who}{_PLACE},|{_THE}{who}{_PLACE} {_SAYS}(?: that\b|[:,])?"


_OPENINGS = tuple(
    (re.compile(rf"(?:{pattern})\s+(?P<rest>.+)", re.IGNORECASE | re.DOTALL), modalities)
    for pattern, modalities in (
        (_reporting(_SPEAKER), _SPOKEN),
        (
            rf"{_THE}(?:text|title|words|document|headline) (?:{_SAYS}(?: that\b|:)?|(?:is|are)(?= [\"“‘']))",
            WORDS,
        ),
        (_reporting(_WRITING) + rf"|{_THE}{_WRITING}{_PLACE} {_SHOWS}(?: that\b|:|(?= [\"“‘']))", _WRITTEN),
        (_reporting(f"(?:{_CAPTIONS}|{_FILE}|{_PERSON})"), WORDS),
        (rf"in th(?:e|is) {_FILE},|{_THE}{_FILE} (?:shows|showed) that", _ANY),
    )
)
_APPEARING = re.compile(
    rf"(?:{_THE}(?:{_WRITING}|phrase|name) )?(?P<rest>[\"“‘'].+[\"”’']) (?:appears?|(?:is|are) "
    rf"(?:shown|displayed|written|visible)){_PLACE}\.?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"[\"“‘']([^\"“”]+?)[.,]?[\"”’']\.?")
_ABOUT_WORDS = re.compile(
    rf"[\"“”«»]|\b(?:{_SPEAKER}|{_CAPTIONS}|say(?:s|ing)?|said|tells?|told|asks?|mentions?|explains?|states"
    r"|announces|describes|discusses|(?:talks?|talking|speaks?|speaking) (?:about|of)|according"
    r"|titled?|named|called|heard?|sounds?|music|written|words?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ModalStatement:
    """What is asserted, and the modalities that could bear it out."""

    text: str
    modalities: tuple[Modality, ...]


def statement_of(claim: str) -> ModalStatement:
    claim = claim.strip()
    if match := _APPEARING.fullmatch(claim):
        return ModalStatement(_sentence(match["rest"]), _WRITTEN)
    for pattern, modalities in _OPENINGS:
        if match := pattern.fullmatch(claim):
            # "She says nothing" and "he reads a book" report no words.
            reported = re.search(r"(?:that|[:,])\s+$", claim[: match.start("rest")])
            if reported or _QUOTED.fullmatch(match["rest"]) or len(match["rest"].split()) > 3:
                if re.match(
                    rf"{_THE}{_PERSON}\b.* (?:read|add|note)s? $", claim[: match.start("rest")], re.I
                ):
                    break
                inner = statement_of(_sentence(match["rest"]))
                return ModalStatement(inner.text, tuple(m for m in modalities if m in inner.modalities))
    return ModalStatement(claim, WORDS if _ABOUT_WORDS.search(claim) else _ANY)


def _sentence(words: str) -> str:
    quoted = _QUOTED.fullmatch(words)
    words = f"{quoted[1]}." if quoted and quoted[1][-1].isalnum() else quoted[1] if quoted else words
    return words[0].upper() + words[1:]
