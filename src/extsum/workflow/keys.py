"""A job's key: all that shapes its result, as JSON."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from extsum.common.errors import InputError
from extsum.common.folders import files_in
from extsum.downloads.catalogue import DOWNLOADS
from extsum.study.sources import Source
from extsum.study.work import Work
from extsum.workflow.code import CodeRecord, file_hash
from extsum.workflow.stage import Stage


def key_of(
    stage: Stage, wildcards: Mapping[str, str], work: Work, inputs: Any, record: CodeRecord
) -> dict[str, Any]:
    """`inputs` are the paths below the results, so that a copy has the same keys."""
    code = () if stage.fetches else (work.function or stage.function, *work.code)
    key = {
        "stage": stage.name,
        "about": wildcards,
        "inputs": hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16],
        "settings": work.settings,
        "sources": work.sources,
        "code": {target: record.code(target) for target in code},
        "versions": {name: record.version(name) for name in (*stage.libraries, *work.libraries)},
    }
    # The job gets its settings as they come back from here, so the key covers all that it sees.
    return json.loads(json.dumps(key, sort_keys=True, default=_plain))


def _plain(value: Any) -> Any:
    if not isinstance(value, Source):
        return vars(value)
    if value.download:
        return {"download": value.download, "sha256": DOWNLOADS[value.download].sha256}
    if value.is_code:
        return {"paths": value.paths, "code": file_hash(value.matches()[0])}
    return {"paths": value.paths, "several": value.several, "stamp": stamp_of(value)}


@cache
def stamp_of(source: Source) -> str:
    """Snakemake sees neither inside a folder nor an older replacement, so the key holds this."""
    digest = hashlib.sha256()
    for file in (file for path in source.matches() for file in files_in(path)):
        try:
            status = file.stat()
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}") from None
        digest.update(b"%b\0%d\0%d\0" % (bytes(file), status.st_size, status.st_mtime_ns))
    return digest.hexdigest()[:16]
