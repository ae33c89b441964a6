"""Sentences in a random order, which follows from the seed and the document's id alone."""

from collections.abc import Sequence

import numpy as np

from extsum.io.hashing import stable_hash


def chance(sentences: Sequence[str], name: str, seed: int | None, language: str) -> np.ndarray:
    return np.random.default_rng(stable_hash(seed, name)).random(len(sentences))
