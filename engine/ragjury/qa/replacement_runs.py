"""A run that begins anew fills a successor, which takes its place only once it has the new replies."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ragjury.qa.run_import import ANEW, replied, require_free, supersede
from ragjury.records import InputError
from ragjury.records.choices import Key, Setup
from ragjury.records.remedies import Remedy
from ragjury.records.wording import count
from ragjury.store import Transaction, qa_replies


def successor(setup: Setup) -> Setup:
    return replace(setup, model=setup.model + ANEW)


def at_stake(transaction: Transaction, names: Collection[str], asked: set[Key]) -> list[str]:
    """A note on the replies that new ones to these questions would replace, if there are any."""
    marks = qa_replies.marks(transaction) if names else {}
    sizes = {name: size for name in names if (size := len(replied(marks.get(name, {})) & asked))}
    if not sizes:
        return []
    return [
        f"This replaces {count(sum(sizes.values()), 'stored reply', 'stored replies')}, of "
        f"{', '.join(sizes)}. They are deleted only once the new ones are in."
    ]


def require_replaceable(transaction: Transaction, signatures: Mapping[Setup, str], asked: set[Key]) -> None:
    """Replies that were made otherwise cannot stay beside the new ones, so each must be asked again."""
    require_free(transaction, [setup.name for setup in signatures])
    held, marks = qa_replies.runs(transaction), qa_replies.marks(transaction)
    for setup, signature in signatures.items():
        if (lost := replied(marks.get(setup.name, {})) - asked) and held[setup.name][1] != signature:
            raise InputError(
                f'The run "{setup.name}" was imported or made with other settings, and has replies to '
                f"{count(len(lost), 'question')} that this does not ask. Keep both {Remedy.WITH_TAG}, or "
                "remove that run first."
            )


def promote(transaction: Transaction, signatures: Mapping[Setup, str], asked: set[Key]) -> list[str]:
    """Put every successor in its run's place, or else none, and say why.

    They move together, so that a gain never sets a model's new replies against its old ones.
    """
    marks = qa_replies.marks(transaction)
    lacking = sum(
        new.choice is None
        and key in asked
        and bool((old := marks.get(setup.name, {}).get(key)) and old.choice)
        for setup in signatures
        for key, new in marks[successor(setup).name].items()
    )
    if lacking:
        return [
            f"The stored replies stay, since {lacking:,} of them got no new one. Any new replies wait in "
            f'runs marked "{ANEW.strip()}". Begin anew once more to ask only the rest; to do without those, '
            "remove the old runs first."
        ]
    for setup, signature in signatures.items():
        unasked = {
            key: own for key, own in qa_replies.load(transaction, setup.name).items() if key not in asked
        }
        new = qa_replies.load(transaction, successor(setup).name)
        new = {key: own for key, own in new.items() if own.failure is None or key not in unasked}
        supersede(transaction, setup, signature, unasked | new)
        qa_replies.remove_run(transaction, successor(setup).name)
    return []


def drop_empty(transaction: Transaction, setups: Iterable[Setup]) -> None:
    """Remove the successors that got no reply at all."""
    marks = qa_replies.marks(transaction)
    for name in (successor(setup).name for setup in setups):
        if not replied(marks.get(name, {})):
            qa_replies.remove_run(transaction, name)
