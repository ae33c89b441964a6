"""Which row of a model's embedding table each word of a corpus gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extsum.common.arrays import map_arrays
from extsum.common.storage import read_metadata, read_table
from extsum.models.embedding import UNKNOWN, ZERO
from extsum.training.data import as_tensor


@dataclass(frozen=True)
class Lookup:
    table: Tensor
    rows: np.ndarray  # for each word of the corpus
    words: list[str] | None = None  # those with a learned embedding, in the table's order


def fixed_lookup(vocabulary: Path, table: Path) -> Lookup:
    """Every word with a vector keeps it, even if training never saw it."""
    vectors = map_arrays(table)["vectors"].reshape(read_metadata(table)["shape"])
    return Lookup(as_tensor(vectors), read_table(vocabulary, ["vector"])[0].to_numpy())


def learned_lookup(vocabulary: Path, table: Path, settings: Mapping[str, Any]) -> Lookup:
    """Frequent training words start from their vector, or from N(0, 1) as the unknown word does."""
    columns = read_table(vocabulary)
    counts = columns["count"].to_numpy()
    frequent = np.argsort(-counts, kind="stable")[: settings["max_vocabulary"]]
    frequent = frequent[counts[frequent] >= settings["min_count"]]
    fixed = fixed_lookup(vocabulary, table)
    start = torch.randn(2 + len(frequent), settings["random_size"] or fixed.table.shape[1])
    start[ZERO] = 0
    if not settings["random_size"]:
        known = np.flatnonzero(fixed.rows[frequent])
        start[2 + known] = fixed.table[fixed.rows[frequent[known]]]
    words = columns["word"].take(frequent).to_pylist()
    return Lookup(start, learned_rows(words, columns["word"].to_pylist()), words)


def learned_rows(learned: Sequence[str], words: Sequence[str]) -> np.ndarray:
    row_of = {word: row for row, word in enumerate(learned, 2)}
    return np.array([row_of.get(word, UNKNOWN) for word in words], np.int32)
