"""Sentences that a model wrote as a RAG system would, right and subtly wrong. They are model-labelled.

The `.txt` files are named for the language of their claims. A block starts with `# ID`, which names a
passage of the public sets by its hash, or with `# own` and a line `> TEXT` for each passage that was written
with it. `? QUERY` may follow. Then each line is a claim:

    + A supported claim.
    - One that the passages leave out, in whole or in part.
    x One that they contradict.
    + A supported claim, with {the right words|contradicted words} or {others~words that are not stated}.

Each pair of braces makes one more claim, which is unsupported for that one change.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge_training.examples import Example
from judge_training.files import read_set
from judge_training.labelled import is_held_out_document, training_side
from ragjury.records import digest

_CHOICE = re.compile(r"\{([^{}|~]*)([|~])([^{}|~]*)\}")
_MOST_DISTRACTORS = 3


def written(data: Path) -> Iterator[Example]:
    """Yield each claim twice: on its own passages, and on those among others."""
    known, draw = _passages(data), random.Random(0)
    for file in sorted(Path(__file__).parent.glob("*.txt")):
        language, before = file.stem.partition("_")[0], list[str]()
        origin = f"written/{language}"
        for block in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            header, *lines = (line.strip() for line in block.splitlines() if line.strip())
            named = [known[id] for id in header.split() if id != "own"]
            own = [line[2:].replace("\\n", "\n") for line in lines if line[0] == ">"]
            evidence = (*(text for text, _ in named), *own)
            source = named[0][1] if named else Example("", (), None, "", digest(evidence), language)
            others = [text for text in source.evidence if text not in evidence] or before[-10:]
            crowded = [*evidence, *draw.sample(others, min(len(others), draw.randint(1, _MOST_DISTRACTORS)))]
            before += evidence
            foreign = source.language if source.language != language else ""
            query = next((line[2:] for line in lines if line[0] == "?"), "")
            for claim, support, denied in (c for line in lines if line[0] in "+-x" for c in claims_of(line)):
                example = Example(claim, evidence, support, origin, source.document, language, foreign)
                for texts in (evidence, tuple(sorted(crowded, key=digest))):
                    yield replace(example, evidence=texts, query=query, contradicted=denied)


def claims_of(line: str) -> Iterator[tuple[str, float, bool | None]]:
    """Yield each claim of a line, with its support and whether it is contradicted."""
    sign, text = line[0], line[2:]

    def spelled(wrong: int | None) -> str:
        return " ".join(_CHOICE.sub(lambda match: match[3 if match.start() == wrong else 1], text).split())

    yield spelled(None), float(sign == "+"), None if sign == "+" else sign == "x"
    for match in _CHOICE.finditer(text):
        yield spelled(match.start()), 0.0, match[2] == "|"


def _passages(data: Path) -> dict[str, tuple[str, Example]]:
    """Each passage that may be named, with an example whose evidence holds it."""
    sources = training_side(data) + [
        Example("", tuple(row["evidence"]), None, name, row["doc_id"], row["lang"])
        for name in ("ctx_nomiracl", "ctx_clapnq")
        for row in read_set(data, name)
        if not row.get("in_memerag") and not is_held_out_document(row["doc_id"])
    ]
    return {digest(text)[:8]: (text, source) for source in sources for text in source.evidence}
