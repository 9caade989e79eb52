"""Writes someone's share of a session, and the widget to label it with, as one offline HTML file."""

import base64
import hashlib
import json
import math
import re
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from string import Template
from typing import Any

from ragjury.annotation.display.source_tables import layout_of
from ragjury.annotation.exchange import pack_media
from ragjury.annotation.labelling import sessions as goals
from ragjury.annotation.labelling import task_queue
from ragjury.formats.output_files import Output
from ragjury.records import InputError
from ragjury.records.remedies import Remedy
from ragjury.store import Database, sessions, sources

# Unless told otherwise, a pack takes a third of the session, within these bounds.
_FEWEST, _MOST = 20, 200
# What the media of a pack may take. A browser holds the whole page in memory.
DEFAULT_PACK_MB, _MOST_MB = 100, 400
_ENDINGS = (".html", ".htm")
_WIDGET = files("ragjury.annotation") / "widget"
_IMPORT = re.compile(r'^import [^;]* from "\./(.+)";\n', re.MULTILINE)


@dataclass(frozen=True)
class Pack:
    """`checks` are now held for the annotator, and `free` more could have been.

    Its media take `megabytes`. `notes` says if they left room for fewer checks than usual.
    """

    session: int
    annotator: str
    checks: int
    free: int
    megabytes: float = 0.0
    notes: tuple[str, ...] = ()


def write_pack(
    database: Database,
    output: Output,
    annotator: str,
    session_id: int | None,
    count: int | None,
    max_mb: float,
) -> Pack:
    """Checks of the person's earlier packs that have not come back are packed again: files get lost."""
    if output.ending(_ENDINGS) not in _ENDINGS:
        raise InputError(f"{output.name} is no pack. End the name in .html, or in .json for Label Studio.")
    if not 0 < max_mb <= _MOST_MB:
        raise InputError(
            f"The limit for a pack's media is above 0 and at most {_MOST_MB} MB, not {max_mb:g}."
        )
    if not annotator.strip():
        raise InputError(f"A pack is for one person. Give their name{Remedy.SEE_ANNOTATOR}.")
    batch = hold(database, annotator, session_id, count)
    try:
        with database.read() as transaction:
            evidence = sources.load(transaction, batch.passages)
        media = pack_media.load(batch.tasks, evidence, max_mb * pack_media.MB)
        if media.next_size and (count or not media.checks):
            raise InputError(_too_large(media, media.next_size, max_mb))
        packed = _first(batch, media.checks)
        output.write(_page(packed, media))
    except BaseException:
        hold_only(database, batch.annotator, ())
        raise
    notes = []
    if media.next_size:
        hold_only(database, batch.annotator, packed.tasks)
        notes.append(
            f"The media of only {media.checks} of {len(batch.tasks)} checks fit into {max_mb:g} MB. Raise "
            f"the limit{Remedy.SEE_MAX_MB}, or pack again when these labels have come back."
        )
    megabytes = round(media.size / pack_media.MB, 1)
    return Pack(batch.session, batch.annotator, media.checks, packed.free, megabytes, tuple(notes))


def hold(
    database: Database, annotator: str, session_id: int | None, count: int | None
) -> task_queue.TaskBatch:
    """Keep checks for someone who labels them elsewhere."""
    if count is not None and count < 1:
        raise InputError(f"A pack needs at least 1 check, not {count}.")
    with database.read() as transaction:
        session = goals.find(transaction, session_id)
        size = len(sessions.board(transaction, session.id, time.time()))
        size += goals.undrawn(transaction, session, size)
    if not session.open:
        raise InputError(f"Session {session.id} is closed. Reopen it, or start another.")
    batch = task_queue.take(database, session.id, annotator, count or default_count(size), (), packed=True)
    if not batch.tasks:
        raise InputError(
            f"Session {session.id} has no check left for {batch.annotator}: each is labelled, or with "
            "someone else."
        )
    return batch


def hold_only(database: Database, annotator: str, tasks: Sequence[task_queue.LabelTask]) -> None:
    """Of the checks last held for someone, put all but these back in the queue."""
    with database.write() as transaction:
        sessions.recall_last_pack(transaction, annotator)
        ids = [task.check_id for task in tasks]
        sessions.lease(transaction, annotator, ids, time.time() + task_queue.PACK_LEASE_S, packed=True)


def default_count(checks: int) -> int:
    return min(max(math.ceil(checks / 3), _FEWEST), _MOST)


def outstanding(database: Database) -> dict[str, int]:
    """For each person with a pack, the number of its checks whose labels have not come back."""
    with database.read() as transaction:
        boards = [sessions.board(transaction, id, time.time()) for id in sessions.load(transaction)]
    held = {
        (name, task.check_id)
        for board in boards
        for task in board
        for name in task.packers
        if name not in task.voters
    }
    return dict(sorted(Counter(name for name, _ in held).items()))


def for_widget(batch: task_queue.TaskBatch) -> dict[str, Any]:
    """A batch as the widget takes it. Why a source is unreadable is left out, since that can name a file."""
    passages = {
        digest: {"text": passage.text, "readable": passage.problem is None}
        | ({"media": passage.media} if passage.media else {})
        | ({"layout": layout} if (layout := layout_of(passage.text)) else {})
        | ({"user": True} if passage.user else {})
        for digest, passage in batch.passages.items()
    }
    return asdict(replace(batch, passages={})) | {"passages": passages}


def _too_large(media: pack_media.Cargo, needed: int, max_mb: float) -> str:
    megabytes = math.ceil(needed / pack_media.MB)
    ways = [
        *([f"pack only the first {media.checks}{Remedy.SEE_COUNT}"] if media.checks else []),
        *([f"raise the limit {Remedy.SEE_MOST_MB(most=_MOST_MB)}"] if megabytes <= _MOST_MB else []),
        "let them label on the Annotate page with a login",
    ]
    checks = f"{media.checks + 1} checks" if media.checks else "the first check"
    return (
        f"The media of {checks} take {megabytes} MB, and a pack's limit is {max_mb:g} MB. "
        f"You can {', or '.join(ways)}."
    )


def _first(batch: task_queue.TaskBatch, count: int) -> task_queue.TaskBatch:
    tasks = batch.tasks[:count]
    passages = {digest: batch.passages[digest] for task in tasks for digest in task.evidence}
    return replace(batch, tasks=tasks, passages=passages, free=batch.free + len(batch.tasks) - count)


def _page(batch: task_queue.TaskBatch, media: pack_media.Cargo) -> str:
    """It is all ASCII: a single emoji would make Python keep the media at four bytes a letter."""
    code = "\n".join(_modules("pack.js", {}).values())
    script = re.sub(r"[^\x00-\x7f]+", lambda match: json.dumps(match[0])[1:-1], code)
    style = "".join(_read(f"{name}.css") for name in ("pack", "widget", "battle", "player", "blocks"))
    data = json.dumps(for_widget(batch) | {"id": uuid.uuid4().hex})
    return Template(_read("pack.html")).substitute(
        policy=f"default-src 'none'; script-src {_allow(script)}; style-src {_allow(style)}; "
        "media-src blob:; img-src blob:; base-uri 'none'; form-action 'none'",
        script=script,
        style=style,
        files="".join(pack_media.elements(media)),
        # With no "<", the data can neither end its element nor open a comment.
        data=data.replace("<", "\\u003c"),
    )


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """The code of a module, after that of its imports. Joined, they share one scope: names must differ."""
    if name not in found:
        code = _read(name)
        for imported in _IMPORT.findall(code):
            _modules(imported, found)
        found[name] = re.sub(r"^export ", "", _IMPORT.sub("", code), flags=re.MULTILINE)
    return found


def _read(name: str) -> str:
    return (_WIDGET / name).read_text(encoding="utf-8")


def _allow(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
