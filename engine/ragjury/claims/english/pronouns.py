"""Replacing a subject pronoun with what it stands for, where only one thing fits."""

from dataclasses import dataclass

from ragjury.claims.english.lexicon import LANDMARKS, is_place, is_role, lemmas
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    at,
    be,
    definite,
    find,
    find_clause,
    has_amount,
    has_tag,
    has_word,
    is_negative,
    is_plural,
    is_ranked,
    noun_phrase_end,
    noun_phrase_start,
    skip_adverbs,
)
from ragjury.claims.english.tagging import FINITE
from ragjury.claims.english.tokens import Token, Tokens, spell
from ragjury.text.english_words import usual_tag, words

_PRONOUNS = {
    "he": "person",
    "she": "person",
    "his": "person",
    "her": "person",
    "it": "thing",
    "its": "thing",
} | {
    "they": "plural",
    "their": "plural",
}
_TITLES = words(
    "mr. mrs. ms. dr. sir president king queen prince princess justice professor senator general pope"
)
_IMPERSONAL = words("seem appear depend rain snow turn follow happen matter shock surprise")
_IMPERSONAL_BEFORE_VERB = words("take help cost")
_KEEPS_TOPIC = words(
    "be have become contain feature cover offer provide cause remain measure lie stand open begin"
)
_REACHING = words("approach arrive cross enter hit land leave move pass reach spread strike travel visit")
_LONGEST_NAME = 8
_MADE = words("build create design develop establish found introduce invent launch locate release use write")
_OBJECTS = {"it": "thing", "them": "plural", "him": "person"}


@dataclass(slots=True)
class Antecedents:
    """What "he" or "she", "it" and "they" would mean next. An empty phrase means that it is in doubt.

    `actor` is a subject that "it" means only if the story goes on: after "the storm hit Cuba",
    "it turned north" is the storm, but "it is an island" is not. `things` are the names known to be
    no person's.
    """

    person: Tokens = ()
    thing: Tokens = ()
    plural: Tokens = ()
    gender: str = ""
    actor: Tokens = ()
    things: frozenset[str] = frozenset()

    def resolve(self, tokens: Tokens) -> Tokens:
        """Return a fact with its opening pronoun replaced."""
        clause = find_clause(tokens)
        if clause and spell(clause.subject).lower() == "this":
            return self._resolve_object(clause)
        if clause is None or clause.subject[0].word not in _PRONOUNS or _is_impersonal(clause):
            return tokens
        start, pronoun = clause.subject_start, clause.subject[0]
        kind = _PRONOUNS[pronoun.word]
        if kind == "person":
            gender = "he" if pronoun.word in ("he", "his") else "she"
            self.person, self.gender = self.person if self.gender in ("", gender) else (), gender
        phrase: Tokens = getattr(self, kind)
        if (
            not phrase
            and pronoun.word == "it"
            and clause.is_past
            and not (clause.is_copular or clause.is_passive)
        ):
            phrase = self.actor
        # "If the mill is old, it leaks": the front may hold what the pronoun means.
        nouns = {"NNS"} if kind == "plural" else {"NN", "NNP"} if kind == "thing" else {"NNP"}
        is_setting = at(clause.front, 0).word in ("in", "on", "at", "during", "after") and kind == "person"
        nouns |= {"NN", "NNS"} if has_tag(clause.front, FINITE) else set()
        if not phrase or (has_tag(clause.front, nouns) and not is_setting):
            return tokens
        if pronoun.tag == "POS":
            if noun_phrase_end(phrase, 0) < len(phrase) or not phrase[-1].text[-1].isalnum():
                return tokens
            ending = "'" if kind == "plural" and phrase[-1].word.endswith("s") else "'s"
            phrase = (*phrase[:-1], Token(phrase[-1].text + ending, phrase[-1].word + ending, "POS"))
        return tokens[:start] + phrase + tokens[start + 1 :]

    def _resolve_object(self, clause: Clause) -> Tokens:
        """In "this made it the tallest" the "it" is a thing; in "this made it hard to see" it is not."""
        pronoun, rest = at(clause.rest, 0).word, clause.rest[1:]
        phrase = getattr(self, _OBJECTS[pronoun]) if pronoun in _OBJECTS else ()
        phrase = phrase or (self.actor if pronoun == "it" else ())
        makes = clause.main_verb == "make"
        is_named = at(rest, 0).word in ("the", "one") and is_ranked(rest[:5])
        is_empty = makes and not is_named and has_tag(rest, {"TO", "THAT", "SUB"})
        if not phrase or not rest or is_empty or (pronoun == "him" and self.gender == "she"):
            return clause.tokens
        if makes and is_named and len(clause.verbs) == 1:
            return (*clause.front, *phrase, be(clause.is_past, pronoun == "them"), *rest)
        return clause.tokens[: clause.verb_end] + phrase + rest

    def note(self, tokens: Tokens) -> None:
        """Remember what a statement was about. One whose subject is a pronoun leaves the topic as it was."""
        clause = find_clause(tokens)
        if clause is None:
            self.person = self.thing = self.plural = self.actor = ()
            return
        subject = clause.subject[: find(clause.subject, OPENERS | {",", "VBN", "VBG"})]
        if subject and subject[0].word in _PRONOUNS:
            kept = _PRONOUNS[subject[0].word] if len(subject) == 1 and not _is_impersonal(clause) else ""
            self.actor = (self.thing or self.actor) if kept == "thing" and _acts_on(clause) else ()
            self.thing = self.thing if kept == "thing" and not _has_rival(clause, False) else ()
            self.plural = self.plural if kept == "plural" and not _has_rival(clause, True) else ()
            if len(subject) > 1 and _people(clause.tokens):
                self.person = ()
            return
        people = _people(clause.tokens)
        is_named = subject in people
        others = [name for name in people if name != subject and not all(usual_tag(t.word) for t in name)]
        is_equated = clause.is_copular and len(people) == 1 and clause.rest == people[0]
        self.person = people[0] if (is_named and not others) or is_equated else ()
        self.thing, self.plural, self.actor, self.gender = (), (), (), ""
        if (
            not subject
            or len(subject) > _LONGEST_NAME
            or not noun_phrase_end(subject, 0)
            or subject[-1].tag in ("IN", "TO", "CC")
            or is_negative(subject)
        ):
            return
        plural = clause.has_plural_subject
        if subject[0].tag == "PRP" or has_word(subject, {"one", "another", "some", "more"}):
            return
        if is_named and _has_common_title(subject):
            self.things |= {subject[-1].word}
        is_thing = not is_named or plural or subject[-1].word in self.things or _is_thing(clause)
        if not is_thing or has_tag(clause.subject, {"SUB"}):
            return
        if not plural and _acts_on(clause) and not is_role(subject[-1].word):
            self.actor = definite(subject)
        # After "the cost of the course is low", "it" may be either.
        head = noun_phrase_end(subject, 0)
        has_two = at(subject, head).word in ("of", "between") and subject[head - 1].tag == "NN"
        if plural and any(t.word.endswith("'s") for t in subject):
            return
        if _has_rival(clause, plural) or (
            has_two and not plural and at(clause.rest, len(clause.rest) - 1).tag != "NNP"
        ):
            return
        # "The longest river is the Nile": the name is the better way to say it again.
        if clause.is_copular and clause.rest and all(t.tag == "NNP" or t.word == "the" for t in clause.rest):
            subject = (
                clause.rest
                if subject[0].word == "the" and subject[-1].word != clause.rest[-1].word
                else subject
            )
        mention = definite(subject) if clause.is_past and subject[0].word in ("a", "an") else subject
        setattr(self, "plural" if plural else "thing", mention)

    def note_mentions(self, tokens: Tokens, subject: Tokens = ()) -> None:
        """Remember what a question is about: its `subject`, or else the one thing that it names."""
        phrases = _noun_phrases(tokens)
        names = [phrase for phrase in phrases if phrase[-1].tag == "NNP"]
        people = _people(tokens)
        asks_who = has_word(tokens, {"who", "whom"}) and people != [tokens[2:]]
        self.person = people[0] if len(people) == 1 and not asks_who else ()
        only = phrases[0] if len(phrases) == 1 and (names or at(tokens, 0).tag != phrases[0][0].tag) else ()
        only, self.gender = subject or only, ""
        self.thing = only if only and not is_plural(only) else ()
        self.plural = only if only and is_plural(only) else ()


def opens_with_pronoun(tokens: Tokens, or_this: bool = False) -> bool:
    """Is the subject a pronoun that stands for something named elsewhere?"""
    clause = find_clause(tokens)
    if clause is None or len(clause.subject) > 1:
        return or_this and at(tokens, 0).word in ("that", "its", "their") and at(tokens, 1).tag != "IN"
    word = clause.subject[0].word
    is_empty = _is_impersonal(clause) and not (or_this and clause.main_verb == "depend")
    return (word in _PRONOUNS and not is_empty) or (or_this and word in ("this", "that"))


def _is_impersonal(clause: Clause) -> bool:
    """ "It is wise to wait", "It seems that ...", "It takes an hour to walk"."""
    if clause.subject[0].word != "it":
        return False
    rest = clause.rest
    if (
        clause.main_verb in _IMPERSONAL
        or at(rest, len(rest) - 1).word == "case"
        or at(rest, 0).word == "time"
    ):
        return True
    if clause.main_verb in _IMPERSONAL_BEFORE_VERB:
        return has_tag(rest, {"VB", "SUB"})
    has_clause = has_tag(rest, {"THAT", "SUB"}) or has_tag(rest[:8], {"VB"}) or has_tag(rest[:4], {"TO"})
    if clause.is_passive:
        is_told = clause.main_verb in ("explain", "point", "make") and has_tag(rest[:5], {"THAT"})
        return (
            at(rest, 0).tag in ("THAT", "SUB")
            or is_told
            or (clause.main_verb in ("recommend", "advise") and has_clause)
        )
    return (
        clause.is_copular
        and has_clause
        and not (at(rest, 0).word in ("a", "an") and not has_tag(rest[:6], {"VB"}))
    )


def _has_common_title(name: Tokens) -> bool:
    """ "Lake Arden" and "Storm Ana" open with a common noun that no person bears."""
    return any(usual_tag(t.word) == "NN" and t.word not in _TITLES for t in name[:-1])


def _acts_on(clause: Clause) -> bool:
    """Is this a past event whose object is unlikely to act next: a place, an amount, or the subject's own?"""
    rest = clause.rest[skip_adverbs(clause.rest, 0) :]
    rest = rest[at(rest, 0).tag in ("IN", "TO") :]
    noun = rest[: noun_phrase_end(rest, 0)]
    if not noun or not clause.is_past or clause.is_copular or has_tag(rest, {"THAT", "SUB", "WH"}):
        return False
    is_own = noun[0].word == "its" and clause.main_verb in ("reach", "make", "lose", "regain", "keep")
    is_area = noun[-1].tag == "PLACE" or is_place(spell(noun))
    is_measure = noun[0].tag != "DT" and has_amount(rest[: len(noun) + 2])
    return is_own or is_measure or (is_area and clause.main_verb in _REACHING)


def _is_thing(clause: Clause) -> bool:
    """Does the clause show that its subject, a bare name, is no person?"""
    if _has_common_title(clause.subject) or at(clause.rest, 0).word == "its":
        return True
    if clause.is_passive:
        return clause.main_verb in _MADE
    head = at(clause.rest, noun_phrase_end(clause.rest, 0) - 1)
    if len(clause.subject) > 1 and not usual_tag(clause.subject[-1].word):
        return clause.is_copular and head.word in LANDMARKS
    return (
        clause.is_copular
        and head.tag == "NN"
        and not is_role(head.word)
        and not has_word(clause.rest, {"who"})
    )


def noun_phrase_spans(tokens: Tokens) -> list[tuple[int, int]]:
    ends = [
        i + 1
        for i, t in enumerate(tokens)
        if t.tag in ("NN", "NNS", "NNP") and at(tokens, i + 1).tag[:2] != "NN"
    ]
    return [(noun_phrase_start(tokens, end), end) for end in ends]


def _noun_phrases(tokens: Tokens) -> list[Tokens]:
    return [tokens[start:end] for start, end in noun_phrase_spans(tokens)]


def _people(tokens: Tokens) -> list[Tokens]:
    """Return the names that could be a person's: no article, no place, and not made of common nouns."""
    found = []
    for phrase in _noun_phrases(tokens):
        if at(tokens, tokens.index(phrase[0]) - 1).word in ("in", "at", "from", "on"):
            continue
        if any(
            t.tag != "NNP" or (t.text.isupper() and len(t.text) > 2) or t.text[0] in "\"“'" for t in phrase
        ):
            continue
        is_common = all("NOUN" in lemmas(t.word) for t in phrase) and len(phrase) == 1
        if phrase[0].word in _TITLES or not (is_place(spell(phrase)) or is_common):
            found.append(phrase)
    return found


def _has_rival(clause: Clause, plural: bool) -> bool:
    """Could the next pronoun as well mean the object, or the subject of an inner clause?"""
    start = skip_adverbs(clause.rest, 0)
    start += at(clause.rest, start).tag in ("IN", "TO") and not clause.is_passive and not clause.is_copular
    rival = clause.rest[start : noun_phrase_end(clause.rest, start)]
    if rival and rival[-1].tag in ("NN", "NNS", "NNP") and is_plural(rival) == plural:
        is_new_topic = rival[0].word == "the" and rival[-1].tag == "NNP" and not clause.is_copular
        return is_new_topic or clause.main_verb not in _KEEPS_TOPIC
    has_consequence = any(
        t.word == "so" and at(clause.rest, i - 1).tag == "," for i, t in enumerate(clause.rest)
    )
    return has_consequence or (has_tag(clause.rest, {"THAT", "SUB"}) and not clause.is_copular)
