"""A few facts of every answer's body, found without loading it."""

from ragjury.store.database import Transaction


def load(transaction: Transaction) -> dict[int, tuple[int, str]]:
    """By id, the characters of an answer's text, and a hash of its reference's."""
    rows = transaction.rows(
        """SELECT id, length(json_extract_string(body, '$.text')),
           md5(coalesce(json_extract_string(body, '$.reference.text'), '')) FROM answers"""
    )
    return {id: (length, reference) for id, length, reference in rows}


def reference_systems(transaction: Transaction) -> list[str]:
    """The systems whose answers are their own references, wherever they have one."""
    rows = transaction.rows(
        """SELECT system FROM answers GROUP BY system
           HAVING bool_and((body->>'$.text') = (body->>'$.reference.text')) ORDER BY system"""
    )
    return [system for (system,) in rows]
