"""The Newsroom study's forward selection, with a fixed or a variable number of picks."""

import numpy as np

from extsum.jit import kernel
from extsum.metrics.kernel import Encoded, matcher, value
from extsum.oracles.search import Label, Search


@kernel
def _search(
    text: Encoded, document: int, search: Search, must_improve: bool
) -> tuple[np.ndarray, float]:
    match = matcher(text, document, search.objective.highest, search.objective.words)
    candidates = min(match.sentences, search.window or match.sentences)
    free = np.ones(candidates, np.bool_)
    picks = np.empty(min(candidates, search.sentences or candidates), np.int64)
    size, score = 0, 0.0
    while size < len(picks):
        best, best_score = -1, score if must_improve else 0.0
        for sentence in range(candidates):
            if free[sentence]:
                picks[size] = sentence
                trial = value(text, match, picks[: size + 1], search.objective)
                if trial > best_score:
                    best, best_score = sentence, trial
        if best < 0:
            break
        picks[size], free[best] = best, False
        size, score = size + 1, best_score
    return picks[:size], score


def forward(text: Encoded, document: int, search: Search) -> Label:
    """Append the sentence that gives the best score, even if that is lower than before."""
    picks, score = _search(text, document, search, False)
    return Label(picks.tolist(), score)


def forward_adaptive(text: Encoded, document: int, search: Search) -> Label:
    """Append the sentence that raises the objective most, until none does."""
    picks, score = _search(text, document, search, True)
    return Label(picks.tolist(), score)
