"""Layers that several models share, initialised as in Kedzie et al.'s Appendix D."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from extsum.nn.fast import gru
from extsum.nn.fast.choice import applies
from extsum.nn.fast.dropout import dropout as fast_dropout
from extsum.nn.fast.dropout import kept_mask
from extsum.nn.fast.looped import looped_linear
from extsum.nn.fast.products import linear
from extsum.nn.ragged import Ragged

M = TypeVar("M", bound=nn.Module)

# On a CPU. The gates of more rows fall out of the cache, and leave large gaps in the heap.
ROWS_AT_ONCE = 10_000


def xavier(module: M) -> M:
    """Draw each matrix from Xavier's normal distribution, and set each bias to zero."""
    for parameter in module.parameters():
        (nn.init.xavier_normal_ if parameter.dim() > 1 else nn.init.zeros_)(parameter)
    return module


class Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


def with_fast_products(module: M) -> M:
    """Give a library's model our `Linear`. Its weights stay as they are."""
    for layer in module.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = Linear
    return module


class Dropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.p or not x.is_cpu:
            return super().forward(x)
        if x.dim() == 2 and applies(x):
            return fast_dropout(x, self.p)
        return x * kept_mask(x, self.p)


class Gru(nn.Module):
    """One GRU layer over flat sequences."""

    def __init__(self, input_size: int, size: int, bidirectional: bool) -> None:
        super().__init__()
        self.gru = xavier(nn.GRU(input_size, size, bidirectional=bidirectional))

    def forward(
        self, rows: Tensor, ragged: Ragged, initial: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return each row's output, and the final states as direction × sequence × size."""
        steps = ragged.steps
        if applies(rows):
            outputs, final = self._fast(rows, ragged, initial)
            return torch.cat(outputs, 1), final
        # Autocast may give cuDNN float16, whose small gradients vanish, so recurrences do without.
        dtype = self.gru.all_weights[0][0].dtype
        packed = PackedSequence(
            steps.pack(rows).to(dtype),
            torch.from_numpy(steps.sizes),
            steps.longest_first,
            steps.rank,
        )
        with torch.autocast("cuda", enabled=False), torch.autocast("cpu", enabled=False):
            packed, final = self.gru(packed, None if initial is None else initial.to(dtype))
        return steps.unpack(packed.data), final

    def final(self, rows: Tensor, ragged: Ragged) -> Tensor:
        """Return only the final states, which spares joining the outputs."""
        if not applies(rows):
            return self(rows, ragged)[1]
        count = min(len(rows) // ROWS_AT_ONCE + 1, len(ragged) or 1)
        groups = np.array_split(ragged.lengths, count)
        parts = zip(rows.split([int(lengths.sum()) for lengths in groups]), groups, strict=True)
        return torch.cat([self._fast(part, Ragged(lengths), None)[1] for part, lengths in parts], 1)

    def _fast(
        self, rows: Tensor, ragged: Ragged, initial: Tensor | None
    ) -> tuple[list[Tensor], Tensor]:
        weights = self.gru.all_weights
        if initial is None:
            initial = rows.new_zeros(len(weights), len(ragged), self.gru.hidden_size)
        return gru.gru(rows, ragged.steps, initial, weights)

    def project(self, rows: Tensor) -> Tensor:
        """Return the inputs' share of the gates, without bias, so that it scales with them."""
        return linear(rows, self.gru.get_parameter("weight_ih_l0"))

    def stepper(self) -> Callable[[Tensor, Tensor], Tensor]:
        """Return one step, from `project`'s result and a state, for inputs that await outputs."""
        _, weight_hh, bias_ih, bias_hh = self.gru.parameters()
        from_state = looped_linear(weight_hh)

        def step(projected: Tensor, state: Tensor) -> Tensor:
            reset, update, new = (projected + bias_ih).chunk(3, 1)
            recurrent = (from_state(state) + bias_hh).chunk(3, 1)
            new = (new + (reset + recurrent[0]).sigmoid() * recurrent[2]).tanh()
            return new + (update + recurrent[1]).sigmoid() * (state - new)

        return step


class Mlp(nn.Module):
    """a = ReLU(U x + u), then the logit V a + v: Equations 8-9, 16-17 and 21-22."""

    def __init__(self, input_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.U = xavier(Linear(input_size, size))
        self.V = xavier(nn.Linear(size, 1))
        self.dropout = Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        return self.finish(self.U(x))

    def finish(self, hidden: Tensor) -> Tensor:
        """Return the logit, given U x + u."""
        return self.V(self.dropout(hidden.relu())).squeeze(-1)
