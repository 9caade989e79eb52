"""The markup of the phrasings in the data files.

`{name}` is a slot, and `{n+m}` one step of arithmetic on two slots. `[a|b]` is a free choice of wording.
`<a~b>` is a choice of meaning: a template is filled once and then read on each side, which gives two
sentences that differ in nothing else.
"""

import operator
import re
from collections.abc import Mapping
from random import Random

_SLOT = re.compile(r"\{(\w+)(?:([-+*])(\w+))?\}")
_WORDING = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
_MEANING = re.compile(r"<([^<>]*~[^<>]*)>")
_SENTENCE_START = re.compile(r"(?:^¿?|[?!] |(?<=[\w)%]{3})\. )[^\W\d]")
_STEPS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def fill(rng: Random, template: str, **slots: object) -> str:
    """The template with its wording chosen and its slots filled. Choices of meaning stay open."""
    worded = {name: _word(rng, str(value)) for name, value in slots.items()}
    return _SLOT.sub(lambda match: _slot(match, worded), _word(rng, template))


def slot_names(template: str) -> list[str]:
    names = (name for match in _SLOT.finditer(template) for name in (match[1], match[3]))
    return [name for name in dict.fromkeys(names) if name and not name.isdigit()]


def side(text: str, index: int) -> str:
    """The text in its first (0) or second (1) meaning."""
    return _MEANING.sub(lambda match: match[1].split("~")[index], text)


def capitalise(text: str) -> str:
    text = re.sub(r"(?<!\.)\.\.(?!\.)", ".", text)
    return _SENTENCE_START.sub(lambda match: match[0][:-1] + match[0][-1].upper(), text)


def _word(rng: Random, text: str) -> str:
    while "|" in text and _WORDING.search(text):
        text = _WORDING.sub(lambda match: rng.choice(match[1].split("|")), text)
    return text


def _slot(match: re.Match[str], slots: Mapping[str, str]) -> str:
    name, step, other = match.groups()
    if not step:
        return slots[name]
    return str(_STEPS[step](int(slots.get(name, name)), int(slots.get(other, other))))
