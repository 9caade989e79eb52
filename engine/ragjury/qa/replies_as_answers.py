"""Makes a run's reasoning and snippets a system's answers and sources, for scoring, Inspect and the arena."""

from collections.abc import Mapping, Sequence

from ragjury.claims import parse_text
from ragjury.qa.choices.strict_parser import reasoning_of
from ragjury.records import Answer, Progress, Source, Watcher
from ragjury.records.choices import Attempt, Key, Question, Setup
from ragjury.records.snippets import Snippet
from ragjury.store import Database, answers, qa_questions, qa_replies

_BATCH = 500


def query_id(key: Key) -> str:
    return "/".join(key)


def publish(database: Database, names: Sequence[str], watch: Watcher) -> None:
    """Add the answers that these runs' systems lack. An error in place of a reply is no answer."""
    with database.read() as transaction:
        runs, marks = qa_replies.runs(transaction), qa_replies.marks(transaction)
        asked = {question.key: question for question in qa_questions.load(transaction)}
        held = {(heading.system, heading.query_id): heading for heading in answers.headings(transaction)}
    sound = [
        (name, key, mark.choice.letter)
        for name in names
        if runs[name][0].method != "moved"
        for key in asked
        if (mark := marks[name].get(key)) and mark.choice and mark.choice.fault != "error"
    ]
    old = ((held.get((name, query_id(key))), _columns(asked[key], letter)) for name, key, letter in sound)
    if corrected := {
        heading.id: columns for heading, columns in old if heading and heading.extras != columns
    }:
        with database.write() as transaction:
            answers.update_extras(transaction, corrected)
    lacking = [(name, key) for name, key, _ in sound if (name, query_id(key)) not in held]
    for start in range(0, len(lacking), _BATCH):
        watch(Progress("Adding the replies as answers", start, len(lacking)))
        batch = lacking[start : start + _BATCH]
        for name in dict.fromkeys(name for name, _ in batch):
            _add(database, runs[name][0], {key: asked[key] for run, key in batch if run == name})


def _add(database: Database, setup: Setup, asked: Mapping[Key, Question]) -> None:
    with database.read() as transaction:
        own = qa_replies.load(transaction, setup.name, asked)
        shown = qa_replies.snippets(
            transaction, (key for attempt in own.values() for key in attempt.snippets)
        )
    new = [_answer(setup.name, asked[key], own[key], shown) for key in asked if key in own]
    with database.write() as transaction:
        # Another process may have added them meanwhile.
        there = answers.query_ids(transaction, setup.name)
        answers.add(transaction, [answer for answer in new if answer.query_id not in there])


def _answer(system: str, question: Question, attempt: Attempt, shown: Mapping[str, Snippet]) -> Answer:
    """The choice is spelled out, since a letter claims nothing."""
    letter, snippets = attempt.choice.letter, [shown[key] for key in attempt.snippets]
    text = reasoning_of(attempt.reply)
    if letter:
        is_bare = len(text) <= len(question.options[letter]) + len("Answer: A. .")
        text = question.options[letter] if is_bare else f"{text}\n\n##Answer: {question.options[letter]}"
    text = text or attempt.reply
    sources = _sources(snippets)
    gold = (
        source.id for source, own in zip(sources, snippets, strict=True) if own.names & set(question.gold)
    )
    return Answer(
        system=system,
        query_id=query_id(question.key),
        query=question.text,
        text=text,
        sentences=parse_text(text, [source.id for source in sources]).sentences,
        sources=sources or None,
        extras=_columns(question, letter),
        relevant=tuple(gold) if question.gold and sources else None,
    )


def _sources(snippets: Sequence[Snippet]) -> tuple[Source, ...]:
    """An id that is a number, or another's too, gets its position: [1] must mean the first."""
    ids = [snippet.id for snippet in snippets]
    return tuple(
        Source.from_text(f"{id} ({at})" if id.isdecimal() or ids.count(id) > 1 else id, snippet.contents)
        for at, (id, snippet) in enumerate(zip(ids, snippets, strict=True), 1)
    )


def _columns(question: Question, letter: str | None) -> tuple[tuple[str, str], ...]:
    """Results can slice every metric by these."""
    outcome = "unparsed" if letter is None else "right" if letter == question.answer else "wrong"
    right = f"{question.answer}. {question.options[question.answer]}"
    return ("choice", outcome), ("right option", right), ("set", question.set)
