"""Reads back what an annotator's clicks left in the store."""

from ragjury.annotation.labelling.label_validation import annotator_name
from ragjury.records import VOTES
from ragjury.store import labels, sessions


def given_by(project_labels, annotator, session):
    """The annotator's votes in a session, oldest first."""
    with project_labels._database.read() as transaction:
        name = annotator_name(transaction, annotator)
        found = labels.current(transaction, sessions.task_checks(transaction, session))
    return [label for label in found if label.annotator == name and label.origin in VOTES]
