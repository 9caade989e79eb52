"""Small changes that may make a sentence false. Whether one does is for a model to check."""

import re
from collections.abc import Iterator
from random import Random

_PAIRS = (
    "increase decrease, increases decreases, increased decreased, increasing decreasing, reduce raise, "
    "reduces raises, reduced increased, reducing increasing, reduction increase, higher lower, high low, "
    "highest lowest, more less, most least, many few, common rare, commonly rarely, frequent rare, "
    "frequently rarely, often seldom, always never, before after, early late, earlier later, first last, "
    "large small, larger smaller, largest smallest, long short, longer shorter, major minor, "
    "majority minority, better worse, best worst, improve worsen, improves worsens, improved worsened, "
    "good poor, strong weak, positive negative, positively negatively, with without, presence absence, "
    "similar different, effective ineffective, safe unsafe, possible impossible, likely unlikely, "
    "known unknown, significant insignificant, normal abnormal, direct indirect, dependent independent, "
    "necessary unnecessary, required optional, essential dispensable, important unimportant, "
    "success failure, successful unsuccessful, approved rejected, allows forbids, allowed forbidden, "
    "include exclude, includes excludes, included excluded, cause prevent, causes prevents, "
    "caused prevented, promote inhibit, promotes inhibits, activates inhibits, activation inhibition, "
    "inhibitor activator, inhibitors activators, gain loss, upregulated downregulated, acute chronic, "
    "benign malignant, dominant recessive, mild severe, inherited acquired, men women, male female, "
    "children adults, old new, older younger, above below, north south, east west, won lost, opened closed, "
    "public private, fast slow, faster slower, easy difficult"
)
_OPPOSITES = {
    one: other for pair in reversed(_PAIRS.split(", ")) for one, other in (pair.split(), pair.split()[::-1])
}
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORD = re.compile(r"(?<![\w-])(?:(an?) )?([a-z]+)(?![\w-])")
_NUMBER = re.compile(r"(?<![\w.,:/-])[0-9]+(?![A-Za-z0-9])")
# An acronym, or a capitalised word inside a sentence.
_NAME = re.compile(r"(?<![\w(-])(?:[A-Z][A-Z0-9]{2,}|(?<=[a-z,] )[A-Z][a-z]{3,})(?![\w)-])")
_DENIAL = re.compile(r"\b(is|are|was|were|can|could|will|should) not\b")
_AFFIRMATION = re.compile(r"\b(is|are|was|were|could|will|should) (?!not\b)")
# Few true answers say "not", so a judge would learn the word if many false ones did.
_NEGATED_SHARE = 0.15


def altered(sentence: str, chance: Random) -> list[str]:
    """The sentence with one number or word changed, in random order."""
    found = [*_numbers(sentence, chance), *_words(sentence, chance), _DENIAL.sub(r"\1", sentence, count=1)]
    chance.shuffle(found)
    if chance.random() < _NEGATED_SHARE:
        found.append(_AFFIRMATION.sub(r"\1 not ", sentence, count=1))
    return [one for one in found if one != sentence]


def _numbers(sentence: str, chance: Random) -> Iterator[str]:
    for match in _NUMBER.finditer(sentence):
        if len(match[0]) > 9:
            continue
        value = int(match[0])
        if 1500 <= value <= 2100:
            other = value - chance.randint(2, 12)
        else:
            lowest = 10 ** (len(match[0]) - 1)
            drawn = (chance.randrange(max(2, lowest), 10 * lowest) for _ in range(20))
            other = next((number for number in drawn if abs(number - value) > value / 4), value * 2)
        yield _replaced(sentence, match, str(other))


def _words(sentence: str, chance: Random) -> Iterator[str]:
    for match in _WORD.finditer(sentence):
        article, word = match.groups()
        other = chance.choice([c for c in _COUNTS if c != word]) if word in _COUNTS else _OPPOSITES.get(word)
        # "With" is so common that it would outnumber all the rest.
        if other and word != "with":
            before = "" if not article else "an " if other[0] in "aeiou" else "a "
            yield _replaced(sentence, match, before + other)


def renamed(sentence: str, elsewhere: str, chance: Random) -> Iterator[str]:
    """The sentence with one of its names changed for one from another text."""
    others = sorted(name for name in set(_NAME.findall(elsewhere)) if name not in sentence)
    for match in _NAME.finditer(sentence):
        if alike := [name for name in others if name.isupper() == match[0].isupper()]:
            yield _replaced(sentence, match, chance.choice(alike))


def _replaced(sentence: str, match: re.Match[str], text: str) -> str:
    return sentence[: match.start()] + text + sentence[match.end() :]
