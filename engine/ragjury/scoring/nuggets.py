"""Nuggets for references that come with none: one for each claim, frozen so that all systems share them."""

from collections.abc import Iterator, Mapping

from ragjury.judges import Judge
from ragjury.judges.nuggets import METHOD, write_nuggets
from ragjury.metrics import Case
from ragjury.models.chat import Chat
from ragjury.records import Nugget, Progress, Watcher, digest
from ragjury.scoring.accounts import GIVEN
from ragjury.scoring.paging import batches
from ragjury.store import Database, derivations

Nuggets = tuple[Nugget | None, ...]
# By key: what made the nugget, and its question and answer.
_Made = dict[str, tuple[str, tuple[str, str]]]

# The maker of a nugget that is its claim as it stands, with no question.
PLAIN = "claims"
STAGE = "Writing a question for each reference claim"
_CLAIMS_PER_REQUEST, _REQUESTS_PER_SAVE = 8, 16


def supply(
    database: Database, judge: Judge | None, cases: Mapping[int, Case], watch: Watcher
) -> dict[int, tuple[Nuggets, str]]:
    """Return each case's nuggets, and who made them. One that could not be made yet is None."""
    wanted = {
        _key(case.answer.query, claim.text): (case.answer.query, claim.text)
        for case in cases.values()
        if not case.answer.nuggets
        for claim in case.reference.claims
    }
    made: _Made = {}
    if wanted:
        with database.read() as transaction:
            made = derivations.load(transaction, wanted)
    if judge and (todo := {key: pair for key, pair in wanted.items() if key not in made}):
        chat = getattr(judge, "chat", None)
        plain: _Made = {key: (PLAIN, ("", claim)) for key, (_, claim) in todo.items()}
        for new in _written(chat, list(todo.values()), watch) if chat else [plain]:
            with database.write() as transaction:
                derivations.save(transaction, new)
            made |= new
    return {id: _supplied(case, made) for id, case in cases.items()}


def _written(chat: Chat, todo: list[tuple[str, str]], watch: Watcher) -> Iterator[_Made]:
    by_query: dict[str, list[str]] = {}
    for query, claim in todo:
        by_query.setdefault(query, []).append(claim)
    requests = [(q, part) for q, claims in by_query.items() for part in batches(claims, _CLAIMS_PER_REQUEST)]
    for number, page in enumerate(batches(requests, _REQUESTS_PER_SAVE)):
        watch(Progress(STAGE, number * _REQUESTS_PER_SAVE, len(requests)))
        replies = chat.each(lambda request: write_nuggets(chat, *request), page)
        yield {
            _key(query, claim): (f"{METHOD}:{chat.name}" if n.question else PLAIN, (n.question, n.answers[0]))
            for (query, claims), nuggets in zip(page, replies, strict=True)
            if nuggets is not None
            for claim, n in zip(claims, nuggets, strict=True)
        }


def _supplied(case: Case, made: _Made) -> tuple[Nuggets, str]:
    if case.answer.nuggets:
        return case.answer.nuggets, GIVEN
    found = [made.get(_key(case.answer.query, claim.text)) for claim in case.reference.claims]
    nuggets = tuple(Nugget(own[1][0], (own[1][1],)) if own else None for own in found)
    return nuggets, "+".join(sorted({own[0] for own in found if own})) or PLAIN


def _key(query: str, claim: str) -> str:
    return digest("nugget", query, claim)
