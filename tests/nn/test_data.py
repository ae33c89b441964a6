import numpy as np
import pytest

from extsum.errors import InputError
from extsum.io.storage import Output, read_table
from extsum.metrics.encoding import encode
from extsum.metrics.kernel import rouge_12l
from extsum.nn.embedding import UNKNOWN, ZERO
from extsum.nn.training import rouge_ids
from extsum.nn.training.data import DocumentArrays
from extsum.nn.training.vocabulary import fixed_lookup, learned_lookup, learned_rows
from tests.nn.small import Prepared

ARRAYS = {
    "tokens": np.arange(12, dtype=np.int32),
    "sentence_tokens": np.array([2, 1, 1, 3, 1, 4], np.int32),
    "sentence_words": np.ones(6, np.int32),
    "document_sentences": np.array([1, 5], np.int32),
}
ROWS = np.arange(100, 112, dtype=np.int32)


def test_a_batch_is_flat_and_respects_the_limit():
    batch = DocumentArrays(ARRAYS, ROWS).batch(np.array([1, 0]), limit=3)
    assert batch.tokens.tolist() == [102, 103, 104, 105, 106, 100, 101]
    assert batch.sentences.lengths.tolist() == [1, 1, 3, 2]
    assert (batch.documents.lengths.tolist(), batch.rows.tolist()) == ([3, 1], [1, 2, 3, 0])


def test_an_ablated_word_becomes_zero_in_its_place():
    ablated = (np.arange(12) == 1).astype(np.uint8)
    batch = DocumentArrays(ARRAYS | {"ablated": ablated}, ROWS).batch(np.array([0]))
    assert batch.tokens.tolist() == [100, ZERO]


def test_a_shuffle_gives_each_order_after_the_limit_equally_often():
    documents = DocumentArrays(ARRAYS | {"shuffle_keys": np.array([5, 6])}, ROWS)
    orders = [tuple(documents.batch(np.array([0, 1]), 3, epoch).rows) for epoch in range(600)]
    assert {(order[0], *sorted(order[1:])) for order in orders} == {(0, 1, 2, 3)}
    assert all(70 < orders.count(order) < 130 for order in set(orders))
    assert tuple(documents.batch(np.array([1]), 3, 7).rows) == orders[7][1:]
    assert next(documents.in_order(np.array([1]))).rows.tolist() == [1, 2, 3, 4, 5]


def test_fixed_and_learned_vocabularies(tmp_path):
    rows = [{"text": ["Cat cat CAT odd odd odd dog"], "summary": ["cat"]}]
    rows.append({"text": ["late late late cat"], "summary": ["cat"]})
    files = Prepared(tmp_path, rows, ["late", "dog", "cat"], valid=1).files
    paths = files["vocabulary"], files["vectors"]
    assert read_table(paths[0]).to_pydict()["word"] == ["cat", "odd", "dog", "late"]

    fixed, rows = fixed_lookup(*paths)
    lines = dict(line.split(" ", 1) for line in (tmp_path / "vectors.txt").read_text().splitlines())
    expected = [lines.get(word, "0 " * 8).split() for word in ("cat", "odd", "dog", "late")]
    np.testing.assert_array_equal(fixed.numpy()[rows], np.array(expected, np.float32))

    settings = {"min_count": 3, "max_vocabulary": 9, "random_size": 0}
    learned, words = learned_lookup(*paths, settings, read_table(paths[0])["count"].to_numpy())
    assert words == ["cat", "odd"]
    assert learned_rows(words, ["cat", "odd", "dog", "late"]).tolist() == [2, 3, UNKNOWN, UNKNOWN]
    assert learned[2].equal(fixed[rows[0]])
    assert learned.abs().sum(1).bool().tolist() == [False, True, True, True]


def test_vectors_that_fit_no_word_are_an_error(tmp_path):
    with pytest.raises(InputError, match="no word of the corpus has a vector"):
        Prepared(tmp_path, words=["other"])


def test_rouge_ids_of_several_blocks_score_as_their_text_does(tmp_path):
    texts = [(["red cat", "blue dog"], [["blue dog runs"]]), (["a b c"], [["b c"], ["c", "d"]])] * 2
    blocks = [encode([text], [refs], stem=True, drop_stopwords=False) for text, refs in texts]
    rouge_ids.write_rouge_ids(Output(path := tmp_path / "ids.arrow"), blocks)
    expected = np.vstack([rouge_12l(block, 0, False) for block in blocks])
    np.testing.assert_array_equal(rouge_12l(rouge_ids.map_rouge_ids(path), 0, False), expected)


def test_a_long_document_is_not_padded_beside_many_short_ones():
    lengths = np.array([5000] + [30] * 70)
    ones = np.ones(lengths.sum(), np.int32)
    arrays = dict.fromkeys(["tokens", "sentence_tokens", "sentence_words"], ones)
    batches = DocumentArrays(arrays | {"document_sentences": lengths}, ROWS).in_order(np.arange(71))
    assert [len(batch.indices) for batch in batches] == [2, 69]
