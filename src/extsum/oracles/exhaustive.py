"""The Newsroom study's capped exhaustive search."""

import numpy as np

from extsum.jit import kernel
from extsum.metrics.kernel import Encoded, matcher, value
from extsum.oracles.search import Label, Search

FEWEST_PICKS = 2


@kernel
def _advance(subset: np.ndarray, candidates: int) -> bool:
    """Step to the next subset in lexical order, if there is one."""
    for i in range(len(subset) - 1, -1, -1):
        if subset[i] < candidates - len(subset) + i:
            subset[i] += 1
            for j in range(i + 1, len(subset)):
                subset[j] = subset[j - 1] + 1
            return True
    return False


@kernel
def _search(text: Encoded, document: int, search: Search) -> tuple[np.ndarray, float]:
    match = matcher(text, document, search.objective.highest, search.objective.words)
    candidates = min(match.sentences, search.window or match.sentences)
    most = min(candidates, search.sentences or candidates)
    picks, score = np.empty(0, np.int64), 0.0
    for size in range(min(FEWEST_PICKS, most), most + 1):
        subset, more = np.arange(size), True
        while more:
            trial = value(text, match, subset, search.objective)
            if trial > score:
                picks, score = subset.copy(), trial
            more = _advance(subset, candidates)
    return picks, score


def exhaustive(text: Encoded, document: int, search: Search) -> Label:
    """Try every subset, in document order. The smaller wins a tie, and then the earlier."""
    picks, score = _search(text, document, search)
    return Label(picks.tolist(), score)
