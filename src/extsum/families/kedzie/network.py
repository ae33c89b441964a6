"""An embedding, an encoder and an extractor, put together."""

import numpy as np
from torch import Tensor, nn

from extsum.errors import InputError
from extsum.nn.embedding import Embedding
from extsum.nn.network import Batch, WordNetwork, checked_scores
from extsum.text.selection import Ranking, by_score


class Tagger(WordNetwork):
    """A model of Kedzie et al.: it gives each sentence the logit of p(y = 1)."""

    def __init__(self, embedding: Embedding, encoder: nn.Module, extractor: nn.Module) -> None:
        super().__init__(embedding, encoder)
        self.extractor = extractor

    def forward(self, batch: Batch, labels: Tensor | None = None) -> Tensor:
        logits = self.extractor(self.encode(batch), batch.documents, labels)
        if logits.shape != (len(batch.rows),):
            raise InputError(
                f"an extractor must return one logit for each of the {len(batch.rows)} sentences, "
                f"not the shape {tuple(logits.shape)}"
            )
        return logits

    def rank(self, batch: Batch) -> list[Ranking]:
        logits, cuts = checked_scores(self(batch)), batch.documents.bounds[1:-1]
        parts = zip(
            np.split(logits.numpy(), cuts), np.split(logits.sigmoid().numpy(), cuts), strict=True
        )
        # Ranked by logit, because probabilities near 1 round to ties.
        return [Ranking(probabilities, by_score(logit).order) for logit, probabilities in parts]
