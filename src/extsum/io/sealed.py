"""JSON files that carry their own checksum, so that a damaged one counts as missing."""

import hashlib
import json
from pathlib import Path
from typing import Any

from extsum.io.files import write_text
from extsum.io.versions import FORMAT_VERSION, checked


def digest(value: Any, length: int = 32) -> str:
    """Hash plain data. The order of a dict's keys counts."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:length]


def write_sealed(path: Path, content: Any) -> None:
    sealed = {"format_version": FORMAT_VERSION, "content": content}
    write_text(path, json.dumps(sealed | {"seal": digest(sealed)}) + "\n")


def read_sealed(path: Path) -> Any:
    """Return None if the file is missing, damaged, or closed to this user."""
    try:
        sealed = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, PermissionError, ValueError):
        return None
    if not isinstance(sealed, dict) or sealed.pop("seal", None) != digest(sealed):
        return None
    return checked(sealed, path)["content"]
