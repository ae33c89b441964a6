"""What every oracle is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from extsum.metrics.protocols import Objective


class Search(NamedTuple):
    """The aim and the limits of a search. Zero means no limit."""

    objective: Objective
    words: int = 0
    sentences: int = 0
    window: int = 0  # how many of a document's first sentences may be picked
    nodes: int = 0  # the most branch-and-bound nodes; zero only if the oracle uses no solver

    def limits(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in self._fields[1:]}


@dataclass(frozen=True)
class Gains:
    """Asks the search to store, at each of its first steps, every sentence's gain in ROUGE."""

    order: int
    target: str
    steps: int
    limit: int


@dataclass(frozen=True)
class Label:
    """An oracle's picks, counted from 0 in order of selection, and their objective's value."""

    picks: list[int]
    score: float
    optimal: bool | None = None  # whether the picks are proved best; None if the oracle never tries
    # What the picks count, if `label` had to split the document.
    sentences: list[str] | None = field(default=None, repr=False, compare=False)
