"""How wide a probe's interval is, and how many documents and seeds would make it narrow enough."""

import math
from collections.abc import Iterator
from itertools import count, takewhile
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

from extsum.statistics.documents import MIN_DOCUMENTS
from extsum.statistics.significance import SeededScores, variance_parts

SPARE = 1.1  # on the width that would just decide a finding
GROWTH = 1.15  # from one tried size to the next
MOST_GROWTH = 20  # of documents alone or seeds alone, before both are asked for


def unseen_share(documents: float, level: float) -> float:
    """Wilson's (1927) upper bound on the share of a kind of document that a sample lacks."""
    z_squared = ndtri(level / 2) ** 2
    return z_squared / (documents + z_squared)


class Precision(NamedTuple):
    """The two parts of an estimate's variance, and the sizes that they come from."""

    documents: int
    seeds: int
    from_documents: float
    from_seeds: float
    level: float

    @staticmethod
    def of(sample: SeededScores, column: int, level: float) -> "Precision":
        seeds, documents, _ = sample.values.shape
        if documents < 2:
            return Precision(documents, seeds, math.nan, math.nan, level)
        parts = variance_parts(sample._replace(values=sample.values[..., [column]]))
        return Precision(documents, seeds, float(parts[0][0]), float(parts[1][0]), level)

    def half_width(self, documents: int, seeds: int, extreme: float) -> float:
        """Foretell it for other sizes. An unseen document could be `extreme` from the estimate."""
        first = self.from_documents * self.documents / documents
        second = self.from_seeds * self.seeds / seeds
        spread = first**2 / (documents - 1) + second**2 / max(seeds - 1, 1)
        freedom = (first + second) ** 2 / spread if spread else 1
        by_spread = -stdtrit(freedom, self.level / 2) * math.sqrt(first + second)
        return max(by_spread, extreme * unseen_share(documents, self.level))

    def what_would_decide(self, estimate: float, margin: float, is_bounded: bool) -> str:
        """If the estimate stays, its interval must leave 0 or enter the margin.

        A measure that `is_bounded` by 100 must also allow for unseen documents.
        """
        if self.documents < MIN_DOCUMENTS:
            return f"A claim needs {MIN_DOCUMENTS} documents, and there are {self.documents}."
        size, now = abs(estimate), f"there are {self.documents:,}"

        def decides(documents: int, seeds: int) -> bool:
            leaves_zero = SPARE * self.half_width(documents, seeds, size * is_bounded) < size
            width = self.half_width(documents, seeds, (100 - size) * is_bounded)
            return leaves_zero or SPARE * width < margin - size

        alone = takewhile(lambda sizes: sizes[0] <= MOST_GROWTH * self.documents, self._larger())
        for documents, seeds in alone:
            if self.from_seeds and decides(self.documents, seeds):
                return f"About {seeds:,} seeds would decide it; there are {self.seeds}."
            if decides(documents, self.seeds):
                return f"About {documents:,} documents would decide it; {now}."
        documents, seeds = next(sizes for sizes in self._larger() if decides(*sizes))
        if not self.from_seeds:
            return f"About {documents:,} documents would decide it; {now}."
        both = f"{documents:,} documents and {seeds:,} seeds"
        return f"About {both} would decide it; {now} and {self.seeds}."

    def _larger(self) -> Iterator[tuple[int, int]]:
        for factor in (GROWTH**step for step in count(1)):
            yield _rounded_up(factor * self.documents), _rounded_up(factor * self.seeds)


def _rounded_up(number: float) -> int:
    """To two digits."""
    unit = 10 ** max(len(str(int(number))) - 2, 0)
    return math.ceil(number / unit) * unit
