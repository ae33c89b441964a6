"""The version of all that extsum stores."""

from pathlib import Path
from typing import Any

from extsum.errors import InputError

FORMAT_VERSION = 1

Metadata = dict[str, Any]  # as a stored file has it, in JSON


class NewerFormatError(InputError):
    """A later release wrote the file."""


def checked(metadata: Metadata, path: Path) -> Metadata:
    """Return a file's metadata, unless a later release wrote it."""
    if metadata["format_version"] > FORMAT_VERSION:
        raise NewerFormatError(
            f"{path} has format version {metadata['format_version']}, and this extsum reads up to "
            f"{FORMAT_VERSION}. Upgrade extsum to open it."
        )
    return metadata
