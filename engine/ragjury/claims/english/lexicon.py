"""What is known about an English word out of context. The word lists load on first use."""

import re
from functools import cache, lru_cache

from ragjury.text.english_words import word_list, words

BE = words("am is are was were be been being isn't aren't wasn't weren't")
HAVE = words("has have had having hasn't haven't hadn't")
DO = words("do does did don't doesn't didn't")
MODALS = words(
    "can could may might must shall should will would cannot can't couldn't won't wouldn't shouldn't"
)
ARTICLES = words("a an the")
NEGATIONS = words("not no never neither nor none nobody nothing without cannot hardly rarely seldom few")
INTRANSITIVE = words(
    """appear arrive become begin belong collapse come consist continue culminate depend die emerge end
    erupt exist fall go graduate grow happen land last lead lie live move occur participate remain result
    retire return rise run serve spread stand start stay survive travel work"""
)
# Verbs that need no complement: "it opened" is a sentence, "it lived" is half of one.
COMPLETE_ALONE = words(
    """appear arrive begin break close collapse crash debut depart die emerge end erupt explode form happen
    land launch lift marry occur open premiere reopen resign retire sink start strike touch"""
)
BUILDINGS = words(
    """academy airport arena base bridge castle cathedral center centre church college hall hospital hotel
    institute laboratory library museum palace park plant prison school square stadium station temple
    theater theatre tower university"""
)
LANDMARKS = BUILDINGS | words(
    "building city county district island lake mountain province region river town village"
)
_COMPLEMENTS = {
    "in": words(
        """advance belief change confidence decline decrease difficulty expertise faith improvement increase
        interest investment participation reduction rise role trust"""
    ),
    "on": words("ban dependence effect emphasis impact influence limit pressure reliance restriction tax"),
    "for": words("demand desire funding need preference respect responsibility search support"),
    "to": words("approach commitment damage exposure resistance response sensitivity threat"),
    "from": words("freedom protection recovery relief withdrawal"),
}
_ROLE = re.compile(r"(?:er|or|ist|ian|ent|ant|man|ess|king|queen|poet|chef|judge|justice|architect|athlete)$")


def takes(noun: str, preposition: str) -> bool:
    """Does this noun claim the preposition for itself, as in "confidence in" and "access to"?"""
    return (
        noun.removesuffix("s") in _COMPLEMENTS.get(preposition, ()) or f"{noun} {preposition}" == "access to"
    )


def is_role(noun: str) -> bool:
    """Does this noun end as the words for what a person is do: "painter", "chemist"?"""
    return bool(_ROLE.search(noun))


def is_place(name: str) -> bool:
    """Is this a well-known country, state or city?"""
    return name in _places()


@lru_cache(maxsize=50_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Return the word's lemmas under each part of speech that it can have: NOUN, VERB, ADJ, ADV."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


def verb_lemma(word: str) -> str:
    """Return "go" for "went", and any other word unchanged."""
    return lemmas(word).get("VERB", (word,))[0]


@lru_cache(maxsize=50_000)
def verb_tags(word: str) -> frozenset[str]:
    """Return the verb forms that this spelling can be, such as VBD and VBN for "built"."""
    forms = [_forms(lemma) for lemma in lemmas(word).get("VERB", ())]
    return frozenset(tag for table in forms for tag, spellings in table.items() if word in spellings)


def inflect(word: str, tag: str, plural: bool = False) -> str | None:
    """Return another form of a verb, or None for a word that is no known verb."""
    lemma = verb_lemma(word)
    if lemma == "be" and tag in ("VBD", "VBP"):
        return "are" if tag == "VBP" else "were" if plural else "was"
    return next(iter(_forms(lemma).get(tag, ())), None)


def _forms(lemma: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllInflections

    forms = getAllInflections(lemma, upos="VERB")
    return {"VBN": forms.get("VBD", ()), **forms}


@cache
def _places() -> frozenset[str]:
    import pycountry

    regions = {region.name for region in pycountry.subdivisions}
    countries = {getattr(country, "common_name", country.name) for country in pycountry.countries}
    others = {" ".join(row[:-1]) for row in word_list("en-entities.txt") if row[-1] == "LOC"}
    return frozenset(regions | countries | others | {"Africa", "Asia", "Britain", "Turkey", "USA", "UK"})
