"""Finding a job's sources, and what its outputs say about how they were made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from extsum import __version__
from extsum.common.checksums import checksum
from extsum.common.storage import read_metadata
from extsum.downloads.cache import checksum_of, locate
from extsum.study.sources import expand
from extsum.workflow.code import library_version


def _paths(source: Mapping[str, Any]) -> list[Path]:
    if "download" in source:
        return [locate(source["download"])]
    return [path for pattern in source["paths"] for path in expand(pattern)]


def resolve(source: Mapping[str, Any]) -> Any:
    """Turn a key's sources into the paths that a stage takes."""
    if "download" in source or isinstance(source.get("paths"), list):
        return _paths(source) if source.get("several") else _paths(source)[0]
    return {name: resolve(inner) for name, inner in source.items()}


def _with_checksums(source: Mapping[str, Any]) -> dict[str, Any]:
    if "download" in source:
        return {"download": source["download"], "sha256": checksum_of(source["download"])}
    if isinstance(source.get("paths"), list):
        return {"paths": source["paths"], "sha256": checksum(_paths(source))}
    return {name: _with_checksums(inner) for name, inner in source.items()}


def describe(key: Mapping[str, Any], inputs: Sequence[Path]) -> dict[str, Any]:
    """Return an output's metadata. Reading the inputs' also refuses those of a newer format."""
    made = [read_metadata(path) for path in inputs if path.suffix != ".safetensors"]
    inherited = made if "corpus" in key["about"] else []
    sources = {name: source for one in inherited for name, source in one["sources"].items()}
    # How the corpus's text was read. A trained run needs it to read new text alike.
    settings = key["settings"] | key["settings"].get("options", {})
    text = {name: value for one in inherited for name, value in one.get("text", {}).items()}
    text |= {name: settings[name] for name in ("tokenized", "line_breaks") if name in settings}
    versions = {name: library_version(name) for name in [*key["versions"], "pyarrow"]}
    return {
        "key": key,
        "sources": sources | _with_checksums(key["sources"]),
        "text": text,
        "versions": versions | {"extsum": __version__},
    }
