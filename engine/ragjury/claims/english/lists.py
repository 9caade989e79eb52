"""Rules that give each member of a list a claim of its own.

"A and B" can be dealt out only where the sentence is true of each alone, and where it is clear
how much of the sentence the members share. "Or" is never dealt out.
"""

from dataclasses import replace

from ragjury.claims.english.conjuncts import find_coordination
from ragjury.claims.english.coordination import Coordination
from ragjury.claims.english.lexicon import inflect
from ragjury.claims.english.series import announced_series
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    find,
    has_amount,
    has_tag,
    has_word,
    is_negative,
    is_plural,
    is_ranked,
)
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Token, Tokens, tidy, token
from ragjury.text.english_words import words

COLLECTIVE = words(
    """between among amongst together jointly combined collectively respectively combine combination mix
    mixture blend consist compose comprise divide split merge merger compare comparison contrast connect
    link join unite separate distinguish differ difference different differently
    relationship balance sum total average
    ratio pair couple alliance partnership union intersection interaction interact alternate integrate
    synonymous equal meet marry marriage collaborate share agree compete fight similar alike same related
    another other's than vice"""
)
_EXAMPLES = frozenset({"including", "such as", "like"})
_NAMING = words("call name title entitle know mean stand term spell define")
_URGING = words("important essential necessary crucial advisable best vital helpful")
_RULING = words(
    """advise allow avoid ban cover exclude exempt forbid free limit permit prescribe prohibit recommend
    require restrict safe suitable waive"""
)
_LIMITS = words("within until except only unless")
_RELATIONS = words(
    "allies cousins enemies friends neighbors neighbours opposites partners relatives rivals synonyms"
)


def split_examples(clause: Clause) -> list[Part] | None:
    """ "It sells tools, including saws and drills": that it sells tools, and each example in its place."""
    tokens = clause.tokens
    index = next((i for i, t in enumerate(tokens) if t.word in _EXAMPLES and t.tag == "IN"), 0)
    if index <= clause.subject_start or is_negative(tokens) or has_word(tokens[index:], {"between"}):
        return None
    in_subject = index < clause.verb_start
    end = clause.verb_start if in_subject else len(tokens)
    set_off = tokens[index - 1].tag == ","
    if has_tag(tokens[index:end], FINITE | OPENERS) or (
        tokens[index].word == "like" and tokens[index - 1].tag != "NNS"
    ):
        return None
    if not in_subject and (resumes := _resumption(tokens, index)):
        end = resumes
    examples = tidy(tokens[index:end])
    found = _series(examples, 1) or find_coordination(examples, 1, listing=True)
    # A list inside one example, as in "such as loss of land and water", is no list of examples.
    if found and (len(found.before) > 1 or _is_inner(found.members) or at(found.after, 0).tag == "IN"):
        return None
    variants = _deal(found) if found else [examples]
    closing = tokens[end - 1 : end] if tokens[end - 1].tag == "," else ()
    parts = [Part(tokens[:index] + variant + closing + tokens[end:], final=True) for variant in variants]
    if set_off and tokens[index].word == "including":
        return [Part(tidy(tokens[:index]) + tokens[end:]), *parts]
    return parts if found else None


def split_predicate_list(clause: Clause) -> list[Part] | None:
    """ "It exports tea, rice and cotton", "It is old and damp", "It can store heat and cut costs"."""
    tokens = clause.tokens
    listing = clause.main_verb in ("include", "be") and not clause.is_passive
    found = _series(tokens, clause.verb_end)
    found = found or find_coordination(tokens, clause.verb_end, listing, verb_start=clause.finite_index + 1)
    if (
        not found
        or is_negative(tokens[clause.subject_start : len(found.before)])
        or has_word(tokens, {"respectively"})
    ):
        return None
    governor = found.before[clause.verb_start :]
    if found.kind != "verb" and (
        has_word(governor + found.after, COLLECTIVE) or has_word(governor, _EXAMPLES)
    ):
        return None
    if has_word(governor, {"only", "up"}) or has_tag(governor, {"SUB", ":"}):
        return None
    if any(t.tag == "VBN" and t.word in ("made", "formed") for t in governor):
        return None
    if has_word(clause.rest, {"if", "unless"}) or has_word(clause.subject, {"only"}):
        return None
    if _may_share_limit(clause, found) or _is_buried(clause, found):
        return None
    # "It is unsafe to drink and drive" condemns only the two together.
    if (
        clause.is_copular
        and clause.subject[0].word == "it"
        and has_tag(governor, {"TO"})
        and not has_word(governor, _URGING)
    ):
        return None
    if found.kind == "noun":
        if clause.main_verb in _NAMING and not has_word(governor, {"for"}):
            return None
        if clause.is_copular and len(found.before) == clause.verb_end:
            return _identity(clause, found)
        # "The largest port in Spain and Portugal" and "40 shops in Spain and Portugal" cover both together.
        if is_ranked(governor) or has_amount(governor + clause.subject + found.after):
            return None
    return [Part(variant) for variant in _deal(found)]


def split_subject_list(clause: Clause) -> list[Part] | None:
    """ "Floods and fires were reported". Named agents may have acted as one, so they stay together."""
    subject, predicate = clause.subject, clause.tokens[clause.verb_start :]
    found = find_coordination(subject, 0, listing=True)
    if not found or found.kind != "noun" or not clause.has_plural_subject or has_tag(subject, OPENERS):
        return None
    if has_word(subject, {"since", "after", "before", "until", "as"}):
        return None
    if found.before or has_word(predicate, COLLECTIVE | {"their", "both", "each", "all", "they", "two"}):
        return None
    # "The early signs and symptoms of flu" are one thing, under one adjective.
    if found.after or has_tag(subject, {"DT", "POS", "JJ", "IN"}) or has_tag(predicate, {"CC"}):
        return None
    if has_amount(predicate) or is_ranked(predicate) or is_negative(subject):
        return None
    complement = clause.rest[: find(clause.rest, {"IN", "TO"})]
    is_kind = (
        all(map(is_plural, found.members))
        and not has_tag(complement, {"DT"})
        and not has_word(complement, _RELATIONS)
    )
    if clause.is_copular and has_tag(complement, {"NNS", "NN", "NNP"}) and not is_kind:
        return None
    each_alone = (
        subject[0].word == "both" or clause.is_passive or clause.main_verb in ("be", "have", "contain")
    )
    if not each_alone and (has_tag(subject, {"NNP", "PRP"}) or not all(map(is_plural, found.members))):
        return None
    parts = []
    for member in _deal(found):
        verb = _agreeing(clause.finite, is_plural(member))
        verbs = (*clause.tokens[clause.verb_start : clause.finite_index], verb)
        parts.append(Part(clause.front + member + verbs + clause.tokens[clause.finite_index + 1 :]))
    return parts


def _series(tokens: Tokens, start: int) -> Coordination | None:
    members = announced_series(tokens, start)
    return Coordination("noun", tokens[:start], members) if members else None


def _is_inner(members: list[Tokens]) -> bool:
    """In "its role in art, law, and trade" the list is inside what looks like its first member."""
    is_short = (len(member) - (member[0].tag in ("DT", "POS")) == 1 for member in members[1:])
    return has_tag(members[0], {"IN"}) and all(is_short)


def _is_buried(clause: Clause, found: Coordination) -> bool:
    """Does the list lie so deep in the predicate that its edges are in doubt?

    "It praised the taste of the tea and the price" has two readings. A series of short members, or of
    names, shows its own edges, and a past event is true of each member whatever they share.
    """
    between = found.before[clause.verb_end :]
    if found.kind != "noun":
        return has_tag(between, OPENERS)
    if _is_inner(found.members):
        return True
    first, last = found.members[0], found.members[-1]
    are_names = all(member[-1].tag in ("NNP", "PLACE", "DATE") for member in found.members)
    is_plain = are_names or len(found.members) > 2 or clause.is_past
    # "The cities of Lyon and Nice" are no cities of Lyon.
    if are_names and at(between, len(between) - 2).tag == "NNS" and between[-1].word == "of":
        return True
    if has_tag(between, NOUNS | OPENERS | {"VB", "VBG"}):
        return (
            not is_plain
            or first[0].word == "other"
            or any(has_tag(member, {"IN", "TO"}) for member in found.members)
        )
    # "It causes severe pain and fever" may or may not share its adjective.
    return (
        not (is_plain or clause.is_copular)
        and has_tag(first, {"JJ"})
        and not has_tag(last[:-1], {"JJ", "NN"})
    )


def _may_share_limit(clause: Clause, found: Coordination) -> bool:
    """Might words of one member hold for all, so that another would say too much without them?

    A past event is still true without them; a rule, a comparison or advice is not.
    """
    first, last = found.members[0], found.members[-1]
    if has_word(last, {"than"}) and not has_word(first, {"than"}):
        return True
    # "Avoid raw fish and eggs", "the oldest mills and barns".
    may_share_adjective = found.kind == "noun" and len(last) - (last[0].tag in ("DT", "POS")) == 1
    may_share_adjective = may_share_adjective and len(found.members) == 2 and has_tag(first, {"JJ"})
    if may_share_adjective and is_ranked(first):
        return True
    if clause.is_past:
        return False
    governor = found.before[clause.verb_start :]
    is_rule = has_word(governor, _RULING)
    if (
        may_share_adjective
        and last[0].tag not in ("DT", "POS")
        and (is_rule or clause.subject[0].word == "you")
    ):
        return True
    # "You save by walking and cooking" may take both.
    if found.kind == "verb" and at(governor, len(governor) - 1).word == "by":
        return clause.subject[0].word == "you"
    tail = last[find(last, {"IN"}) :]
    if not tail or has_tag(first, {"IN"}):
        return False
    return has_word(tail, _LIMITS) or (is_rule and found.kind == "noun" and tail[0].word != "of")


def _identity(clause: Clause, found: Coordination) -> list[Part] | None:
    """ "She is a poet and an editor" describes her twice; "The ports are A, B and C" names members."""
    if not clause.has_plural_subject:
        describes = all(member[0].tag == "DT" for member in found.members)
        return [Part(variant) for variant in _deal(found)] if describes else None
    if clause.subject[0].tag == "EX" or has_tag(clause.subject, {"CD", "PRP", "CC"}) or len(clause.verbs) > 1:
        return None
    if clause.subject[0].tag not in ("DT", "POS") or len(found.members) < 3:
        return None
    include = token("included", "VBD") if clause.is_past else token("include", "VBP")
    return [Part(variant) for variant in _deal(replace(found, before=(*found.before[:-1], include)))]


def _resumption(tokens: Tokens, start: int) -> int:
    """Return where the sentence goes on after a list of examples, or 0."""
    for index in range(start, len(tokens)):
        if at(tokens, index + 1).word in _EXAMPLES:
            break
        if at(tokens, index + 1).tag == "VBG" == at(tokens, start + 1).tag and has_tag(
            tokens[index:], {"CC"}
        ):
            continue
        closed = has_tag(tokens[start:index], {"CC"}) or at(tokens, index + 1).tag in ("IN", "TO", "VBG")
        if (
            tokens[index].tag == ","
            and closed
            and at(tokens, index + 1).tag in ("IN", "TO", "VBG", "VBN", "RB")
        ):
            return index + 1
    return 0


def _deal(found: Coordination) -> list[Tokens]:
    return [_articles_fixed(found.before + member + found.after) for member in found.members]


def _articles_fixed(tokens: Tokens) -> Tokens:
    """Match "a" or "an" to a new neighbour, where spelling is a safe guide to its sound."""
    fixed = list(tokens)
    for index, item in enumerate(tokens[:-1]):
        following = tokens[index + 1]
        unsure = following.word.startswith(("u", "h", "eu", "one")) or following.text[1:2].isupper()
        if item.text in ("a", "an") and following.word[0].isalpha() and not unsure:
            fixed[index] = token("an" if following.word[0] in "aeio" else "a", "DT")
    return tuple(fixed)


def _agreeing(verb: Token, plural: bool) -> Token:
    if plural or not (verb.tag == "VBP" or verb.word == "were"):
        return verb
    tag = "VBD" if verb.word == "were" else "VBZ"
    return token(inflect(verb.word, tag) or verb.text, tag)


def split_colon_list(clause: Clause) -> list[Part] | None:
    """ "It has three wings: a library, a hall and a shop"."""
    tokens = clause.tokens
    start = find(tokens, {":"}, clause.verb_end) + 1
    if at(tokens, start - 1).word != ":" or is_negative(tokens[:start]) or has_word(tokens, COLLECTIVE):
        return None
    found = find_coordination(tokens, start, listing=True)
    if not found or found.kind != "noun" or len(found.before) > start or has_tag(tokens[start:], FINITE):
        return None
    including = (*tokens[: start - 1], token(",", ","), token("including", "IN"))
    if at(tokens, start - 2).tag != "NNS":
        return None
    return [
        Part(tokens[: start - 1]),
        *(Part(fact, final=True) for fact in _deal(replace(found, before=including))),
    ]
