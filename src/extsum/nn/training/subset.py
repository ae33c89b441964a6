"""Which training documents a fit learns from."""

import numpy as np

from extsum.errors import InputError


def training_indices(available: int, size: int = 0) -> np.ndarray:
    """Return all, or `size` of them. One fixed order serves every size, so the sizes are nested."""
    if size > available:
        raise InputError(
            f"train_sizes: it asks for {size:,} documents, and there are {available:,}"
        )
    if not size:
        return np.arange(available)
    return np.sort(np.random.default_rng(0).permutation(available)[:size])
