"""Sentences that a model wrote as a RAG system would, right and subtly wrong. They are model-labelled.

In the `.txt` files, which are named for the language of their claims, a block starts with `# ID ...`, which
names passages of the public sets by their hashes, or with `# own` and a line `> TEXT` for each passage that
was written here. `? QUERY` may follow. Then each line is a claim:

    + A supported claim.
    - One that the passages leave out, in whole or in part.
    x One that they contradict.
    + A supported claim, with {the right words|words that are contradicted} or {others~words that are not stated}.

Each pair of braces makes one more claim, which is unsupported for that one change.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from judge_training.examples import Example
from judge_training.files import read_set
from judge_training.labelled import is_held_out_document, training_side
from ragjury.records import digest

_CHOICE = re.compile(r"\{([^{}|~]*)([|~])([^{}|~]*)\}")


def written(data: Path) -> Iterator[Example]:
    known = passages(data)
    for file in sorted(Path(__file__).parent.glob("*.txt")):
        language = file.stem.partition("_")[0]
        for block in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            header, *lines = (line.strip() for line in block.splitlines() if line.strip())
            named = [known[id] for id in header.split() if id != "own"]
            own = [line[2:].replace("\\n", "\n") for line in lines if line[0] == ">"]
            evidence = (*(source.claim for source in named), *own)
            document = named[0].document if named else digest(evidence)
            foreign = named[0].language if named and named[0].language != language else ""
            query = next((line[2:] for line in lines if line[0] == "?"), "")
            for claim, support, denied in (c for line in lines if line[0] in "+-x" for c in claims_of(line)):
                yield Example(claim, evidence, support, "written", document, language, foreign, query, denied)


def claims_of(line: str) -> Iterator[tuple[str, float, bool | None]]:
    """Yield each claim of a line, with its support and whether it is contradicted."""
    sign, text = line[0], line[2:]

    def spelled(wrong: re.Match[str] | None) -> str:
        chosen = _CHOICE.sub(lambda match: match[3 if wrong and match.start() == wrong.start() else 1], text)
        return " ".join(chosen.split())

    yield spelled(None), float(sign == "+"), None if sign == "+" else sign == "x"
    for match in _CHOICE.finditer(text):
        yield spelled(match), 0.0, match[2] == "|"


def passages(data: Path) -> dict[str, Example]:
    """The passages that may be named, by their hashes. Each is the `claim` of an example that says where it is from."""
    sources = [e for e in training_side(data) if e.origin not in ("wice", "wikivideo")]
    sources += [
        Example("", tuple(row["evidence"]), None, name, row["doc_id"], row["lang"])
        for name in ("ctx_nomiracl", "ctx_clapnq")
        for row in read_set(data, name)
        if not row.get("in_memerag") and not is_held_out_document(row["doc_id"])
    ]
    return {
        digest(text)[:8]: Example(text, (), None, source.origin, source.document, source.language)
        for source in sources
        for text in source.evidence
    }
