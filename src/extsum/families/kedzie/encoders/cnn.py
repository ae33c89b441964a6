"""The CNN encoder (Kedzie et al., Equations 3-5).

A sentence shorter than a filter has one window, filled up with zeros.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extsum.io.arrays import offsets, spans
from extsum.nn.fast.choice import applies
from extsum.nn.fast.convolution import convolve_and_pool
from extsum.nn.layers import Dropout
from extsum.nn.ragged import Ragged


class CnnEncoder(nn.Module):
    def __init__(self, input_size: int, dropout: float, filter_maps: Sequence[int]) -> None:
        super().__init__()
        self.output_size = sum(filter_maps)
        self.filters = nn.ParameterList(
            _filters(width, maps, input_size) for width, maps in enumerate(filter_maps, 1) if maps
        )
        self.bias = nn.Parameter(torch.zeros(self.output_size))
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, sentences: Ragged) -> Tensor:
        if applies(words):
            pooled = convolve_and_pool(words, sentences, list(self.filters))
        else:
            pooled = self._convolve_and_pool(words, sentences)
        return self.dropout((pooled + self.bias).relu())  # Equations 4-5

    def _convolve_and_pool(self, words: Tensor, sentences: Ragged) -> Tensor:
        # Only short sentences are padded, and only up to the widest filter.
        bounds = offsets(np.maximum(sentences.lengths, len(self.filters[-1])))
        padded = words.new_zeros(bounds[-1], words.shape[1])
        padded.index_copy_(0, sentences.tensor(spans(bounds[:-1], sentences.lengths)), words)

        taps = [tap for filters in self.filters for tap in filters.unbind()]
        products = functional.linear(padded, torch.cat(taps))
        terms = iter(products.split([len(tap) for tap in taps], 1))
        pooled = []
        for width in map(len, self.filters):
            count = len(padded) - width + 1
            first, *rest = (next(terms)[j : j + count] for j in range(width))
            a = sum(rest, first)  # Equation 3; the bias can wait until after the maximum
            pooled.append(_maximum(a, bounds[:-1], sentences, width))
        return torch.cat(pooled, 1)


def _filters(width: int, maps: int, size: int) -> nn.Parameter:
    # Xavier's deviation for the authors' kernels, which are maps × 1 × width × size.
    deviation = (2 / (width * size * (1 + maps))) ** 0.5
    return nn.Parameter(deviation * torch.randn(width, maps, size))


def _maximum(a: Tensor, starts: np.ndarray, sentences: Ragged, width: int) -> Tensor:
    """Pool each sentence's own windows, leaving out those that run past its end."""
    counts = np.maximum(sentences.lengths - width + 1, 1)
    windows, bags = sentences.tensor(spans(starts, counts)), sentences.tensor(offsets(counts)[:-1])
    a = a.to(torch.promote_types(a.dtype, torch.float32))  # CUDA has no bfloat16 gradient here
    return functional.embedding_bag(windows, a, bags, mode="max")
