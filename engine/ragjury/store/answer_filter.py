"""Lets any reader of the store see only some of the answers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ragjury.store.database import Transaction

_KEYS = {"answers": "id", "plans": "answer", "terms": "answer"}


@contextmanager
def narrowed(transaction: Transaction, ids: Iterable[int] | None) -> Iterator[None]:
    """Hide the other answers and their terms, behind views that only this connection has. None hides none."""
    if ids is None:
        yield
        return
    transaction.rows("CREATE TEMP TABLE chosen AS SELECT unnest($ids::JSON::BIGINT[]) AS id", ids=set(ids))
    for table, key in _KEYS.items():
        transaction.rows(
            f"CREATE TEMP VIEW {table} AS FROM project.main.{table} WHERE {key} IN (SELECT id FROM chosen)"
        )
    yield
    for table in _KEYS:
        transaction.rows(f"DROP VIEW temp.main.{table}")
    transaction.rows("DROP TABLE chosen")
