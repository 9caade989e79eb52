"""Finding the members of an "and", and what they share on either side."""

from itertools import pairwise

from ragjury.claims.english.adjectives import find_adjectives
from ragjury.claims.english.coordination import Coordination, between_commas
from ragjury.claims.english.lexicon import BE, HAVE, is_place, lemmas, takes, verb_tags
from ragjury.claims.english.syntax import (
    OPENERS,
    STARTS_NOUN_PHRASE,
    at,
    find,
    has_amount,
    has_tag,
    has_word,
    is_ranked,
    noun_phrase_end,
    noun_phrase_start,
    skip_adverbs,
    skip_adverbs_back,
)
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Tokens, spell, tidy
from ragjury.text.english_words import words

_AND = frozenset({"and", "as well as"})
_FIXED_PAIRS = words(
    """research/development trial/error supply/demand rock/roll rhythm/blues pros/cons terms/conditions
    law/order checks/balances bread/butter fish/chips bed/breakfast track/field search/rescue ups/downs
    back/forth up/down wear/tear profit/loss cause/effect question/answer mergers/acquisitions salt/pepper
    trinidad/tobago bosnia/herzegovina antigua/barbuda kitts/nevis turks/caicos newfoundland/labrador"""
)
_COLOURS = words("black white red green blue yellow orange purple pink brown grey gray gold silver")
_OPEN_ENDS = words(
    "so more others etc etc. beyond elsewhere vice then therefore thus hence its their his her"
)
_SHAREABLE = words("in on at during across throughout for to from within among by worldwide")
_PARTS = words("part parts portion portions rest remainder section sections")
_UNITS = words("hours minutes seconds days months weeks inches cents ounces")


def find_coordination(
    tokens: Tokens, start: int, listing: bool, verb_start: int | None = None
) -> Coordination | None:
    """Return the list around the last "and" after `start` whose members can be told, if there is one.

    `listing` says that a list is expected right at `start`, as after "include". Verbs may be members
    from `verb_start` on.
    """
    joints = [i for i in range(start, len(tokens) - 1) if tokens[i].word in _AND]
    # The widest "and" comes first: the one after a comma, and otherwise the one before a verb.
    joints.sort(key=lambda i: (tokens[i - 1].tag != ",", tokens[i + 1].tag[:2] not in ("VB", "TO"), i))
    for joint in joints:
        end = joint - (at(tokens, joint - 1).tag == ",")
        left, right = at(tokens, end - 1), at(tokens, skip_adverbs(tokens, joint + 1))
        if end <= start or f"{left.word}/{right.word}" in _FIXED_PAIRS or {left.word, right.word} <= _COLOURS:
            continue
        if right.tag in FINITE or has_word(tokens[start:joint], {"or", "i.e.", "e.g."}):
            return None
        if right.tag in ("VB", "VBG", "VBN", "TO", "IN"):
            found = _parallel(tokens, start if verb_start is None else verb_start, joint)
        elif left.tag == "JJ" and right.tag == "JJ":
            found = find_adjectives(tokens, start, joint)
        else:
            found = _nouns(tokens, start, joint, listing)
        if found and all(found.members):
            before = (
                found.before[:-1] if at(found.before, len(found.before) - 1).word == "both" else found.before
            )
            members = [member[member[0].word in ("both", "also") :] for member in found.members]
            return Coordination(found.kind, before, members, found.after) if all(members) else None
        if at(tokens, joint - 1).tag == "," or has_tag(tokens[start:joint], {","}):
            return None
    return None


def _parallel(tokens: Tokens, start: int, joint: int) -> Coordination | None:
    """Members that open alike: "to cut costs and to save time", "in towns and in villages"."""
    right = tokens[skip_adverbs(tokens, joint + 1)]
    alike = [
        i
        for i in range(start, joint)
        if tokens[i].tag == right.tag and (right.tag != "IN" or tokens[i].word == right.word)
    ]
    if right.tag == "VB" and "VB" not in verb_tags(right.word):
        return None
    if right.tag == "VBN":
        alike = [i for i in alike if tokens[skip_adverbs_back(tokens, i) - 1].word in BE | HAVE | {","}]
    opens = [i for i in alike if at(tokens, skip_adverbs_back(tokens, i) - 1).tag != ","]
    # With two candidates, as in "plans to help to cut costs and save time", the first member is in doubt.
    if len(opens) != 1 or opens[0] != alike[0]:
        return None
    first = opens[0]
    cuts = [first, *(skip_adverbs_back(tokens, i) for i in alike[1:]), joint]
    members = [*(tidy(tokens[a:b]) for a, b in pairwise(cuts)), tokens[joint + 1 :]]
    if has_tag(tokens[first:joint], FINITE | OPENERS | {":"}) or has_tag(
        members[-1][: find(members[-1], OPENERS)], FINITE
    ):
        return None
    # "A mix of push and pull factors".
    if right.tag == "VB" and at(tokens, joint - 2).word == "of" and "VB" in verb_tags(tokens[joint - 1].word):
        return None
    # In "good at selling, allowing growth and saving jobs" the comma is no list's.
    is_unmarked = len(members) > 2 and tokens[joint - 1].tag != ","
    if right.tag == "VBG" and (is_unmarked or at(tokens, first - 1).tag in NOUNS):
        return None
    if any(has_tag(member, {","}) and not has_tag(member, {"CC"}) for member in members[:-1]):
        return None
    # A bare verb or preposition shares the object of the next: "to test and repair the pump".
    if any(len(member) < 2 + (right.tag == "TO") or member[-1].tag in ("IN", "TO") for member in members):
        return None
    return Coordination("phrase" if right.tag == "IN" else "verb", tokens[:first], members)


def _nouns(tokens: Tokens, start: int, joint: int, listing: bool) -> Coordination | None:
    head_end = noun_phrase_end(tokens, joint + 1)
    pieces = between_commas(tokens[start:joint])
    if (
        head_end == joint + 1
        or not pieces
        or tokens[joint + 1].word in _OPEN_ENDS - {"its", "their", "his", "her"}
    ):
        return None
    opening, middle = pieces[0], pieces[1:]
    if any(not noun_phrase_end(m, 0) or has_tag(m, FINITE | OPENERS | {":"}) for m in middle):
        return None
    # ", especially owls," and ", a doctor," explain the member before them.
    if any(
        m[0].tag == "RB" or (m[0].word in ("a", "an") and pieces[i][-1].tag == "NNP")
        for i, m in enumerate(middle)
    ):
        return None
    # "It is in Leeds, offering tea, and cake", "It brought increased speed, and lower costs".
    opens_phrase = any(m[0].word.endswith("ing") and len(m) > 1 for m in middle)
    if (opens_phrase and opening[-1].tag in ("NNP", "PLACE")) or opening[0].tag in ("VBN", "VBD"):
        return None
    if opening[-1].tag not in NOUNS or has_tag(tokens[head_end : find(tokens, OPENERS, head_end)], FINITE):
        return None
    first = _first_member(opening, tokens[joint + 1 :], head_end - joint - 1, listing, bool(middle))
    if first is None:
        return None
    members = [opening[first:], *middle, tokens[joint + 1 : head_end]]
    before = tokens[: start + first]
    if not _are_separate(members, before):
        return None
    tail = tokens[head_end:]
    shared = _shared_tail(members, tail)
    members = _with_determiner(members, before)
    if shared is None or not members:
        return None
    members[-1] += tail[:shared]
    return Coordination("noun", before, members, tail[shared:])


def _first_member(opening: Tokens, last: Tokens, head_end: int, listing: bool, is_series: bool) -> int | None:
    """Return where the first member starts. "Loss of sleep and fever" can be read two ways."""
    near = noun_phrase_start(opening, len(opening))
    link = at(opening, near - 1)
    if link.tag in NOUNS | {"CC", ","} or (opening[near].tag == "RB" and link.tag == "JJ"):
        return None
    if link.word in ("up", "down", "off", "out") and at(opening, near - 2).tag == "JJ":
        return None
    if (
        at(opening, near - 2).tag == "VBN"
        and last[0].tag == "DT"
        and at(last, head_end).tag == "IN"
        and near > 2
    ):
        return None
    if (
        link.tag in ("VBG", "VBN")
        and at(opening, near - 2).word in ("of", "with")
        and opening[near].tag != "DT"
    ):
        return None
    if (
        link.tag not in ("IN", "TO")
        or at(opening, near - 2).tag not in NOUNS
        or last[head_end - 1].word in _PARTS
    ):
        return near
    far = noun_phrase_start(opening, near - 1)
    own_link = at(last, head_end)
    if all(t.tag in ("NNP", "DT") for t in opening[near:] + last[:head_end]):
        is_title = link.word == "of" or (link.word in ("for", "on") and not is_place(spell(opening[near:])))
        return None if opening[near - 2].tag == "NNP" and is_title else near
    if is_series and opening[-1].tag == "NNP" and opening[near - 2].tag != "NNP" and not listing:
        return near
    # In "a study of the causes and effects of war" the second noun shares the nearer "the".
    if own_link.word == link.word and opening[near].tag in ("DT", "POS") and last[0].tag in ("NN", "NNS"):
        return None
    if own_link.word == link.word or (listing and far == 0 and is_series):
        return far if at(opening, far - 1).word != "of" else None
    if (
        own_link.word == "of"
        or (listing and far == 0)
        or (last[0].word in ("a", "an") and opening[far].word in ("a", "an"))
    ):
        return None
    return near


def _are_separate(members: list[Tokens], before: Tokens) -> bool:
    """Rule out names that hold an "and", amounts in two units, and nouns that share a head."""
    first, last = members[0], members[-1]
    if any(member[-1].tag == "CD" and has_amount(member) for member in members) or last[0].tag == "PRP":
        return False
    if first[-1].word.endswith("ing") and last[0].word.endswith("ing") and len(last) > 1:
        return False
    if (first[-1].tag == "DATE") != (last[-1].tag == "DATE"):
        return False
    if has_amount(first) and (
        not has_tag(last, {"CD"}) or has_word(last, _UNITS) or has_word(before[-2:], {"at", "to", "by"})
    ):
        return False
    if last[0].tag in ("DT", "POS"):
        return True
    if members[-2][-1].tag == "NNP" and last[0].tag == "NNP":
        if last[-1].tag != "NNP":
            return False
        if len(members) > 2:
            return first[0].word != "the" or is_place(spell(last))
        names = [first[first[0].word in ("the", "both") :], last]
        are_acronyms = all(len(name) == 1 and name[0].word.upper() in name[0].text for name in names)
        are_people = (
            all(len(name) > 1 and not lemmas(name[-1].word) for name in names) and first[0].tag == "NNP"
        )
        return are_acronyms or are_people or all(is_place(spell(name)) for name in names)
    # In "can cut costs and speed delivery" the second member may be a verb.
    if (
        len(last) > 1
        and last[0].tag == "NN"
        and "VB" in verb_tags(last[0].word)
        and has_tag(before, {"VB"})
        and len(members) == 2
    ):
        return False
    # "Safety rules and tools" may be safety tools; "a poet and editor Ana Ruiz" is one person.
    if (
        len(members) == 2
        and len(last) == 1
        and at(first, len(first) - 2).tag in ("NN", "NNP")
        and last[0].tag != "NNP"
    ):
        return False
    if last[-1].tag == "NNP" and last[0].tag == "NN":
        return False
    # In "oil and gas firms" the first noun borrows the head of the second.
    is_compound = len(last) > 1 and last[-2].tag in ("NN", "NNP", "NNS") and last[0].tag != "JJ"
    lone = [
        m for m in members[:-1] if m[-1].tag in ("NN", "NNP") and at(m, len(m) - 2).tag not in ("NN", "NNP")
    ]
    return not (is_compound and len(lone) == len(members) - 1)


def _shared_tail(members: list[Tokens], tail: Tokens) -> int | None:
    """Return how much of `tail` is the last member's own; all members share the rest. None is doubt."""
    opening = at(tail, 0)
    if opening.tag in ("END", ","):
        has_examples = at(tail, 1).word in ("such as", "including")
        return None if has_examples or at(tail, 1).tag in STARTS_NOUN_PHRASE | {"WH", "CC"} else 0
    bare = all(not has_tag(member, {"IN", "TO"}) for member in members) and members[-1][0].tag not in (
        "DT",
        "POS",
    )
    own = find(tail, {","})
    if opening.word == "of":
        if bare and (len(members[-1]) == 1 or is_ranked(members[0] + members[-1])):
            return 0 if members[0][0].tag in ("DT", "POS") or len(members) == 2 else own
        return None if bare and len(members) == 2 else own
    if opening.tag == "IN" or (opening.tag == "TO" and at(tail, 1).tag != "VB"):
        if at(tail, 1).tag == "DATE" and not has_tag(members[0], {"DATE"}):
            return 0
        if takes(members[-1][-1].word, opening.word) and not takes(members[0][-1].word, opening.word):
            return own
        if bare:
            return (
                0 if opening.word in _SHAREABLE and len(members) == 2 else own if len(members) > 2 else None
            )
        return None if is_ranked(members[0]) else own
    return 0 if opening.tag == "TO" and at(tail, 1).tag == "VB" and bare else None


def _with_determiner(members: list[Tokens], before: Tokens) -> list[Tokens]:
    """Repeat the determiner of "its roof and spire". Returns nothing if it might or might not be shared."""
    first, others = members[0], members[1:]
    length = max(
        (i + 1 for i in range(noun_phrase_end(first, 0)) if first[i].tag in ("DT", "POS")), default=0
    )
    if (
        not length
        or first[length - 1].word == "both"
        or any(member[0].tag in ("DT", "POS") for member in others)
    ):
        return members
    determiner = first[:length]
    if first[-1].tag == "NNP" or others[-1][0].word == "other":
        return members
    if determiner[-1].word in ("a", "an"):
        if all(member[-1].tag in ("NNS", "NNP") for member in others) or (
            len(others) > 1 and before[-1:] and before[-1].word not in BE | {"as"}
        ):
            return members
        if not has_word(before[-1:], BE | {"as", "become"}):
            return []
    return [
        first,
        *(
            member if member[-1].tag == "NNP" or member[0].tag == "CD" else determiner + member
            for member in others
        ),
    ]
