"""The files of a user's folder. Reading them and detecting changes use the same list."""

import os
from collections.abc import Iterator
from pathlib import Path

from extsum.errors import InputError


def is_clutter(name: str) -> bool:
    """Tell whether a name is of the kind that Finder, Office or version control leave behind."""
    return (name.startswith((".", "~$")) and name != "..") or name == "__MACOSX"


def files_in(path: Path, _ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield a file itself, or all that are below a folder, in order of name."""
    if not path.is_dir():
        yield path
        return
    if (real := path.resolve()) in _ancestors:
        raise InputError(f"{path} is a link to a folder that contains it")
    for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
        if is_clutter(entry.name):
            continue
        if entry.is_dir():
            yield from files_in(path / entry.name, (*_ancestors, real))
        else:
            yield path / entry.name
