"""The surrogate judge of one language: a forest from systems' mean features to their ratings.

A placement's interval is Student's t times the error on left-out systems. The ratings themselves are
fitted once, on the votes of all systems.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from ragjury.arena.surrogate import forest, leave_one_out
from ragjury.arena.surrogate.model_file import ForestFeature, LanguageForest, Trainee
from ragjury.arena.surrogate.results import LanguageSurrogate, Placement
from ragjury.arena.surrogate.system_features import LENGTH, Measures, Values
from ragjury.formats.answers.import_notes import sample
from ragjury.records import InputError
from ragjury.records.remedies import StoredRemedy

FEWEST_SYSTEMS = 5
_FEW = 10
# The share of the training queries that a system's mean should rest on.
_MOST = 0.9


def train(
    language: str,
    measures: Measures,
    ratings: Mapping[str, float],
    basis: str,
    names: Sequence[str] | None = None,
    seed: int = 0,
) -> LanguageForest:
    """By default, learn from every feature that all the rated systems have, except length."""
    from scipy.stats import t

    rated = {system: own for system, own in sorted(measures.systems.items()) if own and system in ratings}
    if len(rated) < FEWEST_SYSTEMS:
        raise InputError(
            f"it takes at least {FEWEST_SYSTEMS} systems with both a rating and features, not {len(rated)}. "
            f"Add systems and votes on them, {StoredRemedy.THEN_MEASURE}"
        )
    targets = np.array([ratings[system] for system in rated])
    if np.ptp(targets) < 1e-6:
        raise InputError("all systems have the same rating, so there is nothing to learn. Add votes.")
    chosen, warnings = _choose(rated, names, list(measures.makers))
    queries = {name: _usual([own[name] for own in rated.values()]) for name in (*chosen, LENGTH)}
    features = np.array([[_mean(own[name], queries[name]) for name in chosen] for own in rated.values()])
    if not chosen or np.ptp(features, axis=0).max() < 1e-7:
        raise InputError(f"no feature differs between the systems. {StoredRemedy.MEASURE_MORE}")
    lengths = np.array([_mean(own[LENGTH], queries[LENGTH]) for own in rated.values()])
    grown = forest.grow(features, targets, seed)
    left_out, predicted = leave_one_out.of_forest(features, targets, seed)
    baseline = leave_one_out.of_length(lengths, targets, seed)
    listed = [
        ForestFeature(
            name=name, maker=measures.makers[name], importance=weight, queries=sorted(queries[name])
        )
        for name, weight in zip(chosen, grown.feature_importances_.tolist(), strict=True)
    ]
    if uneven := [system for system, own in rated.items() if _scarcest(own, listed)[0] < _MOST]:
        warnings.append(f"Features are lacking on some training queries for {sample(uneven, 'system')}.")
    if unmeasured := sorted(system for system in ratings if system not in rated):
        warnings.append(f"Not trained on, for lack of features: {sample(unmeasured, 'rated system')}.")
    if len(rated) < _FEW:
        warnings.append(f"With {len(rated)} systems, the figures on left-out systems are rough.")
    if len(queries[LENGTH]) < _FEW:
        warnings.append(f"The systems' means rest on very few queries: {len(queries[LENGTH])}.")
    if left_out.tau <= baseline.tau:
        warnings.append("On left-out systems the forest orders no better than answer length alone.")
    if left_out.r2 <= 0:
        warnings.append("On left-out systems the forest's ratings are no closer than the mean rating is.")
    rows = zip(rated.items(), features.tolist(), predicted.tolist(), strict=True)
    return LanguageForest(
        language=language,
        basis=basis,
        seed=seed,
        features=listed,
        trainees=[
            Trainee(system=system, means=row, rating=ratings[system], predicted=alone, queries=_size(own))
            for (system, own), row, alone in rows
        ],
        margin=float(t.ppf(0.975, len(rated) - 1)) * left_out.error,
        left_out=left_out,
        length_baseline=baseline,
        in_sample_tau=leave_one_out.tau(grown.predict(features), targets),
        warnings=warnings,
        trees=forest.trees_of(grown),
    )


def describe(model: LanguageForest, sources: Sequence[Measures]) -> LanguageSurrogate:
    """Place every system, by the first of `sources` that has all the model's features for it."""
    placements = {
        row.system: _placement(model, row.system, row.predicted, row.queries, actual=row.rating)
        for row in model.trainees
    }
    trained = {row.system: row.means for row in model.trainees}
    warnings = list(model.warnings)
    present = {system for measures in sources for system in measures.systems}
    if gone := sorted(trained.keys() - present):
        warnings.append(f"Known only from training, with no answers here: {sample(gone, 'system')}.")
    for system in sorted(present):
        lacks = [[f.name for f in model.features if f.name not in m.systems.get(system, ())] for m in sources]
        if [] in lacks:
            measures = sources[lacks.index([])]
            own = measures.systems[system]
            row = [_mean(own[feature.name], set(feature.queries)) for feature in model.features]
            if system not in trained or not np.allclose(row, trained[system]):
                placements[system] = _place(model, system, row, own, measures.makers)
        elif system in trained:
            stale = f"This is the system as it was in training. Its answers now lack {', '.join(lacks[-1])}."
            placements[system] = replace(placements[system], warnings=(stale,))
        else:
            needs = ", ".join(lacks[-1])
            warnings.append(f"{system} cannot be placed without {needs}. {StoredRemedy.MEASURE}")
    return LanguageSurrogate(
        language=model.language,
        basis=model.basis,
        systems=len(model.trainees),
        queries=max(len(feature.queries) for feature in model.features),
        left_out=model.left_out,
        length_baseline=model.length_baseline,
        in_sample_tau=model.in_sample_tau,
        importances={f.name: f.importance for f in sorted(model.features, key=lambda f: -f.importance)},
        placements=tuple(sorted(placements.values(), key=lambda row: (-row.rating, row.system))),
        warnings=tuple(warnings),
    )


def _choose(
    rated: Mapping[str, Values], names: Sequence[str] | None, known: list[str]
) -> tuple[list[str], list[str]]:
    chosen, warnings = [], []
    for name in names or (name for name in known if name != LENGTH):
        without = [system for system, own in rated.items() if name not in own]
        lack = f"{name} has no value for {sample(without, 'system')}"
        if not without:
            chosen.append(name)
        elif names:
            raise InputError(f"{lack}. {StoredRemedy.MEASURE_IT}.")
        elif len(without) < len(rated):
            warnings.append(f"{lack}, so it is not used.")
    return chosen, warnings


def _place(
    model: LanguageForest, system: str, row: list[float], own: Values, makers: Mapping[str, str]
) -> Placement:
    seen = np.array([trainee.means for trainee in model.trainees])
    outside, warnings = {}, []
    remade: dict[tuple[str, str], list[str]] = {}
    for feature, value, low, high in zip(model.features, row, seen.min(0), seen.max(0), strict=True):
        if not low - 1e-6 <= value <= high + 1e-6:
            outside[feature.name] = f"{feature.name} is {value:.3g}, against {low:.3g} to {high:.3g}"
        if makers[feature.name] != feature.maker:
            remade.setdefault((makers[feature.name], feature.maker), []).append(feature.name)
    if outside:
        warnings.append(
            f"It lies outside the training range ({'; '.join(outside.values())}). A forest never rates "
            "beyond the systems that it saw, so only battles can tell how far off it is."
        )
    for (now, then), names in remade.items():
        warnings.append(f"Its {' and '.join(names)} came from {now}, but the forest learned from {then}.")
    share, scarcest = _scarcest(own, model.features)
    if share < _MOST:
        warnings.append(
            f"It has {scarcest} on only {share:.0%} of the training queries, so it may not compare. "
            "Give it the same queries and references."
        )
    if any(trainee.system == system for trainee in model.trainees):
        warnings.append("The forest learned from a system of this name that had other features.")
    return _placement(model, system, forest.predict(model.trees, row), _size(own), None, outside, warnings)


def _placement(
    model: LanguageForest,
    system: str,
    rating: float,
    queries: int,
    actual: float | None,
    outside: Collection[str] = (),
    warnings: Sequence[str] = (),
) -> Placement:
    def rank(value: float) -> int:
        return 1 + sum(row.rating > value for row in model.trainees if row.system != system)

    low, high = rating - model.margin, rating + model.margin
    return Placement(
        system=system,
        rating=rating,
        low=low,
        high=high,
        rank=rank(rating),
        rank_low=rank(high),
        rank_high=rank(low),
        trained=actual is not None,
        actual=actual,
        queries=queries,
        outside=tuple(outside),
        warnings=tuple(warnings),
    )


def _usual(systems: Sequence[Mapping[str, float]]) -> set[str]:
    """The queries that at least half the systems have, or else all."""
    counts = Counter(query for values in systems for query in values)
    return {query for query, count in counts.items() if 2 * count >= len(systems)} or set(counts)


def _mean(values: Mapping[str, float], queries: set[str]) -> float:
    """Over the training queries, unless it has few of those. A failure is left out, not counted as 0."""
    shared = [value for query, value in values.items() if query in queries]
    return fmean(shared if 2 * len(shared) >= len(queries) else values.values())


def _scarcest(own: Values, features: Sequence[ForestFeature]) -> tuple[float, str]:
    """The least share of its training queries on which a feature has a value, and that feature."""
    return min((len(own[f.name].keys() & f.queries) / len(f.queries), f.name) for f in features)


def _size(own: Values) -> int:
    return len(own[LENGTH])
