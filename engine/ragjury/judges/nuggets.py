"""Nuggets as models meet them: an LLM writes their questions, and a classifier needs them as statements."""

from collections.abc import Sequence

from ragjury.claims import decompose
from ragjury.judges.word_overlap import terms
from ragjury.models.llm.chat import Chat, ChatFailure, Message, count_tokens
from ragjury.models.llm.prompt_quoting import DATA_RULE, make_ids, quote, read_entries
from ragjury.records import Check, Nugget, Sentence

# Scores carry this name. Raise the number whenever the prompt changes.
METHOD = "questions-1"

_INSTRUCTIONS = f"""You turn facts into questions, to test whether a report on a topic gives those facts.

For each fact, write one question that stands alone and that this fact answers, in the fact's language. \
Ask for its most telling detail, and do not give that away. Then copy the short answer from the fact, \
word for word.

{DATA_RULE}

Reply with one line of JSON for each fact, and nothing else:
{{"id": "<the fact's id>", "question": "<question>", "answer": "<short answer>"}}"""


def write_nuggets(chat: Chat, query: str, claims: Sequence[str]) -> list[Nugget] | None:
    """One nugget for each claim, or None if the request failed.

    A claim stands for itself, with no question, if the model gives it none, or an answer that it lacks.
    """
    ids = make_ids(len(claims), query, claims)
    lines = [f"Topic: {quote(query)}"] if query else []
    lines += [quote({"id": id, "fact": claim}) for id, claim in zip(ids, claims, strict=True)]
    room = sum(40 + 3 * count_tokens(claim) for claim in claims)
    try:
        reply = chat.complete([Message("system", _INSTRUCTIONS), Message("user", "\n".join(lines))], room)
    except ChatFailure:
        return None
    entries = read_entries(reply.text, ids)
    nuggets = []
    for id, claim in zip(ids, claims, strict=True):
        fields = entries[id].fields if id in entries else {}
        question, answer = (_line(fields.get(name)) for name in ("question", "answer"))
        sound = question and terms(answer) and terms(answer).keys() <= terms(claim).keys()
        nuggets.append(Nugget(question, (answer,)) if sound else Nugget("", (claim,)))
    return nuggets


def statements(check: Check) -> list[str]:
    """One statement for each acceptable answer: "1932", asked "When did it open?", is "It opened in 1932"."""
    found = []
    for answer in filter(str.strip, check.claim.splitlines()):
        claims = decompose([Sentence(answer)], check.context) if check.context else ()
        found.append(" ".join(claim.text for claim in claims) or answer)
    return found


def _line(value: object) -> str:
    text = str(value) if isinstance(value, str | int | float) else ""
    return " ".join(text.encode(errors="replace").decode().split())
