"""The user's few-shot examples for ARES's criteria, which a project remembers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ragjury.formats.answers.ares import read_triples
from ragjury.formats.tables.reader import Table, path_of
from ragjury.judges import Judge, load_judge
from ragjury.judges.base import with_those_asked
from ragjury.judges.llm.endpoint_consent import takes_tokens
from ragjury.judges.llm.few_shot import from_json, shown, to_json
from ragjury.records import CRITERIA, InputError, ModelError, Triple
from ragjury.records.criteria import CRITERION_OF
from ragjury.store import Database, checks, known_judges

OURS = "default"
_SETTING = "examples"


def read_examples(table: Table) -> tuple[Triple, ...]:
    """The labelled rows of an ARES table. None at all stands for our own examples."""
    if str(path_of(table)) == OURS:
        return ()
    examples = tuple(triple for triple in read_triples(table) if triple.labels)
    if not examples:
        raise InputError(
            f"{path_of(table) or 'The table'}: no example has a label. Add a column such as "
            '"Context_Relevance_Label", with [[Yes]] or [[No]].'
        )
    return examples


def remembered(database: Database) -> tuple[Triple, ...]:
    with database.read() as transaction:
        return from_json(transaction.setting(_SETTING) or "[]")


def remember(database: Database, judge: Judge, examples: Sequence[Triple]) -> None:
    """Other examples give each of the project's LLMs another signature.

    Each keeps the verdicts that examples have no part in.
    """
    earlier, heirs = remembered(database), dict[str, str]()
    for rater in (judge, *_listed_llms(database)):
        teach(rater, earlier)
        before = {own.signature: own for own in with_those_asked(rater)}
        teach(rater, examples)
        heirs |= {was: own.signature for was, own in before.items() if own.signature != was}
    with database.write() as transaction:
        transaction.set_setting(_SETTING, to_json(examples))
        for was, now in heirs.items():
            checks.inherit(transaction, was, now, but=CRITERION_OF)
        listed = known_judges.names(transaction)
        known_judges.save_names(transaction, {spec: heirs.get(own, own) for spec, own in listed.items()})


def _listed_llms(database: Database) -> Iterator[Judge]:
    """Those that can still be loaded. That sends nothing."""
    with database.read() as transaction:
        specs = known_judges.names(transaction)
    for spec in filter(takes_tokens, specs):
        with suppress(ModelError):
            yield load_judge(spec)


def teach(judge: Judge, examples: Sequence[Triple]) -> str:
    """Give the examples to a judge that reads them, and say what becomes of them."""
    if (chat := judge.chat) is None:
        return "Only an LLM or a cascade reads examples. They are kept for when one is the judge."
    judge.show_examples(examples)
    counts = {criterion: len(shown(criterion, examples, chat.context)) for criterion in CRITERIA}
    listed = ", ".join(f"{count} for {criterion}" for criterion, count in counts.items())
    ours = "" if all(counts.values()) else " Where none is labelled or fits the prompt, it is shown ours."
    return f"Of your examples, the LLM is shown {listed}.{ours}"
