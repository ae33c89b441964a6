"""Reading a cross-validated corpus as one fold's models see it.

All its documents are stored as the test split. Their facts say which fold tests each one, and for
which other folds it is a validation document. For the remaining folds it is a training document.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from extsum.io.splits import splits_in
from extsum.io.storage import read_blocks, read_table


@dataclass(frozen=True)
class Fold:
    """With the number 0, a corpus has its own splits."""

    number: int = 0
    facts: Path | None = None

    @cached_property
    def splits(self) -> np.ndarray:
        """The split that each document has in this fold."""
        assert self.facts
        tested_in, validates = read_table(self.facts, ["fold", "validates"]).to_pydict().values()
        is_valid = [self.number in folds for folds in validates]
        return np.select([np.equal(tested_in, self.number), is_valid], ["test", "valid"], "train")

    def blocks(
        self, shards: Sequence[Path], columns: Sequence[str] | None, split: str | None
    ) -> Iterator[pa.Table]:
        """As in any corpus, the training documents come before those for validation."""
        if not self.number or split is None:
            yield from read_blocks(shards, columns, split)
            return
        for name in splits_in(split):
            start = 0
            for block in read_blocks(shards, columns):
                wanted = self.splits[start : start + len(block)] == name
                start += len(block)
                if wanted.any():
                    yield _in_split(block.filter(wanted), name)


NO_FOLD = Fold()


def _in_split(block: pa.Table, name: str) -> pa.Table:
    if "split" not in block.column_names:
        return block
    return block.set_column(block.column_names.index("split"), "split", pa.repeat(name, len(block)))


def training_sizes(facts: Path) -> list[int]:
    """Return the number of training documents in each fold, or in the only training split."""
    splits, folds = read_table(facts, ["split", "fold"]).to_pydict().values()
    numbers = sorted(set(filter(None, folds)))
    by_fold = [Fold(number, facts).splits.tolist() for number in numbers] or [splits]
    return [names.count("train") for names in by_fold]
