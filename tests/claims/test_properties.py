"""What holds for any answer: built from known parts, or from the pieces that parsers trip over."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.claims import decompose, parse_text
from ragjury.claims.citation_markers import MarkerReader
from ragjury.claims.citation_times import AFTER_S, BEFORE_S, split_time
from ragjury.claims.english.lexicon import verb_lemma
from ragjury.claims.markdown import blocks, plain_text
from ragjury.text.sentences import sentence_spans

IDS = ("clip-a", "doc_b", "c.pdf#3")
NAMES = st.sampled_from(["Ruiz", "Dr. Lee", "The old mill", "The council of Lyon", "Acme"])
THINGS = st.sampled_from(["the bridge", "12 boats", "a red barn", "3.5 tonnes of rice", "the harbour"])
VERBS = st.sampled_from(["built", "sold", "bought", "painted", "did not visit", "has leased"])
WHEN = st.sampled_from(["", " in 1932", " on 5 May 1990", " in Peru", " for $3.50", " after the flood"])
PLAIN = st.builds("{} {} {}{}".format, NAMES, VERBS, THINGS, WHEN)
COMPOUND = st.one_of(
    st.builds("{} and {} {}{}".format, PLAIN, VERBS, THINGS, WHEN),
    st.builds("{}, who {} {}, {} {}{}".format, NAMES, VERBS, THINGS, VERBS, THINGS, WHEN),
    st.builds("{} {} {}, {}, and {}{}".format, NAMES, VERBS, THINGS, THINGS, THINGS, WHEN),
    st.builds("{}, a firm from Oslo, {} {}{}".format, NAMES, VERBS, THINGS, WHEN),
    st.builds("{}; {}".format, PLAIN, PLAIN),
    st.builds("{}, but {}".format, PLAIN, PLAIN),
)
PIECES = (
    "mill~Lyon~sold~It~and~1932~5~0~桥很长~ ~ ~ ~. ~。~?~, ~: ~\n~\n\n"
    "~\r\n~\n- ~\n1. ~\n## ~\n> ~|~\n|---|---|\n~**~*~_~`"
    "~\n```\n~[~]~(~)~[1]~[0]~[2-3]~[^1]~【2】~[doc_b]~[1 @ 0:12-0:30]~ @ ~#t=~0:05~](x)~![~\\~&amp;~<br>~<b>"
    "~<ref>~</ref>~<think>~</think>~Sources:~\u200b~\u2028~²~٣~İ"
)
SOUP = st.lists(st.sampled_from(PIECES.split("~")), max_size=16).map("".join)
SECONDS = st.integers(0, 36_000)


def letters(text):
    return [character for character in text if character.isalnum()]


def is_within(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


def stems(text):
    return {verb_lemma(word) for word in re.findall(r"\w+(?:\.\d+)?", text.lower())}


@settings(max_examples=60)
@given(
    st.lists(st.tuples(PLAIN, st.sampled_from([". ", "! ", ".\n\n", ".\r\n", "。"])), min_size=1, max_size=4)
)
def test_joined_sentences_come_apart_where_they_were_joined(parts):
    text = "".join(sentence + stop for sentence, stop in parts)
    assert [text[a:b] for a, b in sentence_spans(text)] == [
        sentence + stop.strip() for sentence, stop in parts
    ]


@settings(max_examples=100)
@given(
    st.lists(
        st.tuples(
            PLAIN,
            st.lists(st.integers(0, 2), max_size=3, unique=True),
            st.sampled_from(["[{n}]", "【{n}】", "[^{n}]", "[[{n}]]", "[Source {n}]", "[{id}]"]),
            st.sampled_from(["{} {}.", "{}.{}", "{}. {}", "**{}** {}.", "*{}.* {}"]),
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([("", " "), ("", "\n\n"), ("- ", "\n"), ("1. ", "\n"), ("> ", "\n\n")]),
    st.sampled_from([0, 1]),
)
def test_each_sentence_keeps_its_words_and_its_own_citations(parts, layout, base):
    written = [
        form.format(words, "".join(marker.format(n=n + base, id=IDS[n]) for n in cited)).strip()
        for words, cited, marker, form in parts
    ]
    text = layout[1].join(layout[0] + sentence for sentence in written)
    found = parse_text(text, IDS, base).sentences
    expected = [(f"{words}.", tuple(IDS[n] for n in cited)) for words, cited, *_ in parts]
    assert [(sentence.text, sentence.citations) for sentence in found] == expected
    assert [text[sentence.start : sentence.end] for sentence in found] == written


@settings(max_examples=100)
@given(
    SECONDS,
    SECONDS,
    st.sampled_from(IDS),
    st.sampled_from(["{} @ {}-{}", "{}, {}–{}", "{} ({} to {})", "{}#t={},{}", "{} at {} --> {}"]),
    st.sampled_from(
        [
            lambda s: f"{s}s",
            lambda s: f"{s // 60}:{s % 60:02}",
            lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}",
        ]
    ),
)
def test_a_time_range_is_read_as_it_was_written(first, last, id, form, clock):
    citation = form.format(id, clock(first), clock(last))
    span = (
        (min(first, last), max(first, last)) if first != last else (max(0, first - BEFORE_S), first + AFTER_S)
    )
    assert split_time(citation) == (id, span)
    (sentence,) = parse_text(f"The ferry left [{citation}].", IDS).sentences
    assert (sentence.text, sentence.citations, sentence.ranges) == ("The ferry left.", (id,), ((id, *span),))


@settings(max_examples=300)
@given(SOUP)
def test_any_markdown_gives_sentences_that_lie_in_their_spans(text):
    done = 0
    for sentence in parse_text(text, IDS).sentences:
        assert done <= sentence.start < sentence.end <= len(text)
        done = sentence.end
        # A table's row repeats its header.
        own = text[sentence.start if "|" not in text else 0 : sentence.end]
        assert (
            set(letters(sentence.text)) <= set(own) if "|" in text else is_within(letters(sentence.text), own)
        )
        assert all(id in IDS or re.fullmatch(r"\[.+\]", id, re.DOTALL) for id in sentence.citations)
        assert all(id in sentence.citations and 0 <= start < end for id, start, end in sentence.ranges)


@settings(max_examples=200)
@given(SOUP)
def test_blocks_are_in_order_and_plain_text_knows_where_it_came_from(text):
    edges = [edge for block in blocks(text) for edge in (block.start, block.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    plain = plain_text(text, MarkerReader(IDS))
    assert plain.origins == sorted(plain.origins)
    assert all(text[at] == own for own, at in zip(plain.text, plain.origins, strict=True) if own.isalnum())


@settings(max_examples=100)
@given(st.lists(PLAIN | COMPOUND, min_size=1, max_size=2))
def test_claims_neither_invent_nor_lose_a_fact(parts):
    sentences = parse_text(" ".join(f"{part}." for part in parts)).sentences
    claims = decompose(sentences)
    grammar = stems("is was a the and but who")
    for claim in claims:
        assert stems(claim.text) - grammar <= stems(" ".join(sentences[n].text for n in claim.sentences))
    assert stems(" ".join(parts)) - grammar <= stems(" ".join(claim.text for claim in claims))


@settings(max_examples=15)
@given(SOUP.filter(bool))
def test_repetition_does_not_multiply_the_text(unit):
    text = unit * (6000 // len(unit))
    sentences = parse_text(text, IDS).sentences
    assert sum(len(sentence.text) for sentence in sentences) <= 2 * len(text)
    assert sum(len(claim.text) for claim in decompose(sentences[:20])) <= 24 * len(text)
