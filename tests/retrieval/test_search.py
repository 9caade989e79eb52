import numpy as np
import pytest

from ragjury.retrieval.bm25 import KeywordIndex
from ragjury.retrieval.passages import Passage, chunk, distinct
from ragjury.retrieval.vectors import VectorIndex
from ragjury.text.segments import size


@pytest.mark.parametrize("sentence", ["The ferry {} leaves at noon. ", "第{}班渡轮中午出发。"])
def test_chunks_are_whole_sentences_and_lose_nothing(sentence):
    text = "".join(map(sentence.format, range(100)))
    pieces = chunk(text, 500)
    assert len(pieces) > 4
    assert all(size(piece) <= 500 and piece.endswith((".", "。")) for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_speech_without_stops_is_cut_too():
    pieces = chunk(" ".join(f"word{i}" for i in range(400)), 500)
    assert max(map(len, pieces)) <= 500
    assert len({word for piece in pieces for word in piece.split()}) == 400


def test_the_first_of_two_spellings_stays():
    passages = [Passage("It rains.", "a"), Passage("it  RAINS", "b"), Passage("It snows.", "c")]
    assert [passage.document for passage in distinct(passages)] == ["a", "c"]


@pytest.mark.parametrize(("query", "found"), [("red fox", [1, 0]), ("渡轮", [3]), ("zebra", []), ("?", [])])
def test_bm25_ranks_the_texts_that_share_a_word(query, found):
    index = KeywordIndex(["a red barn", "a red fox", "", "渡轮中午出发"])
    assert index.search(query, 3) == found


def test_vector_search_returns_no_more_rows_than_there_are():
    likeness, places = VectorIndex(np.eye(2, dtype="float32")).search(np.array([[0.6, 0.8]], "float32"), 5)
    assert places.tolist() == [[1, 0]]
    assert likeness[0] == pytest.approx([0.8, 0.6])
