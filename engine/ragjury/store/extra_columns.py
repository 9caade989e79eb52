"""Changes an answer's extra columns in place, so that its claims and scores stay as they are."""

import json
from collections.abc import Mapping

from ragjury.store.database import Transaction


def update(transaction: Transaction, extras: Mapping[int, tuple[tuple[str, str], ...]]) -> None:
    if extras:
        transaction.rows(
            """UPDATE answers SET extras = pair[2] FROM (SELECT unnest($pairs::JSON::VARCHAR[][]) AS pair)
               WHERE id = pair[1]::BIGINT""",
            pairs=[(str(id), json.dumps(own, ensure_ascii=False)) for id, own in extras.items()],
        )
