"""Where a study's input files lie. Its runs hold only their names, so the study notes it apart."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from extsum.io.sealed import read_sealed, write_sealed

NOTE = Path("state", "places.json")


def note_places(results: str, places: Mapping[str, str]) -> None:
    """`places` are paths by checksum."""
    write_sealed(results / NOTE, (read_sealed(results / NOTE) or {}) | dict(places))


def likely_places(run: Path, name: str, sha256: str) -> Iterator[Path]:
    """Yield where the study around a run had a file, and where else one of that name may be."""
    folders = [run.resolve(), *run.resolve().parents]
    for folder in folders:
        noted = read_sealed(folder / NOTE) if os.access(folder / NOTE, os.R_OK) else None
        if path := (noted or {}).get(sha256):
            yield Path(path)
    yield Path(name).expanduser()
    yield from (folder / Path(name).name for folder in folders)
