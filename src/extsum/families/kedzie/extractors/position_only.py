"""A control that sees only where each sentence stands. It shows what position alone can reach."""

import numpy as np
from torch import Tensor, nn

from extsum.nn.layers import Mlp, xavier
from extsum.nn.ragged import Ragged

SCALES = (1, 4, 16, 64)  # in sentences


class PositionOnly(nn.Module):
    def __init__(self, input_size: int, dropout: float, mlp_size: int) -> None:
        super().__init__()
        self.mlp = Mlp(2 * len(SCALES) + 1, mlp_size, dropout)
        # So that no two places tie, even where no hidden unit is active.
        self.linear = xavier(nn.Linear(2 * len(SCALES) + 1, 1, bias=False))

    def forward(self, h: Tensor, documents: Ragged, labels: Tensor | None = None) -> Tensor:
        before, lengths = documents.positions, documents.lengths[documents.owners]
        nearness = [
            np.exp(-steps / scale) for steps in (before, lengths - 1 - before) for scale in SCALES
        ]
        places = documents.tensor(np.stack([before / lengths, *nearness], 1).astype(np.float32))
        places = places.to(self.linear.weight.dtype)
        return self.mlp(places) + self.linear(places)[:, 0]
