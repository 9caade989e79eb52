"""Finding the adjectives that an "and" joins."""

from ragjury.claims.english.coordination import Coordination, between_commas
from ragjury.claims.english.syntax import at, has_word, skip_adverbs
from ragjury.claims.english.tagging import NOUNS
from ragjury.claims.english.tokens import Tokens
from ragjury.text.english_words import usual_tag, words

_DEGREES = words("most more less least")


def find_adjectives(tokens: Tokens, start: int, joint: int) -> Coordination | None:
    """ "is old and damp", "the oldest and largest mill"."""
    first = joint
    while first > start and tokens[first - 1].tag in ("JJ", ",", "RB") and tokens[first - 1].word != "not":
        first -= 1
    while tokens[first].tag == "," or (
        tokens[first].tag == "RB" and tokens[first].word in ("also", "often", "both")
    ):
        first += 1
    end = skip_adverbs(tokens, joint + 1) + 1
    end += tokens[end - 1].word in _DEGREES and at(tokens, end).tag == "JJ"
    members = [*between_commas(tokens[first:joint]), tokens[joint + 1 : end]]
    after = tokens[end:]
    if any(
        len(member) > 1 and member[-2].tag == "JJ" and member[-2].word not in _DEGREES for member in members
    ):
        return None
    if any(not member or member[-1].word in _DEGREES for member in members):
        return None
    # "The most useful and reliable" shares its "most"; "the most useful and cheapest" has no need to.
    if at(members[0], 0).word in _DEGREES:
        members = [members[0][:1] + m if len(m) == 1 and usual_tag(m[0].word) == "JJ" else m for m in members]
    degrees = [has_word(member, {"most", "more", "less", "least", "very"}) for member in members]
    if degrees[0] and not all(
        d or usual_tag(m[-1].word) in ("JJR", "JJS") for d, m in zip(degrees, members, strict=True)
    ):
        return None
    if at(after, 0).tag in NOUNS | {"JJ"}:
        counted = at(tokens, first - 1).tag == "CD" or has_word(members[-1], {"other"})
        # "The first and second wings" are one wing each; "the oldest and largest mills" need not be.
        is_one_each = (
            at(tokens, first - 1).word == "the" and after[0].tag == "NNS" and not _is_superlative(members[0])
        )
        return None if counted or is_one_each else Coordination("adjective", tokens[:first], members, after)
    if at(after, 0).tag in ("END", ",") or at(after, 0).word == "than":
        return Coordination("adjective", tokens[:first], members, after)
    return None


def _is_superlative(adjective: Tokens) -> bool:
    return any(t.word in ("most", "least") or usual_tag(t.word) == "JJS" for t in adjective)
