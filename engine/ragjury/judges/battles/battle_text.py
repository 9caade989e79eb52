"""What a judge of battles reads: an answer without its thinking, and any source as words."""

from ragjury.claims.markdown import blank_thinking
from ragjury.records import Answer, Segment, Source

_MODALITIES = {"speech": "said", "ocr": "written", "frame": "seen"}


def shown_text(answer: Answer) -> str:
    return blank_thinking(answer.text)[0].strip()


def source_text(source: Source, marked: bool = False) -> str:
    """Media give what was heard and read in them; if `marked`, each piece says how, and when or where."""
    if source.media is None:
        return source.text
    start, end = source.media.clip or (0, float("inf"))
    captions = (s for s in source.media.captions if s.start <= end and s.end >= start)
    segments = [s for s in (source.index.segments if source.index else captions) if s.text.strip()]
    return "\n\n".join(f"({_place(s, source.media.timed)}) {s.text}" if marked else s.text for s in segments)


def _place(segment: Segment, timed: bool) -> str:
    if segment.page is not None:
        return f"page {segment.page}"
    how = _MODALITIES.get(segment.modality, "written")
    minutes, seconds = divmod(int(segment.start), 60)
    return f"{how} at {minutes}:{seconds:02}" if timed else how
