"""Random numbers that depend on a document itself, not on its place in a file or a shard."""

import hashlib

import numpy as np


def stable_hash(*parts: object) -> int:
    """Return 63 bits that are the same in every process and on every machine."""
    digest = hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def mix(keys: np.ndarray, *parts: np.ndarray | int) -> np.ndarray:
    """Hash arrays of integers element by element, with SplitMix64's finaliser."""
    state = keys.astype(np.uint64)
    for part in parts:
        state = state + np.asarray(part).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state
