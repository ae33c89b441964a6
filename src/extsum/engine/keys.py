"""A job's key: all that shapes its result, apart from the content of other jobs' outputs."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from extsum.engine.code import CodeRecord, imports_of_plugin, library_version
from extsum.engine.source_keys import describe_files
from extsum.engine.sources import Source
from extsum.engine.stage import Stage
from extsum.engine.typed import as_plain
from extsum.engine.work import Work
from extsum.errors import InputError
from extsum.io.checksums import Checksums
from extsum.io.downloads.catalogue import find_download
from extsum.io.nested import leaves
from extsum.io.plugins import plugin_hash
from extsum.io.sealed import digest


class Keys:
    def __init__(self, record: CodeRecord, checksums: Checksums) -> None:
        self._record, self._checksums = record, checksums
        self._sources: dict[Source, dict[str, Any]] = {}
        self._plugins: dict[Source, tuple[str, list[str]]] = {}

    def key(
        self, stage: Stage, wildcards: Mapping[str, str], work: Work, inputs: Any
    ) -> dict[str, Any]:
        """`inputs` are the paths below the results, so that a copy has the same keys."""
        key = {
            "stage": stage.name,
            "about": wildcards,
            "inputs": digest(inputs),
            "settings": work.settings,
            "notes": work.notes,
            "sources": work.sources,
            "code": {target: self._record.code(target) for target in self._targets(stage, work)},
            "versions": {name: self._record.version(name) for name in _libraries(stage, work)},
        }
        # The job gets its settings as they come back from here, so the key covers all that it sees.
        return json.loads(json.dumps(key, sort_keys=True, default=self._plain))

    def installed(self, stage: Stage, work: Work) -> dict[str, dict[str, str]]:
        """Return what the key says of code and versions unless they are frozen."""
        return {
            "code": {
                target: self._record.installed(target) for target in self._targets(stage, work)
            },
            "versions": {name: library_version(name) for name in _libraries(stage, work)},
        }

    def _targets(self, stage: Stage, work: Work) -> Sequence[str]:
        if stage.fetches:
            return ()
        plugins = (source for source in leaves(work.sources, Source) if source.is_code)
        imported = (name for source in plugins for name in self._plugin(source)[1])
        return sorted({work.function or stage.function, *work.code, *imported})

    def _plugin(self, source: Source) -> tuple[str, list[str]]:
        if source not in self._plugins:
            file = source.matches()[0]
            self._plugins[source] = plugin_hash(file), imports_of_plugin(file)
        return self._plugins[source]

    def _plain(self, value: Any) -> Any:
        if not isinstance(value, Source):
            return as_plain(value)
        if value.download:
            return {"download": value.download, "sha256": find_download(value.download).sha256}
        if value.is_code:
            return {"paths": value.paths, "code": self._plugin(value)[0]}
        if value not in self._sources:
            self._sources[value] = {"paths": value.paths} | self._content(value)
        return self._sources[value]

    def _content(self, source: Source) -> dict[str, Any]:
        matches = source.matches()
        place = {"place": digest(list(map(str, matches)))} if source.by_place else {}
        try:
            return describe_files(matches, source.several, self._checksums) | place
        except OSError as error:
            raise InputError(f"{Path(error.filename)} cannot be read: {error.strerror}") from None


def _libraries(stage: Stage, work: Work) -> list[str]:
    return sorted({*stage.libraries, *work.libraries})
