"""What every oracle is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from extsum.metrics.kernel import Encoded
from extsum.metrics.protocols import Objective


class Search(NamedTuple):
    """The aim and the limits of a search. Zero means no limit."""

    objective: Objective
    words: int = 0
    sentences: int = 0
    window: int = 0  # how many of a document's first sentences may be picked


@dataclass(frozen=True)
class Label:
    """An oracle's picks, counted from 0 in order of selection, and their objective's value."""

    picks: list[int]
    score: float


Oracle = Callable[[Encoded, int, Search], Label]
