"""Dropout whose mask is a hash of each element's place, so it is neither drawn nor stored."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from extsum.jit import vector_kernel
from extsum.nn.fast.choice import array
from extsum.nn.ragged import Ragged

u32 = np.uint32


@vector_kernel
def _kept(key: np.uint32, column: int, threshold: np.uint32) -> np.bool_:
    """MurmurHash3's finaliser."""
    x = u32(key + u32(u32(column) * u32(0x9E3779B9)))
    x = u32(u32(x ^ u32(x >> u32(16))) * u32(0x85EBCA6B))
    x = u32(u32(x ^ u32(x >> u32(13))) * u32(0xC2B2AE35))
    return u32(x ^ u32(x >> u32(16))) >= threshold


@vector_kernel
def _means(
    table: np.ndarray, rows: np.ndarray, bounds: np.ndarray, seed: int, p: float, out: np.ndarray
) -> None:
    threshold = u32(p * 2**32)
    for group in range(len(out)):
        total = out[group]
        total[:] = 0
        scale = np.float32(1 / ((1 - p) * (bounds[group + 1] - bounds[group])))
        for place in range(bounds[group], bounds[group + 1]):
            mixed = (seed + place) * 0x2545F4914F6CDD1D
            key, vector = (
                u32(((mixed ^ (mixed >> 29)) * 0x2545F4914F6CDD1D) >> 32),
                table[rows[place]],
            )
            if not threshold:  # outside training, the hash would take most of the time
                for j in range(len(total)):
                    total[j] += vector[j] * scale
                continue
            for j in range(len(total)):
                total[j] += vector[j] * (scale if _kept(key, j, threshold) else np.float32(0))


def _run(table: Tensor, rows: np.ndarray, bounds: np.ndarray, seed: int, p: float) -> Tensor:
    out = table.new_empty(len(bounds) - 1, table.shape[1])
    _means(array(table), rows, bounds, seed, p, out.numpy())
    return out


def _seed(p: float) -> int:
    return int(torch.randint(2**62, ())) if p else 0


def look_up(table: Tensor, rows: Tensor, p: float, groups: Ragged | None = None) -> Tensor:
    """Return rows of a frozen table after dropout, or the mean of each group of them."""
    bounds = groups.bounds if groups else np.arange(len(rows) + 1)
    return _run(table, array(rows.int()), bounds, _seed(p), p)


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, p: float) -> Tensor:
        ctx.mask = np.arange(len(x), dtype=np.int32), np.arange(len(x) + 1), _seed(p), p
        return _run(x, *ctx.mask)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _run(gradient, *ctx.mask), None


def dropout(x: Tensor, p: float) -> Tensor:
    return _Dropout.apply(x, p)


def kept_mask(like: Tensor, p: float) -> Tensor:
    """Return what dropout multiplies by, for any shape and type. Torch's own is slow to draw."""
    rows = np.zeros(like.numel() // like.shape[-1], np.int32)
    mask = _run(torch.ones(1, like.shape[-1]), rows, np.arange(len(rows) + 1), _seed(p), p)
    return mask.view(like.shape).to(like.dtype)
