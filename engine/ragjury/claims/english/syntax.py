"""The shallow structure that the rules share: noun phrases, and a clause's subject and verb."""

from collections.abc import Container
from dataclasses import dataclass

from ragjury.claims.english.lexicon import BE, DO, HAVE, NEGATIONS, inflect, verb_lemma
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Token, Tokens, token
from ragjury.text.english_words import usual_tag, words

OPENERS = words("WH THAT SUB")
STARTS_NOUN_PHRASE = NOUNS | words("DT POS PRP JJ EX")
_RANKING = words("first second third fourth fifth last only most least best worst than every all same")
_DENYING = words(
    """deny fail refuse lack unable unlikely impossible false doubt except unless whether if either
    respectively myth misconception"""
)
_NOTHING = Token("", "", "END")
_HEDGES = words("allegedly apparently likely possibly presumably probably reportedly supposedly perhaps")
_SUBJECT_PRONOUNS = words("i you he she it we they")


@dataclass(frozen=True, slots=True)
class Part:
    """What a rule makes of a sentence. A `final` part is not split again."""

    tokens: Tokens
    final: bool = False


@dataclass(frozen=True, slots=True)
class Clause:
    """A sentence as front, subject, verb group and rest: "In May, | the bridge | was reopened | to cars"."""

    tokens: Tokens
    subject_start: int
    verb_start: int
    finite_index: int
    verb_end: int

    @property
    def front(self) -> Tokens:
        return self.tokens[: self.subject_start]

    @property
    def subject(self) -> Tokens:
        """With the comma that closes an insertion, if it has one."""
        return self.tokens[self.subject_start : self.verb_start]

    @property
    def verbs(self) -> Tokens:
        return self.tokens[self.verb_start : self.verb_end]

    @property
    def rest(self) -> Tokens:
        return self.tokens[self.verb_end :]

    @property
    def finite(self) -> Token:
        return self.tokens[self.finite_index]

    @property
    def main_verb(self) -> str:
        return verb_lemma(self.tokens[self.verb_end - 1].word)

    @property
    def is_past(self) -> bool:
        return self.finite.tag == "VBD"

    @property
    def is_copular(self) -> bool:
        return self.verbs[-1].word in BE

    @property
    def is_passive(self) -> bool:
        return self.verbs[-1].tag == "VBN" and has_word(self.verbs, BE)

    @property
    def has_plural_subject(self) -> bool:
        if self.finite.tag in ("VBZ", "VBP") or self.finite.word in ("was", "were"):
            return self.finite.tag == "VBP" or self.finite.word == "were"
        return is_plural(self.subject)

    @property
    def hedges(self) -> Tokens:
        """The "allegedly" or "probably" that also covers whatever else is said of the subject."""
        return tuple(t for t in self.verbs if t.word in _HEDGES)

    def conjugate(self, verb: str, plural: bool) -> Tokens | None:
        """Return `verb` in this clause's tense, and under its modal if it has one."""
        if self.finite.tag == "MD":
            base = inflect(verb, "VB")
            return (self.finite, token(base, "VB")) if base else None
        is_perfect = self.finite.word in HAVE and self.verbs[-1].tag == "VBN"
        tag = "VBD" if self.is_past or is_perfect else "VBP" if plural else "VBZ"
        form = inflect(verb, tag, plural)
        return (token(form, tag),) if form else None


def find_clause(tokens: Tokens) -> Clause | None:
    """Return the main clause's parts, or None if no subject and finite verb can be told."""
    start = _end_of_front(tokens)
    if at(tokens, start).tag not in STARTS_NOUN_PHRASE | {"VBG"} and at(tokens, start + 1).tag not in (
        "CD",
        "JJ",
    ):
        return None
    open_clauses = 0
    for index in range(start + 1, len(tokens)):
        item = tokens[index]
        if item.tag == ":":
            return None
        # "The risk they pose" holds a clause with no word to open it.
        is_inner_subject = item.word in _SUBJECT_PRONOUNS and tokens[index - 1].tag in ("NN", "NNS")
        open_clauses += item.tag in OPENERS or is_inner_subject
        if item.tag not in FINITE or tokens[skip_adverbs_back(tokens, index) - 1].tag == "CC":
            continue
        if not open_clauses:
            return Clause(
                tokens,
                start,
                max(start + 1, skip_adverbs_back(tokens, index)),
                index,
                _end_of_verbs(tokens, index),
            )
        open_clauses -= 1
    return None


def _end_of_front(tokens: Tokens) -> int:
    first = at(tokens, 0)
    is_front = first.tag in ("IN", "SUB", "RB", "VBN", "TO", "VBG") or at(tokens, 1).tag == ","
    if not is_front or (first.tag in NOUNS - {"DATE"} and first.word not in ("today", "yesterday")):
        return 0
    end = 2 if at(tokens, 1).tag == "DATE" and at(tokens, 2).tag == "NNP" else noun_phrase_end(tokens, 1)
    if (
        first.tag == "IN"
        and end > 1
        and tokens[end - 1].word != "time"
        and at(tokens, end).tag in ("DT", "PRP", "NNP", "POS")
    ):
        return end
    needs_verb = first.tag == "SUB" and at(tokens, 1).tag in STARTS_NOUN_PHRASE
    commas: list[int] = []
    for index, item in enumerate(tokens):
        if item.tag in FINITE and not needs_verb and commas:
            break
        if item.tag in FINITE and not needs_verb and first.tag not in ("IN", "SUB"):
            return 0
        needs_verb = (needs_verb and item.tag not in FINITE) or (item.tag in ("WH", "THAT") and not commas)
        after = at(tokens, index + 1)
        joins_adjectives = at(tokens, index - 1).tag == after.tag == "JJ"
        if item.tag == "," and not needs_verb and after.tag in STARTS_NOUN_PHRASE and not joins_adjectives:
            commas.append(index)
    if not commas:
        return 0
    # A list inside the front has commas too: "With wind, rain and hail, the storm ...".
    is_list = first.tag != "RB" and len(commas) > 1 and has_tag(tokens[commas[0] : commas[-1]], {"CC"})
    return (commas[-1] if is_list and tokens[commas[0] - 1].tag != "DATE" else commas[0]) + 1


def _end_of_verbs(tokens: Tokens, finite: int) -> int:
    end = finite + 1
    while tokens[end - 1].tag == "MD" or tokens[end - 1].word in BE | HAVE | DO:
        following = skip_adverbs(tokens, end)
        if at(tokens, following).tag not in ("VB", "VBN", "VBG"):
            break
        end = following + 1
    return end


def at(tokens: Tokens, index: int) -> Token:
    """Return the token at `index`, or one tagged END outside the sentence."""
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def find(tokens: Tokens, tags: Container[str], start: int = 0) -> int:
    """Return the index of the next token with one of these tags, or the sentence's length."""
    return next((i for i in range(start, len(tokens)) if tokens[i].tag in tags), len(tokens))


def has_tag(tokens: Tokens, tags: Container[str]) -> bool:
    return any(t.tag in tags for t in tokens)


def has_word(tokens: Tokens, group: Container[str]) -> bool:
    """Is any token, or the verb that it is a form of, in `group`?"""
    return any(t.word in group or (t.tag[:2] == "VB" and verb_lemma(t.word) in group) for t in tokens)


def skip_adverbs(tokens: Tokens, index: int) -> int:
    while at(tokens, index).tag == "RB":
        index += 1
    return index


def skip_adverbs_back(tokens: Tokens, index: int) -> int:
    while at(tokens, index - 1).tag == "RB":
        index -= 1
    return index


def noun_phrase_start(tokens: Tokens, end: int) -> int:
    """Return where the noun phrase that ends at `end` starts, leaving out any that it modifies."""
    start = end
    while start > 0:
        item, following = tokens[start - 1], at(tokens, start)
        is_degree = item.tag == "RB" and following.tag in ("JJ", "CD") and start < end
        joins_adjectives = item.tag in (",", "CC") and following.tag == "JJ" == at(tokens, start - 2).tag
        if start < end and following.tag == "DT":
            break
        if not (item.tag in NOUNS | {"JJ", "POS", "DT"} or is_degree or (joins_adjectives and start < end)):
            break
        start -= 1
    return start


def noun_phrase_end(tokens: Tokens, start: int) -> int:
    """Return where the noun phrase that starts at `start` ends, before any preposition."""
    if at(tokens, start).tag == "PRP":
        return start + 1
    end = start
    for index in range(start, len(tokens)):
        item, following = tokens[index], at(tokens, index + 1)
        if item.tag in NOUNS:
            end = index + 1
        elif item.tag == "POS" and (end == start or item.word.endswith(("'s", "s'"))):
            continue
        elif (
            end > start
            and not (item.tag == "JJ" and following.tag in NOUNS | {"JJ"} and tokens[end - 1].tag != "NNS")
        ) or (
            item.tag not in ("DT", "JJ", "RB")
            and not (
                item.tag in (",", "CC")
                and at(tokens, index - 1).tag == "JJ"
                and following.tag in ("JJ", "RB")
            )
        ):
            break
    return end


def is_plural(phrase: Tokens) -> bool:
    """Would this noun phrase take a plural verb?"""
    end = noun_phrase_end(phrase, 0)
    head = at(phrase, end - 1) if end else at(phrase, 0)
    plural_name = head.tag == "NNP" and phrase[0].word == "the" and usual_tag(head.word) == "NNS"
    is_pronoun = head.word in ("they", "we", "you", "these", "those", "many", "both", "several", "people")
    return head.tag == "NNS" or plural_name or is_pronoun or at(phrase, end).word == "and"


def is_negative(tokens: Tokens) -> bool:
    """Is something denied or supposed, so that a part of it need not be true?"""
    return has_word(tokens, NEGATIONS | _DENYING) or any(t.word.endswith("n't") for t in tokens)


def is_ranked(tokens: Tokens) -> bool:
    """Is there a superlative or the like, which holds only within the limits that the sentence sets?"""
    return any(t.word in _RANKING or usual_tag(t.word.rsplit("-")[-1]) == "JJS" for t in tokens)


def definite(phrase: Tokens) -> Tokens:
    """Return the phrase as a second mention: "a red boat" and "red boats" both get "the"."""
    the = token("the", "DT")
    if phrase[0].word in ("a", "an", "some", "many", "several") and at(phrase, 1).word != "of":
        return (the, *phrase[1:])
    is_bare = not has_tag(phrase[: noun_phrase_end(phrase, 0)], {"DT", "POS", "RB"})
    return (the, *phrase) if is_bare and at(phrase, noun_phrase_end(phrase, 0) - 1).tag == "NNS" else phrase


def be(past: bool, plural: bool) -> Token:
    """Return the finite form of "be"."""
    if past:
        return token("were" if plural else "was", "VBD")
    return token("are", "VBP") if plural else token("is", "VBZ")


def has_amount(tokens: Tokens) -> bool:
    """Is there a number, other than one in a name such as "Apollo 11"?"""
    return any(
        t.tag == "CD" and at(tokens, i - 1).tag != "NNP" and t.word != "one" for i, t in enumerate(tokens)
    )


def has_open_list(tokens: Tokens) -> bool:
    """Has a list begun that no "and" has closed yet?"""
    start = max((i for i, t in enumerate(tokens) if t.tag == "CC"), default=0)
    return any(
        t.tag == "," and at(tokens, i + 1).tag not in ("IN", "WH") for i, t in enumerate(tokens) if i > start
    )
