"""What the user said in a conversation, as one more source for the claims that it can bear on.

Punctuation tells a statement, which gives a fact, from a question, which gives only its numbers.

So an order that ends in a full stop may pass for a statement. The assistant's turns are never evidence, and a
statement is added only if it bears on the claim or on the sentences closest to it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from ragjury.claims.small_talk import is_stock, is_talk
from ragjury.judges.numbers import Quantity, quantities
from ragjury.judges.word_overlap import coverage, terms
from ragjury.records import Source
from ragjury.text.sentences import sentence_spans

History = Sequence[tuple[str, str]]

# What reports call the source, in place of an id.
USER = "the user"
HOW_TO_READ = "a statement is a given fact; a question or a request states nothing"
# This opening tells the source from a retrieved one, and tells whoever is shown it how to read it.
# Check ids hash it, so labels would not outlive a change to it.
_LABEL = f"The user wrote ({HOW_TO_READ}):\n\n"
_USER_ROLES = ("user", "human")

_CLOSING = r"[\s\p{Pe}\p{Pf}\p{Pi}\"'*_]*$"
_STOP = regex.compile(rf"\p{{Sentence_Terminal}}{_CLOSING}")
# Japanese ends a question with a particle and a full stop.
_QUESTION = regex.compile(rf"¿|(?:[?？؟՞፧\u037e⁇⁈⁉‽]|か。)[.!！]*{_CLOSING}")
# An English request that holds a question is one wherever it stands.
_INDIRECT_QUESTION = regex.compile(
    r"(?i)(?:^|, )(?:(?:please|also|now|and) )*(?:tell (?:me|us)|let (?:me|us) know|say|explain|check|confirm"
    r"|verify|find out|I wonder|I(?: want| need| would like|['’]d like) to know) (?:whether|if|why|how)\b"
)
_SIGN = regex.compile(r"[\p{Sc}\p{Lu}]*$")
_UNIT = regex.compile(r" ?[%°]|[ -]?(?:[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}]{1,16}\b)")

# How many of the sources' sentences can hold the rule that a claim applies.
_RULES = 3
# A word counts as shared with this much of its weight, which allows for inflection.
_A_WORD = 0.7
# A claim that takes this share of its words from a question may be just that question, affirmed.
_ECHO = 0.5


@dataclass(frozen=True, slots=True)
class _Passage:
    """A sentence's terms, apart from its numbers."""

    words: dict[str, float]
    numbers: frozenset[float]


def user_source(claim: str, query: str, history: History, sources: Sequence[Source]) -> Source | None:
    """Return the user's sentences that can matter to this claim beside these sources, or None.

    A question or a request that the claim may be the answer to is cut down to its numbers, so that
    no judge can take it for its own answer.
    """
    said = [pair for pair in _sentences(query, tuple(history)) if pair[1] or _numbers(pair[0])]
    if not said:
        return None
    own = _read(claim)
    known = [passage for source in sources for passage in _passages(source.text)]
    words = {word for passage in known for word in passage.words}
    numbers = {number for passage in known for number in passage.numbers}
    rules = _closest(own, known)
    # What a recording or a picture says is not known yet, so any of it may be a rule.
    unread = any(source.media for source in sources)
    lines = []
    for sentence, states in said:
        given = _read(sentence)
        new = [number for number in _numbers(sentence) if numbers.isdisjoint(number.readings)]
        repeated = any(not own.numbers.isdisjoint(number.readings) for number in new)
        compared = bool(new) and (unread or any(rule.numbers for rule in rules))
        if states:
            restated = _shares(own, given.words.keys() - words)
            applied = unread or any(_shares(given, set(rule.words)) for rule in rules)
            lines += [sentence] if repeated or compared or restated or applied else []
        elif (known or unread) and (repeated or (compared and _is_about(given, own, rules))):
            echo = repeated or coverage(own.words, given.words.keys()) >= _ECHO
            lines += [_excerpt(sentence, number) for number in new] if echo else [sentence]
    return Source.from_text(USER, _LABEL + "\n\n".join(dict.fromkeys(lines))) if lines else None


def with_user(claim: str, query: str, history: History, sources: Sequence[Source]) -> list[Source]:
    """The sources, and the user's if there is one. Sources that cannot be read are never made up for."""
    if sources and all(source.problem for source in sources):
        return list(sources)
    user = user_source(claim, query, history, sources)
    return [*sources, user] if user else list(sources)


def is_user_source(source: Source) -> bool:
    return source.text.startswith(_LABEL)


def user_words(source: Source) -> str:
    """The user's source without its label: a paragraph for each statement, question or number."""
    return source.text.removeprefix(_LABEL)


def is_statement(sentence: str) -> bool:
    """Say whether a sentence ends as a statement does. An excerpt of a question does not."""
    return bool(_STOP.search(sentence)) and not _QUESTION.search(sentence)


@lru_cache(maxsize=256)
def _sentences(query: str, history: tuple[tuple[str, str], ...]) -> list[tuple[str, bool]]:
    """Each sentence of the user's, and whether it states something.

    A query that asks no question and replies to none has a request: its last sentence but for courtesies.
    """
    earlier = [s for role, turn in history if role.lower() in _USER_ROLES for s in _split(turn)]
    last = list(_split(query))
    replies = bool(history) and history[-1][0].lower() not in _USER_ROLES and _QUESTION.search(history[-1][1])
    request = len(last)
    if not replies and not any(map(_QUESTION.search, last)):
        request = max((i for i, s in enumerate(last) if not _is_courtesy(s)), default=0)
    return [
        (s, i < len(earlier) + request and is_statement(s) and not _INDIRECT_QUESTION.search(s))
        for i, s in enumerate([*earlier, *last])
    ]


def _is_courtesy(sentence: str) -> bool:
    return is_stock(sentence) and is_talk(sentence) and not _numbers(sentence)


def _split(turn: str) -> Iterator[str]:
    """A check's context holds a turn on one line, and must give the same sentences."""
    line = " ".join(turn.split())
    return (line[start:end] for start, end in sentence_spans(line))


def _numbers(text: str) -> list[Quantity]:
    """In many languages the word for one is also an article or a pronoun."""
    return [number for number in quantities(text) if not number.spelled or number.value > 1]


def _read(text: str) -> _Passage:
    words = {term: weight for term, weight in terms(text).items() if not term.startswith("#")}
    return _Passage(words, frozenset(reading for number in _numbers(text) for reading in number.readings))


@lru_cache(maxsize=64)
def _passages(text: str) -> tuple[_Passage, ...]:
    return tuple(_read(text[start:end]) for start, end in sentence_spans(text))


def _closest(claim: _Passage, known: list[_Passage]) -> list[_Passage]:
    """The sentences with most of the claim's words. If none has any, as in another language, all."""
    ranked = sorted(((coverage(claim.words, p.words.keys()), p) for p in known), key=lambda pair: -pair[0])
    # Ties are all kept, so that the order of the sources does not matter.
    least = min((share for share, _ in ranked[:_RULES] if share), default=0)
    return [passage for share, passage in ranked if share >= least]


def _shares(passage: _Passage, words: set[str]) -> bool:
    return sum(weight for word, weight in passage.words.items() if word in words) >= _A_WORD


def _is_about(question: _Passage, claim: _Passage, rules: list[_Passage]) -> bool:
    return any(_shares(question, set(other.words)) for other in [claim, *(r for r in rules if r.numbers)])


def _excerpt(question: str, number: Quantity) -> str:
    sign, unit = _SIGN.search(question[: number.start]), _UNIT.match(question, number.end)
    return f"… {question[sign.start() if sign else number.start : unit.end() if unit else number.end]} …"
