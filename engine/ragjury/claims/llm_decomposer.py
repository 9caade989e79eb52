"""A chat model as the decomposer. Its claims are held against the sentences that they come from."""

import logging
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from ragjury.claims.decomposition import DECOMPOSER, _facts, merge_facts
from ragjury.models.llm.chat import Chat, ChatFailure, Message, TooLong, Usage, count_tokens, prompt_tokens
from ragjury.models.llm.prompt_quoting import AGAIN, DATA_RULE, describe_unread, make_ids, quote, read_entries
from ragjury.records import Cancelled, Claim, ModelError, Sentence
from ragjury.text.stems import UNSPACED

logger = logging.getLogger(__name__)

Text = tuple[Sequence[Sentence], str, Sequence[tuple[str, str]]]

# Raise the number whenever a change here can alter a claim.
_METHOD = "llm-claims-1"
_MOST_SENTENCES, _MOST_TOKENS, _TRIES = 10, 500, 3
# So much of what came before a sentence is shown, to resolve its pronouns.
_EARLIER_SENTENCES, _EARLIER_TURNS, _LONGEST_TURN = 4, 2, 1000
_LEAST_SHARED = 0.5

_PIECE = regex.compile(rf"(\d+(?:[.,]\d+)*)|([{UNSPACED}]+)|([[\p{{L}}\p{{M}}]--[{UNSPACED}]]+)", regex.V1)
_NAME = regex.compile(r"(?<=\w,? )\p{Lu}\p{Ll}{3,}")
_DENIAL = regex.compile(r"\b(?:not(?! only| just)|never|cannot|nicht|pas|не)\b|n['’]t\b", regex.IGNORECASE)
_NEGATIVE = regex.compile(r"\b(?:no|none|neither|nor|without|un\w{4,}|kein\w*)\b", regex.IGNORECASE)

_INSTRUCTIONS = f"""You split sentences into claims.

A claim is one fact that can be checked, as a short sentence that stands alone. A date, a place and a \
number are a claim each. Replace a pronoun with what it stands for. Keep the sentence's language, its \
words and its numbers as they are written, and keep every "not" and "may". Add nothing, correct nothing \
and leave no fact out, even a false one. Make a bare answer such as "Yes" or "5" into a statement with \
the help of the query. A question, a refusal, a greeting or a heading has no claims. The query and what \
came earlier only help you to read: take no claims from them.

{DATA_RULE}

Reply with one line of JSON for each sentence, and nothing else:
{{"id": "<the sentence's id>", "claims": ["<claim>", "<claim>"]}}"""


@dataclass(frozen=True, slots=True)
class _Part:
    """Some sentences of the text with this number. `ruled` holds what the rules make of each."""

    number: int
    text: Text
    indices: tuple[int, ...]
    ruled: Mapping[int, Sequence[tuple[str, tuple[int, ...]]]]


class LlmDecomposer:
    """`problem` says why the last text that failed did so."""

    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        self.name = f"{_METHOD}+{DECOMPOSER}:{chat.name}"
        self.problem = ""

    @property
    def usage(self) -> Usage:
        return self.chat.usage

    def estimate(self, texts: Sequence[Text]) -> Usage:
        total = Usage()
        for part in _parts(texts):
            written = sum(15 + 2 * count_tokens(part.text[0][i].text) for i in part.indices)
            total += Usage(1, prompt_tokens(_prompt(part.text, part.indices, False)[0]), written)
        return total

    def decompose_many(self, texts: Sequence[Text]) -> list[tuple[Claim, ...] | None]:
        """Return each text's claims, or None if the model gave no answer for one of its sentences."""
        parts = _parts(texts)
        done: dict[int, dict[int, list[str]]] = {}
        try:
            self.chat.each(lambda i: done.update({i: self._split(parts[i])}), range(len(parts)))
        except (ModelError, Cancelled) as error:
            # What has been paid for is kept; the next call meets the same error at once.
            if not any(done.values()):
                raise
            self.problem = str(error)
        facts: list[list[tuple[str, tuple[int, ...]]]] = [[] for _ in texts]
        failed = set()
        for i, part in enumerate(parts):
            for index in part.indices:
                if index not in done.get(i, {}):
                    failed.add(part.number)
                    continue
                # The rules know which sentence cites for a list that it leads in.
                stated = next((indices for _, indices in part.ruled.get(index, ())), (index,))
                facts[part.number] += [(claim, stated) for claim in done[i][index]]
        return [
            None if number in failed else merge_facts(facts[number], sentences)
            for number, (sentences, _, _) in enumerate(texts)
        ]

    def _split(self, part: _Part) -> dict[int, list[str]]:
        """Where the model keeps inventing or dropping facts, the rules' claims stand for that sentence."""
        sound: dict[int, list[str]] = {}
        doubted: dict[int, list[str]] = {}
        for attempt in range(_TRIES):
            # A sentence gets one second chance to be split faithfully, and two to be answered at all.
            left = [i for i in part.indices if i not in sound and (attempt < 2 or i not in doubted)]
            requests = [[i] for i in left] if attempt == _TRIES - 1 else [left]
            for indices in filter(None, requests):
                for index, claims in self._ask(part.text, indices, attempt).items():
                    ruled = [claim for claim, _ in part.ruled.get(index, ())]
                    kept = [claim for claim in claims if not _is_invented(claim, part.text, index, ruled)]
                    whole = _covers(kept, part.text[0][index].text, ruled)
                    if whole and kept == claims:
                        sound[index] = kept
                    else:
                        doubted[index] = kept if whole else ruled
        return doubted | sound

    def _ask(self, text: Text, indices: Sequence[int], attempt: int) -> dict[int, list[str]]:
        messages, ids = _prompt(text, indices, attempt > 0)
        limit = (1 + attempt) * sum(60 + 5 * count_tokens(text[0][i].text) for i in indices)
        try:
            reply = self.chat.complete(messages, min(limit, 4096))
        except ChatFailure as failure:
            self.problem = str(failure)
            if isinstance(failure, TooLong) and len(indices) > 1:
                half = len(indices) // 2
                return self._ask(text, indices[:half], attempt) | self._ask(text, indices[half:], attempt)
            return {}
        found = {}
        for id, entry in read_entries(reply.text, ids).items():
            claims = entry.fields.get("claims")
            if isinstance(claims, list) and all(isinstance(claim, str) for claim in claims):
                tidy = (" ".join(claim.encode(errors="replace").decode().split()) for claim in claims)
                found[ids[id]] = [claim for claim in tidy if claim]
        if len(found) < len(indices):
            self.problem = describe_unread(reply)
            logger.debug("%s", self.problem)
        return found


def _parts(texts: Sequence[Text]) -> list[_Part]:
    parts = []
    for number, text in enumerate(texts):
        ruled: dict[int, list[tuple[str, tuple[int, ...]]]] = {}
        for fact in _facts(*text):
            ruled.setdefault(fact[1][0], []).append(fact)
        runs: list[list[int]] = []
        room = 0
        for index, sentence in enumerate(text[0]):
            if not sentence.text.strip():
                continue
            size = count_tokens(sentence.text)
            if size > room or len(runs[-1]) == _MOST_SENTENCES:
                runs.append([])
                room = _MOST_TOKENS
            runs[-1].append(index)
            room -= size
        parts += [_Part(number, text, tuple(run), ruled) for run in runs]
    return parts


def _prompt(text: Text, indices: Sequence[int], again: bool) -> tuple[list[Message], dict[str, int]]:
    sentences, query, history = text
    lines = [
        f"Earlier turn: {quote([role, said[-_LONGEST_TURN:]])}" for role, said in history[-_EARLIER_TURNS:]
    ]
    if query:
        lines.append(f"Query: {quote(query[-_LONGEST_TURN:])}")
    shown = range(max(0, indices[0] - _EARLIER_SENTENCES), indices[-1] + 1)
    ids = dict(zip(indices, make_ids(len(indices), lines, [sentences[i].text for i in shown]), strict=True))
    for i in shown:
        asked = quote({"id": ids.get(i), "sentence": sentences[i].text})
        lines.append(asked if i in ids else f"Earlier sentence: {quote(sentences[i].text[-_LONGEST_TURN:])}")
    lines += ["", f"Reply with one line of JSON for each of these ids: {', '.join(ids.values())}"]
    if again:
        lines.append(f"{AGAIN} Give every fact of each sentence, in its own words, and no other.")
    messages = [Message("system", _INSTRUCTIONS), Message("user", "\n".join(lines))]
    return messages, {id: i for i, id in ids.items()}


def _is_invented(claim: str, text: Text, index: int, ruled: Sequence[str]) -> bool:
    """A claim draws on its own sentence, and has no number or name, and few words, from outside the text."""
    sentences, query, history = text
    own = _stems(" ".join([sentences[index].text, *ruled]))
    earlier = [sentence.text for sentence in sentences[max(0, index - _MOST_SENTENCES * 2) : index]]
    known = own | _stems(" ".join([*earlier, query, *(said for _, said in history)]))
    stems = _stems(claim)
    exact = {stem for stem in stems if stem[0].isdigit()} | _stems(" ".join(_NAME.findall(claim)))
    if not stems:
        return not any(map(str.isalnum, claim))
    return bool(exact - known) or (bool(own) and not stems & own) or len(stems & known) < len(stems) / 2


def _covers(claims: Sequence[str], sentence: str, ruled: Sequence[str]) -> bool:
    """Where the rules find facts, the claims keep every number, any denial, and half of the words."""
    if not ruled or not claims:
        return not ruled
    stated, expected = " ".join(claims), " ".join(ruled)
    wanted = _stems(sentence) & _stems(expected)
    missing = wanted - _stems(stated)
    if _DENIAL.search(expected) and not (_DENIAL.search(stated) or _NEGATIVE.search(stated)):
        return False
    return len(missing) <= (1 - _LEAST_SHARED) * len(wanted) and not any(s[0].isdigit() for s in missing)


def _stems(text: str) -> set[str]:
    """Numbers, the beginnings of longer words, and pairs of characters where a script has no spaces."""
    stems = set()
    for number, unspaced, word in _PIECE.findall(unicodedata.normalize("NFKC", text).casefold()):
        if number:
            stems.add(number.replace(",", ""))
        stems.update(unspaced[i : i + 2] for i in range(len(unspaced) - 1))
        if len(word) > 3:
            stems.add(word[:4])
    return stems
