import pytest

from ragjury.claims import detect_citation_base, parse_text

IDS = ("a", "b", "c")


def read(text: str, ids: tuple[str, ...] = IDS, base: int = 1) -> list[tuple[str, str]]:
    return [(s.text, " ".join(s.citations)) for s in parse_text(text, ids, base).sentences]


@pytest.mark.parametrize(
    ("marker", "cited"),
    [
        ("[1]", "a"),
        ("[1][2]", "a b"),
        ("[1], [3]", "a c"),
        ("[1, 2]", "a b"),
        ("[2; 2]", "b"),
        ("[1-3]", "a b c"),
        ("[2–4]", "b c [4]"),
        ("【1】", "a"),
        ("【2†source】", "b"),
        ("[^3]", "c"),
        ("[[2]]", "b"),
        ("[Source 1]", "a"),
        ("[doc 2, doc 3]", "b c"),
        ("(Source 2)", "b"),
        ("[1, p. 12]", "a"),
        ("[b]", "b"),
        ("[a, c]", "a c"),
        ("[2](https://example.org/x_(y))", "b"),
        ("<sup>[1]</sup>", "a"),
        ("[7]", "[7]"),
        ("[0]", "[0]"),
        ("[Source 7]", "[Source 7]"),
        ("[doc_z]", "[doc_z]"),
        ("[1-999999999]", "[1-999999999]"),
    ],
)
@pytest.mark.parametrize(
    "layout", ["It opened {}. It shut.", "It opened.{} It shut.", "It opened. {} It shut."]
)
def test_marker_spellings(marker: str, cited: str, layout: str) -> None:
    assert read(layout.format(marker)) == [("It opened.", cited), ("It shut.", "")]


@pytest.mark.parametrize(
    "text",
    [
        "He wrote teh [sic] twice.",
        "The ruling [2019] stands.",
        "It lasted long [1914-1918].",
        "Read x[0] first.",
        "Set row_ids[1] to zero.",
        "Scores lie in the range [0, 1].",
        "She thanked [the king] warmly.",
        "2 * 3 * 4 is 24.",
        "Call __init__ or snake_case_name.",
        "<img src=x onerror=alert> stays text.",
    ],
)
def test_other_brackets_and_signs_stay(text: str) -> None:
    assert read(text) == [(text, "")]


@pytest.mark.parametrize(
    ("marker", "ids", "base", "cited"),
    [
        ("[0]", IDS, 0, "a"),
        ("[1]", ("1", "2"), 0, "2"),
        ("[1]", ("0", "1"), 1, "0"),
        ("[2]", ("2", "5"), 1, "2"),
        ("[1]", ("40", "50"), 1, "40"),
        ("[20481]", ("7", "20481"), 1, "20481"),
        ("[20482]", ("7", "20481"), 1, "[20482]"),
        ("[docs/a b.pdf#3]", ("x", "docs/a b.pdf#3"), 1, "docs/a b.pdf#3"),
        ("[Lee, 2020]", ("Lee, 2020",), 1, "Lee, 2020"),
        ("[1]", (), 1, "[1]"),
    ],
)
def test_ids_and_positions(marker: str, ids: tuple[str, ...], base: int, cited: str) -> None:
    assert read(f"It opened {marker}.", ids, base) == [("It opened.", cited)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Lee paid $3.50 in the U.S. [1][2]. See [3, 4].",
            [("Dr. Lee paid $3.50 in the U.S.", "a b"), ("See.", "c [4]")],
        ),
        ("Lyon[1] is old", [("Lyon is old", "a")]),
        ("桥很长【1】。河很宽。【2】", [("桥很长。", "a"), ("河很宽。", "b")]),
        ("According to [2], it is old.", [("According to the source, it is old.", "b")]),
        ("It is old. [2] says it leaks.", [("It is old.", ""), ("The source says it leaks.", "b")]),
        ("**It is old.** It _leaks_ `a[1]` [2].", [("It is old.", ""), ("It leaks a[1].", "b")]),
        ("> It is [old](https://example.org) ![](x.png)", [("It is old (https://example.org)", "")]),
        ("## Stock\n- Tea [1]\n2. Rice [2]", [("Stock:", ""), ("Tea", "a"), ("Rice", "b")]),
        ("**Lyon**", [("Lyon", "")]),
        ("| Town | River |\n|---|---|\n| Lyon | Rhône [2] |", [("Town: Lyon; River: Rhône", "b")]),
        ("Run:\n```py\nx = y[1]\nprint(x)\n```", [("Run:", ""), ("x = y[1]\nprint(x)", "")]),
        ("It is old [1].\n\n**Sources:**\n1. Lee. Mills. 2020.\n2. Ruiz", [("It is old.", "a")]),
        ("It is old[^1].\n\n[^1]: Lee, Mills.", [("It is old.", "a")]),
        ("It is old.\nSources: [1], [2]", [("It is old.", "a b")]),
        ("It is old.\n\nSources:\n- Lee\n\nIt leaks.", [("It is old.", ""), ("It leaks.", "")]),
        ("", []),
    ],
)
def test_sentences_and_markdown(text: str, expected: list[tuple[str, str]]) -> None:
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected", "incomplete"),
    [
        ("<think>Is it [1]?</think>It is old.", ["It is old."], False),
        ("Perhaps new.</think>\nIt is old.", ["It is old."], False),
        ("It is old. <think>Or is it", ["It is old."], True),
        ("<think>Still weighing", [], True),
        ("The `<think>` tag is hidden.", ["The <think> tag is hidden."], False),
    ],
)
def test_reasoning_is_left_out(text: str, expected: list[str], incomplete: bool) -> None:
    parsed = parse_text(text)
    assert ([s.text for s in parsed.sentences], parsed.incomplete) == (expected, incomplete)


def test_offsets_cover_markers_and_decoration() -> None:
    text = "<think>…</think>🎉 **It opened.** [1] It shut [2].\n- Tea"
    located = [text[s.start : s.end] for s in parse_text(text, IDS).sentences]
    assert located == ["🎉 **It opened.** [1]", "It shut [2].", "Tea"]


@pytest.mark.parametrize(
    ("texts", "base"),
    [
        (["Old [1].", "New [0]."], 0),
        (["Old [0, 3]."], 0),
        (["Old [1].", "New [10]."], 1),
        (["Read x[0] or `rows[0]` [1].", "It lies in the range [0, 1]."], 1),
        (["<think>[0]</think>Old [1]."], 1),
        ([], 1),
    ],
)
def test_citation_base(texts: list[str], base: int) -> None:
    assert detect_citation_base(texts) == base
