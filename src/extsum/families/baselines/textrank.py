"""TextRank (Mihalcea and Tarau 2004), on ROUGE's stemmed tokens without stopwords."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from extsum.metrics.encoding import encode

DAMPING = 0.85
ITERATIONS = 100  # the error shrinks by the damping factor in each


def textrank(sentences: Sequence[str], name: str, seed: int | None) -> np.ndarray:
    text = encode([sentences], [[]], stem=True, drop_stopwords=True)
    lengths = np.diff(text.line_bounds)
    owners = np.repeat(np.arange(len(sentences)), lengths)
    shape = (len(sentences), text.tokens.max(initial=0) + 1)
    words = sparse.csr_array((np.ones(len(owners)), (owners, text.tokens)), shape).sign()

    # Similarity: the number of shared words over log |Si| + log |Sj|.
    shared = (words @ words.T).tocoo()
    i, j = shared.row, shared.col
    similarity = (i != j) * shared.data / np.log(np.maximum(lengths[i] * lengths[j], 2))
    outgoing = np.bincount(j, similarity, len(sentences))
    votes = sparse.csr_array((similarity / np.maximum(outgoing[j], 1e-12), (i, j)), shared.shape)

    scores = np.ones(len(sentences))
    for _ in range(ITERATIONS):
        scores = 1 - DAMPING + DAMPING * (votes @ scores)
    return scores.round(6)  # so that equal sentences tie exactly
