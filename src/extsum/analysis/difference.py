"""Two systems' scores on shared documents, as `judge` has judged them."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from extsum.analysis.precision import MIN_DOCUMENTS, Precision
from extsum.metrics.interface import MetricColumn

Row = dict[str, Any]  # of a table, by its columns
Verdict = Literal["effect", "negligible", "undecided", "void"]
# `bounded` and `unknown` are both undecided, but the first has an interval that can be trusted.
Outcome = Literal["worse", "better", "negligible", "bounded", "unknown", "void"]
VERDICTS: dict[Outcome, Verdict] = {
    "worse": "effect",
    "better": "effect",
    "negligible": "negligible",
    "bounded": "undecided",
    "unknown": "undecided",
    "void": "void",
}
ENDS = ("", "_low", "_high")
LENGTH_TOLERANCE = 0.2  # as a share


class Interval(NamedTuple):
    """The bounds are NaN if there is no interval."""

    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @staticmethod
    def of(row: Row, column: str = "score") -> "Interval":
        values = (row[column + end] for end in ENDS)
        return Interval(*(math.nan if value is None else float(value) for value in values))

    def as_columns(self, column: str = "score") -> Row:
        return {column + end: value for end, value in zip(ENDS, self, strict=True)}

    def as_gain(self, metric: MetricColumn) -> "Interval":
        """Turn it so that above 0 is better."""
        return self if metric.sign > 0 else Interval(-self.estimate, -self.high, -self.low)

    def within(self, limits: tuple[float, float] | None) -> "Interval":
        """A few documents or seeds can carry a t interval past what a metric can be."""
        if not limits or math.isnan(self.low):
            return self
        return self._replace(low=max(self.low, limits[0]), high=min(self.high, limits[1]))

    def allows(self, documents: int, margin: float) -> Outcome:
        """Say what a gain's interval alone allows."""
        if documents < MIN_DOCUMENTS or math.isnan(self.low):
            return "unknown"
        if -margin < self.low and self.high < margin:
            return "negligible"
        return "better" if self.low > 0 else "worse" if self.high < 0 else "bounded"

    def bounds(self, form: str = "+.2f") -> str:
        return "no interval" if math.isnan(self.low) else f"{self.low:{form}} to {self.high:{form}}"

    def shown(self, sign: str = "", digits: int = 0) -> str:
        form = f"{sign}z.{digits}f"
        return f"{self.estimate:{form}} ({self.bounds(form)})"


class Void(NamedTuple):
    """Why the data cannot carry any claim about a difference, and what a study can do about it."""

    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


@dataclass(frozen=True)
class Difference:
    """The tested system minus its control. Intervals and p-values allow for `comparisons`."""

    metric: MetricColumn
    interval: Interval
    p_value: float  # over documents alone
    p_value_seeds: float
    comparisons: int
    precision: Precision  # it has the numbers of documents and seeds
    is_identical: bool  # the two score the same on every document
    left_out: str  # which suspect documents it does not rest on
    void: Void | None
    obstacles: str  # why it is undecided, whatever its interval
    doubts: str  # why it may mislead, so that it is never called negligible
    outcome: Outcome

    @property
    def verdict(self) -> Verdict:
        return VERDICTS[self.outcome]

    @property
    def gain(self) -> Interval:
        return self.interval.as_gain(self.metric)

    def as_columns(self) -> Row:
        return self.interval.as_columns("difference") | {
            "p_value": self.p_value,
            "p_value_seeds": self.p_value_seeds,
            "comparisons": self.comparisons,
            "differs": self.verdict == "effect",
            "left_out": self.left_out or None,
            "caveat": f"void: {self.void}" if self.void else None,
        }


def lengths_differ(words: float, usual: float) -> bool:
    return abs(words - usual) > LENGTH_TOLERANCE * usual


def at_most(bound: float, digits: int = 1) -> str:
    """It agrees with its interval, which shows points to two digits and percentages whole."""
    if not digits:
        return f"at most {max(round(bound), 1)}"
    return f"at most {max(math.ceil(round(10 * round(bound, 2), 6)), 0) / 10:.1f}"


def shown_p(value: float | None) -> str:
    if value is None or math.isnan(value):
        return "-"
    return "<0.001" if value < 0.001 else f"{value:.3f}"
