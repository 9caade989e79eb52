"""The questions that a run fixed, broke or left unparsed, and one question in full."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ragjury.qa.choices.strict_parser import reasoning_of
from ragjury.qa.replies_as_answers import query_id
from ragjury.records import InputError
from ragjury.records.choices import Attempt, Fault, GradedAttempt, Key, Question
from ragjury.records.snippets import Snippet
from ragjury.store import Transaction, answers, qa_replies
from ragjury.store import qa_questions as questions

QuestionKind = Literal["fixed", "broken", "unparsed", "failed", "right", "wrong"]
ReplyStatus = Literal["right", "wrong", "unparsed", "failed", "missing"]

_NOT_RIGHT = ("wrong", "unparsed")
_KINDS: dict[QuestionKind, Callable[[ReplyStatus, ReplyStatus], bool]] = {
    "fixed": lambda own, other: own == "right" and other in _NOT_RIGHT,
    "broken": lambda own, other: own in _NOT_RIGHT and other == "right",
    "unparsed": lambda own, _: own == "unparsed",
    "failed": lambda own, _: own == "failed",
    "right": lambda own, _: own == "right",
    "wrong": lambda own, _: own == "wrong",
}


@dataclass(frozen=True)
class QuestionPage:
    """`counts` has the number of questions of every kind."""

    counts: dict[QuestionKind, int]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class ShownSnippet:
    snippet: Snippet
    gold: bool


@dataclass(frozen=True)
class RunReply:
    """`query_id` is set if the run's system has this reply as an answer, which `Project.inspect` opens."""

    run: str
    verdict: ReplyStatus
    letter: str | None
    fault: Fault | None
    failure: str | None
    reply: str
    reasoning: str
    second: str | None
    steps: tuple[tuple[str, str], ...]
    snippets: tuple[ShownSnippet, ...]
    retrieved: int
    query_id: str | None


def question_page(
    transaction: Transaction,
    run: str,
    baseline: str | None,
    kind: QuestionKind,
    set_name: str | None,
    span: slice,
) -> QuestionPage:
    marks = qa_replies.marks(transaction)
    if unknown := [name for name in (run, baseline) if name is not None and name not in marks]:
        raise InputError(f'There is no run "{unknown[0]}".')
    if kind not in _KINDS:
        raise InputError(f'There are no "{kind}" questions. Choose among: {", ".join(_KINDS)}.')
    own, other = marks[run], marks[baseline] if baseline else {}
    verdicts = {
        key: (_verdict(own.get(key), right), _verdict(other.get(key), right))
        for name, rights in questions.answers(transaction).items()
        if set_name in (None, name)
        for key, right in rights.items()
    }
    found = {name: [key for key, pair in verdicts.items() if test(*pair)] for name, test in _KINDS.items()}
    counts = {name: len(keys) for name, keys in found.items()}
    return QuestionPage(counts, tuple(questions.load(transaction, found[kind][span])))


def run_reply(transaction: Transaction, run: str, key: Key) -> RunReply:
    if run not in qa_replies.runs(transaction) or not (found := questions.load(transaction, [key])):
        raise InputError(f'There is no run "{run}", or no question "{key[1]}" in the set "{key[0]}".')
    stored = qa_replies.load(transaction, run, [key]).get(key)
    attempt = stored or Attempt()
    mark = GradedAttempt(None if attempt.failure is not None else attempt.choice) if stored else None
    shown = qa_replies.snippets(transaction, attempt.snippets)
    is_answer = any(heading.system == run for heading in answers.headings(transaction, query_id(key)))
    return RunReply(
        run,
        _verdict(mark, found[0].answer),
        *attempt.choice,
        attempt.failure,
        attempt.reply,
        reasoning_of(attempt.reply),
        attempt.second,
        attempt.steps,
        tuple(
            ShownSnippet(shown[own], bool(shown[own].names & set(found[0].gold))) for own in attempt.snippets
        ),
        attempt.retrieved,
        query_id(key) if is_answer else None,
    )


def _verdict(mark: GradedAttempt | None, right: str) -> ReplyStatus:
    if mark is None or mark.choice is None:
        return "missing" if mark is None else "failed"
    return "unparsed" if mark.choice.letter is None else "right" if mark.choice.letter == right else "wrong"
