import json

import pytest

from ragjury.records import InputError
from ragjury.records.versioned_json import JsonFormat


@pytest.mark.parametrize(
    ("spelling", "stamp", "newer"),
    [
        ({}, {"format": 1}, {"format": 2}),
        ({"key": "format_version"}, {"format_version": 1}, {"format_version": 10}),
        (
            {"prefix": "ragjury surrogate "},
            {"format": "ragjury surrogate 1"},
            {"format": "ragjury surrogate 2"},
        ),
    ],
)
def test_each_spelling_is_read_back_and_a_newer_version_is_refused(spelling, stamp, newer):
    own = JsonFormat(InputError, **spelling)
    assert own.parse(json.dumps(own.stamped({"a": 1})), "file") == stamp | {"a": 1}
    with pytest.raises(InputError, match="file was written by a newer ragjury"):
        own.parse(json.dumps(newer), "file")


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"format": "one"}', '{"format": null}', "[" * 100_000], ids=len
)
def test_what_has_no_version_is_damaged(text):
    with pytest.raises(ValueError, match=r"Expecting|no JSON object|no version|too deeply"):
        JsonFormat(InputError).parse(text, "file")
