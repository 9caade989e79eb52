"""The part of the facade that makes judges, and tests them on mock systems."""

from ragjury.training.api.adapting import Adapting
from ragjury.training.api.mocks import Mocks
from ragjury.training.api.synthesis import Synthesis
from ragjury.training.api.tuning import Tuning


class Training(Synthesis, Tuning, Adapting, Mocks):
    """Reached as `Project.training`."""
