"""The runs that a choice of models, corpora, retrievers and k makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ragjury.records import InputError, digest
from ragjury.records.choices import Method, Question, Setup
from ragjury.records.remedies import Remedy

DEFAULT_K = 32
_MOST_K = 512
_METHODS: dict[str, Method] = {"cot": "cot", "rag": "rag", "imedrag": "imedrag", "i-medrag": "imedrag"}
_SPREAD = 5


@dataclass(frozen=True)
class Grid:
    """Every combination of `models`, `corpora`, `retrievers` and `k` is a run, for each of the `methods`.

    Those are "cot", "rag" and "imedrag"; by default the first, and with a corpus the second too. A corpus is
    a path, several joined by "+", or either after "NAME=". With `move_gold`, more runs at the highest k put
    the gold snippet at each of these positions, or if it is True at up to five from the first to the last.

    `sets` and `limit` choose the questions. `context` is the most tokens in a prompt, by default the model's.
    i-MedRAG takes so many `rounds` of so many `queries`. A `tag` follows the model's name in the runs' names.
    """

    models: Sequence[str] = ()
    corpora: Sequence[str] = ()
    retrievers: Sequence[str] = ("bm25",)
    k: Sequence[int] = (DEFAULT_K,)
    methods: Sequence[str] = ()
    move_gold: bool | Sequence[int] = False
    sets: Sequence[str] = ()
    limit: int | None = None
    context: int | None = None
    max_tokens: int = 1024
    rounds: int = 4
    queries: int = 3
    tag: str = ""

    def __post_init__(self) -> None:
        for name in ("models", "corpora", "retrievers", "k", "methods", "sets"):
            given = getattr(self, name)
            listed = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
            object.__setattr__(self, name, tuple(dict.fromkeys(v if name == "k" else str(v) for v in listed)))
        if not self.k or not all(1 <= k <= _MOST_K for k in self.k):
            raise InputError(f"{Remedy.K} takes numbers from 1 to {_MOST_K}, such as 1,4,16.")
        if min(self.max_tokens, self.rounds, self.queries) < 1 or (
            self.context is not None and self.context < 256
        ):
            raise InputError(
                f"{Remedy.REPLY_TOKENS}, {Remedy.ROUNDS_AND_QUERIES} must be 1 or more, and "
                f"{Remedy.CONTEXT} 256 or more."
            )
        if unknown := [method for method in self.methods if method.lower() not in _METHODS]:
            raise InputError(f'There is no method "{unknown[0]}". Choose among cot, rag and imedrag.')
        if self.retrieves and not (self.corpora and self.retrievers):
            raise InputError(f"Retrieval needs something to search. {Remedy.NAME_CORPUS}")
        if not all(1 <= position <= max(self.k) for position in self._positions):
            raise InputError(
                f"{Remedy.GOLD_AT} takes positions from 1 to the highest k, which is {max(self.k)}."
            )

    @property
    def retrieves(self) -> bool:
        return bool(self.move_gold or set(self._methods) - {"cot"})

    def choose(self, questions: Sequence[Question]) -> list[Question]:
        """The questions of the `sets`, and of each at most `limit`.

        They are a random sample, as a file may be sorted by its answers. A higher limit only adds to it.
        """
        known = list(dict.fromkeys(question.set for question in questions))
        wanted = list(self.sets) or known
        if unknown := [name for name in wanted if name not in known]:
            raise InputError(f'There is no set "{unknown[0]}". The sets are: {", ".join(known)}.')
        if self.limit is None:
            return [question for question in questions if question.set in wanted]
        if self.limit < 1:
            raise InputError(f"{Remedy.LIMIT} must be 1 or more, not {self.limit}.")
        drawn = sorted((question.key for question in questions), key=digest)
        kept = {key for name in wanted for key in [key for key in drawn if key[0] == name][: self.limit]}
        return [question for question in questions if question.key in kept]

    def setups(self, model: str, corpora: Sequence[str], retrievers: Sequence[str]) -> list[Setup]:
        """One model's runs, by these names. Those whose prompts begin alike come one after another."""
        model = f"{model}~{self.tag.strip()}" if self.tag.strip() else model
        setups = [Setup("cot", model)] if "cot" in self._methods else []
        for corpus, retriever in product(corpora, retrievers):
            cells = [(method, k, 0) for method in self._methods if method != "cot" for k in sorted(self.k)]
            cells += [("moved", max(self.k), position) for position in self._positions]
            setups += [Setup(method, model, corpus, retriever, k, position) for method, k, position in cells]
        return setups

    @property
    def _methods(self) -> list[Method]:
        named = self.methods or ("cot", "rag")[: 1 + bool(self.corpora)]
        return list(dict.fromkeys(_METHODS[method.lower()] for method in named))

    @property
    def _positions(self) -> list[int]:
        if self.move_gold is True:
            return sorted({1 + round(step * (max(self.k) - 1) / (_SPREAD - 1)) for step in range(_SPREAD)})
        return sorted(set(self.move_gold or ()))
