"""The queries that should be refused, because their reference is itself a refusal."""

from collections.abc import Collection

from ragjury.claims.decomposition import decompose
from ragjury.claims.small_talk import denies
from ragjury.records import Sentence
from ragjury.store import Database, answer_pairs
from ragjury.text.sentences import sentence_spans


def unanswerable(database: Database, answers: Collection[int]) -> set[int]:
    """Those of the answers whose reference says that there is no answer, and makes no claim."""
    if not answers:
        return set()
    with database.read() as transaction:
        references = answer_pairs.references(transaction, answers)
    return {
        id
        for id, query, text in references
        if denies(text) and not decompose([Sentence(text[a:b]) for a, b in sentence_spans(text)], query)
    }
