"""Frozen data types that every layer shares."""

from ragjury.records.answers import Answer, Claim, Nugget, Reference, Sentence
from ragjury.records.battles import BATTLE, Battle, Vote
from ragjury.records.checks import Check, Rule, Status, Verdict
from ragjury.records.criteria import CRITERIA, Criterion, Triple
from ragjury.records.errors import InputError, ModelError, RagjuryError, StoreError
from ragjury.records.hashing import digest
from ragjury.records.labels import VOTES, Draw, Label, LabelSubject, Origin, Session
from ragjury.records.progress import Cancelled, Progress, Watcher
from ragjury.records.sources import Index, Media, MediaKind, Modality, Segment, Source, Span

__all__ = [
    "BATTLE",
    "CRITERIA",
    "VOTES",
    "Answer",
    "Battle",
    "Cancelled",
    "Check",
    "Claim",
    "Criterion",
    "Draw",
    "Index",
    "InputError",
    "Label",
    "LabelSubject",
    "Media",
    "MediaKind",
    "Modality",
    "ModelError",
    "Nugget",
    "Origin",
    "Progress",
    "RagjuryError",
    "Reference",
    "Rule",
    "Segment",
    "Sentence",
    "Session",
    "Source",
    "Span",
    "Status",
    "StoreError",
    "Triple",
    "Verdict",
    "Vote",
    "Watcher",
    "digest",
]
