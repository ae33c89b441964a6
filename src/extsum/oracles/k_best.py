"""The Newsroom study's k best single sentences."""

import numpy as np

from extsum.jit import kernel
from extsum.metrics.kernel import Encoded, matcher, value
from extsum.oracles.search import Label, Search

FEWEST_PICKS = 3


@kernel
def _search(text: Encoded, document: int, search: Search) -> tuple[np.ndarray, float]:
    match = matcher(text, document, search.objective.highest, search.objective.words)
    candidates = min(match.sentences, search.window or match.sentences)
    sentences, single_scores = np.arange(candidates), np.empty(candidates)
    for i in range(candidates):
        single_scores[i] = value(text, match, sentences[i : i + 1], search.objective)
    picks = np.empty(min(candidates, search.sentences or candidates), np.int64)
    size, score = 0, 0.0
    for k in range(1, len(picks) + 1):
        picks[k - 1] = np.argmax(single_scores)
        single_scores[picks[k - 1]] = -1
        if k >= min(FEWEST_PICKS, len(picks)):
            trial = value(text, match, picks[:k], search.objective)
            if trial > score:
                size, score = k, trial
    return picks[:size], score


def k_best(text: Encoded, document: int, search: Search) -> Label:
    """Rank sentences by their own scores, and take as many as score best together."""
    picks, score = _search(text, document, search)
    return Label(picks.tolist(), score)
