"""The score that chooses a fit's epoch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from extsum.common.arrays import offsets
from extsum.common.selection import Selector
from extsum.metrics.kernel import Encoded, values
from extsum.metrics.protocols import Objective
from extsum.models.network import Batch, Network
from extsum.training.data import Documents


@dataclass(frozen=True)
class Validation:
    """The mean ROUGE of a network's summaries."""

    documents: Documents
    text: Encoded
    selector: Selector
    objective: Objective
    observe: Callable[[np.ndarray], dict[str, float]]  # the family's own figures

    def __call__(self, network: Network, batches: Iterable[Batch]) -> dict[str, float]:
        summaries = [
            self.selector.select(ranking, self.documents.words_of(index))
            for batch in batches
            for index, ranking in zip(batch.indices, network.rank(batch), strict=True)
        ]
        picks = np.array([pick for summary in summaries for pick in summary], np.int64)
        lengths = np.array([len(summary) for summary in summaries])
        scores = values(self.text, picks, offsets(lengths), self.objective)
        return {"validation": float(scores.mean())} | self.observe(lengths)
