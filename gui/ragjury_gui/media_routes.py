"""Serves the open project's recordings, images and PDFs: by digest, and never by a path or under a name."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.responses import FileResponse, PlainTextResponse, Response

from ragjury import RagjuryError
from ragjury.media.files import Unreadable
from ragjury.media.frames_and_ocr import frame_file
from ragjury.media.metadata_removal import blind
from ragjury.media.playable import playable
from ragjury.records import Media, Segment, Source
from ragjury.records.remedies import worded_by
from ragjury_gui.access import User
from ragjury_gui.sign_in import USER
from ragjury_gui.wording import PAGE_WORDING, explain
from ragjury_gui.workspace import Workspace

logger = logging.getLogger(__name__)

# A browser has only six connections to a host, so none is held for the whole of a long copy.
PATIENCE_S = 4.0
Copier = Callable[[Media], tuple[Path, str]]


class _Copies:
    """Finds or makes each playable file in a thread that outlives the request."""

    def __init__(self) -> None:
        self._under_way: dict[tuple[str, Copier], Future[tuple[Path, str]]] = {}
        self._lock = threading.Lock()

    def get(self, media: Media, copy: Copier) -> tuple[Path, str] | None:
        """None while it is still being made."""
        with self._lock:
            future = self._under_way.get((media.content, copy))
            if future is None or future.done():
                future = self._under_way[media.content, copy] = Future()
                threading.Thread(target=self._make, args=(media, copy, future), daemon=True).start()
        return future.result() if wait([future], PATIENCE_S).done else None

    def _make(self, media: Media, copy: Copier, future: Future[tuple[Path, str]]) -> None:
        try:
            future.set_result(copy(media))
        except Exception as error:
            future.set_exception(error)


def media_routes(workspace: Workspace) -> APIRouter:
    router, copies = APIRouter(), _Copies()

    def allowed(digest: str, user: User) -> Source | None:
        project, duel = workspace.project, workspace.asker.duel
        if user.owner and duel and (asked := duel.source(digest)):
            return asked
        return (
            project.source(digest) if user.owner or project.labels.may_see(user.name or "", digest) else None
        )

    @router.get("/media/{digest}")
    def file(digest: str, request: Request, labelling: bool = False) -> Response:
        """Only the owner gets a file's own tags, and not while `labelling`."""
        try:
            source = allowed(digest, request.scope[USER])
            if source is None or source.media is None:
                return _absent()
            as_it_is = request.scope[USER].owner and not labelling
            found = copies.get(source.media, playable if as_it_is else blind)
        except Exception as error:
            return _failure(error, request.scope[USER])
        if found is None:
            return PlainTextResponse("", 503, {"Retry-After": "1"})
        return FileResponse(found[0], media_type=found[1])

    @router.get("/media/{digest}/frame")
    def frame(digest: str, request: Request, at: float = 0, page: int | None = None) -> Response:
        try:
            source = allowed(digest, request.scope[USER])
            shown = _frame(source, at, page) if source else None
            if source is None or source.media is None or shown is None:
                return _absent()
            return FileResponse(frame_file(source.media, shown), media_type="image/jpeg")
        except Exception as error:
            return _failure(error, request.scope[USER])

    return router


def _frame(source: Source, at: float, page: int | None) -> Segment | None:
    """The indexed frame that stands for that moment or page. No request makes the server draw others."""
    segments = source.index.segments if source.index else ()
    frames = [s for s in segments if s.modality == "frame" and s.page == page]
    return next((s for s in reversed(frames) if s.start <= at + 0.001), frames[0] if frames else None)


def _absent() -> Response:
    """The same for what does not exist and for what is someone else's."""
    return PlainTextResponse("It is not among the sources that you can see in the open project.", 404)


def _failure(error: Exception, user: User) -> Response:
    if not isinstance(error, RagjuryError):
        logger.error("Serving media failed", exc_info=error)
    status = 410 if isinstance(error, Unreadable) else 500
    if not user.owner:  # Other messages can name folders, and their advice is for the owner.
        cause = str(error).partition(";")[0] if isinstance(error, Unreadable) else "the server cannot read it"
        return PlainTextResponse(f"{_sentence(cause)} Tell the project's owner.", status)
    with worded_by(PAGE_WORDING):
        return PlainTextResponse(_sentence(explain(error)), status)


def _sentence(cause: str) -> str:
    return f"{cause[:1].upper()}{cause[1:].rstrip('.')}."
