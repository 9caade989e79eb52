"""Makes one verdict of what each modality found, and notes where they disagree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ragjury.judges.media.claimed_modality import WORDS, ModalStatement
from ragjury.judges.media.transcript_check import TranscriptVerdict
from ragjury.judges.media.word_substitutions import exchanged, replaced
from ragjury.judges.user_turns import is_user_source
from ragjury.records import Check, Modality, Verdict

_NAMES: dict[Modality, str] = {
    "text": "the text",
    "speech": "the speech",
    "ocr": "the on-screen text",
    "frame": "the picture",
}
_LONGEST_QUOTE = 160


@dataclass
class ModalityVerdicts:
    """What is known of one check so far. `added` is the verdict on several modalities as one text."""

    check: Check
    statement: ModalStatement
    readings: dict[Modality, TranscriptVerdict] = field(default_factory=dict)
    added: Verdict | None = None
    picture: Verdict | None = None

    @property
    def heard(self) -> bool:
        return any(r.verdict.supported for m, r in self.readings.items() if m in self.statement.modalities)

    def doubt_the_user(self) -> None:
        """The user's words alone do not bear out a claim that a modality denies, or that is about one."""
        denied = any(reading.verdict.contradicted for reading in self.readings.values())
        specific = not set(WORDS) <= set(self.statement.modalities)
        for modality, reading in self.readings.items():
            if self._by_the_user(reading.verdict) and (denied or (specific and modality != "text")):
                refused = Verdict(self.check.id, "ok", False, 0.0, detail="Only the user says this.")
                self.readings[modality] = TranscriptVerdict(refused, "")

    def _by_the_user(self, verdict: Verdict) -> bool:
        users = {source.digest for source in self.check.evidence if is_user_source(source)}
        cited = {segment.source for segment in verdict.segments}
        return bool(verdict.supported and cited) and cited <= users

    def verdict(self) -> Verdict:
        found = _compared(self.statement.text, self.readings)
        if self.picture:
            found["frame"] = self.picture
        counted = {m: verdict for m, verdict in found.items() if m in self.statement.modalities}
        # Words are judged more reliably than a picture. Of two about as sure, speech tells the moment best.
        agreeing = sorted(
            (m for m in counted if counted[m].supported),
            key=lambda m: (m == "frame", -round(counted[m].probability or 0, 1)),
        )
        if agreeing:
            ways: list[Modality] = ["text" if self._by_the_user(counted[m]) else m for m in agreeing]
            return self._supported([counted[m] for m in agreeing], ways, found)
        if self.added and self.added.supported:
            return self._supported([self.added], [s.modality for s in self.added.segments], {})
        verdicts = [*counted.values(), *filter(None, [self.added])]
        # What could not be judged might have been the support.
        if failed := next((verdict for verdict in verdicts if verdict.status != "ok"), None):
            return Verdict(self.check.id, failed.status, detail=failed.detail)
        if not verdicts:
            return Verdict(self.check.id, "ok", False, 0.0, detail=self._nothing())
        closest = max(verdicts, key=lambda v: (v.contradicted, v.probability or 0))
        probability = max(verdict.probability or 0 for verdict in verdicts)
        return replace(closest, check_id=self.check.id, probability=probability, modalities=(), conflict=())

    def _supported(
        self, by: list[Verdict], modalities: list[Modality], found: Mapping[Modality, Verdict]
    ) -> Verdict:
        against = {m: v for m, v in found.items() if v.contradicted and not v.supported and v.segments}
        return Verdict(
            self.check.id,
            "ok",
            True,
            max(verdict.probability or 0 for verdict in by),
            tuple(segment for verdict in by for segment in verdict.segments),
            " ".join(_disagreement(modalities[0], m, verdict) for m, verdict in against.items())
            or by[0].detail,
            tuple(dict.fromkeys(modalities)),
            tuple(segment for verdict in against.values() for segment in verdict.segments),
        )

    def _nothing(self) -> str:
        indexes = [source.index for source in self.check.evidence if source.index]
        if not any(index.segments for index in indexes):
            return "Nothing is said, written or shown in the evidence."
        if missing := [m for m in ("speech", "ocr") if m in self.statement.modalities and self.readings]:
            return f"The claim is about {_NAMES[missing[0]]}, and the evidence has none."
        return "The evidence has no words, and this is not a claim that its pictures could settle."


def _compared(claim: str, readings: Mapping[Modality, TranscriptVerdict]) -> dict[Modality, Verdict]:
    """A passage that copies a supporting one, but for a word of the claim, denies the claim."""
    verdicts = {modality: reading.verdict for modality, reading in readings.items()}
    for modality, reading in readings.items():
        for one, support in readings.items():
            if one == modality or not verdicts[one].supported or reading.verdict.status != "ok":
                continue
            differs = exchanged if reading.verdict.supported else replaced
            if differs(claim, support.passage, reading.passage):
                verdicts[modality] = replace(reading.verdict, supported=False, contradicted=True)
    return verdicts


def _disagreement(supporting: Modality, denying: Modality, verdict: Verdict) -> str:
    opening = f"{_NAMES[supporting].capitalize()} supports this, but {_NAMES[denying]}"
    if denying == "frame":
        return f"{opening} seems to show otherwise. {verdict.detail}".strip()
    words = " ".join(" ".join(segment.text for segment in verdict.segments).split())
    quote = words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rstrip()}…"
    return f"{opening} says otherwise: “{quote}”"
