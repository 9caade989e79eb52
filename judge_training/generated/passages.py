"""Evidence put together from scenes, and the claims about it."""

from dataclasses import dataclass, replace
from random import Random

from judge_training.generated.claim import Claim, Pair
from judge_training.generated.frames import Cast, Scene
from judge_training.generated.language import Voices
from judge_training.generated.template import side

_DISTRACTORS = ["opposed", "apart", "weaker"]


@dataclass(frozen=True)
class Passage:
    sources: list[str]
    pairs: list[Pair]
    query: str = ""


@dataclass(frozen=True)
class _Told:
    """The sentences that a scene puts in the evidence, and its claims, grouped by their wording."""

    scene: Scene
    sentences: list[str]
    claims: list[list[Claim]]


def passage(rng: Random, voices: Voices, kinds: list[str]) -> Passage:
    """Two or three scenes, some with a look-alike, among others that only distract."""
    cast = Cast(rng, voices)
    scenes = [cast.scene(kinds) for _ in range(rng.randint(2, 3))]
    scenes += [cast.twin(scene) for scene in scenes[:2] if scene.is_named and rng.random() < 0.5]
    told = [_tell(rng, scenes[0])] + [_vary(rng, _tell(rng, scene)) for scene in scenes[1:]]
    left_out = _unsettled(_tell(rng, cast.scene(kinds)), [])
    others = [cast.scene(_DISTRACTORS).evidence(rng) for _ in range(rng.choice([0, 0, 1, 2, 3]))]
    groups = [(one.scene, group) for one in told for group in one.claims]
    trues = [(scene, claim) for scene, group in groups for claim in group if claim.supported]
    falses = [(one.scene, claim) for one in [*told, left_out] for group in one.claims for claim in group[-1:]]
    falses = [(scene, claim) for scene, claim in falses if not claim.supported]
    pairs = []
    for scene, group in rng.sample(groups, len(groups)):
        true = (scene, group[0]) if group[0].supported else rng.choice(trues)
        false = (scene, group[-1]) if not group[-1].supported else rng.choice(falses)
        pairs.append(_dress(rng, true, false, rng.choice(trues), rng.choice(falses)))
    return Passage(
        _sources(rng, voices, [one.sentences for one in told] + others), pairs[: rng.randint(3, 5)]
    )


def conversation(rng: Random, voices: Voices) -> Passage:
    """A rule in the evidence, and a query in which the user gives a fact that the rule applies to."""
    cast, language = Cast(rng, voices), voices.answer
    scene = cast.scene(["query"])
    rule = scene.evidence(rng)
    others = [cast.scene(_DISTRACTORS).evidence(rng) for _ in range(rng.choice([0, 1, 1, 2, 3]))]
    if scene.is_named and rng.random() < 0.5:
        others.append(cast.twin(scene).evidence(rng))
    query = side(scene.write(rng, language, scene.templates(language)[1]), scene.meaning)
    pairs = []
    for index, template in enumerate(scene.claim_templates):
        true, false = scene.claims(scene.write(rng, language, template), tuple(rule) if index else ())
        pairs.append((_finish(scene, true), _finish(scene, false)))
    rng.shuffle(pairs)
    return Passage(_sources(rng, voices, [rule, *others]), pairs, scene.finish(language, query))


def _tell(rng: Random, scene: Scene) -> _Told:
    sentences = scene.evidence(rng)
    texts = [scene.write(rng, scene.voices.answer, template) for template in scene.claim_templates]
    return _Told(scene, sentences, [scene.claims(text, tuple(sentences)) for text in texts])


def _vary(rng: Random, told: _Told) -> _Told:
    """At times the evidence lacks a part of a bridge, only asks what the claim says, or says just that."""
    scene, chance = told.scene, rng.random()
    if scene.kind == "bridge":
        return _unsettled(told, [rng.choice(told.sentences)]) if chance < 0.5 else told
    if scene.kind == "code" or scene.voices.source != scene.voices.answer or chance > 0.25:
        return told
    language, group = scene.voices.source, rng.choice(told.claims)
    if chance < 0.1 and _is_clause(group[0].text):
        question = scene.finish(language, language.say(rng, "open_question", x=group[0].text))
        return _unsettled(replace(told, claims=[group[:1]]), [question])
    sentence = scene.finish(language, group[0].text)
    # The frame's evidence denies the other meaning, but one claim of it may only leave that open.
    claims = [
        Claim(claim.text, claim.supported, (sentence,), None if claim.contradicted else False)
        for claim in group
    ]
    return _Told(scene, [sentence], [claims])


def _unsettled(told: _Told, sentences: list[str]) -> _Told:
    claims = [[Claim(group[0].text, False, tuple(sentences))] for group in told.claims]
    return _Told(told.scene, sentences, claims)


def _dress(rng: Random, *picked: tuple[Scene, Claim]) -> Pair:
    """The first two claims as a pair, at times hedged, or with the third and the fourth as added clauses."""
    (scene, true), (other, false), (_, extra_true), (_, extra_false) = picked
    language, chance, seed = scene.voices.answer, rng.random(), rng.random()
    if all(one.kind != "code" and _is_clause(claim.text) for one, claim in picked):
        if chance < 0.1:
            true, false = (
                replace(claim, text=language.say(Random(seed), "hedged", x=claim.text))
                for claim in (true, false)
            )
        elif chance < 0.3 and not set(true.bearing) & {*extra_true.bearing, *extra_false.bearing}:
            order = rng.choice([1, 1, -1])

            def join(extra: Claim) -> Claim:
                x, y = [picked[0][1].text, extra.text][::order]
                text = language.say(Random(seed), "both", x=x, y=y)
                return replace(extra, text=text, bearing=picked[0][1].bearing + extra.bearing)

            true, false = join(extra_true), join(extra_false)
    return _finish(scene, true), _finish(other, false)


def _finish(scene: Scene, claim: Claim) -> Claim:
    return replace(claim, text=scene.finish(scene.voices.answer, claim.text))


def _is_clause(text: str) -> bool:
    return not set(text) & set("?？؟")


def _sources(rng: Random, voices: Voices, blocks: list[list[str]]) -> list[str]:
    """One to four sources. The parts of one block go to different ones where there are several."""
    language = voices.source
    sources: list[list[str]] = [[] for _ in range(rng.choice([1, 1, 2, 2, 3, 4]))]
    for block in rng.sample(blocks, len(blocks)):
        first = rng.randrange(len(sources))
        for index, sentence in enumerate(block):
            sources[(first + index) % len(sources)].append(sentence)
    for source in filter(None, sources):
        if rng.random() < 0.3:
            filler = language.say(rng, "filler", e=voices.names(rng, "company", 1)[0])
            source.insert(rng.randint(0, len(source)), filler)
    joint = rng.choice([language["space"]] * 3 + ["\n", "\n\n"])
    return [("\n\n" if "`" in "".join(source) else joint).join(source) for source in sources if source]
