"""Finding on this machine what a run was trained with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from extsum.errors import InputError
from extsum.io.checksums import checksum, signature
from extsum.io.downloads.cache import checksum_of, locate
from extsum.io.downloads.catalogue import DOWNLOADS
from extsum.io.folders import files_in
from extsum.io.input_places import likely_places
from extsum.io.plugins import plugin_hash
from extsum.io.storage import read_metadata
from extsum.text.languages.table import ENGLISH


@dataclass(frozen=True)
class Places:
    """With another file than it was trained with, a run's scores would mean nothing."""

    run: Path
    sources: Mapping[str, Any]  # as the run stores them, by their setting's name
    given: Mapping[str, Path]  # where the user says that some of them are

    def find(self, role: str) -> Path:
        source, given = self.sources[role], self.given.get(role)
        if given and not given.exists():
            raise InputError(f"--{role}: {given} does not exist")
        if "download" in source:
            if not given:
                return self._download(role)
            candidates = [given]
            # A run of 0.1.0 has only the archive's checksum, so the download must be compared.
            expected = source.get("content") or _checksum(self._download(role))
        else:
            name, expected = source["paths"][0], source["sha256"]
            places = [given] if given else likely_places(self.run, name, expected)
            if not (candidates := list(dict.fromkeys(filter(Path.exists, places)))):
                raise InputError(f"the run needs {name} as its {role}; give its path with --{role}")
        for path in candidates:
            if _checksum(path) == expected:
                return path
        raise InputError(f"{candidates[0]} differs from the {role} that the run was trained with")

    def plugins(self, code: Sequence[Path]) -> dict[str, Path]:
        """A run names its code, but opening someone's run must never execute a file unasked."""
        found = {}
        for role, source in self.sources["plugins"].items():
            name = Path(source["paths"][0]).name
            if not code:
                raise InputError(f"the run's {role} is in {name}; give it with --code")
            if not (same := [file for file in code if _is_same_code(file, source)]):
                raise InputError(
                    f"{', '.join(map(str, code))} differs from {name} as it was when the run's "
                    f"{role} was trained. Give that version, with the files that it imports."
                )
            found[role] = same[0]
        return found

    def _download(self, role: str) -> Path:
        source = self.sources[role]
        if (name := source["download"]) not in DOWNLOADS:
            raise InputError(f"the run needs {name!r} as its {role}; give its path with --{role}")
        path = locate(name)
        if checksum_of(name) != source["sha256"]:
            raise InputError(f"{path} differs from the {role} that the run was trained with")
        return path


def language_in(settings: Mapping[str, Any]) -> str:
    """`settings` are a run's. One that names no language was trained on English."""
    return settings["text"].get("language") or ENGLISH


def language_of_run(folder: Path, given: str | None) -> str | None:
    """Return None if nobody has named it, so that text in another is still noticed."""
    settings = read_metadata(folder / "settings.json")
    if given not in (None, own := language_in(settings)):
        raise InputError(f"the run was trained with the language {own}, and cannot read {given}")
    return given or settings["text"].get("language")


def _checksum(path: Path) -> str:
    """All seeds of a probed system name the same vectors, which can be gigabytes."""
    return _checksum_while(path, signature(file.stat() for file in files_in(path)))


@cache
def _checksum_while(path: Path, unchanged: str) -> str:
    return checksum([path])


def _is_same_code(file: Path, source: Mapping[str, Any]) -> bool:
    """A run of 0.1.0 has only the checksum of the file's bytes."""
    if "code" in source:
        return plugin_hash(file) == source["code"]
    return checksum([file]) == source["sha256"]
