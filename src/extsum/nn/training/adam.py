"""Adam with its state as plain tensors.

`torch.optim.Adam` would do, but it imports torch's compiler, which costs every job a second or two.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Iterable[nn.Parameter], clip: float | None) -> None:
        self.parameters = [parameter for parameter in parameters if parameter.requires_grad]
        self.clip = clip or torch.inf
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = [parameter.new_zeros(()) for parameter in self.parameters]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        """Clip each element of the gradient, update, and forget the gradient."""
        used = [
            (
                parameter,
                parameter.grad.to_dense().contiguous().clamp_(-self.clip, self.clip),
                *state,
            )
            for parameter, *state in zip(
                self.parameters, self.means, self.squares, self.steps, strict=True
            )
            if parameter.grad is not None
        ]
        parameters, gradients, means, squares, steps = map(list, zip(*used, strict=True))
        adam(
            parameters,
            gradients,
            means,
            squares,
            [],
            steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=learning_rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
        for parameter in parameters:
            parameter.grad = None

    def state(self) -> dict[str, Tensor]:
        groups = {"mean": self.means, "square": self.squares, "step": self.steps}
        return {f"{name}.{i}": t for name, tensors in groups.items() for i, t in enumerate(tensors)}
