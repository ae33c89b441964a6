"""The greedy oracle of Kedzie et al. (2018), Algorithm 1."""

import numpy as np

from extsum.jit import kernel
from extsum.metrics.kernel import Encoded, matcher, value
from extsum.oracles.search import Label, Search

SHORTEST_SENTENCE = 3  # words; the authors' code never picks a shorter one


@kernel
def _search(
    text: Encoded, document: int, search: Search, must_fit: bool
) -> tuple[np.ndarray, float]:
    match = matcher(text, document, search.objective.highest, search.objective.words)
    candidates = min(match.sentences, search.window or match.sentences)
    lengths = text.line_words[match.first_sentence : match.first_sentence + candidates]
    free = lengths >= SHORTEST_SENTENCE
    picks = np.empty(candidates + 1, np.int64)
    size, words, score = 0, 0, 0.0
    while size < (search.sentences or candidates) and not 0 < search.words <= words:
        best, best_score = -1, score
        for sentence in range(candidates - 1, -1, -1):  # so that the later sentence wins a tie
            if free[sentence] and not (must_fit and 0 < search.words < words + lengths[sentence]):
                picks[size] = sentence
                trial = value(text, match, picks[: size + 1], search.objective)
                if trial > best_score:
                    best, best_score = sentence, trial
        if best < 0:
            break
        picks[size], free[best] = best, False
        size, words, score = size + 1, words + lengths[best], best_score
    return picks[:size], score


def greedy(text: Encoded, document: int, search: Search) -> Label:
    """Append the sentence that raises the objective most, until none does or the budget is met."""
    picks, score = _search(text, document, search, False)
    return Label(picks.tolist(), score)


def greedy_within(text: Encoded, document: int, search: Search) -> Label:
    """Of the sentences that still fit, append the one that raises the objective most."""
    picks, score = _search(text, document, search, True)
    return Label(picks.tolist(), score)
