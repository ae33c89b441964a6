"""Matrix products by the fastest library for this kind of processor.

The choice rests on the processor and the shapes, and never on a timing, so that a seed gives the
same weights each time.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor
from torch.nn import functional

from extsum.jit import vector_kernel
from extsum.nn.fast.choice import applies, array, computes_in_bfloat16

# torch's own library, MKL, leaves AVX-512 unused on AMD's processors. Only those have SSE4a.
PREFERS_ONEDNN = torch.backends.mkldnn.is_available() and all(
    map(get_host_cpu_features().get, ("sse4a", "avx512f"))
)
# In multiplications. oneDNN takes longer to call, and compiles code for each new shape.
WORTH_A_CALL, WORTH_COMPILING = 2 * 10**6, 10**9
SIZES_PER_DOUBLING = 4
# There MKL also takes as long for each of a few rows as for one, whose time is that of reading the
# matrix. Batches of two and four are the paper's for meetings and articles.
IN_PAIRS = (2, 4) if PREFERS_ONEDNN else ()
LARGE_MATRIX = 50_000  # with fewer numbers, the call costs more than pairs save


@vector_kernel
def _add_in_pairs(rows: np.ndarray, matrix: np.ndarray, out: np.ndarray) -> None:
    """out += rows × matrix, reading it once for two rows, and four of its rows at a time."""
    for i in range(0, len(rows), 2):
        first, second = out[i], out[i + 1]
        for k in range(0, len(matrix), 4):
            x0, x1, x2, x3 = rows[i, k : k + 4]
            y0, y1, y2, y3 = rows[i + 1, k : k + 4]
            m0, m1, m2, m3 = matrix[k], matrix[k + 1], matrix[k + 2], matrix[k + 3]
            for j in range(len(first)):
                a, b, c, d = m0[j], m1[j], m2[j], m3[j]
                first[j] += x0 * a + x1 * b + x2 * c + x3 * d
                second[j] += y0 * a + y1 * b + y2 * c + y3 * d


class Multiplier:
    """Multiplies rows by one matrix. Operands and results are float32, whatever it computes in."""

    def __init__(self, matrix: Tensor, bfloat16: bool = False) -> None:
        self._matrix, self._cast = matrix, matrix.bfloat16() if bfloat16 else matrix
        is_faster = bfloat16 or PREFERS_ONEDNN
        self._fewest_rows = WORTH_A_CALL / max(matrix.numel(), 1) if is_faster else torch.inf
        self._suits_pairs = matrix.numel() >= LARGE_MATRIX and len(matrix) % 4 == 0

    def times(self, rows: Tensor) -> Tensor:
        if rows.shape[0] < self._fewest_rows:  # with `out`, autocast leaves it alone
            out = rows.new_empty(rows.shape[0], self._matrix.shape[1])
            return torch.mm(rows, self._matrix, out=out)
        # Without `detach` it is a view, which autograd lets nobody change in place.
        return self._by_onednn(rows).float().detach()

    def write(self, rows: Tensor, out: Tensor) -> None:
        if self._suits_pairs and rows.shape[0] in IN_PAIRS:
            self.add(rows, out.zero_())
        elif rows.shape[0] < self._fewest_rows:
            torch.mm(rows, self._matrix, out=out)
        else:
            out.copy_(self._by_onednn(rows))

    def add(self, rows: Tensor, out: Tensor) -> None:
        if self._suits_pairs and rows.shape[0] in IN_PAIRS:
            _add_in_pairs(rows.numpy(), self._numbers, out.numpy())
        elif rows.shape[0] < self._fewest_rows:
            out.addmm_(rows, self._matrix)
        else:
            out.add_(self._by_onednn(rows))

    @cached_property
    def _numbers(self) -> np.ndarray:
        return array(self._matrix)

    def _by_onednn(self, rows: Tensor) -> Tensor:
        """Rows of zeros round it up to a usual shape."""
        count, rows = len(rows), rows.to(self._cast.dtype)
        if missing := -count % _step(count, self._cast.numel()):
            rows = functional.pad(rows, (0, 0, 0, missing))
        return _onednn(rows, self._cast)[:count]


def weight_gradient(d_outputs: Tensor, inputs: Tensor, bfloat16: bool = False) -> Tensor:
    """Return d_outputsᵀ inputs."""
    count, size = len(inputs), d_outputs.shape[1] * inputs.shape[1]
    if not (bfloat16 or PREFERS_ONEDNN) or count * size < 10 * WORTH_A_CALL:
        return d_outputs.T @ inputs
    if d_outputs.shape[1] > inputs.shape[1]:  # oneDNN copies the left side, so it is the narrower
        return weight_gradient(inputs, d_outputs, bfloat16).T
    usual, dtype = count - count % _step(count, size), torch.bfloat16 if bfloat16 else inputs.dtype
    most = _onednn(d_outputs[:usual].to(dtype).T, inputs[:usual].to(dtype)).float()
    return most.addmm_(d_outputs[usual:].T, inputs[usual:])


def _step(rows: int, size: int) -> int:
    """Return what `rows` should be a multiple of, so that few shapes are compiled."""
    if rows * size > WORTH_COMPILING:
        return 1
    return min(max(2 ** rows.bit_length() // (2 * SIZES_PER_DOUBLING), 4), rows)


def _onednn(a: Tensor, b: Tensor) -> Tensor:
    if a.dtype == torch.bfloat16:
        return a @ b  # torch chooses oneDNN for these by itself
    # This is what torch's compiler calls. `Tensor.to_mkldnn` would copy every operand.
    return torch.ops.mkldnn._linear_pointwise.default(a, b.T, None, "none", [], "")


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight)
        y = Multiplier(weight.T).times(x)
        return y if bias is None else y.add_(bias)

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), (needs_x, needs_weight, needs_bias) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            Multiplier(weight).times(d_y) if needs_x else None,
            weight_gradient(d_y, x) if needs_weight else None,
            d_y.sum(0) if needs_bias else None,
        )


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """As `functional.linear`, which serves wherever it is as fast."""
    is_large = PREFERS_ONEDNN and x.numel() * len(weight) >= 10 * WORTH_A_CALL
    if not (is_large and applies(x)) or computes_in_bfloat16():
        return functional.linear(x, weight, bias)
    rows = _Linear.apply(x.reshape(-1, x.shape[-1]), weight.contiguous(), bias)
    return rows.view(*x.shape[:-1], -1)
