"""A moving average of the weights, which differs less between seeds than any one step's weights."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

HORIZON = 0.25  # of all steps: so much earlier, a step counts 1/e as much


class MovingAverage:
    def __init__(self, network: nn.Module, steps: int) -> None:
        self.parameters = [weights for weights in network.parameters() if weights.requires_grad]
        self.means = [weights.detach().clone() for weights in self.parameters]
        self.decay = 1 - 1 / max(HORIZON * steps, 1)

    @torch.no_grad()
    def update(self, step: int) -> None:
        """`step` counts from 1. As with Adam's bias correction, untrained weights get no share."""
        share = (1 - self.decay) / (1 - self.decay**step)
        for mean, parameter in zip(self.means, self.parameters, strict=True):
            mean.lerp_(parameter, share)

    @contextmanager
    def in_place_of_weights(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def state(self) -> dict[str, Tensor]:
        return {f"average.{number}": mean for number, mean in enumerate(self.means)}

    @torch.no_grad()
    def _swap(self) -> None:
        for mean, parameter in zip(self.means, self.parameters, strict=True):
            weights = parameter.clone()
            parameter.copy_(mean)
            mean.copy_(weights)
