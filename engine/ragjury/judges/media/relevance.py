"""Whether a recording, an image or a PDF bears on a query: by its words, and failing that by its pictures."""

from collections.abc import Sequence
from dataclasses import replace

from ragjury.judges.llm.vision_chat import ChatViewer
from ragjury.judges.media import frame_selection
from ragjury.judges.media.claimed_modality import WORDS
from ragjury.judges.media.local_viewer import LocalViewer
from ragjury.judges.media.segment_lookup import locate
from ragjury.judges.media.transcript_check import verdicts_on
from ragjury.judges.media.transcripts import write_script
from ragjury.judges.protocol import Judge, Viewer
from ragjury.media.files import Unreadable
from ragjury.records import Check, Source, Verdict

_MOST_FRAMES = 6
# For each kind that pictures can settle, what a model that sees is asked to find true of them.
_SHOWN = {
    "source_relevance": "Something here helps to answer the query",
    "answer_relevance": "Something here helps to answer the query",
    "context_relevance": "What is shown here is enough to answer the query",
}
_NO_WORDS = Source.from_text("", "(The sources have no words.)")


def media_relevance(checks: Sequence[Check], judge: Judge, viewer: Viewer) -> list[Verdict]:
    scripts = {
        check.id: {s.source.digest: s for source in check.evidence if (s := write_script(source, WORDS))}
        for check in checks
    }
    asked = {c.id: _about(c, [s.source for s in scripts[c.id].values()]) for c in checks if scripts[c.id]}
    # An answer can address its query whatever the sources hold.
    wordless = [c for c in checks if c.kind == "grounded_relevance" and not scripts[c.id]]
    asked |= {check.id: _about(check, [_NO_WORDS]) for check in wordless}
    heard = verdicts_on(list(asked.values()), judge)
    verdicts = []
    for check in checks:
        found = []
        if check.id in asked:
            verdict = heard[asked[check.id].id]
            segments = locate(check.claim, verdict.segments, scripts[check.id]) if scripts[check.id] else ()
            found.append(replace(verdict, segments=segments))
        unsettled = check.kind in _SHOWN and not (found and found[0].supported)
        if unsettled and (shots := frame_selection.shots_of(check.evidence)):
            found.append(
                _seen(check, frame_selection.candidates("", shots, (), None)[:_MOST_FRAMES], judge, viewer)
            )
        # What could not be judged might have been relevant.
        best = max(
            found,
            key=lambda verdict: (bool(verdict.supported), verdict.status != "ok", verdict.probability or 0),
            default=Verdict("", "ok", False, 0.0, detail="Nothing is said, written or shown in it."),
        )
        ways = tuple(dict.fromkeys(segment.modality for segment in best.segments if best.supported))
        verdicts.append(replace(best, check_id=check.id, modalities=ways))
    return verdicts


def _seen(check: Check, shots: Sequence[frame_selection.VideoShot], judge: Judge, viewer: Viewer) -> Verdict:
    """The local picture model is too small to weigh a query, so the judge reads its descriptions."""
    try:
        if isinstance(viewer, ChatViewer) and not viewer.sees:
            viewer = viewer.fallback
        files = [shot.file for shot in shots]
        if isinstance(viewer, LocalViewer):
            told = [_about(check, [Source.from_text("", text)]) for text in viewer.describe(files)]
            found = verdicts_on([one for one in told if one.evidence], judge)
            place = max(range(len(told)), key=lambda i: getattr(found.get(told[i].id), "probability", 0) or 0)
            verdict = found.get(told[place].id) or Verdict("", "failed", detail="No frame was described.")
        else:
            sight = viewer.view(f"{_SHOWN[check.kind]}: {check.claim}", files)
            if sight.probability is None:
                return Verdict("", "failed", detail=sight.detail)
            place = sight.frame
            verdict = Verdict("", "ok", sight.probability >= 0.5, sight.probability, detail=sight.detail)
    except (Unreadable, RuntimeError, ValueError) as cause:
        return Verdict("", "failed", detail=f"Its pictures could not be judged: {cause}"[:200])
    return replace(verdict, segments=(replace(shots[place].segment, source=shots[place].source.digest),))


def _about(check: Check, texts: Sequence[Source]) -> Check:
    return Check.of(check.kind, check.claim, texts, "together", check.context)
