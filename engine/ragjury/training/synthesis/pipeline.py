"""One run: a model writes drafts, the round trip and an NLI model sift them, and the rest are paired."""

import threading
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from ragjury.claims.short_answers import split_polar
from ragjury.judges import is_llm, load_chat
from ragjury.judges.languages import guess_language
from ragjury.models import find_checkpoint
from ragjury.models.llm.addresses import holds_key
from ragjury.models.seq2seq import Seq2Seq, default_seq2seq
from ragjury.records import CRITERIA, InputError, ModelError, Progress, Watcher, digest
from ragjury.retrieval.passages import Passage
from ragjury.retrieval.vectors import import_faiss
from ragjury.text.words import words
from ragjury.training.examples import Example, Making
from ragjury.training.synthesis.chat_writer import ChatWriter
from ragjury.training.synthesis.drafts import Draft, Outcome, Writer
from ragjury.training.synthesis.example_pairs import Fact, Pairing
from ragjury.training.synthesis.few_shot import OURS, Shot
from ragjury.training.synthesis.files import Shelf
from ragjury.training.synthesis.label_filters import Checker, round_trip, stands_alone
from ragjury.training.synthesis.passage_sample import Subject, subjects
from ragjury.training.synthesis.results import SyntheticSet
from ragjury.training.synthesis.t5_writer import T5Writer

_MAKINGS: tuple[Making, ...] = ("positive", "weak", "strong")
_EMBEDDED_AT_ONCE = 32
_FEW_PAIRS = 100


def load_writer(spec: str | None, shots: Sequence[Shot], seed: int) -> Writer:
    """Nothing is sent, and no weights are loaded."""
    import_faiss()
    # The errors of `find_checkpoint` repeat the name, and this one may hold a secret.
    if spec and (is_llm(spec) or "://" in spec or holds_key(spec)):
        return ChatWriter(load_chat(spec), shots or OURS)
    return T5Writer(Seq2Seq(find_checkpoint(spec or default_seq2seq())), shots, seed)


class Run:
    """`waiting` holds the chosen passages that no earlier run has written about."""

    def __init__(
        self,
        shelf: Shelf,
        writer: Writer,
        chosen: Sequence[Passage],
        available: Sequence[Passage],
        seed: int,
        few_shot: int,
        notes: Sequence[str],
    ) -> None:
        self.writer = writer
        self._shelf, self._chosen, self._available = shelf, chosen, available
        self._seed, self._few_shot, self._notes = seed, few_shot, list(notes)
        self._outcomes = shelf.outcomes()
        self.waiting = [p.text for p in chosen if self._key(p.text) not in self._outcomes]
        self._dropped: Counter[str] = Counter()
        self._began = time.monotonic()
        self._keeping = threading.Lock()

    def write(self, watch: Watcher) -> None:
        self._shelf.check()
        total, size = len(self._chosen), self.writer.batch
        for start in range(0, len(self.waiting), size):
            step = Progress("Writing queries and answers", total - len(self.waiting) + start, total)
            self.writer.write(self.waiting[start : start + size], self._keep, partial(watch, step))
        watch(Progress("Writing queries and answers", total, total))

    def finish(self, watch: Watcher) -> None:
        """Store the set, unless some criterion would have no examples."""
        checker = Checker()
        written = [
            (subject, one)
            for subject in subjects(self._chosen, self._available)
            for one in self._outcomes[self._key(subject.passage.text)]
        ]
        failed = Counter(one for _, one in written if isinstance(one, str))
        if failed.total() == len(written):
            raise ModelError(
                f"{self.writer.name} wrote no usable query: {_causes(failed)}. Try another --model."
            )
        asked = self._usable([Fact(subject, one) for subject, one in written if isinstance(one, Draft)])
        found = _found(asked, [subject for subject, _ in written], checker, watch)
        facts = self._supported(found, checker, watch)
        examples = Pairing(facts, checker, self._seed, self._dropped).examples(watch)
        counts = {criterion: _counted(examples, criterion) for criterion in CRITERIA}
        fewest = min(own["positive"] for own in counts.values())
        if not fewest:
            lost = failed + self._dropped + Counter({"the round trip failed": len(asked) - len(found)})
            raise InputError(
                f"Too few passages: {len(self._chosen):,} gave too few sound queries for all three criteria "
                f"({_causes(lost)}). Use more passages, or a stronger --model."
            )
        if fewest < _FEW_PAIRS:
            self._notes.append(f"A criterion has only {2 * fewest} examples. A good judge takes hundreds.")
        foreign = sum(guess_language(passage.text) not in ("en", None) for passage in self._chosen)
        if isinstance(self.writer, T5Writer) and foreign > len(self._chosen) / 10:
            self._notes.append(f"{foreign:,} passages are not in English, which FLAN-T5 needs. Name an LLM.")
        summary = SyntheticSet(
            model=self.writer.name,
            seed=self._seed,
            available=len(self._available),
            passages=len(self._chosen),
            documents=len({passage.document for passage in self._chosen}),
            queries=len(asked),
            filtered=len(asked) - len(found),
            counts=counts,
            dropped=dict(self._dropped.most_common()),
            failed=dict(failed.most_common()),
            few_shot=self._few_shot,
            seconds=round(time.monotonic() - self._began, 1),
            notes=tuple(self._notes),
        )
        self._shelf.save(summary, examples)

    def _key(self, passage: str) -> str:
        return digest(self.writer.key, passage)

    def _keep(self, passage: str, outcome: Outcome, lasting: bool) -> None:
        with self._keeping:
            self._outcomes[self._key(passage)] = outcome
            if lasting:
                self._shelf.record({self._key(passage): outcome})

    def _usable(self, drafts: Sequence[Fact]) -> list[Fact]:
        usable: dict[tuple[str, ...], Fact] = {}
        for fact in drafts:
            draft, key = fact.draft, (fact.passage.text, *words(fact.draft.query))
            # A bare "yes" would be as good an answer to many other queries.
            if any(polar and not rest for polar, rest in map(split_polar, (draft.gist, draft.answer))):
                self._dropped["the answer is only a yes or a no"] += 1
            elif not stands_alone(draft.query):
                self._dropped["the query makes no sense without its passage"] += 1
            elif usable.setdefault(key, fact) is not fact:
                self._dropped["the query repeats another"] += 1
        return list(usable.values())

    def _supported(self, drafts: Sequence[Fact], checker: Checker, watch: Watcher) -> list[Fact]:
        facts = []
        for done, fact in enumerate(drafts):
            watch(Progress("Checking answers", done, len(drafts)))
            if checker.supports(fact.passage.text, fact.draft.answer):
                facts.append(fact)
            else:
                self._dropped["the passage may not support its answer"] += 1
        return facts


def _found(asked: Sequence[Fact], sample: Sequence[Subject], checker: Checker, watch: Watcher) -> list[Fact]:
    """The round trip, among the sampled passages and their rivals."""
    if not asked:
        return []
    pool = dict.fromkeys(p.text for subject in sample for p in (subject.passage, *subject.rivals))
    places = {text: place for place, text in enumerate(pool)}
    texts, parts = [*pool, *(fact.draft.query for fact in asked)], []
    for start in range(0, len(texts), _EMBEDDED_AT_ONCE):
        watch(Progress("Searching for each query's passage", start, len(texts)))
        parts.append(checker.embed(texts[start : start + _EMBEDDED_AT_ONCE]))
    passages, queries = np.split(np.concatenate(parts), [len(pool)])
    return list(compress(asked, round_trip(queries, [places[fact.passage.text] for fact in asked], passages)))


def _counted(examples: Sequence[Example], criterion: str) -> dict[Making, int]:
    makings = Counter(example.making for example in examples if criterion in example.triple.labels)
    return {making: makings[making] for making in _MAKINGS}


def _causes(counts: Counter[str]) -> str:
    return "; ".join(f"{cause.rstrip('.')}, {number:,}" for cause, number in counts.most_common(3))
