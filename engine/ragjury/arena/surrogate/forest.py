"""scikit-learn's random forest as plain lists of numbers, which are safe to load from anyone."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ragjury.stats.sampling import Floats

TREES = 100
_LEAF = -1
_LARGEST_RATING = 1000


class Saved(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Tree(Saved):
    """A row goes `left` at a node if its `feature` is at most the `threshold`. A leaf has -1 for both."""

    feature: list[int] = Field(min_length=1)
    threshold: list[float]
    left: list[int]
    right: list[int]
    value: list[float]

    @model_validator(mode="after")
    def _leads_to_leaves(self) -> Self:
        size = len(self.feature)
        if any(len(column) != size for column in (self.threshold, self.left, self.right, self.value)):
            raise ValueError("its lists differ in length")
        for node, (left, right) in enumerate(zip(self.left, self.right, strict=True)):
            forks = node < left < size and node < right < size and self.feature[node] >= 0
            if not forks and (left, right) != (_LEAF, _LEAF):
                raise ValueError(f"node {node} is neither a leaf nor a fork to later nodes")
        if max(map(abs, self.value)) > _LARGEST_RATING:
            raise ValueError("its values are not ratings")
        return self

    def predict(self, row: Sequence[float]) -> float:
        node = 0
        while self.left[node] != _LEAF:
            node = self.left[node] if row[self.feature[node]] <= self.threshold[node] else self.right[node]
        return self.value[node]


def grow(features: Floats, ratings: Floats, seed: int, trees: int = TREES) -> Any:
    """The paper's regressor: every setting but the seed is scikit-learn's default."""
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(trees, random_state=seed).fit(features, ratings)


def trees_of(forest: Any) -> list[Tree]:
    return [
        Tree(
            feature=tree.feature.tolist(),
            threshold=tree.threshold.tolist(),
            left=tree.children_left.tolist(),
            right=tree.children_right.tolist(),
            value=tree.value[:, 0, 0].tolist(),
        )
        for tree in (estimator.tree_ for estimator in forest.estimators_)
    ]


def predict(trees: Sequence[Tree], row: Sequence[float]) -> float:
    # scikit-learn rounds features to single precision before it compares them.
    rounded = np.asarray(row, dtype=np.float32).tolist()
    return sum(tree.predict(rounded) for tree in trees) / len(trees)
