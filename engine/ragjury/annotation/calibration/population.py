"""One system's checks for one metric, with their weights in its score."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ragjury.stats.calibrated import TermWeights
from ragjury.store.term_plans import TermRow


class Population:
    """`answers` are ids, and `checks` are the distinct checks of their terms, in the order of the arrays.

    A check with no verdict has the probability 0.5: that costs precision, and biases nothing.
    """

    def __init__(self, system: str, metric: str, terms: Sequence[TermRow]) -> None:
        self.system, self.metric, self.terms = system, metric, terms
        self._sizes = Counter(term.answer for term in terms if term.reason != "missing_source")
        self._lost = Counter(term.answer for term in terms if term.reason == "missing_source")
        self.answers = list(self._sizes)
        self._asked = [term for term in terms if term.check_id]
        distinct = {str(term.check_id): term for term in self._asked}
        self.checks = list(distinct)
        self.index = {check: number for number, check in enumerate(distinct)}
        self.verdicts = [term.supported for term in distinct.values()]
        self.probabilities = np.array(
            [0.5 if t.probability is None else t.probability for t in distinct.values()]
        )
        self.weights = self.layout(self.answers).item_weights() if self.checks else np.zeros(0)

    def layout(self, answers: Sequence[int]) -> TermWeights:
        """The mean over `answers`, in their order. The other answers' checks get no weight."""
        place = {answer: number for number, answer in enumerate(answers)}
        terms = self._asked
        return TermWeights(
            items=np.array([self.index[str(term.check_id)] for term in terms], dtype=np.intp),
            owners=np.array([place.get(term.answer, 0) for term in terms], dtype=np.intp),
            weights=np.array(
                [(term.answer in place) * term.weight / self._sizes[term.answer] for term in terms]
            ),
            counted=np.array([answer in self._sizes for answer in answers], dtype=bool),
        )

    def owners(self) -> NDArray[np.intp]:
        """For each check, the id of an answer that asks it."""
        return np.array(list({term.check_id: term.answer for term in self._asked}.values()), dtype=np.intp)

    def in_whole_answers(self, sample: Collection[str]) -> bool:
        """Whether the sampled checks fill their answers far more than checks drawn one by one would."""
        chosen = set(sample)
        taken = np.array([check in chosen for check in self.checks])
        if not taken.any():
            return False
        answers = np.unique(self.owners(), return_inverse=True)[1]
        sizes = np.bincount(answers)[answers]
        filled = np.bincount(answers, taken)[answers] >= 0.9 * sizes
        expected = np.mean(taken.mean() ** (sizes - 1))
        return bool(expected < 0.6 and filled[taken].mean() >= 0.9 and taken.mean() < 0.9)

    def unreadable(self, answers: Collection[int]) -> float:
        """The part of a mean over `answers`, and over those left with no value, that no one can check."""
        among = set(answers) | (self._lost.keys() - self._sizes.keys())
        shares = (
            lost / (lost + self._sizes[answer]) for answer, lost in self._lost.items() if answer in among
        )
        return sum(shares) / max(len(among), 1)

    def share(self, checks: Collection[str]) -> float:
        """The part of the score that hangs on these checks, of all that hangs on any."""
        total = self.weights.sum()
        held = self.weights[[self.index[check] for check in checks]].sum()
        return float(held / total) if total else len(checks) / max(len(self.checks), 1)
