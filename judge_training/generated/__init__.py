"""Made-up training examples whose labels are right by construction.

Claims come in pairs, a supported one and an unsupported one in the same wording, so that only the evidence
tells them apart. The vocabulary and the phrasings are in `data/`, one language to a file name.
"""

from collections.abc import Iterator
from random import Random

from judge_training.examples import Example
from judge_training.generated import layouts
from judge_training.generated.cells import FORMS, cell_pair
from judge_training.generated.claim import examples
from judge_training.generated.language import ENGLISH, Language, Voices, codes
from judge_training.generated.passages import conversation, passage
from judge_training.generated.sheet import draw_sheet
from judge_training.generated.steps import step_pair

__all__ = ["generate"]

_DOCUMENTS = 8300
_ORIGINS = {
    "tables": 19,
    "records": 12,
    "numbers": 13,
    "facts": 7,
    "short_answers": 5,
    "prose": 26,
    "bridges": 4,
    "word_problems": 4,
    "code": 2,
    "queries": 8,
}
_FRAME_KINDS = {
    "prose": ["opposed", "apart", "weaker"],
    "bridges": ["bridge"],
    "word_problems": ["arithmetic"],
    "code": ["code"],
}
_FOREIGN_SHARES = {"short_answers": 0.75, "code": 0}
_LARGER_LANGUAGES = {"de", "fr", "es", "zh"}


def generate(seed: int = 0) -> Iterator[Example]:
    """About 50,000 examples, half of them supported. Origins and languages are mixed throughout."""
    foreign = [code for code in codes() if code != "en"]
    for index in range(_DOCUMENTS):
        document = f"generated-{seed}-{index}"
        rng = Random(document)
        origin = rng.choices([*_ORIGINS], [*_ORIGINS.values()])[0]
        voices = _voices(rng, foreign, _FOREIGN_SHARES.get(origin, 0.44))
        if origin in _FRAME_KINDS or origin == "queries":
            made = (
                conversation(rng, voices)
                if origin == "queries"
                else passage(rng, voices, _FRAME_KINDS[origin])
            )
            yield from examples(made.pairs, made.sources, voices, origin, document, made.query)
        else:
            yield from _sheet_examples(rng, voices, origin, document)


def _voices(rng: Random, foreign: list[str], foreign_share: float) -> Voices:
    if not foreign or rng.random() >= foreign_share:
        return Voices(ENGLISH, ENGLISH)
    other = Language(rng.choices(foreign, [3 if code in _LARGER_LANGUAGES else 1 for code in foreign])[0])
    return rng.choices([Voices(other, other), Voices(other, ENGLISH), Voices(ENGLISH, other)], [7, 1, 2])[0]


def _sheet_examples(rng: Random, voices: Voices, origin: str, document: str) -> list[Example]:
    layout = {
        "tables": "table",
        "records": rng.choice(["json", "json", "json", "key_values"]),
        "numbers": rng.choice(["table", "table", "table", "prose", "prose", "json"]),
        "facts": "prose",
        "short_answers": rng.choice(["prose", "prose", "questions", "questions", "table"]),
    }[origin]
    series = rng.random() < 0.55 if origin == "numbers" else None
    if layout == "table":
        sheet = draw_sheet(rng, voices, rng.choice([2, 2, 3, 3, 4, 4, 5, 6, 8, 12, 25]), series=series)
        page = layouts.table(rng, sheet)
    elif layout == "json":
        sheet = draw_sheet(rng, voices, rng.choice([1, 1, 1, 2, 2, 3, 4, 6, 12, 30]), 0.12, series)
        page = layouts.records(rng, sheet)
    elif layout == "key_values":
        sheet = draw_sheet(rng, voices, rng.choice([1, 2, 2, 3, 4, 7]), series=series)
        page = layouts.key_values(rng, sheet)
    else:
        sheet = draw_sheet(rng, voices, rng.choice([2, 2, 2, 3, 3, 4]), 0.25, series)
        page = layouts.prose(rng, sheet, questions=layout == "questions")
    forms = {"question": 1} if origin == "short_answers" else FORMS
    pairs = (
        step_pair(rng, sheet, page) if origin == "numbers" else cell_pair(rng, sheet, page, forms)
        for _ in range(rng.randint(4, 9) if origin == "numbers" else rng.randint(3, 5))
    )
    return examples(pairs, page.sources, voices, origin, document)
