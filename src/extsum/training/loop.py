"""The training loop: every epoch is run, and the best on validation is kept."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from extsum.common.errors import InputError
from extsum.common.progress import Progress
from extsum.common.seeds import stable_hash
from extsum.models.network import Batch
from extsum.training.adam import Adam
from extsum.training.data import Documents


@dataclass
class Trainer:
    network: nn.Module
    documents: Documents
    indices: np.ndarray  # the training split
    loss: Callable[[Any, Batch, int], Tensor]
    validate: Callable[[], dict[str, float]]
    seed: int
    epochs: int
    learning_rate: float
    batch_size: int
    clip: float
    sentence_limit: int
    curve: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.optimiser = Adam(self.network.parameters(), self.learning_rate)

    @property
    def best_epoch(self) -> int:
        """Counted from 1. The first of equals."""
        return int(np.argmax([row["validation"] for row in self.curve])) + 1

    def fit(self) -> None:
        progress = Progress("documents", self.epochs * len(self.indices))
        for epoch in range(1, self.epochs + 1):
            loss = self._run_epoch(epoch, progress)
            self.network.eval()
            with torch.no_grad():
                self.curve.append({"epoch": epoch, "loss": loss} | self.validate())
            if self.best_epoch == epoch:
                weights = self.network.state_dict()
                self.best_weights = {name: t.to("cpu", copy=True) for name, t in weights.items()}

    def step(self, batch: Batch, epoch: int) -> Tensor:
        loss = self.loss(self.network, batch, epoch)
        loss.backward()
        self.optimiser.step(self.clip)
        return loss.detach()

    def _run_epoch(self, epoch: int, progress: Progress) -> float:
        self.network.train()
        order = np.random.default_rng([self.seed, epoch]).permutation(self.indices)
        note = f"epoch {epoch} of {self.epochs}"
        if self.curve:
            note += f", best validation {100 * self.curve[self.best_epoch - 1]['validation']:.2f}"
        # Summed on the device and read once, so that no step waits for the host.
        total = torch.zeros((), dtype=torch.float64, device=self.documents.device)
        for start in range(0, len(order), self.batch_size):
            part = order[start : start + self.batch_size]
            batch = self.documents.batch(part, self.sentence_limit, stable_hash(self.seed, epoch))
            total += self.step(batch, epoch) * len(part)
            progress.advance(len(part), note)
        if not math.isfinite(loss := total.item() / len(order)):
            raise InputError(f"the loss is {loss} in epoch {epoch}. Try a lower learning rate.")
        return loss
