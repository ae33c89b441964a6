"""The two ways to train NeuSum."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from extsum.families.neusum.network import NeuSum, kl_loss
from extsum.io.arrays import offsets, ragged, spans
from extsum.io.storage import read_blocks
from extsum.metrics.gains import NONE, rouge_gains
from extsum.nn.network import Batch
from extsum.nn.training.data import DocumentArrays
from extsum.nn.training.rouge_ids import map_rouge_ids


def _positions(batch: Batch, documents: DocumentArrays) -> np.ndarray:
    """Return where each sentence stood before any shuffle, as document × place."""
    ragged_batch = batch.documents
    owners, places = ragged_batch.owners, ragged_batch.positions
    positions = np.tile(np.arange(ragged_batch.lengths.max()), (len(ragged_batch), 1))
    positions[owners, places] = batch.rows - documents.bounds[batch.indices][owners]
    return positions


def _move(picks: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.where(picks == NONE, NONE, np.take_along_axis(places, picks, 1))


class OwnHistory:
    """The study's way: the model follows its own picks, and the kernel rewards the whole batch."""

    def __init__(
        self, rewards: Path, documents: DocumentArrays, settings: Mapping[str, Any]
    ) -> None:
        self.text, self.documents, self.settings = map_rouge_ids(rewards), documents, settings

    def __call__(self, network: NeuSum, batch: Batch, epoch: int) -> Tensor:
        decisions = network(batch)
        found = self.gains(batch, decisions.picks.cpu().numpy())
        return kl_loss(decisions, batch.documents.tensor(found), self.settings["temperature"])

    def gains(self, batch: Batch, picks: np.ndarray) -> np.ndarray:
        positions = _positions(batch, self.documents)
        found = rouge_gains(
            self.text, batch.indices, _move(picks, positions), self.settings["order"]
        )
        return np.take_along_axis(found, positions[:, None], 2)


class OracleHistory:
    """Zhou et al.'s way: the model follows the oracle's picks, whose gains `label` has stored."""

    def __init__(
        self, labels: Path, documents: DocumentArrays, settings: Mapping[str, Any]
    ) -> None:
        self.documents, self.temperature = documents, settings["temperature"]
        picks, values = [], []
        for block in read_blocks([labels], ["picks", "gains"]):
            picks += block["picks"].to_pylist()
            values.append(ragged(ragged(block["gains"])[0]))
        self.picks = picks
        self.values = np.concatenate([flat.to_numpy() for flat, _ in values])
        self.bounds = offsets(np.concatenate([lengths for _, lengths in values]))

    def __call__(self, network: NeuSum, batch: Batch, epoch: int) -> Tensor:
        documents, steps = batch.documents, network.steps
        positions = _positions(batch, self.documents)
        picks = np.array([(self.picks[i] + [NONE] * steps)[:steps] for i in batch.indices])
        starts = self.bounds[(steps * batch.indices[:, None] + np.arange(steps)).ravel()]
        lengths = documents.lengths.repeat(steps)
        found = np.zeros((len(documents), steps, positions.shape[1]), np.float32)
        real = np.arange(positions.shape[1]) < lengths.reshape(-1, steps, 1)
        found[real] = self.values[spans(starts, lengths)]

        decisions = network(batch, documents.tensor(_move(picks, positions.argsort(1))))
        if not network.adaptive:  # it cannot stop, so the oracle's last pick is its last inputs
            taught = documents.tensor(picks != NONE)[..., None]
            decisions = decisions._replace(allowed=decisions.allowed & taught)
        found = np.take_along_axis(found, positions[:, None], 2)
        return kl_loss(decisions, documents.tensor(found), self.temperature)
