"""Passages made of frames: a sentence that can be read in two meanings, and claims that can too.

A frame is its evidence and then its claims. The evidence is written in one meaning, so the same claim is
supported in one passage and not in the next. The kind of the frame says how the meanings are related:

- `opposed`, `arithmetic` and `code`: each denies the other.
- `apart`: each leaves the other open.
- `weaker`: the first entails the second, which leaves the first open.
- `bridge`: as `opposed`, but the claim needs both parts of the evidence, which " // " divides.
- `query`: as `opposed`, but the meaning is in the user's query, which follows the evidence. The first claim
  repeats the query, and the others apply the evidence to it.
"""

from dataclasses import dataclass, replace
from random import Random

from judge_training.generated.claim import Claim
from judge_training.generated.language import ENGLISH, Language, Voices, read
from judge_training.generated.template import capitalise, fill, side, slot_names


@dataclass(frozen=True)
class Scene:
    """A frame with its slots drawn. A slot for a word holds its index in the pool, in any language."""

    voices: Voices
    kind: str
    key: str
    names: dict[str, str]
    words: dict[str, int]
    numbers: dict[str, int]
    meaning: int

    def templates(self, language: Language) -> list[str]:
        templates: list[str] = language["frames"][self.kind][self.key]
        return templates

    @property
    def claim_templates(self) -> list[str]:
        return self.templates(self.voices.answer)[2 if self.kind == "query" else 1 :]

    @property
    def is_named(self) -> bool:
        """Whether names tell this scene from its twin, in the evidence and in all that is said about it."""
        given = self.names.keys() & slot_names(self.templates(self.voices.source)[0])
        said = self.templates(self.voices.answer)[1 : 2 if self.kind == "query" else None]
        return all(given & set(slot_names(side(template, index))) for template in said for index in (0, 1))

    def write(self, rng: Random, language: Language, template: str) -> str:
        """The filled template, with its choices of meaning still open."""
        words = {slot: f"[{language['words'][_pool(slot)][at]}]" for slot, at in self.words.items()}
        words = {slot: text if "|" in text else text[1:-1] for slot, text in words.items()}
        given = self.numbers["hi" if self.meaning else "lo"]
        return fill(rng, template, **self.names, **words, **self.numbers, x=given)

    def finish(self, language: Language, text: str) -> str:
        if self.kind == "code":
            return text
        return capitalise(text if text[-1] in "?？؟。" else text + language["stop"])

    def evidence(self, rng: Random) -> list[str]:
        source = self.voices.source
        text = side(self.write(rng, source, self.templates(source)[0]), self.meaning)
        return [self.finish(source, part) for part in text.split(" // ")]

    def claims(self, text: str, bearing: tuple[str, ...]) -> list[Claim]:
        """The claim in the scene's meaning and in the other, neither of them finished."""
        own = Claim(side(text, self.meaning), True, bearing)
        if self.kind == "weaker" and self.meaning == 0:
            return [own]
        return [
            own,
            Claim(side(text, 1 - self.meaning), False, bearing, self.kind not in ("apart", "weaker")),
        ]


class Cast:
    """Draws the scenes of one passage, so that no frame and no word of a pool comes twice."""

    def __init__(self, rng: Random, voices: Voices) -> None:
        self._rng, self._voices = rng, voices
        self._used: set[tuple[str, str | int]] = set()
        self._taken: list[str] = []

    def scene(self, kinds: list[str]) -> Scene:
        source, answer = self._voices.source, self._voices.answer
        frames = [
            (kind, key)
            for kind in kinds
            for key in source["frames"].get(kind, ())
            if key in answer["frames"].get(kind, ()) and (kind, key) not in self._used
        ]
        # A frame with words from pools has many more forms than one without, so it is drawn more often.
        weights = [3 if _word_slots(source["frames"][kind][key][0]) else 1 for kind, key in frames]
        kind, key = self._rng.choices(frames, weights)[0]
        self._used.add((kind, key))
        text = " ".join(source["frames"][kind][key] + answer["frames"][kind][key])
        names = [slot for slot in slot_names(text) if _pool(slot) in read("names")["slots"]]
        words = {slot: self._word(_pool(slot)) for slot in _word_slots(text)}
        return Scene(
            self._voices, kind, key, self._names(names), words, self._numbers(), self._rng.randrange(2)
        )

    def twin(self, scene: Scene) -> Scene:
        """A look-alike: the same frame about other names, mostly in the other meaning."""
        return replace(
            scene,
            words={slot: self._word(_pool(slot)) for slot in scene.words}
            if scene.kind == "bridge"
            else scene.words,
            names=self._names([*scene.names]),
            numbers=self._numbers() if scene.kind == "query" else scene.numbers,
            meaning=scene.meaning ^ (self._rng.random() < 0.8),
        )

    def _names(self, slots: list[str]) -> dict[str, str]:
        return {slot: self._name(read("names")["slots"][_pool(slot)]) for slot in slots}

    def _name(self, pool: str) -> str:
        """A name that is no part of one already drawn, and has none as a part."""
        for _ in range(1000):
            (name,) = self._voices.names(self._rng, pool, 1)
            if not any(name in taken or taken in name for taken in self._taken):
                self._taken.append(name)
                return name
        raise ValueError(f"The pool of names {pool!r} is too small for one passage.")

    def _word(self, pool: str) -> int:
        size = min(len(language["words"][pool]) for language in (self._voices.source, self._voices.answer))
        index = self._rng.choice([index for index in range(size) if (pool, index) not in self._used])
        self._used.add((pool, index))
        return index

    def _numbers(self) -> dict[str, int]:
        """`lo` < `n` < `hi`, `m` is small, `am` and `pm` are hours of the day, and `yr` is a year."""
        draw = self._rng.randint
        n = self._rng.choice([10, 14, 15, 20, 25, 30, 40, 45, 50, 60, draw(10, 70)])
        return {
            "n": n,
            "lo": draw(max(3, n // 3), n - 1),
            "hi": draw(n + 1, n + 25),
            "m": draw(2, 9),
            "am": draw(6, 11),
            "pm": draw(13, 20),
            "yr": draw(1950, 2014),
        }


def _pool(slot: str) -> str:
    return slot.rstrip("23")


def _word_slots(template: str) -> list[str]:
    return [slot for slot in slot_names(template) if _pool(slot) in ENGLISH["words"]]
