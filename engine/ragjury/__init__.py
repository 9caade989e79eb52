"""Scores RAG answers claim by claim. The names listed here are the public API; see docs/commands.md."""

from typing import TYPE_CHECKING, Any

from ragjury.charsets import text_encoding
from ragjury.records import InputError, ModelError, RagjuryError, StoreError

if TYPE_CHECKING:
    from ragjury.project import (
        Function,
        Grid,
        Pipeline,
        Project,
        Service,
        calibrate,
        on_ray,
        rank_votes,
        segments,
        verify,
    )
    from ragjury.qa.score_files import score_choices

__all__ = [
    "Function",
    "Grid",
    "InputError",
    "ModelError",
    "Pipeline",
    "Project",
    "RagjuryError",
    "Service",
    "StoreError",
    "calibrate",
    "on_ray",
    "rank_votes",
    "score_choices",
    "segments",
    "text_encoding",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Load the engine on first use, so that `ragjury --help` does not wait for it."""
    if name == "score_choices":
        from ragjury.qa.score_files import score_choices

        return score_choices
    if name in __all__:
        from ragjury import project

        return getattr(project, name)
    raise AttributeError(f"module 'ragjury' has no attribute {name!r}")
