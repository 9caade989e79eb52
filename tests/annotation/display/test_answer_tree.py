from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragjury.annotation.display.answer_tree import prose
from ragjury.claims.answer_parser import parse_text
from ragjury.records import Answer, Sentence, Source

IDS = ("a_1", "b#0")


def answer(text, base=1):
    sources = tuple(Source.from_text(id, id) for id in IDS)
    return Answer("sys", "q", "", text, parse_text(text, IDS, base).sentences, sources=sources)


def spelled(nodes):
    def one(node):
        if isinstance(node, str):
            return node
        if "source" in node:
            return f"<{node['source']}{node.get('clip', '')}>"
        return f"{node['tag']}{node.get('start', '')}({spelled(node['children'])})"

    return "".join(map(one, nodes))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("One [1].\nTwo [b#0, a_1].\n\nThree [7].", "p(One <1>.br()Two <2><1>.)p(Three <None>.)"),
        (
            "# Rules\n- **Cost**[2] is *low*\n\n3. Third",
            "h4(Rules)ul(li(p(strong(Cost)<2> is em(low))))ol3(li(p(Third)))",
        ),
        ("**Free [1]** too", "p(strong(Free <1>) too)"),
        ("See [a_1 @ 0:05-0:10].", "p(See <1[5.0, 10.0]>.)"),
        ("Use `x[1]` [2].\n```\ny = [1]\n```", "p(Use code(x[1]) <2>.)pre(y = [1]\n)"),
        ("|A|B|\n|-|-|\n|x [1]|y|", "table(thead(tr(th(A)th(B)))tbody(tr(td(x <1>)td(y))))"),
        ("<img src=x onerror=alert(1)> &lt; \\(x\\)", "p(<img src=x onerror=alert(1)> &lt; \\(x\\))"),
        ("![A cat](http://x.test/c.png)", "p(!A catsmall( (http://x.test/c.png)))"),
        ("<think>I am sys.</think>Yes [1].", "p(Yes <1>.)"),
        ("##Reason: So [1].\n##Answer: No", "p(strong(Reason:) So <1>.)p(strong(Answer:) No)"),
        ("    القطار مجاني [2].", "p(القطار مجاني <2>.)"),
        ("{\ufdd09\ufdd1}", "p({\ufffd9\ufffd})"),
        (">" * 60 + " deep [1]", f"pre({'>' * 60} deep <1>)"),
        (" \n", ""),
    ],
)
def test_markdown_and_citations_become_a_tree(text, tree):
    assert spelled(prose(answer(text))) == tree


def test_markers_that_count_from_zero_open_the_source_that_is_scored():
    assert spelled(prose(answer("Red [1].", base=0))) == "p(Red <2>.)"


def test_citations_that_came_apart_from_the_text_follow_their_sentence():
    sentences = (Sentence("Red.", ("b#0",), 0, 4), Sentence("Tall.", ("a_1",)))
    assert spelled(prose(replace(answer("Red. Wide."), sentences=sentences))) == "p(Red.<2> Wide.)"


def test_markers_stay_text_if_the_sources_are_unknown():
    assert spelled(prose(replace(answer("Red [1]."), sources=None))) == "p(Red [1].)"


@given(st.lists(st.sampled_from([*"\n *_`#>-[]()!\\~", "[1]", "[b#0]", "ж", "1. ", "\n\n"]), max_size=30))
def test_no_word_is_lost(pieces):
    text = "".join(pieces)
    assert spelled(prose(answer(text))).count("ж") == text.count("ж")
