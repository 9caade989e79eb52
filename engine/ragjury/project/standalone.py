"""What judges and reads evidence with no project."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ragjury.annotation.api import PathLike
from ragjury.formats import read_claims
from ragjury.jobs.usage import Forecast, Receipt, caveats, destinations, sending
from ragjury.judges import TextJudge, load_judge
from ragjury.judges.llm.destinations import Destination
from ragjury.media.segment_index import Hearing
from ragjury.records import Progress
from ragjury.records.checks import EXCERPTED
from ragjury.scoring.file_segments import Segmentation, segment_file
from ragjury.scoring.project_folder import watcher
from ragjury.scoring.verification import Verification, questions, verify_claims


def verify(
    claims: PathLike | Sequence[Mapping[str, Any]],
    *,
    judge: str | TextJudge | None = None,
    transcribe: bool = False,
    whisper: str | None = None,
    progress: Callable[[Progress], None] | None = None,
    receipt: Receipt | None = None,
) -> Verification:
    """Judge rows of `claim` and `evidence`, from a file or from a list of dicts.

    A row may have a `label`, and the `query` and `history` that the claim replies to.
    """
    notes: list[str] = []
    rows = read_claims(Path(claims) if isinstance(claims, str | os.PathLike) else claims, notes)
    rater = load_judge(judge)
    notes += rater.notes
    if endpoint := Destination.of(rater):
        endpoint.allow()
    watch = watcher(progress, None)
    asked = questions(rows, notes, Hearing(transcribe, whisper), watch)

    def forecast() -> Forecast:
        distinct = list({check.id: check for check in asked}.values())
        usage = rater.cost(distinct)
        return Forecast(len(distinct), usage, destinations([rater]), notes=caveats([rater]))

    with sending([rater], forecast, receipt, None):
        result = verify_claims(rows, asked, rater, notes, watch)
    if receipt:
        receipt.excerpted = sum(EXCERPTED in verdict.detail for verdict in result.verdicts)
    return result


def segments(
    file: PathLike,
    *,
    transcript: PathLike | None = None,
    transcribe: bool = False,
    whisper: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Segmentation:
    """The speech, on-screen text and frames of a recording, an image or a PDF; the sentences of a text."""
    given = Path(transcript) if transcript else None
    return segment_file(Path(file), given, Hearing(transcribe, whisper), watcher(progress, None))
