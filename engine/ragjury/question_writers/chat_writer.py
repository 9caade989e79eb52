"""Has an LLM write all the drafts of a passage in one request."""

from collections.abc import Iterator, Sequence

from ragjury.models.llm.chat import Chat, ChatFailure, Message, Usage, prompt_tokens
from ragjury.models.llm.prompt_quoting import DATA_RULE, ReplyObject, make_ids, quote, read_entries
from ragjury.question_writers.drafts import QUERIES_PER_PASSAGE, Written, WrittenQuery
from ragjury.question_writers.few_shot import FewShotExample
from ragjury.records import digest

_MOST_SHOTS = 5
_MAX_TOKENS = 900
_USUAL_REPLY_TOKENS = 330
_FIELDS = ("query", "answer", "gist", "wrong")
_TASK = f"""You write test questions for a search system. For each id, write one line of JSON about another \
fact of the passage, in the passage's language, with these keys:
id: the id, copied exactly.
query: what someone who has not seen the passage might ask, and the passage answers. It names its subject, \
never mentions "the passage" or "the study", and cannot be answered with yes or no.
answer: one or two full sentences in your own words, which say nothing that the passage does not.
gist: the few words of the answer that the query asks for.
wrong: the answer with one fact changed, so that the passage contradicts it. Keep its length and its tone, \
and change a name, a number or a direction rather than add "not".
{DATA_RULE}
Examples, without their ids:"""


class ChatWriter:
    english_only = False

    def __init__(self, chat: Chat, shots: Sequence[FewShotExample]) -> None:
        self.chat, self.name, self.batch = chat, chat.name, chat.workers * 2
        shown = (
            f"Passage: {quote(shot.evidence)}\n{quote({k: v for k in _FIELDS if (v := getattr(shot, k))})}"
            for shot in shots[:_MOST_SHOTS]
        )
        self._system = Message("system", "\n".join([_TASK, *shown]))
        self.signature = digest(chat.name, self._system.text)

    def write(self, passages: Sequence[str]) -> Iterator[Written]:
        return self.chat.as_completed(self._ask, passages)

    def cost(self, passages: Sequence[str]) -> Usage:
        asked = sum(prompt_tokens(self._messages(passage)) for passage in passages)
        return Usage(len(passages), asked, len(passages) * _USUAL_REPLY_TOKENS)

    def _messages(self, passage: str) -> list[Message]:
        ids = make_ids(QUERIES_PER_PASSAGE, passage)
        return [self._system, Message("user", f"Passage: {quote(passage)}\nIds: {quote(ids)}")]

    def _ask(self, passage: str) -> Written:
        ids = make_ids(QUERIES_PER_PASSAGE, passage)
        try:
            reply = self.chat.complete(self._messages(passage), _MAX_TOKENS)
        except ChatFailure as failure:
            return Written(passage, [str(failure)] * len(ids), lasting=False)
        entries = read_entries(reply.text, ids)
        cause = {"length": "was cut off", "filtered": "was withheld"}.get(reply.finish, "could not be read")
        drafts = [_draft(entries.get(id)) for id in ids]
        return Written(passage, [draft or f"the reply {cause}" for draft in drafts], lasting=any(drafts))


def _draft(entry: ReplyObject | None) -> WrittenQuery | None:
    given = (entry.fields.get(name) if entry else None for name in _FIELDS)
    query, answer, gist, wrong = (" ".join(text.split()) if isinstance(text, str) else "" for text in given)
    return WrittenQuery(query, answer, gist or answer, wrong) if query and answer else None
