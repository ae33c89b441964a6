"""Downloads and users' files, in the form that they have in a job's key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from extsum.engine.sources import expand
from extsum.io.checksums import Checksums
from extsum.io.downloads.cache import locate
from extsum.io.folders import files_in
from extsum.io.sealed import digest


class SourceKey(TypedDict, total=False):
    download: str
    paths: Sequence[str]
    code: str  # the hash of a Python file
    sha256: str
    several: bool
    names: str  # a digest of the files' names
    place: str  # and one of their paths


Sources = dict[str, Any]  # by role, a `SourceKey` or further sources


def describe_files(matches: Sequence[Path], several: bool, checksums: Checksums) -> SourceKey:
    """Return all that a stage can see of a user's files, wherever they lie."""
    files, names = [], []
    for match in matches:
        files += (inside := list(files_in(match)))
        # A reader takes ids and splits from the names of its files, and others go by the ending.
        name = match.name if several else "".join(match.suffixes)
        if match.is_dir() and len(matches) == 1:
            name = ""
        names.append([name, *(file.relative_to(match).as_posix() for file in inside)])
    return {"several": several, "sha256": checksums.of(*files), "names": digest(names, 16)}


def _is_source(value: Sources) -> bool:
    """Tell a source, which has plain values, from a dict of sources."""
    return not all(isinstance(inner, Mapping) for inner in value.values())


def each_source(nested: Sources) -> Iterator[SourceKey]:
    for value in nested.values():
        yield from [value] if _is_source(value) else each_source(value)


def map_sources(nested: Sources, change: Callable[[SourceKey], object]) -> Sources:
    return {
        name: change(value) if _is_source(value) else map_sources(value, change)
        for name, value in nested.items()
    }


def matches_of(source: SourceKey) -> list[Path]:
    if "download" in source:
        return [locate(source["download"])]
    return [path for pattern in source["paths"] for path in expand(pattern)]


def as_argument(source: SourceKey) -> Path | list[Path]:
    matches = matches_of(source)
    return matches if source.get("several") else matches[0]
