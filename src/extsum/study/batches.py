"""The memory that a model's largest batch will take, from the lengths of its documents."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from extsum.text.limits import EVALUATION_TOKENS

if TYPE_CHECKING:
    import numpy as np

USUAL_SENTENCES, USUAL_SENTENCE_TOKENS = 40, 25  # of a document whose length is not known yet
WITH_LENGTHS = ("ids.arrow", "encodings/*/*.arrow")  # the files that hold the documents' lengths
DEVIATIONS = 3  # how far above its mean the largest batch of a training may be


class BatchFigures(NamedTuple):
    """Of a model, whose memory follows its batches. One that only predicts has no batch size."""

    batch_size: int = 0
    sentence_limit: int = 0
    mb_per_token: float = 0
    mb_per_sentence: float = 0
    mb_per_padded_sentence: float = 0
    mb_per_learned_word: float = 0
    learned_words: int = 0  # at most
    batch_tokens: int = 0  # for a model whose batches have a number of tokens


class BatchShape(NamedTuple):
    tokens: float
    sentences: float
    padded_sentences: float  # as if each document were as long as the longest
    corpus_tokens: float = 0


def batch_mb(figures: BatchFigures, paths: list[str]) -> float:
    """`paths` are a job's inputs, which may be still to be made."""
    shapes = []
    for path in (path for path in paths if any(map(Path(path).match, WITH_LENGTHS))):
        with suppress(OSError, ValueError):
            changed = os.stat(path).st_mtime_ns  # noqa: PTH116
            shapes.append(_largest_batch(path, changed, figures.batch_size, figures.sentence_limit))
    return max(_megabytes(figures, shape) for shape in shapes or [_usual_batch(figures)])


def _megabytes(figures: BatchFigures, batch: BatchShape) -> float:
    # By Heaps' law, the vocabulary grows about as the root of the text.
    words = min(figures.learned_words, 20 * batch.corpus_tokens**0.5)
    return (
        figures.mb_per_token * batch.tokens
        + figures.mb_per_sentence * batch.sentences
        + figures.mb_per_padded_sentence * batch.padded_sentences
        + figures.mb_per_learned_word * words
    )


def _usual_batch(figures: BatchFigures) -> BatchShape:
    sentences = figures.batch_size * min(figures.sentence_limit or USUAL_SENTENCES, USUAL_SENTENCES)
    sentences = sentences or EVALUATION_TOKENS // USUAL_SENTENCE_TOKENS
    return BatchShape(sentences * USUAL_SENTENCE_TOKENS, sentences, sentences)


@lru_cache(maxsize=64)
def _largest_batch(path: str, changed: int, size: int, limit: int) -> BatchShape:
    """Training takes `size` documents. Validation and prediction take a number of tokens."""
    # Planning needs neither numpy nor pyarrow until a corpus is ready.
    import numpy as np

    from extsum.io.arrays import map_arrays, offsets
    from extsum.io.storage import read_metadata

    arrays = map_arrays(Path(path))
    lengths = arrays["document_sentences"]
    starts, sentences = offsets(lengths)[:-1], np.minimum(lengths, limit or lengths)
    # A sentence with a vector of its own is one token.
    bounds = offsets(arrays.get("sentence_tokens", np.ones(lengths.sum(), np.int8)))
    tokens = bounds[starts + sentences] - bounds[starts]
    first = read_metadata(Path(path))["sizes"].get("train", 0)
    size = min(size, first)
    share = min(1, EVALUATION_TOKENS / max(tokens[first:].sum(), 1))

    def most(counts: np.ndarray) -> float:
        evaluated = max(share * counts[first:].sum(), counts[first:].max(initial=0))
        return float(max(evaluated, _largest_sum(counts[:first], size)))

    padded = size * sentences[:first].max(initial=0)
    return BatchShape(most(tokens), most(sentences), max(padded, most(sentences)), bounds[-1])


def _largest_sum(counts: "np.ndarray", size: int) -> float:
    """Return how large the sum of `size` random counts is likely to get."""
    if not size:
        return 0
    by_chance = size * counts.mean() + DEVIATIONS * counts.std() * size**0.5
    with_longest = (size - 1) * counts.mean() + counts.max()
    return min(max(by_chance, with_longest), counts[counts.argsort()[-size:]].sum())
