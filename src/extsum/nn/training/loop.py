"""The training loop: it runs all its epochs, or until validation levels off, and keeps one."""

import logging
import math
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from extsum.io.hashing import stable_hash
from extsum.io.progress import Progress
from extsum.nn.network import Batch, Diverged
from extsum.nn.training.averaging import MovingAverage
from extsum.nn.training.checkpoint import Checkpoint
from extsum.nn.training.data import DocumentArrays
from extsum.nn.training.duration import likely_epochs
from extsum.nn.training.hardware import autocast
from extsum.nn.training.learner import Loss, Optimiser, Schedule

log = logging.getLogger(__name__)

DIVERGED = 20  # times the first batch's loss, or times 1 if that is less
MOST_TIED = 0.5  # of the validation documents, in an epoch that may be kept


def _is_tied(row: dict[str, float]) -> bool:
    return row.get("tied", 0) > MOST_TIED


@dataclass
class Trainer:
    network: nn.Module
    documents: DocumentArrays
    indices: np.ndarray  # the training split
    loss: Loss
    optimiser: Optimiser
    schedule: Schedule
    passes: Callable[[Batch], Iterable[Batch]]
    validate: Callable[[], dict[str, float]]
    seed: int
    epochs: int
    batch_size: int
    sentence_limit: int
    patience: int | None = None  # the epochs without a better validation score that end it
    precision: str = "float32"
    average: MovingAverage | None = None
    checkpoint: Checkpoint | None = None
    curve: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    done: int = 0  # documents of the current epoch

    def __post_init__(self) -> None:
        self.device = torch.device(self.documents.device)
        # Summed on the device and read once an epoch, so that no step waits for the host.
        self.total_loss = torch.zeros((), dtype=torch.float64, device=self.device)
        self.first_loss = torch.zeros_like(self.total_loss)

    @property
    def keeps_last(self) -> bool:
        return bool(self.average and not self.patience)

    @property
    def best_epoch(self) -> int:
        """Counted from 1. The first of equals, or the last of a fixed number that are averaged."""
        if self.keeps_last:
            return len(self.curve)
        return (
            int(np.argmax([-1 if _is_tied(row) else row["validation"] for row in self.curve])) + 1
        )

    def fit(self) -> None:
        self._resume()
        progress, before = Progress("documents"), len(self.curve) * len(self.indices) + self.done
        for epoch in range(len(self.curve) + 1, self.epochs + 1):
            progress.total = self._likely_end() * len(self.indices) - before
            loss = self._run_epoch(epoch, progress)
            with self.average.in_place_of_weights() if self.average else nullcontext():
                self._end_epoch(epoch, loss)
            if epoch - self.best_epoch == self.patience:
                break
        if _is_tied(self.curve[self.best_epoch - 1]):
            raise Diverged(
                f"in {'its last' if self.keeps_last else 'every'} epoch the model gave all of a "
                "document's sentences one score, so it would only pick as Lead does. Try a lower "
                "learning rate."
            )

    def _likely_end(self) -> int:
        """Return the epoch for the time left. Under patience it moves on with each better one."""
        likely = likely_epochs({"epochs": self.epochs, "patience": self.patience})
        if not (self.patience and self.curve):
            return likely
        return min(max(self.best_epoch + self.patience, likely), self.epochs)

    def _end_epoch(self, epoch: int, loss: float) -> None:
        self.network.eval()
        with torch.no_grad():
            self.curve.append({"epoch": epoch, "loss": loss} | self.validate())
        if self.best_epoch == epoch:
            weights = self.network.state_dict()
            self.best_weights = {name: t.to("cpu", copy=True) for name, t in weights.items()}

    def step(self, batch: Batch, epoch: int) -> Tensor:
        total = torch.zeros((), device=self.device)
        for part in self.passes(batch):
            with autocast(self.device, self.precision):
                loss = self.loss(self.network, part, epoch)
            (loss := loss * (len(part.indices) / len(batch.indices))).backward()
            total += loss.detach()
        steps_in_epoch = math.ceil(len(self.indices) / self.batch_size)
        earlier_steps = (epoch - 1) * steps_in_epoch + self.done // self.batch_size
        self.optimiser.step(self.schedule(earlier_steps))
        if self.average:
            self.average.update(earlier_steps + 1)
        return total

    def _run_epoch(self, epoch: int, progress: Progress) -> float:
        self.network.train()
        order = np.random.default_rng([self.seed, epoch]).permutation(self.indices)
        note = f"epoch {epoch} of {'at most ' if self.patience else ''}{self.epochs}"
        if self.curve:
            note += f", validation {100 * self.curve[self.best_epoch - 1]['validation']:.2f}"
        while len(part := order[self.done : self.done + self.batch_size]):
            batch = self.documents.batch(part, self.sentence_limit, stable_hash(self.seed, epoch))
            batch_loss = self.step(batch, epoch)
            if epoch == 1 and not self.done:
                self.first_loss.copy_(batch_loss)
            self.total_loss += batch_loss * len(part)
            self.done += len(part)
            progress.advance(len(part), note)
            if self.checkpoint and self.checkpoint.due():
                self._mean_loss(epoch)
                self.checkpoint.save(self._state(), {"curve": self.curve, "done": self.done})
        loss, self.done = self._mean_loss(epoch), 0
        self.total_loss.zero_()
        return loss

    def _mean_loss(self, epoch: int) -> float:
        loss, first = self.total_loss.item() / self.done, self.first_loss.item()
        if not math.isfinite(loss) or loss > DIVERGED * max(abs(first), 1):
            raise Diverged(
                f"the loss is {loss:.4g} in epoch {epoch}, and began at {first:.4g}: training has "
                "diverged. Try a lower learning rate."
            )
        return loss

    def _live(self) -> dict[str, Tensor]:
        network = {f"network.{name}": t for name, t in self.network.state_dict().items()}
        return (
            network
            | self.optimiser.state()
            | (self.average.state() if self.average else {})
            | {"loss": self.total_loss, "first_loss": self.first_loss}
        )

    def _state(self) -> dict[str, Tensor]:
        state = self._live() | {f"best.{name}": t for name, t in self.best_weights.items()}
        state["random.cpu"] = torch.get_rng_state()
        if (kind := self.device.type) != "cpu":
            state[f"random.{kind}"] = torch.get_device_module(kind).get_rng_state(self.device)
        # Copies, because cuDNN keeps a GRU's weights in one buffer, which safetensors refuses.
        return {name: t.to("cpu", copy=self.device.type != "cpu") for name, t in state.items()}

    def _resume(self) -> None:
        if not self.checkpoint or not (saved := self.checkpoint.load()):
            return
        state, facts = saved
        self.curve, self.done = facts["curve"], facts["done"]
        for name, tensor in self._live().items():
            tensor.copy_(state[name])
        best = {name: t for name, t in state.items() if name.startswith("best.")}
        self.best_weights = {name.removeprefix("best."): t.clone() for name, t in best.items()}
        torch.set_rng_state(state["random.cpu"])
        if (kind := self.device.type) != "cpu" and f"random.{kind}" in state:
            torch.get_device_module(kind).set_rng_state(state[f"random.{kind}"], self.device)
        log.info("resuming in epoch %d, after %d documents", len(self.curve) + 1, self.done)
