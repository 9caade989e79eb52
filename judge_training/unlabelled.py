"""Varied pairs of evidence and claim for the base model to label.

Learning its own answers on these keeps the tuned model's skill at paraphrase and inference, which the
labelled sets are too narrow to hold in place.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from judge_training.examples import Example
from judge_training.excerpts import coverage, is_statement, sentences, windows
from judge_training.files import read_lines, read_set
from judge_training.labelled import is_held_out, is_held_out_document, labelled, without_markers
from ragjury.claims import split_facts

_LONGEST_EVIDENCE = 1200
_SHORTEST_EVIDENCE = 60
_FEWEST_CLAIMS, _MOST_CLAIMS = 4, 8
_OWN_FACTS = 2
_FOOTNOTE = re.compile(r"(?:[⁰¹²³⁴-⁹]+|(?<=[a-z]{3})[1-5]{1,3})(?=[.,](?!\d)|$)")


@dataclass(frozen=True)
class Topic:
    """Texts and claims about one thing. `draws` says how many passages of the texts serve as evidence."""

    name: str
    document: str
    texts: Sequence[str]
    claims: Sequence[str]
    draws: int
    language: str = "en"


def unlabelled(data: Path) -> Iterator[Example]:
    """Yield examples with no label, those of one evidence in a row. Their origin is `unlabelled/SET`."""
    examples = list(labelled(data))
    held_out = {text for example in examples if is_held_out(example) for text in example.evidence}
    sources = (_evouna, _qafeedback, _haluquest, _llmfao, _pubmedqa, _nomiracl)
    topics = [topic for source in sources for topic in source(data)] + list(_documents(examples))
    for topic in topics:
        if not is_held_out_document(topic.document):
            yield from _examples(topic, [text for text in topic.texts if text not in held_out])


def _examples(topic: Topic, texts: Sequence[str]) -> Iterator[Example]:
    draw = random.Random(f"{topic.name} {topic.document}")
    cut = (window for text in texts for window in windows(text, _LONGEST_EVIDENCE))
    passages = [passage for passage in dict.fromkeys(cut) if len(passage) >= _SHORTEST_EVIDENCE]
    for passage in draw.sample(passages, min(topic.draws, len(passages))):
        for claim in _claims_for(passage, topic.claims, draw):
            yield Example(claim, (passage,), None, f"unlabelled/{topic.name}", topic.document, topic.language)


def _claims_for(passage: str, claims: Sequence[str], draw: random.Random) -> list[str]:
    """Choose half for sharing the passage's words, so that it is likely to entail them, and half by lot."""
    own = dict.fromkeys(fact for sentence in sentences(passage) for fact in _facts(sentence))
    reworded = [fact for fact in own if fact not in passage]
    others = [claim for claim in dict.fromkeys(claims) if claim not in passage and claim not in own]
    pool = others + draw.sample(reworded, min(_OWN_FACTS, len(reworded)))
    if len(pool) < _FEWEST_CLAIMS:
        return []
    pool.sort(key=lambda claim: -coverage(claim, [passage]))
    count = min(draw.randint(_FEWEST_CLAIMS, _MOST_CLAIMS), len(pool))
    close = (count + 1) // 2
    return pool[:close] + draw.sample(pool[close:], count - close)


@lru_cache(maxsize=100_000)
def _facts(sentence: str) -> list[str]:
    return [fact for fact in split_facts(sentence) if is_statement(fact)] if is_statement(sentence) else []


def _claims(texts: Iterable[str]) -> list[str]:
    """Return the texts' sentences, about half of them whole and the others as their atomic facts."""
    found = (without_markers(sentence) for text in texts for sentence in sentences(text))
    statements = [sentence for sentence in dict.fromkeys(found) if is_statement(sentence)]
    return [claim for i, whole in enumerate(statements) for claim in (_facts(whole) if i % 2 else [whole])]


def _grouped(rows: Iterable[dict[str, Any]], key: str) -> dict[str, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _evouna(data: Path) -> Iterator[Topic]:
    """Five systems answer each question. One of them, and the references, give only a few words."""
    for document, rows in _grouped(read_set(data, "correct_evouna"), "doc_id").items():
        if is_held_out_document(document):
            continue
        question = _capitalised(rows[0]["query"].rstrip("?")) + "?"
        answers = [_FOOTNOTE.sub("", row["answer"]) for row in rows if row["system"] != "fid"]
        short = [row["answer"] for row in rows if row["system"] == "fid"] + rows[0]["reference"].split("/")[
            :1
        ]
        asked = [f"{question} {_capitalised(answer.strip(' .'))}." for answer in short if answer.strip(" .")]
        yield Topic("correct_evouna", document, answers, _claims(answers) + asked, draws=2)


def _qafeedback(data: Path) -> Iterator[Topic]:
    for document, rows in _grouped(read_set(data, "pair_qafeedback"), "doc_id").items():
        answers = [rows[0]["reference"], *(row[side] for row in rows for side in ("answer_a", "answer_b"))]
        texts = [*rows[0]["evidence"], *answers[:2]]
        yield Topic("pair_qafeedback", document, texts, _claims(answers), draws=5)


def _haluquest(data: Path) -> Iterator[Topic]:
    for row in read_set(data, "pair_haluquest"):
        answers = [row["answer_a"], row["answer_b"]]
        yield Topic("pair_haluquest", row["doc_id"], answers, _claims(answers), draws=2)


def _llmfao(data: Path) -> Iterator[Topic]:
    for prompt, rows in _grouped(read_lines(data / "llmfao/pairs-crowd.jsonl"), "slug").items():
        answers = [row[side].strip() for row in rows for side in ("result_x", "result_y")]
        # These two prompts ask for chords and for a translation into French.
        if prompt not in ("blue", "bagel"):
            yield Topic("llmfao", f"llmfao-{prompt}", answers, _claims(answers), draws=50)


def _pubmedqa(data: Path) -> Iterator[Topic]:
    for row in read_lines(data / "medical/corpus/pubmedqa.jsonl"):
        halves = list(windows(row["content"], len(row["content"]) * 2 // 3))
        yield Topic("pubmedqa", row["id"], halves, _claims([row["content"]]), draws=2)


def _nomiracl(data: Path) -> Iterator[Topic]:
    """The passages found for one query often say the same in other words."""
    for row in read_set(data, "ctx_nomiracl"):
        if not row["in_memerag"] and not is_held_out_document(row["doc_id"]):
            bodies = [text.partition(": ")[2] for text in row["evidence"]]
            claims = [sentence for body in bodies for sentence in sentences(body) if is_statement(sentence)]
            echoed = max(row["evidence"], key=partial(_echo, claims))
            yield Topic("ctx_nomiracl", row["doc_id"], [echoed], claims, 1, row["lang"])


def _echo(claims: Sequence[str], passage: str) -> float:
    """Return how nearly the passage holds the three closest claims that are not its own."""
    return sum(sorted(coverage(claim, [passage]) for claim in claims if claim not in passage)[-3:])


def _documents(examples: Iterable[Example]) -> Iterator[Topic]:
    """Only parts of supported claims are used, so that no claim gets two labels that disagree."""
    groups = defaultdict(list)
    for example in examples:
        is_prose = example.origin != "ragtruth_data2txt"
        if is_prose and example.support == 1 and example.language == "en" and not is_held_out(example):
            groups[example.origin, example.document].append(example)
    for (origin, document), members in groups.items():
        whole = {member.claim for member in members}
        facts = [f for m in members for s in sentences(m.claim) for f in _facts(s) if f not in whole]
        texts = [text for member in members for text in member.evidence]
        yield Topic(origin, document, texts, facts, draws=min(5, len(set(facts)) // 3))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
