"""Spreads a run of the whole suite over the cores."""

import os

import pytest

MOST_WORKERS = 4


def pytest_xdist_auto_num_workers(config):
    """Chosen tests run in this process, where they start at once and can be debugged."""
    whole = config.args_source != pytest.Config.ArgsSource.ARGS and not config.option.keyword
    # Tests wait for browsers and downloads, and one more worker than cores fills those gaps.
    return min((os.cpu_count() or 1) + 1, MOST_WORKERS) if whole else 0


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures. Real models take gigabytes, so one worker runs them all."""
    for item in items:
        group = "models" if item.get_closest_marker("model") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
