"""Random draws. Their lists and keys never change; only their extent grows."""

import json
from dataclasses import replace

from ragjury.records import Draw
from ragjury.store.database import Transaction
from ragjury.store.label_imports import UNDONE

# A draw goes with its import, unless it was made by chance and a session here has gone on with it.
IN_FORCE = f"""(
    SELECT * FROM draws WHERE (retired_by IS NULL OR retired_by IN {UNDONE})
        AND (coalesce(import_id, 0) NOT IN {UNDONE} OR given = 0 AND id IN (SELECT draw FROM tasks))
)"""
_IMPORTED_TASKS = f"(SELECT * FROM imported_tasks WHERE import_id NOT IN {UNDONE})"


def save(transaction: Transaction, draw: Draw, import_id: int | None = None) -> Draw:
    """Store a new draw, whose id is 0, or the extent of a stored one."""
    if draw.id:
        transaction.rows("UPDATE draws SET extent = $extent WHERE id = $id", extent=draw.extent, id=draw.id)
        return draw
    ((id,),) = transaction.rows("SELECT coalesce(max(id), 0) + 1 FROM draws")
    head = {name: getattr(draw, name) for name in ("system", "metric", "seed", "budget", "extent", "given")}
    transaction.insert("draws", [{"id": id, "import_id": import_id, **head}])
    rows = (
        {"draw": id, "position": position, "check_id": check, "share": share, "key": key}
        for position, (check, share, key) in enumerate(zip(draw.checks, draw.shares, draw.keys, strict=True))
    )
    transaction.insert("drawn", rows)
    return replace(draw, id=id)


def load(transaction: Transaction, system: str, metric: str) -> list[Draw]:
    rows = transaction.rows(
        f"""SELECT id, seed, list(check_id ORDER BY position), list(share ORDER BY position),
                list(key ORDER BY position), budget, greatest(extent, opened), given
            FROM {IN_FORCE} JOIN drawn ON draw = id
            LEFT JOIN (SELECT draw AS id, max(extent) AS opened FROM {_IMPORTED_TASKS} GROUP BY id) USING (id)
            WHERE system = $system AND metric = $metric
            GROUP BY id, seed, budget, extent, opened, given ORDER BY id""",
        system=system,
        metric=metric,
    )
    return [
        Draw(id, system, metric, seed, tuple(checks), tuple(shares), tuple(keys), *counts)
        for id, seed, checks, shares, keys, *counts in rows
    ]


def scores(transaction: Transaction) -> set[tuple[str, str]]:
    """The (system, metric) pairs that have a draw."""
    return set(transaction.rows(f"SELECT system, metric FROM {IN_FORCE}"))


def retire(transaction: Transaction, ids: list[int], import_id: int) -> None:
    """Put draws out of force for as long as an import stands."""
    transaction.rows(
        "UPDATE draws SET retired_by = $by WHERE id IN (SELECT unnest($ids::JSON::INTEGER[]))",
        ids=ids,
        by=import_id,
    )


def add_imported_tasks(
    transaction: Transaction, import_id: int, draw: int, extent: int, checks: list[str]
) -> None:
    """Note that another project's sessions opened a draw to `extent`, and asked these of its checks."""
    row = {"import_id": import_id, "draw": draw, "extent": extent, "checks": json.dumps(checks)}
    transaction.insert("imported_tasks", [row])


def asked(transaction: Transaction) -> set[tuple[int, str]]:
    """The (draw, check) pairs that a session put to annotators on that draw's behalf."""
    elsewhere = f"SELECT draw, unnest(checks::JSON::VARCHAR[]) FROM {_IMPORTED_TASKS}"
    return set(transaction.rows(f"SELECT draw, check_id FROM tasks UNION ALL {elsewhere}"))
