"""Whether a system follows slots or sentences, from its picks in two orders of one document.

With a and b picks among n, their overlap o has the chance value e = ab/n and is at most
m = min(a, b). A measure is Σ(o − e) / Σ(m − e) over documents.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from extsum.probes.cases import Case


def above_chance(
    first: Collection[int], second: Collection[int], among: set[int]
) -> tuple[float, float]:
    """Return o − e and m − e."""
    a, b = among.intersection(first), among.intersection(second)
    chance = len(a) * len(b) / len(among) if among else 0
    return len(a & b) - chance, min(len(a), len(b)) - chance


def follows_slot(first: Case, second: Case, document: Sequence[str]) -> tuple[float, float]:
    """Only slots that it saw both times count, so an input limit is not taken for a preference."""
    seen = set(range(min(first["seen"], second["seen"])))
    return above_chance(first["used"], second["used"], seen)


def follows_sentence(first: Case, second: Case, document: Sequence[str]) -> tuple[float, float]:
    """Only sentences that it saw both times count, and none that the document has twice."""
    counts = Counter(document)
    seen = set(first["origins"][: first["seen"]]) & set(second["origins"][: second["seen"]])
    picks = [[case["origins"][place] for place in case["used"]] for case in (first, second)]
    single = {origin for origin in seen if counts[document[origin]] == 1}
    return above_chance(picks[0], picks[1], single)
