"""Making sure that a job computes from what its address says.

Anything may have been edited since the run began, and on a cluster that can be days.
"""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from extsum.engine import code
from extsum.engine.cache.entries import Stored
from extsum.engine.job_file import Job
from extsum.engine.provenance import receipt_of
from extsum.engine.source_keys import SourceKey, describe_files, each_source, matches_of
from extsum.engine.tables import entries_of, named, names_in
from extsum.errors import InputError
from extsum.io.checksums import Checksums, signature
from extsum.io.downloads.cache import checksum_of
from extsum.io.folders import files_in
from extsum.io.plugins import plugin_hash


def _refuse(what: object) -> NoReturn:
    raise InputError(f"{what} changed after the run began. Repeat the command.")


class Guard:
    def __init__(
        self, job: Job, inputs: Mapping[str, Stored], checksums: Checksums, package: str
    ) -> None:
        self._job, self._inputs, self._checksums, self._package = job, inputs, checksums, package
        sources = list(each_source(job.key["sources"]))
        self._plugins = [source for source in sources if "code" in source]
        self._files = [source for source in sources if "several" in source]
        self._signatures: list[str] = []
        self._loaded: set[str] = set()

    def check_files(self) -> None:
        self.check_inputs()
        self._signatures = [_signature(source) for source in self._files]
        for source in self._files:
            found = describe_files(matches_of(source), source["several"], self._checksums)
            if {**source, **found} != source:
                _refuse(", ".join(source["paths"]))
        for name in self._job.receipts:
            matches_of({"download": name})
            if checksum_of(name) != receipt_of(self._job, name)["sha256"]:
                raise InputError(
                    f"the download {name} is not the file that this study began with. To make "
                    "everything again from the new one, add `--forcerun fetch`."
                )
        self.check_code()

    def check_inputs(self) -> None:
        for path, stored in self._inputs.items():
            if not self._checksums.matches(Path(path), stored.sha256):
                _refuse(path)

    def check_code(self) -> None:
        """Call this once the code is loaded. An edit after that does not reach the job."""
        self._loaded = self._modules()
        hashes, versions = self._job.installed["code"], self._job.installed["versions"]
        if code.package_signature() != self._package and code.current_hashes(hashes) != hashes:
            _refuse("extsum's code")
        for table, entries in self._job.installed["entries"].items():
            if named(entries_of(table), names_in(entries)) != entries:
                _refuse("extsum's code")
        for name, version in versions.items():
            if code.library_version(name) != version:
                _refuse(f"the version of {name}")
        for source in self._plugins:
            files = matches_of(source)
            if not files or plugin_hash(files[0]) != source["code"]:
                _refuse(f"{source['paths'][0]}, or a file that it imports,")

    def check_afterwards(self) -> None:
        self.check_inputs()
        for source, before in zip(self._files, self._signatures, strict=True):
            if _signature(source) != before:
                _refuse(", ".join(source["paths"]))
        reads_templates = any(map(code.is_folder, self._job.installed["code"]))
        if reads_templates or self._modules() != self._loaded:
            self.check_code()

    def _modules(self) -> set[str]:
        """Return those of extsum's and the user's modules that are loaded."""
        plugins = (file for source in self._plugins for file in matches_of(source))
        ours = {"extsum"} | {path.stem for file in plugins for path in file.parent.iterdir()}
        return {name for name in sys.modules if name.partition(".")[0] in ours}


def _signature(source: SourceKey) -> str:
    return signature(file.stat() for match in matches_of(source) for file in files_in(match))
