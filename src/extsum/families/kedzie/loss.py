"""What Kedzie et al.'s models minimise (their Section 5.1)."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from extsum.common.arrays import ragged
from extsum.common.errors import InputError
from extsum.common.storage import read_blocks
from extsum.families.kedzie.network import Tagger
from extsum.models.network import Batch
from extsum.training.data import Documents


class WeightedLikelihood:
    """-Σ ω(y) log p(y), with ω(0) = 1 and ω(1) = N₀ / N₁, over the number of sentences."""

    def __init__(
        self,
        labels: Path,
        documents: Documents,
        sentences: int,
        class_weights: bool,
        forced_epochs: int,
    ) -> None:
        self.forced_epochs = forced_epochs
        self.y = np.zeros(documents.bounds[-1], np.float32)
        for block in read_blocks([labels], ["index", "picks"]):
            picks, lengths = ragged(block["picks"])
            starts = documents.bounds[block["index"].to_numpy()]
            self.y[starts.repeat(lengths) + picks.to_numpy()] = 1
        if not (positives := int(np.count_nonzero(self.y))):
            raise InputError(
                "the oracle labelled no training sentence: none of three or more words shares a "
                "word with its reference. ROUGE sees only a-z and 0-9."
            )
        omega = max(sentences - positives, 1) / positives if class_weights else 1.0
        self.omega = torch.tensor(omega, device=documents.device)

    def __call__(self, network: Tagger, batch: Batch, epoch: int) -> Tensor:
        y = batch.documents.tensor(self.y[batch.rows])
        logits = network(batch, y if epoch <= self.forced_epochs else None)
        return binary_cross_entropy_with_logits(logits.float(), y, pos_weight=self.omega)
