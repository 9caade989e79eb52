"""Machine translations of labelled examples of the training side. Each keeps its original's label."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge_training.examples import Example
from judge_training.excerpts import coverage, covering, sentences
from judge_training.labelled import training_side
from judge_training.translators import languages, translations
from ragjury.text.sentences import sentence_spans

# The most unsupported examples that a set gives to each language.
_UNSUPPORTED = {
    "ragtruth_qa": 200,
    "ragtruth_summary": 200,
    "qafeedback_faith": 70,
    "factcheck_bench": 300,
    "wikivideo": 300,
    "summedits": 250,
    "factcg_doc": 100,
}
_SUPPORTED_PER_UNSUPPORTED = 2
_CROSS_LANGUAGE = 0.15
# A sentence with this share of a claim's terms may be what its label rests on.
_BEARS = 0.3


def translated(data: Path) -> Iterator[Example]:
    """Yield the translations, with the origin `translated/SET`. The first call takes some minutes."""
    examples = training_side(data)
    for language in languages():
        chosen = [e for origin in _UNSUPPORTED for e in _chosen(examples, origin, language)]
        texts = (text for e in chosen for text in (e.claim, e.query, *e.evidence))
        known = translations((sentence for text in texts for sentence in sentences(text)), language)
        yield from filter(None, (translate(example, language, known) for example in chosen))


def translate(example: Example, language: str, known: Mapping[str, str]) -> Example | None:
    """Put an example into the language from its `known` sentences, or for some only its claim or evidence.

    A sentence of the evidence that is not known is left out. If the label may rest on it, there is no result.
    """
    lot = random.Random(language + example.document + example.claim).random()
    keeps_claim, keeps_evidence = lot < _CROSS_LANGUAGE / 2, _CROSS_LANGUAGE / 2 <= lot < _CROSS_LANGUAGE
    result = replace(example, origin=f"translated/{example.origin}")
    if not keeps_claim:
        if any(sentence not in known for sentence in sentences(example.claim)):
            return None
        claim, query = _written(example.claim, known), _written(example.query, known)
        result = replace(result, claim=claim, query=query, language=language)
    if keeps_evidence:
        return replace(result, evidence_language=example.language)
    pieces = [sentence for text in example.evidence for sentence in sentences(text)]
    needed = covering(example.claim, pieces)
    evidence = tuple(filter(None, (_written(text, known) for text in example.evidence)))
    lost = [piece for piece in pieces if piece not in known]
    if not evidence or any(piece in needed or coverage(example.claim, [piece]) >= _BEARS for piece in lost):
        return None
    return replace(result, evidence=evidence, evidence_language=language if keeps_claim else "", bearing=())


def _chosen(examples: Sequence[Example], origin: str, language: str) -> list[Example]:
    """Take whole documents, so that their evidence is translated once, and others for each language."""
    draw = random.Random(origin + language)
    documents = defaultdict(list)
    for example in examples:
        if example.origin == origin:
            documents[example.document].append(example)
    supported: list[Example] = []
    unsupported: list[Example] = []
    for members in draw.sample(list(documents.values()), len(documents)):
        if len(unsupported) < _UNSUPPORTED[origin]:
            supported += [e for e in members if (e.support or 0) > 0.5]
            unsupported += [e for e in members if (e.support or 0) < 0.5]
    count = min(len(supported), _SUPPORTED_PER_UNSUPPORTED * len(unsupported))
    return unsupported + draw.sample(supported, count)


def _written(text: str, known: Mapping[str, str]) -> str:
    """Return the text's translation, with the spaces and line breaks that stood between its sentences."""
    pieces, previous = [], 0
    for start, end in sentence_spans(text):
        if text[start:end] in known:
            pieces += [text[previous:start] or " ", known[text[start:end]]]
        previous = end
    return "".join(pieces).strip()
