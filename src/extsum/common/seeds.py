"""Randomness that follows a document, not its place in a file or a shard."""

import hashlib


def stable_hash(*parts: object) -> int:
    """Return 63 bits that are the same in every process and on every machine."""
    digest = hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1
