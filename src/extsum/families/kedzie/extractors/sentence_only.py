"""A control that sees each sentence alone. It shows what content without any order can reach."""

from torch import Tensor, nn

from extsum.nn.layers import Mlp, xavier
from extsum.nn.ragged import Ragged


class SentenceOnly(nn.Module):
    def __init__(self, input_size: int, dropout: float, mlp_size: int) -> None:
        super().__init__()
        self.mlp = Mlp(input_size, mlp_size, dropout)
        # So that no two sentences tie, even where no hidden unit is active.
        self.linear = xavier(nn.Linear(input_size, 1, bias=False))

    def forward(self, h: Tensor, documents: Ragged, labels: Tensor | None = None) -> Tensor:
        return self.mlp(h) + self.linear(h)[:, 0]
