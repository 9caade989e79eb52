"""Rules that give each time, place and means of an event a claim of its own."""

import re
from itertools import pairwise

from ragjury.claims.english.lexicon import BUILDINGS, COMPLETE_ALONE, LANDMARKS, is_place
from ragjury.claims.english.lists import split_predicate_list
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    be,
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
)
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Tokens, spell, tidy
from ragjury.text.english_words import words

_WHEN = words("in on at around from between")
_TIMES = words("morning afternoon evening night monday tuesday wednesday thursday friday saturday sunday")
_CIRCUMSTANCE = words("during after following despite amid") | {"due to", "because of", "as part of"}
_WHERE = words("in at from near across throughout")
_MEANS = words("aboard atop via using")
_NEEDS_COMPLEMENT = words(
    """locate base situate involve interest use find know place position raise name call consider regard see
    include list make derive expect schedule set follow cause leave keep put"""
)
_TWO_COMPLEMENTS = words(
    """accept associate charge choose classify combine compare define describe identify know list name
    portray provide recognize regard replace see select serve share treat use view work"""
)


def split_location(clause: Clause) -> list[Part] | None:
    """ "... at the Arden Museum in Lyon" also says where the museum is."""
    tokens = clause.tokens
    if parts := _split_kind_and_place(clause):
        return parts
    for index in range(1, len(tokens) - 1):
        if (
            tokens[index].word != "in"
            or tokens[index - 1].tag != "NNP"
            or tokens[index - 1].word not in BUILDINGS
        ):
            continue
        start, end = noun_phrase_start(tokens, index), noun_phrase_end(tokens, index + 1)
        place = tokens[index + 1 : end]
        if (
            not place
            or not (place[-1].tag == "PLACE" or is_place(spell(place)))
            or at(tokens, end).tag == "CC"
        ):
            continue
        if is_ranked(tokens[start:index]) or tokens[start].word in ("a", "an") or is_negative(tokens):
            continue
        if (
            at(tokens, start - 1).tag in ("CC", "TO")
            or at(tokens, start - 1).word == "of"
            or index - start < 2
        ):
            continue
        building = tokens[start:index]
        end += place[-1].tag == "PLACE" and at(tokens, end).tag == "," and at(tokens, end + 1).tag in FINITE
        location = (*building, be(False, is_plural(building)), *tokens[index : index + 1], *place)
        return [Part(tokens[:index] + tokens[end:]), Part(location)]
    return None


def split_adjuncts(clause: Clause) -> list[Part] | None:
    """ "The ferry sank near Malta on 3 May" says that it sank near Malta, and that it sank on 3 May.

    Only a past event keeps its truth when a circumstance is left out; a general statement, a
    denial, a record or an amount holds within its circumstances.
    """
    is_event = clause.is_past or (clause.is_passive and clause.finite.word in ("has", "have"))
    if (
        not is_event
        or clause.is_copular
        or is_negative(clause.tokens)
        or has_tag(clause.rest, OPENERS | FINITE)
    ):
        return None
    core, adjuncts = _segments(clause)
    front = tidy(clause.front)
    fronted = bool(front) and _kind(front, clause) in ("time", "circumstance")
    stem = (() if fronted else clause.front) + clause.subject + clause.verbs + core
    if is_ranked(stem) or has_amount(core) or has_word(core, {"between", "respectively"}):
        return None
    if has_amount(clause.subject) or (has_tag(core, {"VB", "VBG", "VBN"}) and adjuncts):
        return None
    parts = [Part(clause.front + stem)] * fronted + [Part(stem + adjunct) for adjunct in adjuncts]
    # A lone circumstance is the one detail of a short claim; only a rich core is worth a claim by itself.
    is_rich = has_tag(core[1:], {"IN", "TO"}) or len(core) > 3 or (fronted and len(front) > 4 and bool(core))
    if has_tag(core, {"CC"}) and len(parts) > 1:
        return parts
    if is_rich and parts:
        return [
            Part(stem),
            *(Part(fact.tokens, final=True) for part in parts for fact in _listed(part, core)),
        ]
    return parts if len(parts) > 1 else None


def _segments(clause: Clause) -> tuple[Tokens, list[Tokens]]:
    """Cut what follows the verb into its core, and the phrases that can be left out."""
    rest = clause.rest
    limit = find(rest, {"VB", "VBN", "VBG", ":"})
    limit += at(rest, limit).word == "using"
    starts = [i for i in range(limit) if rest[i].tag == "IN" or rest[i].word == "using"]
    cuts: list[int] = []
    previous = ""
    for start, end in pairwise([*starts, len(rest)]):
        kind = _kind(tidy(rest[start:end]), clause) or _minor_kind(rest, start, clause, previous)
        if not kind or (start == 0 and not _stands_alone(clause)):
            continue
        if not _belongs_to_previous(rest[cuts[-1] if cuts else 0 : start], kind, previous):
            cuts.append(start)
            previous = kind
    pieces = [tidy(rest[start:end]) for start, end in pairwise([0, *cuts, len(rest)])]
    # In "saw Rome in May and Paris in June" the "and" joins more than the phrase that it lies in.
    for joint in range(len(pieces[0]), len(rest)):
        if rest[joint].tag == "CC" and _joins_more(rest, joint):
            return rest, []
    return pieces[0], pieces[1:]


def _joins_more(rest: Tokens, joint: int) -> bool:
    left, right = tidy(rest[:joint]), rest[joint + 1 :]
    if not left or not right or left[-1].tag == right[0].tag == "DATE":
        return False
    is_dated_twice = has_tag(left, {"DATE"}) and has_tag(right, {"DATE"})
    return (
        left[-1].tag == "DATE"
        or is_dated_twice
        or right[0].tag in ("IN", "TO")
        or right[0].word in ("a", "an")
    )


def _belongs_to_previous(phrase: Tokens, kind: str, previous: str) -> bool:
    """Does the next phrase only say which thing `phrase` means, as in "the election in Ohio"?"""
    last = at(phrase, len(phrase) - 1)
    if last.tag in ("CC", "IN") or (last.tag == "RB" and last.word.endswith(("ly", "st", "er"))):
        return True
    if has_word(phrase, {"including", "such as"}):
        return True
    if last.tag in (",", "END"):
        return False
    if previous == "circumstance" or kind == previous == "place":
        return True
    if kind == "place" and at(phrase, 0).word == "by":
        return True
    if last.tag not in ("NN", "NNS"):
        return False
    is_reason = any(t.word == "for" and at(phrase, i + 1).tag == "POS" for i, t in enumerate(phrase))
    is_definite = kind == "place" and not previous and has_tag(phrase, {"DT", "POS", "IN", "TO"})
    return is_reason or is_definite or has_word(phrase, {"until", "since", "before"})


def _stands_alone(clause: Clause) -> bool:
    return (
        clause.main_verb not in _NEEDS_COMPLEMENT if clause.is_passive else clause.main_verb in COMPLETE_ALONE
    )


def _kind(phrase: Tokens, clause: Clause) -> str:
    word = phrase[0].word
    noun = phrase[1 : noun_phrase_end(phrase, 1)]
    if word in _CIRCUMSTANCE and len(phrase) > 1:
        return "circumstance"
    if not noun:
        return ""
    is_time = noun[-1].tag == "DATE" or (noun[0].tag == "DATE" and re.search(r"\d:|m\.?$", noun[0].word))
    if word in _WHEN and (is_time or noun[-1].word in _TIMES):
        return "time"
    if word in _MEANS or (word == "by" and clause.is_passive and noun[-1].tag not in ("CD", "DATE")):
        return "means"
    if word in _WHERE and has_tag(noun, {"NNP", "PLACE"}):
        return "place"
    return ""


def _split_kind_and_place(clause: Clause) -> list[Part] | None:
    """ "Arden is a fishing village in Wales" says what it is, and where."""
    rest = clause.rest
    end = noun_phrase_end(rest, 0)
    if (
        not clause.is_copular
        or at(rest, 0).word not in ("a", "an")
        or at(rest, end).word not in ("in", "near")
    ):
        return None
    if rest[end - 1].word not in LANDMARKS or is_negative(clause.tokens) or is_ranked(rest):
        return None
    if (
        rest[-1].tag not in ("NNP", "PLACE")
        or clause.subject[0].tag == "EX"
        or has_tag(rest[end:], {"CC", "VBN"} | FINITE)
    ):
        return None
    stem = clause.tokens[: clause.verb_end]
    return [Part(stem + rest[:end]), Part(stem + rest[end:])]


def _minor_kind(rest: Tokens, start: int, clause: Clause, previous: str) -> str:
    """Phrases that can be left out only late in the clause, where the verb cannot need them."""
    word, before = rest[start].word, at(tidy(rest[:start]), len(tidy(rest[:start])) - 1)
    if start == 0 or has_word(clause.verbs, _TWO_COMPLEMENTS):
        return ""
    if previous == "time" and before.tag == "DATE" and word in ("at", "in", "on", "with", "as", "from"):
        return "manner"
    is_role = word == "as" and at(rest, start + 1).word in ("a", "an") and before.tag in NOUNS
    is_role = is_role and not clause.is_passive and not has_word(rest[:start], {"with"})
    is_measure = word == "with" and has_tag(rest[start : start + 7], {"CD"})
    return "manner" if is_role or is_measure or word == "in collaboration with" else ""


def _listed(part: Part, core: Tokens) -> list[Part]:
    """Deal out a list in the adjunct. One in the core is dealt out where the core stands alone."""
    clause = find_clause(part.tokens)
    return (clause and not has_tag(core, {"CC"}) and split_predicate_list(clause)) or [part]
