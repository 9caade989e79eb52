import json
import random

import numpy as np
import pytest

from ragjury import InputError, StoreError
from ragjury.imports.document_corpus import CorpusSpec
from ragjury.media.segment_index import SpeechOptions
from ragjury.records import Cancelled
from ragjury.records.snippets import Snippet
from ragjury.retrieval import approximate, corpus, dense
from ragjury.retrieval.approximate import ApproximateIndex
from ragjury.retrieval.bm25 import Bm25, import_bm25s
from ragjury.retrieval.corpus import Corpus
from ragjury.retrieval.encoders import DenseEncoder
from ragjury.retrieval.rank_fusion import fuse
from ragjury.retrieval.search import Retriever
from ragjury.retrieval.vector_files import ExactIndex, VectorFile
from tests.fakes import write_jsonl
from tests.models.tiny import save_classifier


def quiet(_):
    pass


def stop_at(stage, done):
    def watch(step):
        if step.stage.startswith(stage) and step.done >= done:
            raise Cancelled

    return watch


def opened(spec):
    return CorpusSpec.parse(str(spec)).open(SpeechOptions(), quiet)


def snippets(texts):
    return [Snippet(str(number), "", text, str(number)) for number, text in enumerate(texts)]


def test_shards_and_combined_corpora_score_as_one_bm25s_index(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_SNIPPETS", 40)
    rng = random.Random(0)
    texts = [
        [f"w{int(rng.paretovariate(0.6)) % 50}" for _ in range(rng.randint(2, 4 + n))] for n in range(130)
    ]
    own = snippets(" ".join(text) for text in texts)
    both = Corpus.build(tmp_path / "a", [lambda _: own[:45]], quiet) + Corpus.build(
        tmp_path / "b", [lambda _: own[45:]], quiet
    )
    index = Bm25(both, tmp_path)
    index.build(quiet)
    peer = import_bm25s().BM25(k1=0.9, b=0.4)
    peer.index(texts, show_progress=False)
    (scores, positions), nothing = index.search(["w3 w7 w7 the w49 unheard", "the ?"], 130)
    expected = peer.get_scores(["w3", "w7", "w7", "w49"])
    assert len(both.shards) == 5 and len(positions) == np.count_nonzero(expected) and not len(nothing[1])
    assert scores == pytest.approx(expected[positions], rel=1e-4) and list(scores) == sorted(
        scores, reverse=True
    )
    assert both.take([0, 44, 129]) == {at: own[at] for at in (0, 44, 129)}


def test_fusion_adds_reciprocal_ranks():
    assert fuse([[1, 2, 3], [4, 3, 2, 1], [3]]) == [3, 1, 2, 4]
    assert [member.kind for member in Retriever.named("RRF-4").members] == [
        "bm25",
        "contriever",
        "specter",
        "medcpt",
    ]


def test_reading_and_embedding_go_on_where_they_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_SNIPPETS", 8)
    monkeypatch.setattr(dense, "_BATCH", 3)
    own, read, embedded = snippets(f"text {n}" for n in range(20)), [], []
    readers = [lambda _, a=a: read.append(a) or own[a : a + 5] for a in range(0, 20, 5)]
    with pytest.raises(Cancelled):
        Corpus.build(tmp_path, readers, stop_at("Reading", 2))
    whole = Corpus.build(tmp_path, readers, quiet)
    assert read == [0, 5, 5, 10, 15] and list(whole.take(range(20)).values()) == own

    class OneHot:
        signature, metric = "one-hot", "product"

        def queries(self, texts):
            return np.eye(20, dtype=np.float32)[[int(text.split()[1]) for text in texts]]

        def snippets(self, batch):
            embedded.extend(batch)
            return self.queries([snippet.text for snippet in batch])

    with pytest.raises(Cancelled):
        dense.Dense(whole, tmp_path, OneHot()).build(stop_at("Embedding", 11))
    with (tmp_path / whole.shards[1].digest / "one-hot.f16").open("ab") as torn:
        torn.write(b"half a row")
    index = dense.Dense(whole, tmp_path, OneHot())
    index.build(quiet)
    assert embedded == own and index.recall is None
    assert [hits[1][0] for hits in index.search([snippet.text for snippet in own], 2)] == list(range(20))


@pytest.mark.parametrize("metric", ["product", "distance"])
def test_approximate_search_finds_what_exact_search_does(tmp_path, monkeypatch, metric):
    monkeypatch.setattr(approximate, "PART_VECTORS", 2000)
    monkeypatch.setattr(approximate, "_MOST_HELD_BYTES", 60_000)
    rng = np.random.default_rng(0)
    vectors = (
        3 + rng.normal(size=(30, 31))[rng.integers(30, size=4050)] + rng.normal(size=(4050, 31))
    ).astype("f2")
    files = [VectorFile(tmp_path / f"{n}.f16", 31) for n in range(4)]
    for file, part in zip(files, np.split(vectors[:4000], 4), strict=True):
        file.append(part)
    stack, queries, held = ExactIndex(files, metric), vectors[4000:].astype("f4"), vectors[:4000].astype("f4")
    with pytest.raises(Cancelled):
        ApproximateIndex(stack, tmp_path / "codes").build(stop_at("Compressing", 3000))
    codes = ApproximateIndex(stack, tmp_path / "codes")
    codes.build(stop_at("Learning", 0))
    closeness = queries @ held.T if metric == "product" else -np.square(queries[:, None] - held).sum(axis=2)
    truth = np.argsort(-closeness)[:, :32]

    def recall(index):
        return np.mean(
            [np.isin(hits[1], own) for hits, own in zip(index.search(queries, 32), truth, strict=True)]
        )

    assert recall(stack) > 0.999 and recall(codes) >= 0.95 and codes.recall >= 0.95
    assert sum(file.stat().st_size for file in (tmp_path / "codes").iterdir()) < held.nbytes / 3


def test_each_retriever_pools_and_joins_titles_as_its_authors_did(tmp_path):
    import torch
    from transformers import AutoModel, AutoTokenizer

    folder = save_classifier(tmp_path / "model")
    other = save_classifier(tmp_path / "other", num_hidden_layers=1)
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def states(model, *texts):
        with torch.no_grad():
            return AutoModel.from_pretrained(model)(**tokenizer(*texts, return_tensors="pt"))[0][0].numpy()

    def embedded(encoder):
        return encoder.snippets([Snippet("1", "ab", "cd ef", "1"), Snippet("2", "ab", "cd efg", "2")])[0]

    def close(vector):
        return pytest.approx(vector, abs=1e-4)

    assert embedded(DenseEncoder("contriever", [str(folder)])) == close(states(folder, "ab. cd ef").mean(0))
    specter, medcpt = (
        DenseEncoder("specter", [str(folder)]),
        DenseEncoder("medcpt", [str(other), str(folder)]),
    )
    assert embedded(specter) == close(states(folder, "ab[SEP]cd ef")[0])
    assert embedded(medcpt) == close(states(folder, "ab", "cd ef")[0])
    assert medcpt.queries(["cd"])[0] == close(states(other, "cd")[0])
    assert (specter.metric, medcpt.metric) == ("distance", "product")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    first = states(folder, "ab. cd ef")[0]
    assert embedded(DenseEncoder("dense", [str(folder)])) == close(first / np.linalg.norm(first))


def test_documents_are_cut_and_chunks_are_kept(tmp_path):
    long = " ".join(f"Otters hold stone number {n}." for n in range(80))
    write_jsonl(
        tmp_path / "wiki" / "chunk" / "a.jsonl", [{"id": "PMID:5", "title": "Otters", "content": long}]
    )
    write_jsonl(tmp_path / "wiki" / "index" / "metadatas.jsonl", [{"index": 0}])
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "otters.md").write_text(long)
    (tmp_path / "notes" / "broken.txt").write_bytes(b"Not text\0")
    spec = f"{tmp_path / 'wiki'}+{tmp_path / 'notes'}"
    assert (CorpusSpec.parse(spec).name, CorpusSpec.parse(f"all={spec}").name) == ("wiki+notes", "all")
    found = opened(spec).corpus
    chunk, *pieces = found.take(range(len(found))).values()
    assert (chunk.text, " ".join(piece.text for piece in pieces)) == (long, long)
    assert [piece.id for piece in pieces] == [f"otters.md#{n}" for n in (1, 2, 3)]
    assert found.locate(["5", "otters.md", "6"]) == {"5": {0}, "otters.md": {1, 2, 3}, "6": set()}
    assert "broken.txt" in found.notes[0]
    (tmp_path / "notes" / "otters.md").write_text("Now it is short.")
    assert len(opened(spec).corpus) == 2


def test_a_corpus_that_cannot_be_read_or_stored_says_so(tmp_path, monkeypatch):
    file = tmp_path / "docs" / "a.jsonl"
    write_jsonl(file, [{"id": "1", "content": "One."}, {"id": "2", "content": "Two."}])
    sound = file.read_text()
    file.write_text(sound + '{"id": "3", "cont')
    with pytest.raises(InputError, match=r"a\.jsonl, line 3"):
        opened(file.parent)
    file.write_text(sound)
    monkeypatch.setenv("RAGJURY_CACHE", str(file))
    with pytest.raises(StoreError, match="Cannot write the index"):
        opened(file.parent)
    file.unlink()
    monkeypatch.setenv("RAGJURY_CACHE", str(tmp_path / "cache"))
    with pytest.raises(InputError, match="no text to search"):
        opened(file.parent)
