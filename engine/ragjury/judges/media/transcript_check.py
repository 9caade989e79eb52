"""Puts the words of media to a text judge: each modality alone, or several of them added up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ragjury.judges.media.claimed_modality import WORDS
from ragjury.judges.media.misheard_names import as_recognised
from ragjury.judges.media.segment_lookup import locate
from ragjury.judges.media.transcripts import Script, write_script
from ragjury.judges.media.word_substitutions import substitution
from ragjury.judges.protocol import Judge
from ragjury.judges.user_turns import is_user_source
from ragjury.judges.word_overlap import coverage, terms
from ragjury.records import Check, Modality, Source, Verdict

# With less of a claim's words than this, as across languages, they cannot tell which sentence it is.
_TELLING = 0.3


@dataclass(frozen=True, slots=True)
class TranscriptVerdict:
    """A text judge's verdict, with the file's own segments. `passage` is the text that it rests on."""

    verdict: Verdict
    passage: str


@dataclass(frozen=True, slots=True)
class TranscriptQuestion:
    check: Check
    scripts: dict[str, Script]


class TranscriptChecker:
    """Serves one batch, in which each source is written out once."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._scripts: dict[tuple[str, tuple[Modality, ...]], Script | None] = {}

    def script(self, source: Source, modalities: tuple[Modality, ...]) -> Script | None:
        if (source.digest, modalities) not in self._scripts:
            self._scripts[source.digest, modalities] = write_script(source, modalities)
        return self._scripts[source.digest, modalities]

    def question(
        self, check: Check, claim: str, sources: Sequence[Source], modalities: tuple[Modality, ...]
    ) -> TranscriptQuestion | None:
        """Ask `claim` of what the sources say in these modalities, by the check's rule.

        What the user said is read beside those words, and alone only where no source has any.
        """
        users = [source for source in sources if is_user_source(source)]
        others = [source for source in sources if not is_user_source(source)]
        scripts = [script for source in others if (script := self.script(source, modalities))]
        alone = users and "text" in modalities and not any(self.script(source, WORDS) for source in others)
        if not scripts and not alone:
            return None
        scripts += map(Script, users)
        if heard := "\n".join(script.source.text for script in scripts if script.recognised):
            claim = as_recognised(claim, heard)
        asked = Check.of(check.kind, claim, [script.source for script in scripts], check.rule, check.context)
        return TranscriptQuestion(asked, {script.source.digest: script for script in scripts})

    def read(self, questions: Sequence[TranscriptQuestion]) -> list[TranscriptVerdict]:
        verdicts = self._ask([question.check for question in questions])
        verdicts = self._pinpoint(questions, self._scrutinise(questions, verdicts))
        return [
            TranscriptVerdict(
                replace(verdict, segments=locate(question.check.claim, verdict.segments, question.scripts)),
                " ".join(span.text for span in verdict.segments),
            )
            for question, verdict in zip(questions, verdicts, strict=True)
        ]

    def _scrutinise(self, questions: Sequence[TranscriptQuestion], verdicts: list[Verdict]) -> list[Verdict]:
        """Ask again about a changed word with its neighbours alone, where the rest cannot carry it."""
        changes = {
            i: change
            for i, (question, verdict) in enumerate(zip(questions, verdicts, strict=True))
            if verdict.supported and all(question.scripts[s.source].pieces for s in verdict.segments)
            if (change := substitution(question.check.claim, " ".join(s.text for s in verdict.segments)))
        }
        checks = [Check.support(f"{a}.", [Source.from_text("", f"{b}.")], "any") for a, b in changes.values()]
        for (i, (claimed, given)), second in zip(changes.items(), self._ask(checks), strict=True):
            if second.supported is False:
                detail = f"The evidence has “{given}”, not “{claimed}”."
                verdicts[i] = replace(second, segments=verdicts[i].segments, detail=detail)
        return verdicts

    def _pinpoint(self, questions: Sequence[TranscriptQuestion], verdicts: list[Verdict]) -> list[Verdict]:
        """Where shared words do not show which of several sentences supports a claim, ask each alone."""
        alone = {
            (i, span): Check.of(
                asked.kind, asked.claim, [Source.from_text("", span.text)], "any", asked.context
            )
            for i, (asked, verdict) in enumerate(zip((q.check for q in questions), verdicts, strict=True))
            if verdict.supported and len(verdict.segments) > 1 and _shared(asked.claim, verdict) < _TELLING
            for span in verdict.segments
            if span.text.strip()
        }
        best: dict[int, float] = {}
        for (i, span), verdict in zip(alone, self._ask(list(alone.values())), strict=True):
            if verdict.supported and (verdict.probability or 0) > best.get(i, 0):
                best[i], verdicts[i] = verdict.probability or 0, replace(verdicts[i], segments=(span,))
        return verdicts

    def _ask(self, checks: Sequence[Check]) -> list[Verdict]:
        found = verdicts_on(checks, self._judge)
        return [found[check.id] for check in checks]


def verdicts_on(checks: Sequence[Check], judge: Judge) -> dict[str, Verdict]:
    """A verdict for each check's id. The judge is asked each once, and one that it leaves out has failed."""
    distinct = {check.id: check for check in checks}
    silent = {id: Verdict(id, "failed", detail="The judge gave no verdict.") for id in distinct}
    return silent | {v.check_id: v for v in (judge.judge(list(distinct.values())) if distinct else ())}


def _shared(claim: str, verdict: Verdict) -> float:
    return coverage(terms(claim), terms(" ".join(span.text for span in verdict.segments)).keys())
