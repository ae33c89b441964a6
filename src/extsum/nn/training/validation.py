"""The score that chooses a fit's epoch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from extsum.io.arrays import offsets
from extsum.metrics.kernel import Encoded, values
from extsum.metrics.protocols import Objective
from extsum.nn.network import Batch, Network
from extsum.nn.training.data import DocumentArrays
from extsum.text.selection import Selector


@dataclass(frozen=True)
class Validation:
    """The mean ROUGE of a network's summaries."""

    documents: DocumentArrays
    text: Encoded
    selector: Selector
    objective: Objective
    observe: Callable[[np.ndarray], dict[str, float]]  # the family's own figures

    def __call__(self, network: Network, batches: Iterable[Batch]) -> dict[str, float]:
        ranked = [
            pair
            for batch in batches
            for pair in zip(batch.indices, network.rank(batch), strict=True)
        ]
        summaries = [
            self.selector.select(ranking, self.documents.words_of(index))
            for index, ranking in ranked
        ]
        # With one score for all its sentences, a document is summarised by position alone.
        ties = [
            np.ptp(ranking.scores[ranking.order]) == 0
            for _, ranking in ranked
            if len(ranking.order) > 1
        ]
        picks = np.array([pick for summary in summaries for pick in summary], np.int64)
        lengths = np.array([len(summary) for summary in summaries])
        scores = values(self.text, picks, offsets(lengths), self.objective)
        return {
            "validation": float(scores.mean()),
            "tied": float(np.mean(ties or 0)),
        } | self.observe(lengths)
