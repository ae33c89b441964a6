"""Which row of a model's embedding table each word of a corpus gets."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extsum.common.arrays import map_arrays
from extsum.common.storage import read_metadata, read_table
from extsum.models.embedding import UNKNOWN, ZERO
from extsum.training.data import as_tensor


def fixed_lookup(vocabulary: Path, vectors: Path) -> tuple[Tensor, np.ndarray]:
    """Return the table, and each word's row. A word keeps its vector though training lacks it."""
    table = map_arrays(vectors)["vectors"].reshape(read_metadata(vectors)["shape"])
    return as_tensor(table), read_table(vocabulary, ["vector"])[0].to_numpy()


def learned_lookup(
    vocabulary: Path, vectors: Path, settings: Mapping[str, Any]
) -> tuple[Tensor, list[str]]:
    """Return the table to start from, and its words: those that are frequent in training.

    A word starts from its vector, or without one from N(0, 1), as the unknown word does.
    """
    columns = read_table(vocabulary)
    counts = columns["count"].to_numpy()
    frequent = np.argsort(-counts, kind="stable")[: settings["max_vocabulary"]]
    frequent = frequent[counts[frequent] >= settings["min_count"]]
    fixed, rows = fixed_lookup(vocabulary, vectors)
    start = torch.randn(2 + len(frequent), settings["random_size"] or fixed.shape[1])
    start[ZERO] = 0
    if not settings["random_size"]:
        known = np.flatnonzero(rows[frequent])
        start[2 + known] = fixed[rows[frequent[known]]]
    return start, columns["word"].take(frequent).to_pylist()


def learned_rows(learned: Sequence[str], words: Sequence[str]) -> np.ndarray:
    row_of = {word: row for row, word in enumerate(learned, 2)}
    return np.array([row_of.get(word, UNKNOWN) for word in words], np.int32)
