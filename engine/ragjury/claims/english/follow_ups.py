"""Completing "And the Team plan?" from the question that was asked before it."""

import re

from ragjury.claims.english.pronouns import noun_phrase_spans
from ragjury.claims.english.syntax import at, has_tag, noun_phrase_end
from ragjury.claims.english.tagging import FINITE, tag_sentence
from ragjury.claims.english.tokens import spell

_FOLLOW_UP = re.compile(
    r"(?:(?:and |ok(?:ay)?, |so )?(?:what|how) about|and) (?P<asked>[^?]+)\??", re.IGNORECASE
)


def completed(follow_up: str, earlier: str) -> str | None:
    """Return the earlier question with the new phrase in place of the one phrase that is like it."""
    match = _FOLLOW_UP.fullmatch(follow_up)
    asked = tag_sentence(match["asked"]) if match else ()
    new = asked[at(asked, 0).tag == "IN" :]
    if not new or has_tag(new, FINITE) or noun_phrase_end(new, 0) < len(new):
        return None
    tokens = tag_sentence(earlier.rstrip("?"))
    spans = noun_phrase_spans(tokens)
    # The tagger may take the verb of "what does the plan cost" for part of the noun.
    same_head = [
        (start, index + 1)
        for start, end in spans
        for index in range(start, end)
        if tokens[index].word == new[-1].word
    ]
    same_link = [
        (start, end) for start, end in spans if new != asked and at(tokens, start - 1).word == asked[0].word
    ]
    dates = [(index, index + 1) for index, item in enumerate(tokens) if item.tag == new[-1].tag == "DATE"]
    names = [(start, end) for start, end in spans if tokens[end - 1].tag == new[-1].tag == "NNP"]
    alike = same_head or dates or names or same_link
    if len(alike) != 1:
        return None
    start, end = alike[0]
    return spell(tokens[:start] + new + tokens[end:]) + "?"
