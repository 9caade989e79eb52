"""The members of a list that "include" or "such as" announces, however long each of them is."""

from itertools import pairwise

from ragjury.claims.english.syntax import OPENERS, STARTS_NOUN_PHRASE, at, has_tag, has_word
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Tokens
from ragjury.text.english_words import words

_ANNOUNCERS = words("include includes included including like") | {"such as"}


def announced_series(tokens: Tokens, start: int) -> list[Tokens]:
    """Return the members of "A, B, and C" from `start` to the end, or nothing if a list may be nested in it.

    The announcement says where the first member starts and the commas say where the others do,
    so a member may hold an "and" or a phrase of its own.
    """
    cuts = [i for i in range(start, len(tokens)) if tokens[i].tag == ","]
    if (
        at(tokens, start - 1).word not in _ANNOUNCERS
        or len(cuts) < 2
        or at(tokens, cuts[-1] + 1).word != "and"
    ):
        return []
    members = [*(tokens[a + 1 : b] for a, b in pairwise([start - 1, *cuts])), tokens[cuts[-1] + 2 :]]
    if not all(map(_is_member, members)):
        return []
    are_long = [has_tag(member, {"IN", "TO", "VBG"}) for member in members]
    # "The effects of heat, cold, and rain" is one member; "oil, gas, and coal firms" share a head.
    for is_long, member in zip(are_long, members[1:], strict=False):
        if is_long and member[0].tag not in ("DT", "VBG") and not has_tag(member, {"IN", "TO"}):
            return []
    # "Rules for hiring staff, paying wages, and keeping records".
    if members[0][0].tag != "VBG" and has_tag(members[0], {"VBG"}) and members[1][0].tag == "VBG":
        return []
    shares_end = len(members[-1]) > 1 and all(len(m) - (m[0].tag == "DT") == 1 for m in members[:-1])
    return [] if shares_end else members


def _is_member(member: Tokens) -> bool:
    return (
        at(member, 0).tag in (STARTS_NOUN_PHRASE | {"VBG"}) - {"PRP"}
        and member[-1].tag in NOUNS
        and not has_tag(member, FINITE | OPENERS | {":"})
        and not has_word(member, _ANNOUNCERS)
    )
