"""All that a workflow may ask of a judge, and the little that a user's own judge must have."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from ragjury.models import Embedder
from ragjury.models.llm.chat import Chat, Usage
from ragjury.records import Check, Triple, Verdict

# Puts checks to another judge, and returns a verdict for each, in order. In a project, stored ones serve.
Ask = Callable[["Judge", Sequence[Check]], list[Verdict]]


class TextJudge(Protocol):
    """The least that a judge can be. `load_judge` makes a full `Judge` of one."""

    @property
    def signature(self) -> str:
        """Everything that can change a verdict: method, model revision, constants and threshold.

        Verdicts are stored under it, so a judge with a new signature judges everything anew.
        """

    def judge(self, checks: Sequence[Check]) -> list[Verdict]:
        """Return one verdict per check, in order. Every source given is readable and not blank.

        A check that cannot be judged gets the status `failed`; a model that cannot be loaded
        raises `ModelError`.
        """


class Judge(TextJudge, Protocol):
    """Creating one loads no model. `base.py` has a class for each of the two sorts to build on."""

    @property
    def asks(self) -> Sequence["Judge"]:
        """The judges that `decide` puts checks to. A judge that has any runs no model itself."""

    @property
    def chat(self) -> Chat | None:
        """The LLM behind its verdicts, which may also write nuggets and split claims."""

    @property
    def embedder(self) -> Embedder | None:
        """Its embedder, which others share: a second copy would cost half a gigabyte."""

    @property
    def by_claims(self) -> bool:
        """Whether it knows a whole answer's faithfulness only from the answer's claims."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should be told wherever it is used."""

    @property
    def cost_notes(self) -> tuple[str, ...]:
        """What the user should be told beside its `cost`."""

    @property
    def refit_from(self) -> str | None:
        """If it was fitted to an earlier version of the first judge that it `asks`, that judge's spec."""

    @property
    def adapted_kinds(self) -> Collection[str]:
        """The kinds of check on which it was adapted to people's labels."""

    @property
    def trained_folders(self) -> Mapping[str, Path]:
        """Where its fine-tuned models lie, by the kind of check that each answers."""

    def batches(self, checks: Sequence[Check]) -> Iterable[Sequence[Check]]:
        """The checks in order, in batches that take a few seconds each."""

    def cost(self, checks: Sequence[Check]) -> Usage:
        """The most that judging them is likely to take. Nothing is sent."""

    def decide(self, checks: Sequence[Check], ask: Ask) -> list[Verdict]:
        """A verdict for each check, of any kind and on any evidence: media, missing or none."""

    def show_examples(self, examples: Sequence[Triple]) -> None:
        """Have its LLM shown these with ARES's criteria. That changes its signature."""


@dataclass(frozen=True, slots=True)
class Sight:
    """How likely it is that the best frame, at the position `frame`, shows a claim.

    None means that the model cannot read such a claim, and `detail` says why. `contradicted` means
    that the frame shows the scene of the claim, but not as the claim has it.
    """

    probability: float | None
    frame: int = 0
    detail: str = ""
    contradicted: bool = False


@runtime_checkable
class Viewer(Protocol):
    """Judges claims against pictures. A `Judge` that is also a `Viewer` is shown the frames itself."""

    def could_show(self, claim: str) -> bool:
        """Say whether any picture could bear this claim out. If not, none is fetched."""

    def view(self, claim: str, frames: Sequence[Path], rival: str = "", heard: bool = False) -> Sight:
        """Judge the claim by as many frames as the model can afford; the most promising come first.

        `rival` is what the words of the source say instead, which the picture must then show less well.
        With `heard` the words support the claim, and it matters whether the picture contradicts it.
        """
