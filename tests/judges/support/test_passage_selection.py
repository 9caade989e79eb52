import pytest

from ragjury.judges.support.passage_selection import find_passage, fit_passage, join, worth_showing
from tests.judges.scripted import QuotingClassifier, TopicEmbedder, check, filler


def passage(claim, *texts, topics=()):
    return find_passage(claim, check(claim, *texts).evidence, TopicEmbedder(*topics))


def texts(segments):
    return [segment.text for segment in segments]


def test_support_at_the_end_of_fifty_pages_is_found_with_its_offsets():
    text = filler(2000) + " The vault was sealed in 1921."
    [segment] = passage("The vault was sealed in 1921.", text).segments
    assert (segment.start, segment.end) == (len(text) - 29, len(text))


def test_support_inside_a_giant_unpunctuated_sentence_is_found():
    text = filler(300).replace(".", "").lower()
    text = f"{text} the vault was sealed in 1921 {text}"
    found = passage("The vault was sealed in 1921.", text).focus[-1]
    assert "the vault was sealed in 1921" in found.text == text[found.start : found.end]


def test_segments_that_complete_each_other_beat_repeats():
    text = "The Velmora bridge is red. " * 5 + filler(20) + " Ines Okafor designed the structure."
    found = texts(passage("Ines Okafor designed the red Velmora bridge.", text).segments)
    assert found.count("The Velmora bridge is red.") == 1
    assert "Ines Okafor designed the structure." in found


def test_a_pronoun_brings_the_sentence_before_it():
    text = f"{filler(20)} Pierre taught physics. He died in a street accident. {filler(20)}"
    found = passage("Marie died in a street accident.", text)
    assert texts(found.focus) == ["Pierre taught physics.", "He died in a street accident."]


def test_a_pronoun_does_not_reach_into_another_source():
    found = passage("He died in a street accident.", filler(20), "He died in a street accident.", filler(21))
    assert texts(found.segments) == ["He died in a street accident."]


def test_a_paraphrase_with_no_shared_word_is_found_by_meaning():
    found = passage("Pets are welcome.", f"{filler(15)} Bring your dog. {filler(15)}", topics=["Pets dog"])
    assert texts(found.focus) == ["Bring your dog."]


def test_a_long_source_in_another_language_is_searched_to_its_end():
    text = "今天的天气很好。" * 500 + "图书馆星期一不开门。"
    found = passage("The library is closed on Mondays.", text, topics=["library 图书馆"])
    assert texts(found.focus) == ["图书馆星期一不开门。"]


def test_chinese_is_matched_by_its_characters():
    text = "今天的天气很好。" * 200 + "图书馆星期一不开门。" + "我们去公园散步。" * 200
    assert texts(passage("图书馆星期一不开门", text).segments) == ["图书馆星期一不开门。"]


def test_short_evidence_is_read_whole_but_only_the_sentence_that_matters_is_shown():
    found = passage("The vault was sealed.", "Rain fell. The vault was sealed. Birds sang.")
    assert len(found.segments) == 3
    assert texts(worth_showing(found, "The vault was sealed.")) == ["The vault was sealed."]


def test_list_items_do_not_run_together():
    assert join(passage("x", "- Basic plan\n- Pro plan").segments) == "- Basic plan. - Pro plan"


@pytest.mark.parametrize("limit", [100, 200])
def test_a_small_model_gets_the_window_that_matters(limit):
    claim = "The vault was sealed."
    text = "so " * 100 + "the vault was sealed " + "so " * 60
    [window] = fit_passage(passage(claim, text), claim, QuotingClassifier(limit)).segments
    assert "the vault was sealed" in window.text == text[window.start : window.end]
    assert len(window.text) + len(claim) <= limit


def test_evidence_of_one_word_fits():
    assert fit_passage(passage("It is red.", "Red"), "It is red.", QuotingClassifier()) is not None
