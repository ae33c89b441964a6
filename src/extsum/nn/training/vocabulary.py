"""Which row of a model's embedding table each word of a corpus gets."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extsum.io.arrays import map_arrays, offsets
from extsum.io.storage import read_metadata, read_table
from extsum.nn.embedding import UNKNOWN, ZERO
from extsum.nn.training.data import as_tensor


def fixed_lookup(vocabulary: Path, vectors: Path) -> tuple[Tensor, np.ndarray]:
    """Return the table, and each word's row. A word keeps its vector though training lacks it."""
    table = map_arrays(vectors)["vectors"].reshape(read_metadata(vectors)["shape"])
    return as_tensor(table), read_table(vocabulary, ["vector"])[0].to_numpy()


def learned_lookup(
    vocabulary: Path, vectors: Path, settings: Mapping[str, Any], counts: np.ndarray
) -> tuple[Tensor, list[str]]:
    """Return the table to start from, and its words: those that are frequent in training.

    A word starts from its vector, or without one from N(0, 1), as the unknown word does.
    """
    frequent = np.argsort(-counts, kind="stable")[: settings["max_vocabulary"]]
    frequent = frequent[counts[frequent] >= settings["min_count"]]
    fixed, rows = fixed_lookup(vocabulary, vectors)
    start = torch.randn(2 + len(frequent), settings["random_size"] or fixed.shape[1])
    start[ZERO] = 0
    if not settings["random_size"]:
        known = np.flatnonzero(rows[frequent])
        start[2 + known] = fixed[rows[frequent[known]]]
    return start, read_table(vocabulary, ["word"])[0].take(frequent).to_pylist()


def word_counts(arrays: Mapping[str, np.ndarray], documents: np.ndarray, words: int) -> np.ndarray:
    bounds = offsets(arrays["sentence_tokens"])[offsets(arrays["document_sentences"])]
    counts = np.zeros(words, np.int64)
    for document in documents:
        np.add.at(counts, arrays["tokens"][bounds[document] : bounds[document + 1]], 1)
    return counts


def learned_rows(learned: Sequence[str], words: Sequence[str]) -> np.ndarray:
    row_of = {word: row for row, word in enumerate(learned, 2)}
    return np.array([row_of.get(word, UNKNOWN) for word in words], np.int32)
