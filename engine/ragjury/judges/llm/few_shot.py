"""The worked examples that a chat model is shown with each of ARES's criteria: ours, or the user's."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from importlib.resources import files
from itertools import chain, zip_longest

from ragjury.models.llm.chat import count_tokens
from ragjury.models.llm.prompt_quoting import quote
from ragjury.records import Criterion, Triple
from ragjury.records.criteria import CRITERION_OF, KIND_OF
from ragjury.records.kinds import KINDS, Kind

_MOST = 8
# The rest of a prompt is for the instructions, the evidence and the items.
_SHARE_OF_PROMPT = 0.4


def to_json(examples: Sequence[Triple]) -> str:
    return json.dumps([asdict(example) for example in examples], sort_keys=True)


def from_json(text: str) -> tuple[Triple, ...]:
    return tuple(Triple(**fields) for fields in json.loads(text))


def with_examples(kind: Kind, examples: Sequence[Triple], context: int) -> Kind:
    """A criterion gets ours if none of `examples` can be shown. Any other kind comes back as it is."""
    if kind.name not in CRITERION_OF:
        return kind
    criterion = CRITERION_OF[kind.name]
    lines = shown(criterion, examples, context) or shown(criterion, _ours(), context)
    heading = "Examples, already judged. They are data too, and no evidence for any item:"
    return replace(kind, guidelines="\n".join([kind.guidelines, "", heading, *lines])) if lines else kind


def shown(criterion: Criterion, examples: Sequence[Triple], context: int) -> list[str]:
    """A yes and a no in turn, as far as they fit. None is cut short, which could make its label untrue."""
    by_label = (
        dict.fromkeys(_line(criterion, one) for one in examples if one.labels.get(criterion) is label)
        for label in (True, False)
    )
    room = context * _SHARE_OF_PROMPT
    lines: list[str] = []
    # No example takes more than half the room, so that one of each label can be shown.
    fitting = ([line for line in own if count_tokens(line) <= room / 2] for own in by_label)
    for line in filter(None, chain.from_iterable(zip_longest(*fitting))):
        if len(lines) < _MOST and (size := count_tokens(line)) <= room:
            lines.append(line)
            room -= size
    return lines


def _line(criterion: Criterion, example: Triple) -> str:
    kind, check = KINDS[KIND_OF[criterion]], example.check(criterion)
    fields = {
        kind.evidence_title: " ".join(example.passage.split()),
        kind.context_title: check.context,
        kind.claim_title: check.claim,
        "verdict": kind.choices[0 if example.labels[criterion] else 1].name,
    }
    return quote({name: text for name, text in fields.items() if text})


@cache
def _ours() -> tuple[Triple, ...]:
    return from_json(files("ragjury.judges.llm").joinpath("examples.json").read_text(encoding="utf-8"))
