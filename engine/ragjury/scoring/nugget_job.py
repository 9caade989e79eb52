"""Nuggets for references that come with none: one for each claim, frozen so that all systems share them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ragjury import jobs
from ragjury.judges import Judge
from ragjury.judges.base import with_those_asked
from ragjury.judges.nuggets import METHOD, write_nuggets
from ragjury.metrics import Case
from ragjury.models.llm.chat import Chat, Usage, count_tokens
from ragjury.records import Nugget, digest
from ragjury.records.batches import batches
from ragjury.scoring.decompositions import GIVEN
from ragjury.store import Transaction, derivations

Nuggets = tuple[Nugget | None, ...]
# By key: what made the nugget, and its question and answer.
Made = dict[str, tuple[str, tuple[str, str]]]
# A query, and a few claims of its reference.
_Request = tuple[str, Sequence[str]]

# The maker of a nugget that is its claim as it stands, with no question.
PLAIN = "claims"
STAGE = "Writing a question for each reference claim"
_CLAIMS_PER_REQUEST, _REQUESTS_PER_BATCH = 8, 16
# Tokens, for an estimate: of the instructions, and of each claim beyond its words.
_PROMPT_TOKENS, _EXTRA_TOKENS = 200, 20


def wanted(cases: Iterable[Case]) -> dict[str, tuple[str, str]]:
    """The query and the reference claim behind each nugget that the files do not give, by key."""
    return {
        _key(case.answer.query, claim.text): (case.answer.query, claim.text)
        for case in cases
        if not case.answer.nuggets
        for claim in case.reference.claims
    }


def plain(todo: Mapping[str, tuple[str, str]]) -> Made:
    return {key: (PLAIN, ("", claim)) for key, (_, claim) in todo.items()}


class NuggetJob(jobs.Job[Chat, _Request, Made]):
    """Has an LLM write a question for each pair of a query and a reference claim."""

    stage = STAGE

    def __init__(self, chat: Chat, account: str, todo: Iterable[tuple[str, str]]) -> None:
        self.model = self.chat = chat
        self.account = account
        by_query: dict[str, list[str]] = {}
        for query, claim in todo:
            by_query.setdefault(query, []).append(claim)
        self._requests = [
            (query, part)
            for query, claims in by_query.items()
            for part in batches(claims, _CLAIMS_PER_REQUEST)
        ]
        self.made: Made = {}

    def __len__(self) -> int:
        return len(self._requests)

    def pending(self) -> Iterable[Sequence[_Request]]:
        return batches(self._requests, _REQUESTS_PER_BATCH)

    def cost(self, batch: Sequence[_Request]) -> Usage:
        size = sum(_EXTRA_TOKENS + count_tokens(claim) for _, claims in batch for claim in claims)
        return Usage(len(batch), len(batch) * _PROMPT_TOKENS + size, size)

    @staticmethod
    def work(model: Chat, batch: Sequence[_Request]) -> Iterator[Made]:
        def write(request: _Request) -> Made:
            query, claims = request
            maker = f"{METHOD}:{model.name}"
            return {
                _key(query, claim): (maker if own.question else PLAIN, (own.question, own.answers[0]))
                for claim, own in zip(claims, write_nuggets(model, query, claims) or (), strict=False)
            }

        return model.as_completed(write, batch)

    def save(self, transaction: Transaction, outputs: Sequence[Made]) -> None:
        new = {key: own for made in outputs for key, own in made.items()}
        derivations.save(transaction, new)
        self.made |= new


def account(judge: Judge) -> str:
    """The tokens are charged to the judge that runs the LLM, as those of its verdicts are."""
    return next(own.signature for own in with_those_asked(judge) if own.chat and not own.asks)


def supplied(case: Case, made: Made) -> tuple[Nuggets, str]:
    """The case's nuggets, and who made them. One that could not be made yet is None."""
    if case.answer.nuggets:
        return case.answer.nuggets, GIVEN
    found = [made.get(_key(case.answer.query, claim.text)) for claim in case.reference.claims]
    nuggets = tuple(Nugget(own[1][0], (own[1][1],)) if own else None for own in found)
    return nuggets, "+".join(sorted({own[0] for own in found if own})) or PLAIN


def _key(query: str, claim: str) -> str:
    return digest("nugget", query, claim)
