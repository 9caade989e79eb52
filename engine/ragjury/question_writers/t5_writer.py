"""Has a text-to-text model write drafts, in steps that are each easy enough for a small one.

Shown a whole passage, FLAN-T5 answers with a few words. So it asks about one sentence, answers from that
sentence or says that it cannot, and turns the two into a statement. Short prompts are also far quicker.
"""

import re
from collections.abc import Sequence

from ragjury.models.cancellation import stop_if_cancelled
from ragjury.models.llm.chat import Usage
from ragjury.models.seq2seq import Seq2Seq
from ragjury.question_writers.drafts import QUERIES_PER_PASSAGE, Written, WrittenQuery
from ragjury.question_writers.few_shot import OURS, FewShotExample
from ragjury.question_writers.relevant_sentences import overlap, sentences, statements, topic
from ragjury.records import digest
from ragjury.text.segments import size

_ASK = "Statement: {}\nAnswer: {}\nQuestion: {}"
ANSWER = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".\n\n{}\n\n{}'
_STATE = (
    "Turn the question and its answer into one statement.\n\n"
    "Question: Why was the bridge closed?\nAnswer: corroded cables\n"
    "Statement: The bridge was closed because of corroded cables.\n\n"
    "Question: {}\nAnswer: {}\nStatement:"
)
_PROMPTS_AT_ONCE = 32
_SHOTS_AT_ONCE = 3
_LONGEST_SHOT = 400
_QUOTED = 0.8
_ON_TOPIC = 0.6
_EASY = 200
_FRAGMENT_SIZES = range(50, 400)
_ASIDE = re.compile(r" ?[(\[][^)\]]*[)\]]")
_BEFORE_A_PHRASE = re.compile(r" (?:in|by|for|with|to|as|on|from|at|through|via|because|is|are|was|were) ")
# FLAN-T5 falls back on these, whatever the sentence says.
_HABIT = re.compile(r"\b(?:most common|most likely|first|best)\b")


class T5Writer:
    batch = 32
    chat = None
    english_only = True

    def __init__(self, model: Seq2Seq, shots: Sequence[FewShotExample], seed: int) -> None:
        self.name = str(model.checkpoint)
        self._model, self._shots, self._seed = model, shots, seed
        self.signature = digest(self.name, _ASK, ANSWER, _STATE, seed, list(map(repr, shots)))

    def write(self, passages: Sequence[str]) -> list[Written]:
        chosen = {passage: self._sentences(passage) for passage in passages}
        found = self._drafts(list(dict.fromkeys(s for own in chosen.values() for s in own)))
        return [
            Written(passage, [found[s] for s in own] or ["the passage has no whole sentence"], lasting=True)
            for passage, own in chosen.items()
        ]

    def cost(self, passages: Sequence[str]) -> Usage:
        return Usage()

    def _sentences(self, passage: str) -> list[str]:
        """A small model loses its way in a long sentence, so those come last."""
        usable = statements(passage) or [s for s in sentences(passage) if size(s) in _FRAGMENT_SIZES]
        order = sorted(usable, key=lambda s: (size(s) > _EASY, digest(self._seed, s)))
        return order[:QUERIES_PER_PASSAGE]

    def _drafts(self, chosen: list[str]) -> dict[str, WrittenQuery | str]:
        """Each step overwrites the cause of failure for the sentences that reach it."""

        def step(prompts: dict[str, str], max_tokens: int, cause: str) -> dict[str, str]:
            found.update(dict.fromkeys(prompts, cause))
            order, replies = sorted(prompts, key=lambda s: len(prompts[s])), []
            for start in range(0, len(order), _PROMPTS_AT_ONCE):
                stop_if_cancelled()
                batch = [prompts[s] for s in order[start : start + _PROMPTS_AT_ONCE]]
                replies += self._model.write(batch, max_tokens)
            return {sentence: reply for sentence, reply in zip(order, replies, strict=True) if reply}

        found: dict[str, WrittenQuery | str] = dict.fromkeys(chosen, "the model cannot read this script")
        asking = {s: self._asking(s) for s in chosen if self._model.knows(s)}
        queries = step(asking, 32, "the query was cut off or empty")
        found.update(dict.fromkeys(queries, "the query strays from its sentence"))
        answering = {s: ANSWER.format(s, query) for s, query in queries.items() if _is_about(query, s)}
        gists = step(answering, 32, "the model could not answer its own query")
        gists = {
            s: g.rstrip(".") for s, g in gists.items() if overlap(g, s) >= _QUOTED > overlap(g, queries[s])
        }
        stated = step({s: _STATE.format(queries[s], gist) for s, gist in gists.items()}, 56, "")
        shown = [shot for shot in self._shots if shot.wrong]
        wrong = step({s: self._denying(s, queries[s], shown) for s in gists if shown}, 48, "")
        for sentence, gist in gists.items():
            answer = _sound(stated.get(sentence, ""), gist) or sentence
            found[sentence] = WrittenQuery(
                queries[sentence], answer, gist, _put(wrong.get(sentence, ""), answer, gist)
            )
        return found

    def _asking(self, sentence: str) -> str:
        shots = _some(self._shots, sentence) or OURS[:1]
        shown = (_ASK.format(shot.evidence, shot.gist or shot.answer, shot.query) for shot in shots)
        asked = _ASK.format(sentence, _target(sentence), "").strip()
        return "\n\n".join(["Turn the statement into a question.", *shown, asked])

    def _denying(self, sentence: str, query: str, shots: Sequence[FewShotExample]) -> str:
        form = "Text: {}\nQuestion: {}\nWrong answer: {}"
        shown = (form.format(s.evidence, s.query, s.wrong) for s in _some(shots, sentence))
        task = "Write a wrong answer, which contradicts the text."
        return "\n\n".join([task, *shown, form.format(sentence, query, "")])


def _target(sentence: str) -> str:
    """The closing phrase. Given no answer to aim at, a small model asks what the text does not say."""
    phrases = _BEFORE_A_PHRASE.split(_ASIDE.sub("", sentence).rstrip("."))
    return " ".join(phrases[-1].split()[-8:])


def _is_about(query: str, sentence: str) -> bool:
    habits = _HABIT.findall(query)
    return overlap(topic(query), sentence) >= _ON_TOPIC and all(habit in sentence.lower() for habit in habits)


def _some(shots: Sequence[FewShotExample], sentence: str) -> list[FewShotExample]:
    """A few at a time keep a prompt short, and each of them has its turn."""
    order = sorted(
        shots, key=lambda shot: (size(shot.evidence) > _LONGEST_SHOT, digest(sentence, shot.query))
    )
    return order[:_SHOTS_AT_ONCE]


def _sound(statement: str, gist: str) -> str:
    """The statement if it is a sentence that gives the answer, or else nothing."""
    if overlap(gist, statement) < _QUOTED or len(statement.split()) < len(gist.split()) + 2:
        return ""
    return _as_sentence(statement)


def _as_sentence(statement: str) -> str:
    return "" if "?" in statement else statement[0].upper() + statement[1:].rstrip(".") + "."


def _put(wrong: str, answer: str, gist: str) -> str:
    """A wrong answer in the words of the right one, so that its style does not give it away."""
    if not wrong or overlap(wrong, answer) >= _QUOTED:
        return ""
    if overlap(answer, wrong) >= 0.5:
        return _as_sentence(wrong)
    changed, made = re.subn(
        re.escape(gist), lambda _: wrong.rstrip("."), answer, count=1, flags=re.IGNORECASE
    )
    return changed if made else ""
