"""Judges: models that answer checks."""

from ragjury.judges.loading import DEFAULT_JUDGE, load_chat, load_decomposer, load_judge
from ragjury.judges.media.judge import media_method
from ragjury.judges.protocol import Judge, TextJudge
from ragjury.models.llm.chat import Chat, Usage

__all__ = [
    "DEFAULT_JUDGE",
    "Chat",
    "Judge",
    "TextJudge",
    "Usage",
    "load_chat",
    "load_decomposer",
    "load_judge",
    "media_method",
]
