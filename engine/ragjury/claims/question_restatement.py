"""How much of its question an answer's first sentence says again, and so what it still needs from it."""

import re

from ragjury.claims.english.lexicon import verb_lemma
from ragjury.claims.english.tagging import tag_sentence
from ragjury.claims.english.tokens import Tokens
from ragjury.claims.other_languages import length
from ragjury.claims.small_talk import stems
from ragjury.text.language import is_english

_KANA = re.compile("[\u3040-\u309f]")
_LONGEST_LEANING = 12
_AUXILIARIES = frozenset({"be", "do", "have"})


def content(tokens: Tokens) -> set[str]:
    """Return the lemmas of the English nouns, verbs, adjectives and numbers."""
    kept = (verb_lemma(t.word) for t in tokens if t.tag[:2] in ("NN", "VB", "JJ", "CD", "DA", "PL"))
    return {word.removesuffix("s") for word in kept if word not in _AUXILIARIES}


def restates(reason: str, stated: Tokens, question: str) -> bool:
    """Does a reason say in the answer's own words what the "Yes" or "No" before it said?

    "Yes, it floods" answers in full; "No, it is in Peru" leaves the denial to the "No". A long
    question has wording that no source need share, so part of it is enough, unless a figure is left out.
    """
    if not is_english(question):
        return _share(reason, question) >= 0.5
    asked = content(stated or tag_sentence(question.rstrip("?")))
    missing = asked - content(tag_sentence(reason))
    shared = len(asked) - len(missing)
    if any(character.isdigit() for word in missing for character in word):
        return False
    return not missing or (len(asked) >= 4 and shared * 2 >= len(asked)) or (len(asked) >= 6 and shared >= 2)


def leans_on(sentence: str, text: str) -> bool:
    """Is this short sentence, in any language, without the subject that a question or a title names?"""
    if max(length(sentence), length(text) * 2 / 3) > _LONGEST_LEANING:
        return False
    names = stems(
        " ".join(re.findall(r"(?<=[^.?!¿¡] )[A-ZÀ-ÞА-Я][\w-]+|(?<=[\u3040-\u9fff])[A-Za-z]{2,}", text))
    )
    if names:
        return len(set(names) & set(stems(sentence))) * 2 < len(set(names))
    # The first word may be the question's verb, in a language that leaves its subjects out.
    said, asked = stems(sentence), stems(text)
    if any(unit >= "\u3040" for unit in asked):
        return _share(sentence, text) < 0.5 and not _triples(said) & _triples(asked)
    shared = {unit for unit in said[1:] if len(unit) > 2} & set(asked)
    return len(shared) < 2 and _share(" ".join(said[1:]), text) < 1 / 3


def _triples(units: tuple[str, ...]) -> set[str]:
    runs = ("".join(units[index : index + 3]) for index in range(len(units) - 2))
    return {run for run in runs if not _KANA.search(run)}


def _share(sentence: str, question: str) -> float:
    """Return the share of a question's longer words, or its Chinese characters, that a sentence has."""
    units = stems(question)
    # The first word of a question is most often its "what".
    asked = {u for u in units[len(units) > 2 :] if len(u) > 3} | {u for u in units if u >= "\u3040"}
    asked = {unit for unit in asked if not _KANA.match(unit)} or set(units)
    said = set(stems(sentence))
    return sum(len(unit) for unit in asked & said) / max(1, sum(map(len, asked)))
