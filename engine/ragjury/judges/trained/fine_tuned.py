"""Classifiers that were trained for ARES's criteria, as one judge. It leaves the rest to the default."""

import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from scipy.special import expit

from ragjury.claims import DECOMPOSER
from ragjury.judges import pinned_models
from ragjury.judges.base import DelegatingJudge, ModelJudge, in_order
from ragjury.judges.protocol import Ask, Judge
from ragjury.judges.support.passage_selection import SELECTION
from ragjury.judges.support.verdict_aggregation import UNREADABLE
from ragjury.judges.trained.criterion_model import INPUTS, CriterionInput, CriterionModel, decisive, inputs_of
from ragjury.models import Embedder, SupportOdds, find_checkpoint, understand_labels
from ragjury.records import CRITERIA, Cancelled, Check, Criterion, ModelError, Verdict
from ragjury.records.criteria import CRITERION_OF, KIND_OF
from ragjury.records.versioned_json import JsonFormat

logger = logging.getLogger(__name__)

# The key of `config.json` that holds a trained judge's `criterion` and `format`.
MARK = "ragjury"
FORMAT = JsonFormat(ModelError)
THRESHOLD = 0.5


class TrainedJudge(DelegatingJudge):
    """`base` answers whatever no model here was trained for, and its stored verdicts serve."""

    def __init__(self, models: Mapping[Criterion, CriterionModel], base: Judge) -> None:
        super().__init__(base)
        self._models = models
        self._classifiers = _Classifiers(models, base)
        self.trained_folders = {
            KIND_OF[name]: path for name, own in models.items() if (path := own.checkpoint.path)
        }

    @property
    def signature(self) -> str:
        return self._classifiers.signature

    @property
    def by_claims(self) -> bool:
        return self._classifiers.by_claims

    @property
    def asks(self) -> Sequence[Judge]:
        return self.base, self._classifiers

    def decide(self, checks: Sequence[Check], ask: Ask) -> list[Verdict]:
        own = [check for check in checks if CRITERION_OF.get(check.kind) in self._models]
        rest = [check for check in checks if CRITERION_OF.get(check.kind) not in self._models]
        return in_order(checks, [*ask(self.base, rest), *ask(self._classifiers, own)])


class _Classifiers(ModelJudge):
    """`deputy` answers the checks that give them nothing to read."""

    def __init__(self, models: Mapping[Criterion, CriterionModel], deputy: Judge) -> None:
        self._models, self.deputy = models, deputy
        self.by_claims = "answer_faithfulness" not in models and deputy.by_claims
        self._embedder = deputy.embedder or Embedder(pinned_models.EMBEDDER)

    @property
    def embedder(self) -> Embedder:
        return self._embedder

    @property
    def signature(self) -> str:
        models = "+".join(f"{name}@{model.checkpoint.revision[:12]}" for name, model in self._models.items())
        return (
            f"trained-1|models:{models}|inputs:{INPUTS}+{SELECTION}+{DECOMPOSER}|threshold:{THRESHOLD}"
            f"|rest:{self.deputy.signature}"
        )

    def judge(self, checks: Sequence[Check]) -> list[Verdict]:
        found: dict[str, Verdict] = {}
        for criterion in self._models:
            own = [check for check in checks if CRITERION_OF.get(check.kind) == criterion]
            found |= {verdict.check_id: verdict for verdict in self._safely(criterion, own)}
        if rest := [check for check in checks if check.id not in found]:
            found |= {verdict.check_id: verdict for verdict in self.deputy.judge(rest)}
        return [found[check.id] for check in checks]

    def _safely(self, criterion: Criterion, checks: Sequence[Check]) -> list[Verdict]:
        """Keep a failure to its own check."""
        try:
            return self._answer(criterion, checks)
        except (ModelError, Cancelled):
            raise
        except Exception as error:
            if len(checks) > 1:
                return [verdict for check in checks for verdict in self._safely(criterion, [check])]
            logger.debug("Check %s failed", checks[0].id, exc_info=True)
            return [Verdict(checks[0].id, "failed", detail=f"{type(error).__name__}: {error}"[:200])]

    def _answer(self, criterion: Criterion, checks: Sequence[Check]) -> list[Verdict]:
        """A check that gives the model nothing to read, such as a refusal, is left for the deputy."""
        model = self._models[criterion]
        asked = [(check, inputs) for check in checks if (inputs := inputs_of(check, model, self.embedder))]
        readings = iter(model.read([one.pair for _, inputs in asked for one in inputs]))
        return [
            _verdict(check, criterion, inputs, list(islice(readings, len(inputs)))) for check, inputs in asked
        ]


def load_trained(spec: str, load: Callable[[str], Judge]) -> Judge | None:
    """Load a trained judge's folder, or the parent of several. Return None if the spec is neither."""
    folder = Path(os.path.expanduser(spec))  # noqa: PTH111
    if criterion := criterion_in(folder):
        folders = {criterion: folder}
    else:
        folders = {name: folder / name for name in CRITERIA if criterion_in(folder / name) == name}
    models = {name: CriterionModel(find_checkpoint(str(own))) for name, own in folders.items()}
    for model in models.values():
        understand_labels(model.checkpoint.name, model.checkpoint.config())
    return TrainedJudge(models, load("")) if models else None


def criterion_in(folder: Path) -> Criterion | None:
    """What the model in this folder was trained for, if ragjury trained it."""
    file = folder / "config.json"
    try:
        config: Any = json.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    if not isinstance(config, dict) or MARK not in config:
        return None
    mark = config[MARK] if isinstance(config[MARK], dict) else {}
    with suppress(ValueError):  # A mark with no version is read as the first.
        FORMAT.checked(mark, file)
    if mark.get("criterion") not in CRITERIA:
        raise ModelError(f'{file}: "{MARK}" names no criterion. Restore the file, or train the judge again.')
    return mark["criterion"]


def _verdict(
    check: Check,
    criterion: Criterion,
    inputs: Sequence[CriterionInput],
    readings: Sequence[SupportOdds | None],
) -> Verdict:
    scored = [(reading.support, one) for reading, one in zip(readings, inputs, strict=True) if reading]
    if len(scored) < len(inputs):
        return Verdict(check.id, "failed", detail=UNREADABLE)
    odds, chosen = decisive(criterion, scored)
    probability = float(expit(odds))
    supported, segments, detail = probability >= THRESHOLD, chosen.segments, ""
    if criterion == "answer_faithfulness" and supported:
        segments = tuple(dict.fromkeys(segment for one in inputs for segment in one.segments))
    elif criterion == "answer_faithfulness":
        detail = f"Least supported: “{chosen.pair[1]}”"
    return Verdict(check.id, "ok", supported, probability, segments, detail)
