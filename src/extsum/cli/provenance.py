"""Finding a job's sources, and what its outputs say about how they were made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args, get_origin

from extsum import __version__
from extsum.common.checksums import checksum
from extsum.common.storage import read_metadata
from extsum.config.code import library_version
from extsum.config.sources import expand
from extsum.downloads.cache import checksum_of, locate


def _paths(source: Mapping[str, Any]) -> list[Path]:
    if "download" in source:
        return [locate(source["download"])]
    return [path for pattern in source["paths"] for path in expand(pattern)]


def resolve(source: Mapping[str, Any], hint: Any) -> Any:
    """Turn a key's source into what a stage's argument is declared to be."""
    if get_origin(hint) is Mapping:
        return {name: resolve(inner, get_args(hint)[1]) for name, inner in source.items()}
    return _paths(source) if get_origin(hint) is Sequence else _paths(source)[0]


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
    own = key["settings"] | key["settings"].get("options", {})
    text = {name: value for one in inherited for name, value in one.get("text", {}).items()}
    text |= {name: own[name] for name in ("tokenized", "line_breaks") if name in own}
    versions = {name: library_version(name) for name in [*key["versions"], "pyarrow"]}
    return {
        "key": key,
        "sources": sources | _with_checksums(key["sources"]),
        "text": text,
        "versions": versions | {"extsum": __version__},
    }
