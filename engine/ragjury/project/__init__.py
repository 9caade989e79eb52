"""`Project`, and the functions that need none. Result types are imported from where they are defined."""

from ragjury.project.facade import Project
from ragjury.project.standalone import segments, verify

__all__ = ["Project", "segments", "verify"]
