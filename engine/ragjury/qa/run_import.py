"""Adds questions and runs to a project without mixing them with others of the same name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ragjury.formats.qa.replies import Replies
from ragjury.formats.tables.size_limits import plain
from ragjury.qa.choices.strict_parser import read_choice
from ragjury.qa.replies_as_answers import query_id
from ragjury.records import InputError
from ragjury.records.choices import Attempt, GradedAttempt, Key, Question, Setup
from ragjury.records.remedies import Remedy
from ragjury.records.snippets import gold_position
from ragjury.records.wording import count
from ragjury.store import Transaction, answers, qa_questions, qa_replies

IMPORTED = "imported"
ANEW = " (anew)"
_NAMED = 3


def keep_questions(transaction: Transaction, new: Sequence[Question]) -> list[str]:
    """A corrected answer, or other gold documents, take the place of the old. Replies stay valid.

    Return notes for the user.
    """
    held = {question.key: question for question in qa_questions.load(transaction)}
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
    notes = corrections(transaction, changed)
    qa_questions.save(transaction, changed)
    if moved := [new for new in changed if new.key in held and set(new.gold) != set(held[new.key].gold)]:
        _follow_gold(transaction, moved)
    return notes


def corrections(transaction: Transaction, new: Sequence[Question]) -> list[str]:
    """A note on the stored questions to which these give another right option, if there are any."""
    rights = qa_questions.answers(transaction)
    changes = [
        f'"{question.id}" from {old} to {question.answer}'
        for question in new
        if (old := rights.get(question.set, {}).get(question.key, question.answer)) != question.answer
    ]
    if not changes:
        return []
    return [
        f"This changes the right option of {count(len(changes), 'stored question')}, for every run: "
        f"{', '.join(changes[:_NAMED])}{', …' * (len(changes) > _NAMED)}."
    ]


def _follow_gold(transaction: Transaction, changed: Sequence[Question]) -> None:
    """Find where each prompt had the new gold documents.

    What was retrieved is measured again by the next run.
    """
    gold = {question.key: question.gold for question in changed}
    qa_questions.forget_finds(transaction, gold)
    for run in qa_replies.runs(transaction):
        own = qa_replies.load(transaction, run, gold)
        shown = qa_replies.snippets(
            transaction, (key for attempt in own.values() for key in attempt.snippets)
        )
        places = {key: gold_position([shown[s] for s in one.snippets], gold[key]) for key, one in own.items()}
        qa_replies.set_gold_positions(transaction, run, places)


def claim(transaction: Transaction, runs: Mapping[Setup, str]) -> None:
    """Take the names of runs with these signatures."""
    held, marks = qa_replies.runs(transaction), qa_replies.marks(transaction)
    require_free(transaction, [setup.name for setup in runs])
    for setup, signature in runs.items():
        name = setup.name
        if name in held and held[name][1] != signature:
            if replied(marks[name]):
                raise taken(name, signature)
            qa_replies.remove_run(transaction, name)
        qa_replies.add_run(transaction, setup, signature)


def require_free(transaction: Transaction, names: Iterable[str]) -> None:
    others = {heading.system for heading in answers.headings(transaction)} - set(qa_replies.runs(transaction))
    if name := next((name for name in names if name in others), None):
        raise InputError(f'The project already has a system "{name}". Remove it, or name the run otherwise.')


def replied(marks: Mapping[Key, GradedAttempt]) -> set[Key]:
    return {key for key, mark in marks.items() if mark.choice}


def drop(transaction: Transaction, name: str) -> None:
    _unpublish(transaction, name, qa_replies.marks(transaction)[name])
    qa_replies.remove_run(transaction, name)


def keep_replies(
    transaction: Transaction, asked: Sequence[Question], runs: Mapping[str, Replies], overwrite: bool
) -> None:
    options = {question.key: question.options for question in asked}
    if overwrite:
        require_free(transaction, runs)
    else:
        claim(transaction, {Setup.named(name): IMPORTED for name in runs})
    for name, replies in runs.items():
        held = {key: old for key, old in qa_replies.load(transaction, name).items() if old.failure is None}
        texts = {key: plain(text) for key, text in replies.texts.items()}
        new = {key: Attempt(failure=why) for key, why in replies.failures.items()}
        new |= {key: Attempt(text, read_choice(text, options[key])) for key, text in texts.items()}
        if not overwrite:
            if any(texts.get(key, old.reply) != old.reply for key, old in held.items()):
                raise taken(name, IMPORTED)
            qa_replies.save(transaction, name, new)
        elif lost := held.keys() - texts.keys():
            raise InputError(
                f'The run "{name}" has replies to {count(len(lost), "question")} that these lack, such as '
                f'"{min(lost)[1]}". Nothing was replaced. Add those, or remove the run first.'
            )
        else:
            supersede(transaction, Setup.named(name), IMPORTED, new)


def supersede(transaction: Transaction, setup: Setup, signature: str, new: Mapping[Key, Attempt]) -> None:
    """The run keeps its place, and an unchanged reply keeps its answer, with its scores and battles."""
    changed = (
        key
        for key, old in qa_replies.load(transaction, setup.name).items()
        if not (own := new.get(key))
        or (own.reply, own.choice, own.snippets) != (old.reply, old.choice, old.snippets)
    )
    _unpublish(transaction, setup.name, changed)
    qa_replies.add_run(transaction, setup, signature)
    qa_replies.clear_run(transaction, setup.name, signature)
    qa_replies.save(transaction, setup.name, new)


def _unpublish(transaction: Transaction, name: str, keys: Iterable[Key]) -> None:
    ids = set(map(query_id, keys))
    own = (h.id for h in answers.headings(transaction) if h.system == name and h.query_id in ids)
    answers.remove(transaction, own)


def taken(name: str, signature: str) -> InputError:
    if ANEW in name:
        return InputError(f'The run "{name}" was begun with other settings. Use those, or remove it first.')
    if signature == IMPORTED:
        return InputError(
            f'The project already has a run "{name}" with other replies. Name these otherwise, or '
            f"{Remedy.REPLACE_RUNS}."
        )
    return InputError(
        f'The project already has a run "{name}" that was imported, or made with another model, corpus or '
        f"setting. Keep both {Remedy.WITH_TAG}, or {Remedy.BEGIN_ANEW}."
    )


def _storable(question: Question) -> Question:
    """Half an emoji, which JSON may hold, cannot be stored."""
    return replace(question, text=plain(question.text), options=plain(question.options))
