"""Records written as one `key: value` to a line, nested by indentation."""

import re
from collections.abc import Iterator

from ragjury.text.structures.structure_types import RecordField, StructuredRecord
from ragjury.text.structures.values import STOP, Value, breaks, is_label, lines, share, written

_PAIR = re.compile(
    r"(?P<indent>[ \t\ufeff]*+(?:[-*•] +)?)\**"
    r'(?P<key>[^\W\d](?:[^:：。，；,.;"=<>{}\[\]*!?`|]|\.(?=\w)){0,39}+)'
    r"\** ?(?::\**(?:[ \t]+|$)|：\**)(?P<value>.*)"
)
_MOST_KEY_WORDS = 5


def pair_records(text: str, start: int, end: int) -> Iterator[StructuredRecord]:
    run: list[tuple[Value, re.Match[str]]] = []
    for line in lines(text, start, end):
        pair = _PAIR.fullmatch(line.text)
        if pair and len(pair["key"].split()) > _MOST_KEY_WORDS:
            pair = None
        if (
            run
            and not pair
            and line.text.lstrip()[:1].islower()
            and breaks(text, run[-1][0].end, line.start) < 2
        ):
            # The last line was the start of a wrapped sentence.
            run.pop()
        again = pair and len(run) > 1 and pair["key"] == run[0][1]["key"]
        if run and not again and (not pair or breaks(text, run[-1][0].end, line.start) > 1):
            yield from _record(text, run)
            run = []
        if pair:
            run.append((line, pair))
    yield from _record(text, run)


def _record(text: str, run: list[tuple[Value, re.Match[str]]]) -> Iterator[StructuredRecord]:
    while run and not run[-1][1]["value"]:
        run.pop()
    values = [pair["value"] for _, pair in run if pair["value"]]
    # The turns of a dialogue and the entries of a glossary are sentences.
    if len(values) < 2 or share(is_label(v, 100) and not STOP.search(v) for v in values) <= 0.5:
        return
    root = RecordField(None)
    parents = [(-1, root)]
    for line, pair in run:
        while parents[-1][0] >= len(pair["indent"]):
            parents.pop()
        value = written(text, line.start + pair.start("value"), line.end)
        field = RecordField(pair["key"].strip(), value if value.text else None)
        parents[-1][1].fields.append(field)
        if not value.text:
            field.value = written(text, line.end - 1, line.end)
            parents.append((len(pair["indent"]), field))
    yield StructuredRecord(run[0][0].start, run[-1][0].end, _grouped(root))


def _grouped(parent: RecordField) -> RecordField:
    """Make a list of records of the fields whose first key comes round again."""
    if not parent.fields:
        return parent
    groups: list[list[RecordField]] = []
    for field in parent.fields:
        if field.key == parent.fields[0].key:
            groups.append([])
        groups[-1].append(_grouped(field))
    if len(groups) > 1 and all(len(group) > 1 for group in groups):
        return RecordField(parent.key, fields=[RecordField(None, fields=group) for group in groups])
    return RecordField(parent.key, fields=[field for group in groups for field in group])
