import math

import numpy as np
import pytest

from extsum.corpora.gather import gather_split
from extsum.errors import InputError
from extsum.families.baselines import BASELINES
from extsum.families.baselines.chance import Chance
from extsum.families.baselines.textrank import TextRank
from extsum.families.oracles.family import RANKER
from extsum.families.predictions import predict
from extsum.io.storage import Output, read_metadata, read_table
from extsum.text.document import Document
from extsum.text.selection import Selector
from tests.nn.small import Prepared


def textrank(sentences):
    return TextRank().scores(Document("id", sentences))


def test_textrank_solves_its_equation():
    sentences = ["red cat sleeps", "red cat dog barks", "blue dog", "the of", "green fish"]
    sets = [set(sentence.split()) - {"the", "of"} for sentence in sentences]
    w = np.zeros((5, 5))
    for i, j in np.ndindex(5, 5):
        if i != j and sets[i] & sets[j]:
            w[i, j] = len(sets[i] & sets[j]) / (math.log(len(sets[i])) + math.log(len(sets[j])))
    scores = textrank(sentences)
    votes = w / np.maximum(w.sum(0), 1e-9) @ scores
    np.testing.assert_allclose(scores, 0.15 + 0.85 * votes, atol=1e-5)
    assert scores.argmax() == 1


def test_textrank_stores_no_pairs_of_sentences():
    """All 900 million pairs share a word, and a matrix of them would take 7 GB."""
    assert set(textrank(["red cat", "red dog"] * 15_000)) == {1}


@pytest.mark.parametrize("sentences", [["..."], ["cat"], ["cat", "cat"]])
def test_textrank_gives_equal_sentences_equal_finite_scores(sentences):
    scores = textrank(sentences)
    assert np.isfinite(scores).all() and len(set(scores)) == 1


def test_chance_follows_the_seed_and_the_id():
    draws = [
        tuple(Chance(seed).scores(Document(name, ["a"] * 5)))
        for name, seed in [("x", 1), ("x", 1), ("x", 2), ("y", 1)]
    ]
    assert draws[0] == draws[1] and len(set(draws)) == 3


@pytest.fixture
def corpus(tmp_path):
    text = ["gray teal cyan", "mud mud mud", "red blue green pink", "gold gold gold"]
    rows = [{"text": text, "summary": ["red blue green pink gray gold"]}] * 2
    return Prepared(tmp_path, rows, ["red"], valid=1, window=3)


def test_an_oracles_summary_is_its_picks_in_document_order(corpus):
    out = Output(corpus.folder / "out.parquet")
    oracle = {"classes": [RANKER], "files": {"labels": corpus.labels}, "selector": Selector()}
    predict(sentences=corpus.valid, predictions=out, split="valid", seeds=[], **oracle)
    (row,) = read_table(out.path).to_pylist()
    assert (row["picks"], row["scores"]) == ([0, 2], [0.5, 0, 1, 0])
    assert read_metadata(out.path)["hidden_sentences"] == 1


def test_lead_fills_the_budget_and_a_missing_split_is_an_error(corpus):
    out = Output(corpus.folder / "out.parquet")
    options = {
        "predictions": out,
        "seeds": [],
        "classes": [BASELINES["lead"]],
        "selector": Selector(words=7),
    }
    empty = Output(corpus.folder / "test.parquet")
    gather_split(shards=[corpus.sentences], sentences=empty, split="test")
    with pytest.raises(InputError, match="no test split"):
        predict(**options, sentences=empty.path, split="test")
    assert not out.path.exists()
    predict(**options, sentences=corpus.valid, split="valid")
    assert read_table(out.path)["picks"].to_pylist() == [[0, 1, 2]]
