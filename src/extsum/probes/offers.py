"""Every slot in which a system could have picked a sentence, and whether it did, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from extsum.probes.cases import Case

Draws = list[Case]  # one seed's answers to one probe's edits of one document


@dataclass(frozen=True)
class Offers:
    """The arrays have a value for each offer. In a contest, offers compete for the same picks."""

    seeds: int
    documents: int
    cell: np.ndarray  # seed × documents + document
    contest: np.ndarray
    slot: np.ndarray
    slots: np.ndarray  # that the system read of this text
    picked: np.ndarray

    @staticmethod
    def of_shuffles(cells: Sequence[Draws], seeds: int) -> "Offers":
        """Each answer is a contest between the slots of its text."""
        cases = list(chain(*cells))
        sizes = np.array([case["seen"] for case in cases])
        starts = np.cumsum(sizes) - sizes
        contest = np.repeat(np.arange(len(cases)), sizes)
        picked = np.zeros(len(contest), bool)
        texts = zip(starts.tolist(), cases, strict=True)
        picks = [start + n for start, case in texts for n in case["used"] if n < case["seen"]]
        picked[picks] = True
        cell = np.repeat(np.arange(len(cells)), list(map(len, cells)))[contest]
        slot = np.arange(len(contest)) - starts[contest]
        return Offers(seeds, len(cells) // seeds, cell, contest, slot, sizes[contest], picked)

    @staticmethod
    def of_slides(cells: Sequence[Draws], seeds: int) -> "Offers":
        """Each document is a contest between the slots to which one sentence was moved."""
        rows = [
            (number, case["focus"], case["seen"], case["focus"] in case["used"])
            for number, draws in enumerate(cells)
            for case in draws
            if case["focus"] < case["seen"]
        ]
        cell, slot, slots, picked = np.array(rows, int).reshape(-1, 4).T
        return Offers(seeds, len(cells) // seeds, cell, cell, slot, slots, picked > 0)

    def mean_of_contest(self, values: np.ndarray) -> np.ndarray:
        """Return for each offer the mean of `values` over its contest."""
        totals = np.bincount(self.contest, values)
        return totals[self.contest] / np.bincount(self.contest)[self.contest]

    @cached_property
    def chance(self) -> np.ndarray:
        """That an offer is picked, if its slot does not matter."""
        return self.mean_of_contest(self.picked)

    def totals(self, *values: np.ndarray) -> np.ndarray:
        """Add up each of `values`, to an array of seeds × documents × values."""
        sums = [np.bincount(self.cell, column, self.seeds * self.documents) for column in values]
        return np.stack(sums, -1).reshape(self.seeds, self.documents, -1)
