"""Runs one gauge over the answers that lack its features, and saves as it goes."""

import time
from collections.abc import Mapping
from itertools import islice

from ragjury.arena.features.catalog import FEATURES
from ragjury.arena.features.coverage import Survey
from ragjury.arena.features.protocol import Gauge
from ragjury.jobs.adoption import takes_over
from ragjury.records import Progress, Watcher
from ragjury.store import features

_SECONDS_BETWEEN_SAVES = 3


def measure(survey: Survey, gauge: Gauge, settings: Mapping[str, str], watch: Watcher) -> None:
    """The project moves to this gauge's values, and takes the `settings`, once it has given one.

    So a model that cannot be loaded, or that fails on everything, hides nothing that another measured.
    """
    lacking = survey.lacking(gauge.names, gauge.maker)
    if not lacking:
        return _save(survey, gauge, {}, settings, works=True)
    watch(Progress(gauge.stage, 0, len(lacking)))
    gauge.check()
    specimens = (specimen for _, specimen in survey.specimens(lacking))
    unsaved: dict[tuple[str, str], float | None] = {}
    done, saved_at, works = 0, time.monotonic(), False
    try:
        while batch := list(islice(specimens, gauge.step)):
            for specimen, values in zip(batch, gauge.measure(batch), strict=True):
                for name, value in values.items():
                    if isinstance(key := FEATURES[name].key(specimen), str):
                        unsaved[key, name] = value
                        works = works or value is not None
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                _save(survey, gauge, unsaved, settings, works)
                unsaved, saved_at = {}, time.monotonic()
            done += len(batch)
            gauge.check()
            watch(Progress(gauge.stage, done, len(lacking)))
    finally:
        if unsaved:
            _save(survey, gauge, unsaved, settings, works)


def _save(
    survey: Survey,
    gauge: Gauge,
    values: Mapping[tuple[str, str], float | None],
    settings: Mapping[str, str],
    works: bool,
) -> None:
    """A run with nothing new does not write, so that it wakes no page that watches the project."""
    with survey.database.read() as transaction:
        makers = features.makers(transaction)
        changed = {
            key: value for key, value in settings.items() if works and transaction.setting(key) != value
        }
    adopted = [
        name
        for name in gauge.names
        if makers.get(name) != gauge.maker
        and takes_over(works=works, failed=not works, at_stake=name in makers)
    ]
    if values or adopted or changed:
        with survey.database.write() as transaction:
            features.save(transaction, gauge.maker, values)
            features.adopt(transaction, adopted, gauge.maker)
            for key, value in changed.items():
                transaction.set_setting(key, value)
