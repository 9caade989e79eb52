"""Reading an answer one sentence at a time, with what came before it in mind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ragjury.claims import formulas, short_answers
from ragjury.claims.assertions import is_about_sources, is_question, substance
from ragjury.claims.atomic_facts import StatementSplitter
from ragjury.claims.citation_markers import SOURCES_TITLE
from ragjury.claims.english.pronouns import Antecedents, opens_with_pronoun
from ragjury.claims.english.questions import is_polar
from ragjury.claims.english.splitting import split_sentence
from ragjury.claims.english.syntax import OPENERS, at, find, find_clause, has_tag
from ragjury.claims.english.tagging import FINITE, tag_sentence
from ragjury.claims.english.tokens import render, spell
from ragjury.claims.lead_ins import LeadIn, announces, capitalised, lead_in_of
from ragjury.claims.markdown import without_markup
from ragjury.claims.other_languages import has_known_verb, is_short, length
from ragjury.claims.question_restatement import content, leans_on, restates
from ragjury.claims.small_talk import is_stock_title
from ragjury.text.language import is_english

_LONGEST_SENTENCE = 2000
_LABEL = re.compile(r"((?:[^\s:：;\"“，。]{1,30} ){0,6}[^\s:：;\"“，。]{1,30})(?: ?: |：)(.+)")
_ASIDE = re.compile(r"[(（]((?:[^()（）]|\([^()]*\))+)[)）]\.?|\[([^\[\]]+\.)\]|(?:[-•]|\d\d?\.) ([^\W\d].+)")
_NAME = re.compile(r"[A-Z][\w.]*(?: (?:of |the )?[A-Z&][\w.]*)+")
_POINTING = re.compile(r"(?:This|These|It|They) ")
_STOPS = (".", "。", "।")
_ASKING = frozenset({"who", "what", "which", "how", "whether", "why"})
_MOST_CELLS = 50
_LONGEST_PHRASE = 10
_LONGEST_REASON = 14
_LONGEST_WORKING = 20


@dataclass(frozen=True, slots=True)
class ContextualFact:
    """`lead_in` indexes the sentence that introduced the list which this fact is an item of."""

    text: str
    lead_in: int | None = None


class SentenceContext:
    """Holds what a sentence may lean on: the question, the topic so far, a title, and a list's lead-in."""

    def __init__(self, sentences: Sequence[str], query: str, history: Sequence[tuple[str, str]]) -> None:
        self._sentences = sentences
        self._question = short_answers.read_question(query, history)
        self._asked = f"{query[-_LONGEST_SENTENCE:]} {self._question.in_full}"
        self._statements = StatementSplitter(self._question.text, history)
        self._index = 0
        self._lead_in: LeadIn | None = None
        self._title = self._outer_title = self._equated = ""
        self._has_stated = self._has_items = False

    def read(self, index: int) -> list[ContextualFact]:
        """Return the facts of a sentence. Sentences are read in order."""
        self._index = index
        sentence = self._sentences[index].strip()
        if not any(map(str.isalnum, sentence)):
            return []
        if sentence[0] == sentence[-1] == "`" and sentence.count("`") == 2:
            return self._read_whole(sentence[1:-1])
        if formulas.is_code(sentence) or len(sentence) > _LONGEST_SENTENCE:
            return self._read_whole(sentence)
        sentence = " ".join(formulas.without_latex(without_markup(sentence)).split())
        if aside := _ASIDE.fullmatch(sentence):
            sentence = aside[aside.lastindex or 0].strip()
        if not sentence or (SOURCES_TITLE.fullmatch(sentence) and self._near(-1).endswith(_STOPS)):
            return []
        if sentence == short_answers.ANSWER_TITLE:
            self._has_stated = False
        if is_question(sentence) and short_answers.split_polar(self._near(1))[0]:
            # The answer puts a question of its own, and replies to it.
            self._question, self._has_stated = short_answers.read_question(sentence), False
            self._statements = StatementSplitter(sentence, ())
            self._lead_in, self._title = None, ""
        is_title = bool(self._near(1)) and not sentence.endswith(_STOPS) and is_stock_title(sentence)
        if is_title or sentence.endswith((":", "：")):
            return self._read_lead_in(sentence)
        if (name := formulas.equated(sentence)) is not None and not _is_statement(name):
            return self._read_equation(name, sentence)
        if rows := _table_cells(sentence):
            return self._facts(rows)
        facts = [fact for part in substance(sentence, self._asked) for fact in self._read_part(part)]
        is_item = (
            not sentence.endswith(_STOPS) or bool(_LABEL.fullmatch(sentence)) or self._is_fragment(sentence)
        )
        # A list is over at the first ordinary sentence.
        if not is_item:
            self._lead_in = None
            if self._has_items and not any(fact.text.startswith(self._title) for fact in facts):
                self._title = ""
        self._has_items |= is_item
        return facts

    def _near(self, step: int) -> str:
        index = self._index + step
        return self._sentences[index].strip()[:_LONGEST_SENTENCE] if 0 <= index < len(self._sentences) else ""

    def _facts(self, texts: Sequence[str]) -> list[ContextualFact]:
        return [ContextualFact(text, self._lead_in.index if self._lead_in else None) for text in texts]

    def _read_whole(self, text: str) -> list[ContextualFact]:
        self._lead_in, self._has_stated = None, True
        return [ContextualFact(text)]

    def _read_lead_in(self, sentence: str) -> list[ContextualFact]:
        """A lead-in makes claims only of what it states outright, and its items do not repeat."""
        lead_in = self._lead_in = lead_in_of(self._index, sentence)
        self._has_items = False
        if not lead_in:
            self._title = ""
            return []
        if lead_in.is_title:
            if self._near(1).endswith((":", "：")):
                self._outer_title = ""
            self._title = ", ".join(filter(None, (self._outer_title, lead_in.text)))
            if self._near(1).endswith((":", "：")):
                self._outer_title = lead_in.text
            self._statements.topic = Antecedents()
            return []
        is_repeated = bool(self._near(1)) and self._is_fragment(self._near(1))
        if not is_english(lead_in.said):
            figures = set(re.findall(r"\d+", lead_in.said)) - set(re.findall(r"\d+", self._asked))
            return [ContextualFact(lead_in.said)] if figures and not is_repeated else []
        if not find_clause(tag_sentence(lead_in.said)):
            self._title = self._title if lead_in.runs_on else ""
            return []
        facts = self._statements.split(lead_in.said + ".")
        return [] if is_repeated else [ContextualFact(fact) for fact in facts if not announces(fact)]

    def _read_equation(self, name: str, sentence: str) -> list[ContextualFact]:
        """A formula that is then worked with numbers is the method, and the working is the claim."""
        self._has_stated, self._equated, self._lead_in = True, name or self._equated, None
        later = (formulas.without_latex(self._near(step)) for step in range(1, _LONGEST_WORKING))
        if not formulas.has_figures(sentence) and any(map(formulas.has_figures, later)):
            return []
        return [ContextualFact(sentence if name else f"{self._equated} {sentence}".strip())]

    def _read_part(self, text: str) -> list[ContextualFact]:
        is_opening = bool(self._question.text) and not self._has_stated
        # A title that gives an order heads one step, and the next label heads the next.
        if _LABEL.fullmatch(text) and at(tag_sentence(self._title), 0).tag == "VB":
            self._lead_in, self._title = None, ""
        polar, rest = short_answers.split_polar(text) if is_opening else ("", text)
        if polar:
            return self._read_polar(polar, rest, text)
        label = _LABEL.fullmatch(text)
        if label and is_english(text) and not find_clause(tag_sentence(label[1])) and _is_statement(label[2]):
            self._has_stated = True
            return self._facts([self._titled(fact) for fact in self._split_labelled(label[1], label[2])])
        bare = short_answers.bare_answer(text) if is_opening or text.startswith("The answer") else text
        if self._is_fragment(bare) or (label and length(label[2]) <= 6 and not _is_statement(label[1])):
            return self._read_fragment(bare)
        self._has_stated = True
        facts = [f for f in self._statements.split(text, is_opening) if not is_about_sources(f, self._asked)]
        return self._facts([self._with_subject(fact, is_opening) for fact in facts])

    def _read_polar(self, polar: str, rest: str, text: str) -> list[ContextualFact]:
        question = self._question
        stated = self._statements.topic.resolve(short_answers.polar_claim(question.text, polar) or ())
        if stated:
            self._statements.topic.note(stated)
        # "My parcel came 45 days ago. Can I return it?" is answered for that parcel.
        is_own_case = bool(re.search(r"\d", question.in_full.removesuffix(question.text)))
        has_pronoun = any(t.word in ("it", "them", "this", "that") for t in stated[-3:] + stated[:1])
        alone = question.beside(polar) if not stated or is_own_case or has_pronoun else render(stated)
        self._has_stated = bool(rest)
        parts = substance(rest, self._asked) if rest else []
        reasons = self._facts([fact for part in parts for fact in self._statements.split(part, True)])
        said = " ".join(fact.text for fact in reasons) or " ".join(substance(self._near(1), self._asked))
        if opens_with_pronoun(tag_sentence(said)) and not reasons:
            said += f" {spell(self._statements.topic.thing or self._statements.topic.plural)}"
        is_needless = not question.is_asked or (is_english(question.text) and not is_polar(question.text))
        if said and not is_own_case and (is_needless or restates(said, stated, question.text)):
            return reasons
        self._has_stated = True
        if reasons and alone != render(stated) and length(rest) <= _LONGEST_REASON:
            return [ContextualFact(question.beside(text))]
        return [ContextualFact(alone), *reasons]

    def _read_fragment(self, text: str) -> list[ContextualFact]:
        item = text.rstrip(",;，；").removesuffix(" and").rstrip(",;")
        # A name, and then its details as keys and values.
        if _NAME.fullmatch(item) and all(_LABEL.fullmatch(self._near(step)) for step in (1, 2)):
            self._lead_in, self._title = None, item
            return []
        if self._lead_in and not self._lead_in.is_title:
            lead = self._lead_in.text
            if self._lead_in.is_finished_by(item):
                joined = render(self._statements.topic.resolve(tag_sentence(lead)) + tag_sentence(item))
                return self._facts(
                    [self._titled(joined) if opens_with_pronoun(tag_sentence(joined)) else joined]
                )
            return self._facts([self._titled(f"{lead}: {item}")])
        if self._title:
            return self._facts([self._titled(item)])
        if _LABEL.fullmatch(text) and any(_LABEL.fullmatch(self._near(step)) for step in (-1, 1)):
            thing = self._statements.topic.thing
            return [
                ContextualFact(capitalised(f"{spell(thing)}: {item}" if has_tag(thing, {"NNP"}) else item))
            ]
        if self._has_stated or not self._question.text:
            is_bare = length(text) <= 4 and self._question.is_asked and not _LABEL.fullmatch(text)
            return [ContextualFact(self._question.beside(text) if is_bare else capitalised(text))]
        text = self._question.with_unit(text)
        stated = short_answers.phrase_claim(self._question.text, text)
        stated = self._statements.topic.resolve(stated) if stated else ()
        if not stated or (opens_with_pronoun(stated) and self._question.in_full != self._question.text):
            return [ContextualFact(self._question.beside(text))]
        self._statements.topic.note(stated)
        return [ContextualFact(render(fact)) for fact in split_sentence(stated)]

    def _split_labelled(self, label: str, text: str) -> list[str]:
        """ "Peru: The coast is dry" needs its label before each fact, unless the fact names it anyway."""
        names = content(tag_sentence(label))
        self._statements.topic = Antecedents()
        return [
            fact if names <= content(tag_sentence(fact)) and not _POINTING.match(fact) else f"{label}: {fact}"
            for fact in self._statements.split(text)
        ]

    def _with_subject(self, fact: str, is_opening: bool) -> str:
        """Put the title, or the question, before a statement that takes its subject from there."""
        if is_english(fact):
            tokens = tag_sentence(fact)
            leans = opens_with_pronoun(tokens, is_opening) or at(tokens, 0).tag == "VBZ"
        elif self._title:
            is_item = bool(re.search(r"\d|[:：]", fact)) or not fact.endswith(_STOPS)
            leans = (is_item or self._title[1:] != self._title[1:].lower()) and leans_on(fact, self._title)
        else:
            leans = leans_on(fact, self._question.text)
        if leans and self._title:
            return self._titled(fact)
        if leans and is_opening and self._question.is_asked and length(self._question.in_full) > 2:
            # The next sentence may lean on the question too.
            self._has_stated = is_english(fact) or self._index > 1
            return self._question.beside(fact)
        return fact

    def _titled(self, text: str) -> str:
        return text if self._title.casefold() in text.casefold() else f"{self._title}: {text}"

    def _is_fragment(self, text: str) -> bool:
        """Does this need the question or a lead-in to say anything?"""
        words = len(text.split())
        is_open_item = self._lead_in is not None and not text.endswith(_STOPS)
        is_listed = self._lead_in is not None and not self._lead_in.is_title
        if not is_english(text) or (
            words < 4 and self._question.text and not is_english(self._question.text)
        ):
            is_phrase = is_listed and length(text) <= _LONGEST_PHRASE and not has_known_verb(text)
            return is_short(text) or is_phrase or (is_open_item and len(text) < 60)
        tokens = tag_sentence(text)
        if not tokens or is_question(text):
            return False
        clause = find_clause(tokens)
        if not _is_statement(text):
            is_reply = not self._has_stated and bool(self._question.text) and not text.endswith(_STOPS)
            return (
                words <= (_LONGEST_REASON if is_reply else 8)
                or is_open_item
                or (is_listed and tokens[0].tag == "VBG")
            )
        if self._lead_in and not clause:
            # "A cough that lasts three weeks" has a verb, but none of its own.
            is_order = tokens[0].tag == "VB" or has_tag(tokens, {",", ":"})
            is_phrase = is_open_item or has_tag(tokens[: find(tokens, FINITE)], OPENERS)
            return (is_phrase and not is_order) or (
                self._lead_in.is_finished_by(text) and tokens[0].tag in ("VB", "VBG")
            )
        return is_open_item and tokens[0].word in _ASKING


def _table_cells(sentence: str) -> list[str]:
    """Pair each cell of a table row with the row's first: "City: Lyon; River: Rhône"."""
    key, *cells = sentence.split("; ")
    is_row = cells and len(cells) <= _MOST_CELLS and all(_LABEL.fullmatch(cell) for cell in cells)
    return [f"{key}; {cell}" for cell in cells] if is_row and not sentence.endswith(".") else []


def _is_statement(text: str) -> bool:
    """Does English text have a finite verb of its own, or give an instruction?"""
    tokens = tag_sentence(text)
    return has_tag(tokens[1:], FINITE) or (len(tokens) > 2 and tokens[0].tag == "VB")
