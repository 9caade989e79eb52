"""What judges and reads evidence with no project."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ragjury import jobs
from ragjury.formats.claim_rows import read_claims
from ragjury.jobs.usage import RunEstimate, UsageRecord, caveats, destinations
from ragjury.judges import TextJudge, load_judge
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import Progress
from ragjury.records.checks import EXCERPTED
from ragjury.scoring.file_segments import Segmentation, segment_file
from ragjury.scoring.project_folder import PathLike
from ragjury.scoring.standalone_verification import Verification, questions, verify_claims


def verify(
    claims: PathLike | Sequence[Mapping[str, Any]],
    *,
    judge: str | TextJudge | None = None,
    transcribe: bool = False,
    whisper: str | None = None,
    progress: Callable[[Progress], None] | None = None,
    receipt: UsageRecord | None = None,
) -> Verification:
    """Judge rows of `claim` and `evidence`, from a file or from a list of dicts.

    A row may have a `label`, and the `query` and `history` that the claim replies to.
    """
    notes: list[str] = []
    rows = read_claims(Path(claims) if isinstance(claims, str | os.PathLike) else claims, notes)
    rater = load_judge(judge)
    notes += rater.notes

    def forecast() -> RunEstimate:
        distinct = list({check.id: check for check in asked}.values())
        usage = rater.cost(distinct)
        return RunEstimate(len(distinct), usage, destinations([rater]), notes=caveats([rater]))

    with jobs.monitor(progress, record=receipt) as watch:
        asked = questions(rows, notes, SpeechOptions(transcribe, whisper), watch)
        watch.will_use([rater], forecast)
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
    return segment_file(Path(file), given, SpeechOptions(transcribe, whisper), jobs.Monitor(progress))
