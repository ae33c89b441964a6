"""What every neural summariser has: it embeds words, encodes sentences, and ranks them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from torch import Tensor, nn

from extsum.common.errors import InputError
from extsum.common.selection import Ranking
from extsum.models.embedding import Embedding
from extsum.models.ragged import Ragged


@dataclass(frozen=True)
class Batch:
    tokens: Tensor  # rows of the embedding table, end to end
    sentences: Ragged  # how tokens form sentences
    documents: Ragged  # how sentences form documents
    indices: np.ndarray  # each document's place in the corpus
    rows: np.ndarray  # each sentence's


class Network(nn.Module, ABC):
    def __init__(self, embedding: Embedding, encoder: nn.Module) -> None:
        super().__init__()
        self.embedding, self.encoder = embedding, encoder

    def encode(self, batch: Batch) -> Tensor:
        """Return a vector for each sentence."""
        # A plain mean needs no row for each word. A subclass may do more, so the mark counts
        # only on the very class that has it.
        if vars(type(self.encoder)).get("only_averages"):
            return self.embedding(batch.tokens, batch.sentences)
        return self.encoder(self.embedding(batch.tokens), batch.sentences)

    @abstractmethod
    def rank(self, batch: Batch) -> list[Ranking]:
        """Rank each document's sentences."""


def checked_scores(scores: Tensor) -> Tensor:
    scores = scores.float().cpu()
    if not scores.isfinite().all():
        raise InputError("the model's scores are not finite. Try a lower learning rate.")
    return scores
