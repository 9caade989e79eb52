"""Adds questions and runs to a project without mixing them with others of the same name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.formats.limits import plain
from ragjury.qa.parsing import read_choice
from ragjury.qa.predictions import Replies
from ragjury.records import InputError
from ragjury.records.choices import Attempt, Question, Setup
from ragjury.records.snippets import gold_position
from ragjury.store import Transaction, answers, attempts, questions

IMPORTED = "imported"


def keep_questions(transaction: Transaction, new: Sequence[Question]) -> None:
    """A corrected answer, or other gold documents, take the place of the old. Replies stay valid."""
    held = {question.key: question for question in questions.load(transaction)}
    changed = []
    for question in map(_storable, new):
        old = held.get(question.key, question)
        if (old.text.split(), dict(old.options)) != (question.text.split(), dict(question.options)):
            raise InputError(
                f'The project has another question or other options as "{question.id}" of the set '
                f'"{question.set}". Give the new ones another "set", or use another project.'
            )
        if (question := replace(question, gold=question.gold or old.gold)) != held.get(question.key):
            changed.append(question)
    questions.save(transaction, changed)
    if moved := [new for new in changed if new.key in held and set(new.gold) != set(held[new.key].gold)]:
        _follow_gold(transaction, moved)


def _follow_gold(transaction: Transaction, changed: Sequence[Question]) -> None:
    """Find where each prompt had the new gold documents.

    What was retrieved is measured again by the next run.
    """
    gold = {question.key: question.gold for question in changed}
    questions.forget_finds(transaction, gold)
    for run in attempts.runs(transaction):
        own = attempts.load(transaction, run, gold)
        shown = attempts.snippets(transaction, (key for attempt in own.values() for key in attempt.snippets))
        places = {key: gold_position([shown[s] for s in one.snippets], gold[key]) for key, one in own.items()}
        attempts.set_gold_positions(transaction, run, places)


def claim(transaction: Transaction, runs: Mapping[Setup, str], overwrite: bool) -> None:
    """Take the names of runs with these signatures. With `overwrite`, their stored replies are dropped."""
    held, marks = attempts.runs(transaction), attempts.marks(transaction)
    systems = {heading.system for heading in answers.headings(transaction)}
    for setup, signature in runs.items():
        name = setup.name
        if name not in held and name in systems:
            raise InputError(
                f'The project already has a system "{name}". Remove it, or name the run otherwise.'
            )
        if name in held and (overwrite or held[name][1] != signature):
            if not overwrite and any(mark.choice for mark in marks[name].values()):
                raise taken(name, signature)
            drop(transaction, name, signature)
        attempts.add_run(transaction, setup, signature)


def drop(transaction: Transaction, name: str, signature: str | None = None) -> None:
    attempts.clear_run(transaction, name, signature)
    answers.remove(
        transaction, [heading.id for heading in answers.headings(transaction) if heading.system == name]
    )


def keep_replies(
    transaction: Transaction, asked: Sequence[Question], runs: Mapping[str, Replies], overwrite: bool
) -> None:
    options = {question.key: question.options for question in asked}
    claim(transaction, {Setup.named(name): IMPORTED for name in runs}, overwrite)
    for name, replies in runs.items():
        held, texts = attempts.load(transaction, name), {key: plain(t) for key, t in replies.texts.items()}
        if any(old.failure is None and texts.get(key, old.reply) != old.reply for key, old in held.items()):
            raise taken(name, IMPORTED)
        new = {key: Attempt(failure=why) for key, why in replies.failures.items()}
        new |= {key: Attempt(text, read_choice(text, options[key])) for key, text in texts.items()}
        attempts.save(transaction, name, new)


def taken(name: str, signature: str) -> InputError:
    if signature == IMPORTED:
        return InputError(
            f'The project already has a run "{name}" with other replies. Name these otherwise, or put them '
            "in its place with --replace."
        )
    return InputError(
        f'The project already has a run "{name}" that was imported, or made with another model, corpus or '
        "setting. Keep both with --tag NAME, or begin it anew with --replace."
    )


def _storable(question: Question) -> Question:
    """Half an emoji, which JSON may hold, cannot be stored."""
    return replace(question, text=plain(question.text), options=plain(question.options))
