"""What the training loop asks of a family: its input, network, loss, optimiser and schedule."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from extsum.io.storage import read_table
from extsum.nn.embedding import Embedding
from extsum.nn.network import Batch, Network
from extsum.nn.training.adam import Adam
from extsum.nn.training.data import DocumentArrays, map_view
from extsum.nn.training.runs import TrainedWeights, Words
from extsum.nn.training.subset import training_indices
from extsum.nn.training.vocabulary import fixed_lookup, learned_lookup, learned_rows, word_counts

Files = Mapping[str, Any]  # all that the family asked for, as paths or lists of them
Loss = Callable[[Any, Batch, int], Tensor]  # of the network, a batch and the epoch
Schedule = Callable[[int], float]  # the learning rate of each step, counted from 0


class Optimiser(Protocol):
    def step(self, learning_rate: float) -> None:
        """Update the weights, and forget their gradients."""

    def state(self) -> dict[str, Tensor]:
        """Return the live tensors, so that copying a checkpoint into them restores it."""


@dataclass(frozen=True)
class ModelInput:
    documents: DocumentArrays
    # The frozen embeddings, or the start of those to learn.
    table: Tensor = field(default_factory=lambda: torch.empty(0))
    sizes: Mapping[str, int] = field(default_factory=dict)  # the documents of each split
    words: Words = None


@dataclass(frozen=True)
class LossInputs:
    """What a loss is made from."""

    files: Files
    documents: DocumentArrays
    indices: np.ndarray  # the training split
    sentence_limit: int
    training: Mapping[str, Any]
    loss_file: Path | None = None  # the user's, which defines `training["loss"]`


class Learner(ABC):
    def __init__(self, model: Mapping[str, Any], plugins: Mapping[str, Path]) -> None:
        """`model` is the description that a run stores, and `plugins` the user's files by role."""
        self.model, self.plugins = model, plugins

    @abstractmethod
    def read(
        self, files: Files, device: torch.device, words: Words = None, train_size: int = 0
    ) -> ModelInput:
        """Map a view's documents. `words` are a trained run's. A new one chooses them here."""

    @abstractmethod
    def start(self, files: Files, table: Tensor) -> Network:
        """Return the network as it is before training."""

    @abstractmethod
    def restore(self, run: TrainedWeights, table: Tensor) -> Network:
        """Return a trained network, ready to rank."""

    @abstractmethod
    def loss(self, inputs: LossInputs) -> Loss: ...

    def optimiser(self, network: Network, training: Mapping[str, Any]) -> Optimiser:
        return Adam(network.parameters(), training["clip"])

    def schedule(self, training: Mapping[str, Any], steps: int) -> Schedule:
        return lambda step: training["learning_rate"]

    def observe(self, lengths: np.ndarray) -> dict[str, float]:
        """Return more columns of the learning curve, given the validation summaries' lengths."""
        return {}

    def passes(self, batch: Batch) -> Iterable[Batch]:
        """Return the parts of a batch whose gradients add up to one step."""
        return [batch]


class WordLearner(Learner):
    """Its network reads word ids, with fixed or learned embeddings."""

    @abstractmethod
    def network(self, table: Tensor) -> Network:
        """Return a network with fresh weights."""

    def start(self, files: Files, table: Tensor) -> Network:
        return self.network(table)

    def read(
        self, files: Files, device: torch.device, words: Words = None, train_size: int = 0
    ) -> ModelInput:
        vocabulary, vectors = files["vocabulary"], files["vectors"]
        arrays, sizes = map_view(files["ids"], files["variants"])
        if words is None and self.model["embeddings"]["learned"]:
            counts = read_table(vocabulary, ["count"])[0].to_numpy()
            if train_size:  # a word of the other documents must get no embedding
                kept = training_indices(sizes["train"], train_size)
                counts = word_counts(arrays, kept, len(counts))
            table, words = learned_lookup(vocabulary, vectors, self.model["embeddings"], counts)
        else:
            table, rows = fixed_lookup(vocabulary, vectors)
        if words is not None:
            rows = learned_rows(words, read_table(vocabulary, ["word"])[0].to_pylist())
        return ModelInput(DocumentArrays(arrays, rows, device), table, sizes, words)

    def embedding(self, table: Tensor) -> Embedding:
        settings = self.model["embeddings"]
        return Embedding(table, settings["learned"], settings["dropout"])

    def restore(self, run: TrainedWeights, table: Tensor) -> Network:
        """A run with learned embeddings has its own table."""
        network = self.network(run.weights.get("embedding.table", table))
        network.load_state_dict(run.weights)
        return network.eval()
