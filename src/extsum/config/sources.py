"""What jobs read from outside the results: downloads, and users' own files."""

import glob
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extsum.common.errors import InputError
from extsum.common.folders import files_in, is_clutter
from extsum.config.code import file_hash
from extsum.downloads.catalogue import DOWNLOADS


def expand(pattern: str) -> list[Path]:
    """A path that exists is never read as a glob, whatever characters it has."""
    path = os.path.expanduser(pattern)  # noqa: PTH111
    if Path(path).exists():
        return [Path(path)]
    found = map(Path, sorted(glob.glob(path, recursive=True)))  # noqa: PTH207
    return [match for match in found if not is_clutter(match.name)]


@cache
def _stamp(patterns: tuple[str, ...]) -> str:
    """Snakemake sees neither inside a folder nor an older replacement, so the key holds this."""
    digest = hashlib.sha256()
    for file in (f for pattern in patterns for path in expand(pattern) for f in files_in(path)):
        try:
            status = file.stat()
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}") from None
        digest.update(b"%b\0%d\0%d\0" % (bytes(file), status.st_size, status.st_mtime_ns))
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Source:
    download: str = ""
    paths: tuple[str, ...] = ()
    code: bool = False  # a Python file, in which a comment changes nothing

    @staticmethod
    def named(text: str) -> "Source":
        return Source(download=text) if text in DOWNLOADS else Source(paths=(text,))

    def key(self) -> dict[str, object]:
        if self.download:
            return {"download": self.download, "sha256": DOWNLOADS[self.download].sha256}
        if self.code:
            return {"paths": self.paths, "code": file_hash(expand(self.paths[0])[0])}
        return {"paths": self.paths, "stamp": _stamp(self.paths)}
