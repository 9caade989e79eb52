"""The facts of one statement, with its pronouns resolved from what was said before."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ragjury.claims.assertions import is_question
from ragjury.claims.english.pronouns import Antecedents, opens_with_pronoun
from ragjury.claims.english.questions import subject_of, with_object
from ragjury.claims.english.splitting import split_sentence
from ragjury.claims.english.syntax import at, find_clause, has_word
from ragjury.claims.english.tagging import FINITE, tag_sentence
from ragjury.claims.english.tokens import Tokens, render, token
from ragjury.claims.lead_ins import capitalised
from ragjury.claims.other_languages import split_foreign
from ragjury.text.language import is_english
from ragjury.text.sentences import sentence_spans

_CAUSE = re.compile(
    r"(?:this|that|it)(?:['’]s| (?:\w+ly |often |can |may )?(?:happen(?:s|ed)?|occur(?:s|red)?|is|was)) "
    r"(?P<link>(?:\w+ly )?(?:because|due to) .+)",
    re.IGNORECASE,
)
_PRONOUNS = frozenset({"it", "he", "she", "they", "its", "his", "her", "their"})
_LONGEST_TURN = 2000
_LONGEST_EFFECT = 20


class StatementSplitter:
    """Splits an answer's statements in turn. `topic` is what a pronoun in the next one would mean."""

    def __init__(self, question: str, history: Sequence[tuple[str, str]]) -> None:
        self.topic = Antecedents()
        self._question = question if is_english(question) else ""
        self._previous = ""
        for _, text in history[-2:]:
            for start, end in sentence_spans(text[:_LONGEST_TURN])[:1]:
                self._note_turn(text[start:end])
        self._note_turn(question)

    def split(self, text: str, is_opening: bool = False) -> list[str]:
        if not is_english(text):
            return split_foreign(capitalised(text))
        effect, self._previous = self._previous, ""
        if cause := _CAUSE.fullmatch(text):
            return [f"{effect.rstrip('.')} {cause['link']}" if effect else capitalised(text)]
        tokens = tag_sentence(text)
        if not tokens:
            return [text]
        replied = self._as_reply(tokens) if is_opening and self._question else tokens
        facts = self._resolved(replied)
        if (
            len(facts) == 1
            and len(tokens) <= _LONGEST_EFFECT
            and not has_word(tokens, {",", "because", "not"})
        ):
            self._previous = render(facts[0])
        return [capitalised(text)] if facts == [tokens] else [render(fact) for fact in facts]

    def _as_reply(self, tokens: Tokens) -> Tokens:
        """In a reply, "that" is what was asked about, and the "it" of "return it" is what was named."""
        if tokens[0].word == "that" and is_question(self._question) and at(tokens, 1).tag in FINITE:
            resolved = self.topic.resolve((token("it", "PRP"), *tokens[1:]))
            tokens = tokens if resolved[0].word == "it" else resolved
        return with_object(self._question, tokens)

    def _resolved(self, tokens: Tokens) -> list[Tokens]:
        first, *others = split_sentence(tokens)
        facts = [self.topic.resolve(first)]
        # The first fact's subject is what a pronoun later in the sentence means, unless it is one itself.
        before = replace(self.topic)
        self.topic.note(first)
        subjects = {_subject(first)}
        for fact in others:
            subject = _subject(fact)
            if subject == _subject(first):
                facts.append(before.resolve(fact))
            else:
                facts.append(self.topic.resolve(fact) if len(subjects - {subject}) == 1 else fact)
                # A pronoun whose noun is in doubt stays in the sentence that shows what it means.
                if opens_with_pronoun(facts[-1]) and not opens_with_pronoun(facts[0]):
                    return [before.resolve(tokens)]
            subjects.add(subject)
        return facts

    def _note_turn(self, text: str) -> None:
        tokens = tag_sentence(text.rstrip("?")) if is_english(text) else ()
        if not tokens or any(t.word in _PRONOUNS for t in tokens):
            return
        if is_question(text) or not find_clause(tokens):
            self.topic.note_mentions(tokens, subject_of(text))
        else:
            self.topic.note(tokens)


def _subject(tokens: Tokens) -> Tokens:
    clause = find_clause(tokens)
    return clause.subject if clause else ()
