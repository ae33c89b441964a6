"""Users' files as results name them. Results are shared, and a folder's name may be private."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FOLDER = "(a folder)"


def file_name(pattern: str) -> str:
    """Return the last part of a path or a glob, unless that is a folder."""
    path = Path(pattern).expanduser() if pattern.startswith("~/") else Path(pattern)
    is_glob_of_folders = "*" in path.name and any(
        map(Path.is_dir, path.parent.glob(path.name.replace("**", "*")))
    )
    return FOLDER if path.is_dir() or is_glob_of_folders else path.name


def without_folders(value: Any) -> Any:
    """Shorten each text within lists and dicts that is the path of a file."""
    if isinstance(value, Mapping):
        return {name: without_folders(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(without_folders, value))
    if isinstance(value, str) and "/" in value and os.path.exists(os.path.expanduser(value)):  # noqa: PTH110, PTH111
        return file_name(value)
    return value
