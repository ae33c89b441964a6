"""What jobs read from outside the results: downloads, and users' files."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

from extsum.errors import InputError
from extsum.io.downloads.catalogue import DOWNLOADS
from extsum.io.folders import is_clutter


@dataclass(frozen=True)
class Source:
    download: str = ""
    paths: tuple[str, ...] = ()  # files, folders or globs
    several: bool = False  # the stage takes a list of all matches, and not the only one
    by_place: bool = False  # the names of the folders above it shape the result
    is_code: bool = False  # a Python file, in which a comment changes nothing

    def __post_init__(self) -> None:
        object.__setattr__(self, "paths", tuple(map(plain_path, self.paths)))

    @staticmethod
    def named(text: str) -> "Source":
        return Source(download=text) if text in DOWNLOADS else Source(paths=(text,))

    def matches(self) -> list[Path]:
        return [path for pattern in self.paths for path in expand(pattern)]


def named_sources(**names: str | None) -> dict[str, Source]:
    """Return those of the settings that name something."""
    return {role: Source.named(name) for role, name in names.items() if name}


def plain_path(pattern: str) -> str:
    """Spell `./a.csv` as `a.csv`. A glob keeps its last slash, which asks for folders only."""
    return str(Path(pattern)) + "/" * (pattern.endswith("/") and glob.has_magic(pattern))


def expand(pattern: str) -> list[Path]:
    """A path that exists is never read as a glob, whatever characters it has."""
    path = os.path.expanduser(pattern)  # noqa: PTH111
    if Path(path).exists():
        return [Path(path)]
    found = map(Path, sorted(glob.glob(path, recursive=True)))  # noqa: PTH207
    return [match for match in found if not is_clutter(match.name)]


def one_file(key: str, text: str) -> Path:
    """`key` is the setting that gave the path, for an error's message."""
    if len(found := expand(text)) == 1 and found[0].is_dir():
        raise InputError(f"{key}: {text!r} is a folder. Give one file.")
    if len(found) != 1 or not found[0].is_file():
        raise InputError(f"{key}: there is no file {text!r}, seen from {Path.cwd()}")
    return found[0]
