"""Rows with one text are one unit of evidence, however many there are."""

import numpy as np

from extsum.analysis.significance import SeededScores


class Units:
    def __init__(self, labels: np.ndarray) -> None:
        """Rows with the same label form a unit."""
        _, self._unit, self._sizes = np.unique(labels, return_inverse=True, return_counts=True)

    def __len__(self) -> int:
        return len(self._sizes)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Add up the rows of each unit. `values` are rows × metrics, or seeds × those."""
        if len(self) == len(self._unit):
            return values
        starts = np.cumsum(self._sizes) - self._sizes
        return np.add.reduceat(values[..., np.argsort(self._unit, kind="stable"), :], starts, -2)

    def pooled(self, scores: SeededScores) -> SeededScores:
        """Return a value for each unit, with the rows' mean and its cluster-robust variance."""
        if len(self) == len(self._unit):
            return scores
        mean = scores.values.mean(1, keepdims=True)
        return scores._replace(values=mean + self.totals(scores.values - mean) / self._sizes.mean())
