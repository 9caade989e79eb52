"""The features: what each is called, what it needs of an answer, and what its value depends on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

from ragjury.arena.features.parsed_answer import ParsedAnswer
from ragjury.records import InputError, digest
from ragjury.records.remedies import Remedy
from ragjury.text.language import detectable

_SOURCES = "the sources that the system was given"


@dataclass(frozen=True)
class Lack:
    """What an answer would need for a feature to apply to it."""

    needs: str


@dataclass(frozen=True)
class Feature:
    """`heading` fits a narrow column. `key` hashes all that an answer's value depends on."""

    name: str
    title: str
    heading: str
    key: Callable[[ParsedAnswer], str | Lack] = field(repr=False)


def _language(parsed: ParsedAnswer) -> str | Lack:
    if not parsed.language:
        return Lack("a query, or a column called language")
    if not detectable(parsed.language):
        return Lack("a language that the detector knows")
    return digest(parsed.fingerprint, parsed.language)


def _english(parsed: ParsedAnswer) -> str:
    return digest(parsed.fingerprint, parsed.language)


def _citations(parsed: ParsedAnswer) -> str | Lack:
    if parsed.answer.sources is None:
        return Lack(_SOURCES)
    if not parsed.answer.relevant:
        return Lack("the ids of the sources that are relevant to the query")
    return digest(parsed.cited, sorted(set(parsed.answer.relevant)))


def _support(parsed: ParsedAnswer) -> str | Lack:
    return _unreadable(parsed) or digest(parsed.citing)


def _reranking(parsed: ParsedAnswer) -> str | Lack:
    if not parsed.answer.query.strip():
        return Lack("the query")
    return _unreadable(parsed) or digest(parsed.answer.query, parsed.cited_passages)


def _overlap(parsed: ParsedAnswer) -> str | Lack:
    if not any(map(str.isalnum, parsed.expected)):
        return Lack("a reference answer")
    return digest(parsed.fingerprint, parsed.expected, parsed.language)


def _rated_overlap(parsed: ParsedAnswer) -> str | Lack:
    if isinstance(key := _overlap(parsed), Lack):
        return key
    return digest(parsed.fingerprint, parsed.expected, parsed.answer.query, parsed.answer.history)


def _fluency(parsed: ParsedAnswer) -> str:
    answer = parsed.answer
    read = [(source.digest, len(parsed.passages.get(source.id, ""))) for source in answer.sources or ()]
    return digest(parsed.fingerprint, answer.query, answer.history, read)


def _unreadable(parsed: ParsedAnswer) -> Lack | None:
    """A reply that cites nothing scores 0, but only where one that cites could have scored more."""
    if parsed.answer.sources is None:
        return Lack(_SOURCES)
    if (parsed.answer.sources and not parsed.passages) or (parsed.cited and not parsed.cited_passages):
        return Lack(f"the text of the cited sources ({Remedy.SCORING} reads media)")
    return None


FEATURES = {
    feature.name: feature
    for feature in (
        Feature("target_language", "In the query's language", "Language", _language),
        Feature("english_language", "In English", "English", _english),
        Feature("citation_Recall@10", "Citation recall at 10", "Recall", _citations),
        Feature("citation_MAP@10", "Citation MAP at 10", "MAP", _citations),
        Feature("support_entailment", "Cited passages entail", "Entail", _support),
        Feature("support_neutral", "Cited passages are neutral", "Neutral", _support),
        Feature("reranker_score", "Reranker score of cited passages", "Rerank", _reranking),
        Feature("answer_rougeL", "Answer ROUGE-L", "ROUGE-L", _overlap),
        Feature("answer_bleu", "Answer BLEU", "BLEU", _overlap),
        Feature("answer_overlap_score", "Match with the reference, 1 to 5", "Match", _rated_overlap),
        Feature("fluency_score", "Fluency, 1 to 5", "Fluency", _fluency),
    )
}


def select(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """The features with these names, in any case, in the order of `FEATURES`. None means all."""
    if names is None:
        return tuple(FEATURES)
    known = {name.casefold(): name for name in FEATURES}
    given = [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]
    if not given:
        raise InputError(f"Name at least one feature of {', '.join(FEATURES)}.")
    for name in given:
        if name.casefold() not in known:
            close = "".join(
                f" Did you mean {known[c]}?" for c in get_close_matches(name.casefold(), known, 1)
            )
            raise InputError(f'There is no feature "{name}".{close} There are {", ".join(FEATURES)}.')
    chosen = {known[name.casefold()] for name in given}
    return tuple(name for name in FEATURES if name in chosen)
