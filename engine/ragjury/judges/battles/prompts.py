"""Words a battle for a chat model. The answers are always whole; long sources give way to excerpts."""

from collections.abc import Sequence

from ragjury.judges.battles.battle_text import shown_text, source_text
from ragjury.judges.llm.excerpts import EvidenceSegments
from ragjury.models.llm.chat import Message, count_tokens, prompt_tokens
from ragjury.models.llm.prompt_quoting import DATA_RULE, quote
from ragjury.records import Answer, Battle, Source

MARKS = ("[[A]]", "[[B]]", "[[C]]")
AGAIN = f"An earlier reply had no verdict. Be brief, and end with exactly one of {', '.join(MARKS)}."

_INSTRUCTIONS = f"""\
Two systems have answered the same query. Decide which answer would serve the person who asked it better.

Weigh these, the most important first:
1. Correctness. The answer is true, and agrees with the sources. A citation points at a source that says \
what is claimed. Where the sources cannot settle the query, saying so is better than inventing an answer.
2. Helpfulness. It does what was asked, in the language of the query, and follows on from any earlier turns.
3. Completeness. It gives the details that matter, without padding or repetition.

Length, layout and a confident tone earn nothing in themselves. Which answer is called A was left to chance.

{DATA_RULE}

Compare the answers in a few sentences. Then write your verdict alone on the last line: [[A]] if A is \
better, [[B]] if B is better, or [[C]] if they are equally good or equally bad."""
_CLOSING = "Which answer is better? Explain briefly, then end with [[A]], [[B]] or [[C]]."

# Tokens of sources that a prompt is first tried with, however long the rest of it is.
LEAST_ROOM = 256
_OPENING_WORDS, _OPENING_CHARACTERS = 5, 40


class Brief:
    """A battle as a model is shown it. All but the answers is the same in both orders, and comes first."""

    def __init__(self, battle: Battle, context: int, turn_room: int | None = None) -> None:
        history = battle.first.history or battle.second.history
        self._sides = (battle.first, battle.second)
        self._query = battle.query
        self._turns = _turns(history, turn_room or context // 4)
        self.lacks_turns = len(self._turns) - 1 < len(history) and bool(history)
        self._sources = _pool(self._sides)
        self._names = {source.digest: f"S{number}" for number, source in enumerate(self._sources, 1)}
        self._texts = {source.digest: source_text(source, marked=True) for source in self._sources}
        self.fixed = prompt_tokens(self.messages(False, self._lines({})))
        self.size = sum(map(count_tokens, self._texts.values()))
        self.room = min(self.size, max(LEAST_ROOM, context - self.fixed))

    def sources(self, room: int) -> list[str]:
        """Show the sources in about so many tokens: whole, or else what the answers are about."""
        if room >= self.size:
            return self._lines(self._texts)
        evidence = EvidenceSegments([Source("", digest, text) for digest, text in self._texts.items()])
        said = sorted({sentence.text for side in self._sides for sentence in side.sentences})
        places = evidence.select([self._query, *said], range(len(evidence.segments)), (), room)
        excerpts: dict[str, str] = {}
        for before, place in zip([-2, *places], places, strict=False):
            segment = evidence.segments[place]
            joint = "" if segment.source not in excerpts else " " if before == place - 1 else " … "
            excerpts[segment.source] = excerpts.get(segment.source, "") + joint + segment.text
        return self._lines(excerpts, partial=True)

    def messages(self, swapped: bool, sources: Sequence[str], again: bool = False) -> list[Message]:
        sides = zip("AB", self._sides[::-1] if swapped else self._sides, strict=True)
        blocks = [
            self._turns,
            [f"Query: {_data(self._query)}"],
            sources,
            *(self._answer(letter, side) for letter, side in sides),
            [_CLOSING, *([AGAIN] if again else [])],
        ]
        return [
            Message("system", _INSTRUCTIONS),
            Message("user", "\n\n".join(map("\n".join, filter(None, blocks)))),
        ]

    def _lines(self, texts: dict[str, str], partial: bool = False) -> list[str]:
        if not self._sources:
            return ["Sources: none are known. Go by what you know."]
        lines = ["Sources (excerpts; what they lack may be in the rest):" if partial else "Sources:"]
        for source in self._sources:
            kind = f" ({source.media.kind}, by its words)" if source.media else ""
            if text := texts.get(source.digest, "").strip():
                shown = _data(" ".join(text.split()))
            elif self._texts[source.digest].strip():
                shown = "not shown"
            else:
                shown = "could not be read" if source.fault else "has no words"
            lines.append(f"{self._names[source.digest]}{kind}: {shown}")
        return lines

    def _answer(self, letter: str, answer: Answer) -> list[str]:
        """A marker such as [1] means something else in each answer, so its citations are spelt out."""
        names = {source.id: self._names[source.digest] for source in answer.sources or ()}
        lines = [f"Answer {letter}: {_data(shown_text(answer))}"]
        if len(set(names.values())) < len(self._sources):
            lines.append(f"{letter} was given: {', '.join(dict.fromkeys(names.values())) or 'no sources'}")
        cited = [
            f"{_data(_opening(sentence.text))} cites "
            + ", ".join(dict.fromkeys(names.get(id, "a source that it lacks") for id in sentence.citations))
            for sentence in answer.sentences
            if sentence.citations and answer.sources is not None
        ]
        return [*lines, f"Citations in {letter}: {'; '.join(cited)}"] if cited else lines


def _pool(sides: Sequence[Answer]) -> list[Source]:
    """The sources of both, once each, in an order that favours neither."""
    ranked = [(place, s.digest, s) for side in sides for place, s in enumerate(side.sources or ())]
    return list({digest: s for _, digest, s in sorted(ranked, key=lambda row: row[:2])}.values())


def _turns(history: Sequence[tuple[str, str]], room: int) -> list[str]:
    """The latest turns that fit, and at least the last exchange."""
    lines: list[str] = []
    for role, text in reversed(history):
        line = f"{_data(role)}: {_data(text)}"
        room -= count_tokens(line)
        if room < 0 and len(lines) >= 2:
            break
        lines.insert(0, line)
    heading = "Earlier turns:" if len(lines) == len(history) else "The last of the earlier turns:"
    return [heading, *lines] if lines else []


def _opening(sentence: str) -> str:
    opening = " ".join(sentence.split()[:_OPENING_WORDS])[:_OPENING_CHARACTERS]
    return opening if opening == sentence else f"{opening}…"


def _data(text: str) -> str:
    """No text can spell a verdict, which a model might quote as the last thing that it says."""
    return quote(text).replace("[[", "[\\u005b")
