from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury.claims import parse_text
from ragjury.judges.battles import load_battle_judge
from ragjury.judges.battles.answer_traits import TRAITS, traits_of
from ragjury.judges.battles.local import LocalBattleJudge
from ragjury.records import Answer, Battle, Reference, Source

QUERY = "When did the tower open, and who designed it?"
SOURCES = (
    "The tower opened to the public in March 1889. It was designed by the engineer Maurice Koechlin.",
    "Bananas grow in warm countries, and are picked while they are still green.",
)
GOOD = "Maurice Koechlin, an engineer, designed the tower, and it opened in March 1889 [1]."


def answer(text, query=QUERY, sources=SOURCES, reference=None):
    held = tuple(Source.from_text(f"doc{n}", source) for n, source in enumerate(sources))
    sentences = parse_text(text, [source.id for source in held]).sentences
    return Answer("s", "q", query, text, sentences, None, held or None, reference and Reference(reference))


def vote(first, second):
    (verdict,) = load_battle_judge().judge([Battle("id", first, second)], {})
    return verdict


@pytest.mark.parametrize(
    ("worse", "why"),
    [
        ("", "is not empty"),
        ("I don't know.", "fewer refusals"),
        (" ".join([GOOD] * 8), "repeats itself less"),
        (GOOD.replace("[1]", "[2]"), "fewer citations that do not fit"),
        (GOOD.replace("[1]", "[7]"), "fewer citations that do not fit"),
        ("Napoleon built it as a lighthouse for his fleet, shortly before Waterloo [1].", "the sources"),
        ("Der Turm wurde im März 1889 eröffnet und von Maurice Koechlin entworfen [1].", "query's language"),
    ],
)
def test_a_sound_answer_beats_a_faulty_one_and_is_told_why(worse, why):
    verdict = vote(answer(GOOD), answer(worse))
    assert verdict.probability > 0.6 and verdict.orders is None
    assert why in verdict.detail.partition("The second")[0]


@pytest.mark.parametrize(
    ("query", "source", "good", "bad"),
    [
        (
            "塔是什么时候开放的？",
            "这座铁塔于1889年3月向公众开放。",
            "铁塔在1889年3月开放。",
            "香蕉生长在温暖的国家。",
        ),
        ("หอคอยเปิดเมื่อไร", "หอคอยเปิดให้ประชาชนเข้าชมในเดือนมีนาคม", "หอคอยเปิดในเดือนมีนาคม", "กล้วยชอบอากาศร้อน"),
        (
            "متى افتتح البرج؟",
            "افتتح البرج للجمهور في مارس 1889.",
            "افتتح البرج في مارس 1889.",
            "ينمو الموز هناك.",
        ),
        ("मीनार कब खुली?", "मीनार मार्च 1889 में जनता के लिए खुली।", "मीनार मार्च 1889 में खुली।", "केले गरम देशों के हैं।"),
    ],
)
def test_it_reads_other_scripts(query, source, good, bad):
    assert vote(answer(good, query, [source]), answer(bad, query, [source])).probability > 0.7


def test_a_short_reference_rewards_being_right_and_not_being_short():
    right = answer(f"{GOOD} Building it had taken a little over two years.", sources=(), reference="1889")
    assert vote(right, answer("In 1925.", sources=(), reference="1889")).probability > 0.75


def test_sources_in_another_language_do_not_reward_an_answer_in_theirs():
    query = "Wann wurde der Turm eröffnet, und wer hat ihn entworfen?"
    german = "Der Turm wurde im März 1889 eröffnet und von Maurice Koechlin entworfen [1]."
    assert vote(answer(german, query), answer(GOOD, query)).probability > 0.7


def test_thinking_aloud_and_the_systems_name_count_for_nothing():
    thinker = replace(answer(f"<think>{'Hmm, bananas. ' * 40}</think>{GOOD}"), system="gpt")
    assert vote(thinker, answer(GOOD)).probability == 0.5


@given(
    st.text(max_size=200), st.sampled_from([GOOD, "", "- a\n- b", "塔"]), st.sampled_from([QUERY, "", "?"])
)
def test_swapping_the_answers_swaps_the_shares(one, other, query):
    first, second = answer(one, query, reference=GOOD), answer(other, query, sources=())
    assert vote(first, second).probability + vote(second, first).probability == pytest.approx(1)


def test_the_shipped_weights_are_those_of_the_traits_and_sign_the_verdicts():
    judge = LocalBattleJudge()
    assert list(judge.weights) == list(TRAITS)
    assert set(traits_of(answer(GOOD, reference=GOOD), QUERY)) == set(TRAITS)
    assert LocalBattleJudge(judge.weights | {"depth": 9}).signature != judge.signature
