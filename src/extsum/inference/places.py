"""Finding on this machine what a run was trained with."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extsum.common.checksums import checksum
from extsum.common.errors import InputError
from extsum.downloads.cache import checksum_of, locate
from extsum.downloads.catalogue import DOWNLOADS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Places:
    sources: Mapping[str, Any]  # as the run stores them, by their setting's name
    given: Mapping[str, Path]  # where the user says that some of them are

    def find(self, role: str) -> Path:
        """With another file than it was trained with, a run's scores would mean nothing."""
        source, given = self.sources[role], self.given.get(role)
        if name := source.get("download"):
            if given:  # unpacked by hand, so the archive's checksum says nothing
                log.warning("cannot check that %s is %s, the run's %s", given, name, role)
                return given
            if name not in DOWNLOADS:
                raise InputError(
                    f"the run needs {name!r} as its {role}; give its path with --{role}"
                )
            path = locate(name)
            found = checksum_of(name)
        else:
            path = given or Path(source["paths"][0]).expanduser()
            if not path.exists():
                raise InputError(f"the run needs {path} as its {role}; give its path with --{role}")
            found = checksum([path])
        if found != source["sha256"]:
            raise InputError(f"{path} differs from the {role} that the run was trained with")
        return path

    def plugins(self, code: Sequence[Path]) -> dict[str, Path]:
        """A run names its code, but opening someone's run must never execute a file unasked."""
        by_name = {path.name: path for path in code}
        found = {}
        for role, source in self.sources["plugins"].items():
            if not code:
                raise InputError(
                    f"the run's {role} is in {source['paths'][0]}; give it with --code"
                )
            found[role] = by_name.get(Path(source["paths"][0]).name, code[0])
        return found
