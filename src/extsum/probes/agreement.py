"""How far answers to several orders of one document pick the same slots, or the same sentences.

Each function gives an overlap above chance, and the most that it could be. An agreement is the
ratio of their sums over documents.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from extsum.probes.cases import Case


class Choice(NamedTuple):
    picked: set[int]
    offered: frozenset[int]  # what the system could have picked


@lru_cache(maxsize=2**8)
def _first(count: int) -> frozenset[int]:
    return frozenset(range(count))


def _common(first: frozenset[int], second: frozenset[int]) -> frozenset[int]:
    return first if first is second else first & second


def slots(case: Case) -> Choice:
    """Only slots that it read count, so an input limit is not taken for a preference."""
    return Choice(set(case["used"]), _first(case["seen"]))


def sentences(case: Case, repeated: Collection[int]) -> Choice:
    """A sentence that the document has twice does not count, as either copy could be meant."""
    origins = case["origins"]
    offered = frozenset(origins[: case["seen"]]).difference(repeated)
    # A whole document has one set in any order, which spares intersecting it with itself.
    if offered == (whole := _first(len(offered))):
        offered = whole
    return Choice({origins[slot] for slot in case["used"]}, offered)


def neighbours(case: Case, among: Choice, step: int) -> Choice:
    """The sentences that stand `step` slots after its picks."""
    origins = case["origins"]
    beside = (slot + step for slot in case["used"])
    return Choice({origins[slot] for slot in beside if 0 <= slot < len(origins)}, among.offered)


def overlap_of_two(first: Choice, second: Choice) -> tuple[float, float]:
    """With a and b picks among n, chance gives ab/n in common, and the most is min(a, b)."""
    among = _common(first.offered, second.offered)
    a, b = first.picked & among, second.picked & among
    chance = len(a) * len(b) / len(among) if among else 0
    return len(a & b) - chance, min(len(a), len(b)) - chance


def overlap_of_three(first: Choice, second: Choice, third: Choice) -> tuple[float, float]:
    """The third central moment of the picks: what all three share beyond what any two explain."""
    among = _common(_common(first.offered, second.offered), third.offered)
    if not among:
        return 0, 0
    a, b, c = first.picked & among, second.picked & among, third.picked & among
    n, both = len(among), a & b
    by_pairs = (len(both) * len(c) + len(a & c) * len(b) + len(b & c) * len(a)) / n
    moment = len(both & c) - by_pairs + 2 * len(a) * len(b) * len(c) / n**2
    # The most is reached when each set of picks holds the smaller ones.
    fewest, middle, most = sorted([len(a), len(b), len(c)])
    return moment, fewest * (1 - 2 * middle / n) * (1 - most / n)


def summed(overlaps: Iterable[tuple[float, float]]) -> list[float]:
    """Add up some overlaps, and the most that they could be."""
    return list(map(sum, zip(*overlaps, strict=True)))
