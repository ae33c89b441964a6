"""SHA-256 of files and folders."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from extsum.common.folders import files_in


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum(paths: Sequence[Path]) -> str:
    """Return the SHA-256 of a single file or, for several files, that of their digests."""
    digests = [sha256_of(file) for path in paths for file in files_in(path)]
    return (
        digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
    )
