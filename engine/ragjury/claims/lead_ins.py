"""Headings, and the sentences that introduce a list: what each gives to the lines below it."""

import re
from dataclasses import dataclass

from ragjury.claims.assertions import substance
from ragjury.claims.citation_markers import SOURCE_LABEL
from ragjury.claims.english.syntax import at, find_clause, has_word
from ragjury.claims.english.tagging import FINITE, tag_sentence
from ragjury.claims.other_languages import length
from ragjury.claims.small_talk import is_stock_title, new_words
from ragjury.text.language import is_english

_ANNOUNCING = re.compile(
    r"\b(?:here|following|follows?|below|includes?|including|such as|several|some|various|many|few|these"
    r"|steps|ways|reasons|factors|examples?|points)\b",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(
    r"\b(?:includes?|included|including|such as|by|to|of|for|with|in|from|can|should|must|may)$"
)
_BEFORE_VERB = re.compile(r"\b(?:to|can|should|must|may)$")
_PRESENTING = re.compile(
    r"^(?:here|below|the following)(?: is| are|['’]s) (?:some |a few |a list of )?(?:of )?(?=\w)", re.I
)
_NO_SUBJECT = re.compile(rf"(?:the )?answer\b.*|(?:{SOURCE_LABEL}|step) ?\d+\b.*", re.IGNORECASE)
_LONGEST_TITLE = 6


@dataclass(frozen=True, slots=True)
class LeadIn:
    """`index` is the sentence's. `said` is its last part that is no talk, without the colon."""

    index: int
    said: str

    @property
    def text(self) -> str:
        """The wording that is true of one item: "The causes are" becomes "The causes include"."""
        text = re.sub(r" (?:as follows|the following)$", "", _PRESENTING.sub("", self.said))
        return capitalised(re.sub(r" were$", " included", re.sub(r" are$", " include", text)))

    @property
    def runs_on(self) -> bool:
        """Does an item finish the sentence?"""
        return bool(_RUNS_ON.search(self.text))

    def is_finished_by(self, item: str) -> bool:
        """A verb finishes "You can", and anything but a verb finishes "The steps include"."""
        is_verb = at(tag_sentence(item), 0).tag in ("VB", "VBN", "VBD")
        return self.runs_on and ":" not in item and (not is_verb or bool(_BEFORE_VERB.search(self.text)))

    @property
    def is_title(self) -> bool:
        """Does this only name what the lines below are about?"""
        if length(self.said) > _LONGEST_TITLE or self.runs_on or _PRESENTING.match(self.said):
            return False
        return not (is_english(self.said) and find_clause(tag_sentence(self.said)))


def lead_in_of(index: int, sentence: str) -> LeadIn | None:
    """Return None for "Summary:" and the like, which could stand above anything."""
    text = sentence.rstrip(":： ")
    if is_stock_title(text):
        return None
    parts = substance(text) or ([text] if _PRESENTING.match(text) and new_words(text, "") else [])
    return LeadIn(index, parts[-1]) if parts and not _NO_SUBJECT.fullmatch(parts[-1]) else None


def announces(fact: str) -> bool:
    """Does this only point ahead, as "There are several causes" and "We use this formula" do?"""
    tokens = tag_sentence(fact)
    is_open = tokens[-1].tag in FINITE | {"VB", "IN", "TO", "THAT"} or has_word(
        tokens[-3:], {"this", "formula"}
    )
    return is_open or bool(_ANNOUNCING.search(fact))


def capitalised(text: str) -> str:
    first_word = text.split(" ", 1)[0]
    return (
        text[0].upper() + text[1:]
        if re.sub("[-'’,]", "", first_word).isalpha() and first_word.islower()
        else text
    )
