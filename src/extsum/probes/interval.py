"""An estimate with its bounds, as a row of a probe's table has them."""

import math
from typing import NamedTuple

from extsum.analysis.documents import MIN_DOCUMENTS
from extsum.probes.tally import Row

ENDS = ("", "_low", "_high")


class Interval(NamedTuple):
    """The bounds are NaN if there is no interval."""

    estimate: float
    low: float
    high: float

    @staticmethod
    def of(row: Row, column: str = "score") -> "Interval":
        return Interval(*(float(row[column + end]) for end in ENDS))

    def as_score(self) -> Row:
        return {f"score{end}": value for end, value in zip(ENDS, self, strict=True)}

    def shown(self, sign: str = "", digits: int = 0) -> str:
        mean, low, high = (f"{value:{sign}z.{digits}f}" for value in self)
        return f"{mean} (no interval)" if math.isnan(self.low) else f"{mean} ({low} to {high})"


def trusted(row: Row) -> Interval:
    """Return a row's score, without bounds if its documents are too few to carry a claim."""
    if row["precision"].documents < MIN_DOCUMENTS:
        return Interval(float(row["score"]), math.nan, math.nan)
    return Interval.of(row)
