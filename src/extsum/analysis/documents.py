"""The documents that a contrast rests on, and whether they can carry its claim."""

import math
from collections import Counter
from pathlib import Path
from typing import Literal

import numpy as np

from extsum.analysis.significance import SeededScores, compare
from extsum.analysis.units import Units
from extsum.corpora.document_facts import HOLDS_REFERENCE, LEAKED
from extsum.io.storage import read_metadata, read_table

MIN_DOCUMENTS = 10  # with fewer, the t interval is not to be trusted
MOST_LEAKED = 0.05  # above this share, no claim about a trained model stands

Direction = Literal["lower", "higher", "negligible", "unknown"]


def direction(low: float, high: float, documents: int, margin: float) -> Direction:
    """Say what an interval alone allows."""
    if documents < MIN_DOCUMENTS:
        return "unknown"
    if -margin < low and high < margin:
        return "negligible"
    return "higher" if low > 0 else "lower" if high < 0 else "unknown"


def at_most(bound: float, digits: int = 1) -> str:
    """Rounded up, so that it stays a bound."""
    return f"at most {max(math.ceil(10**digits * bound), 0) / 10**digits:.{digits}f}"


class ScoredSplit:
    def __init__(self, labels: np.ndarray, suspects: np.ndarray) -> None:
        """Both have a value for each document. Those with the same label are one unit."""
        self._labels, self._suspects, self.units = labels, suspects, Units(labels)
        self.indices = np.arange(len(labels))  # the documents' numbers in the corpus
        self.subset = ""  # if this is only a part of the split, a sentence that says which
        self.sizes: dict[str, int] = {}  # of all the corpus's splits
        self.absent: dict[str, int] = {}  # by split

    @staticmethod
    def read(marks: Path, split: str) -> "ScoredSplit":
        table = read_table(marks, ["split", "unit", "suspect"])
        columns = {name: np.array(values) for name, values in table.to_pydict().items()}
        rows = columns["split"] == split
        found = ScoredSplit(columns["unit"][rows], columns["suspect"][rows])
        found.indices = np.flatnonzero(rows)
        found.sizes, found.absent = (
            Counter(columns["split"].tolist()),
            read_metadata(marks)["absent"],
        )
        return found

    def part(self, indices: np.ndarray, which: str) -> "ScoredSplit":
        rows = np.isin(self.indices, indices)
        found = ScoredSplit(self._labels[rows], self._suspects[rows])
        found.indices, found.subset = self.indices[rows], which
        found.sizes, found.absent = self.sizes, self.absent
        return found

    def why_void(
        self,
        sides: tuple[SeededScores, SeededScores],
        level: float,
        margin: float,
        *,
        paired: bool,
        trained: bool,
    ) -> str:
        """Return why these documents cannot carry a claim about a difference, if so."""
        leaked = (self._suspects == LEAKED) & trained
        holding = self._suspects == HOLDS_REFERENCE
        counts = {"were seen in training or validation": leaked, "contain their reference": holding}
        found = [f"{rows.sum():,} {what}" for what, rows in counts.items() if rows.any()]
        if not found:
            return ""
        cause = f"Of the {len(leaked):,} documents, {' and '.join(found)}"
        if leaked.mean() > MOST_LEAKED:
            return f"{cause}. Leave `drop_overlap` on."
        verdicts = [
            self._direction(sides, rows, level, margin, paired)
            for rows in (np.ones(len(leaked), bool), ~(leaked | holding))
        ]
        if verdicts[0] == verdicts[1]:
            return ""
        return f"{cause}, and the verdict changes without them. Leave them out with `exclude`."

    def _direction(
        self,
        sides: tuple[SeededScores, SeededScores],
        rows: np.ndarray,
        level: float,
        margin: float,
        paired: bool,
    ) -> Direction:
        if len(units := Units(self._labels[rows])) < MIN_DOCUMENTS:
            return "unknown"
        tested, control = (
            units.pooled(side._replace(values=side.values[:, rows])) for side in sides
        )
        gap = compare(tested, control, level, paired)
        return direction(gap.low[0], gap.high[0], len(units), margin)
