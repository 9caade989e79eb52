"""Puts subjects to a chat model until each has a ruling, or has failed alone."""

from collections.abc import Sequence

from ragjury.judges.llm.prompts import Exhibit, PromptSubject, offered, write_prompt
from ragjury.judges.llm.reply_parser import CheckRuling, read_rulings
from ragjury.models.llm.chat import Chat, ChatFailure, NoImages, TooLong
from ragjury.models.llm.prompt_quoting import describe_unread, quote
from ragjury.records.kinds import Kind

# Tokens: what a ruling usually takes, and what it is allowed.
RULING_TOKENS, _RULING_LIMIT = 55, 120
# Enough for a model that thinks aloud, with no tag to say so, to reach its verdict.
_LAST_LIMIT = 2048
_TOP_LOGPROBS = 5
_TRIES = 3


def ask(
    chat: Chat, kind: Kind, subjects: Sequence[PromptSubject], exhibit: Exhibit
) -> list[CheckRuling | str]:
    """Return a ruling for each subject, or why there is none.

    Those that a reply leaves out are asked again together, then each alone. `TooLong` and `NoImages` are
    for the caller, who must show something else.
    """
    found: dict[int, CheckRuling | str] = {}

    def put(places: Sequence[int], attempt: int) -> bool:
        messages, ids = write_prompt(kind, [subjects[i] for i in places], exhibit, again=attempt > 0)
        last = attempt == _TRIES - 1
        # A local model that cannot keep to the format is in the end made to choose, and gives no reason.
        choices = [quote({"id": ids[0], "verdict": choice.name}) for choice in offered(kind)] if last else []
        limit = _LAST_LIMIT if last else _RULING_LIMIT * (len(ids) + 1 + 2 * attempt)
        try:
            reply = chat.complete(messages, limit, top_logprobs=_TOP_LOGPROBS, choices=choices)
        except ChatFailure as failure:
            if isinstance(failure, TooLong | NoImages) and not attempt:
                raise
            found.update(dict.fromkeys(places, str(failure)))
            return False
        rulings = read_rulings(reply, ids, kind, len(exhibit))
        found.update(
            (i, rulings.get(id) or describe_unread(reply)) for i, id in zip(places, ids, strict=True)
        )
        return True

    left = list(range(len(subjects)))
    for attempt in range(_TRIES - 1):
        replied = put(left, attempt)
        # The request has had its retries. Of several subjects, one may be what the server cannot take.
        if not replied and len(left) == 1:
            return [found[i] for i in range(len(subjects))]
        left = [i for i in left if isinstance(found[i], str)]
        if not left or not replied:
            break
    for place in left:
        put([place], _TRIES - 1)
    return [found[i] for i in range(len(subjects))]
