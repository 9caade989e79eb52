"""Scores files of replies against a benchmark, with no project and no model."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ragjury.formats.qa.benchmark import read_questions
from ragjury.formats.qa.predictions import read_predictions
from ragjury.qa.accuracy import Answers, ChoiceScores, score_marks
from ragjury.qa.choices.published_parser import read_as_published
from ragjury.qa.choices.strict_parser import read_choice
from ragjury.records import InputError
from ragjury.records.choices import ChosenOption, GradedAttempt, Key, Question

PARSERS: dict[str, Callable[[str, Mapping[str, str]], ChosenOption]] = {
    "strict": read_choice,
    "published": read_as_published,
}


def score_choices(
    benchmark: Any, predictions: Any, *, parser: str = "strict", baseline: str | None = None
) -> ChoiceScores:
    """Score replies to multiple-choice questions, with no project.

    Each of `benchmark` and `predictions` is a path, a DataFrame or a list of dicts.

    Runs are compared with the run `baseline`; by default, each with its model's chain of thought.
    """
    if parser not in PARSERS:
        raise InputError(f'There is no parser "{parser}". Choose {" or ".join(PARSERS)}.')
    notes: list[str] = []
    questions = read_questions(benchmark, notes)
    options, parse = {question.key: question.options for question in questions}, PARSERS[parser]
    runs = {
        run: dict.fromkeys(replies.failures, GradedAttempt(None))
        | {key: GradedAttempt(parse(text, options[key])) for key, text in replies.texts.items()}
        for run, replies in read_predictions(predictions, questions, notes).items()
    }
    return score_marks(answers_of(questions), runs, parser, baseline, notes)


def answers_of(questions: Iterable[Question]) -> Answers:
    answers: dict[str, dict[Key, str]] = {}
    for question in questions:
        answers.setdefault(question.set, {})[question.key] = question.answer
    return answers
