"""Digests of what outputs hold, without the metadata that says how they were made.

A job that makes the same content again from other settings thus spares all jobs after it.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from extsum.engine.cache.entries import Stored
from extsum.engine.provenance import PROVENANCE, is_plain_json
from extsum.io.checksums import sha256_of
from extsum.io.storage import open_parquet, read_blocks, read_metadata


def describe_outputs(paths: Mapping[str, Path], seeds: list[int]) -> dict[str, Stored]:
    """`paths` are by slot."""
    described = {}
    for slot, path in paths.items():
        sha256, name = sha256_of(path), slot if "/" in slot else path.name
        described[slot] = Stored(name, sha256, _content(path) or sha256, _seed_digests(path, seeds))
    return described


def _content(path: Path) -> str:
    if (parts := _PARTS.get(path.suffix)) is None or is_plain_json(path):
        return ""
    found = hashlib.sha256(_facts(path))
    for part in parts(path):
        found.update(part)
    return found.hexdigest()


def _facts(path: Path) -> bytes:
    facts = {name: value for name, value in read_metadata(path).items() if name not in PROVENANCE}
    return json.dumps(facts, sort_keys=True).encode()


def _parquet(path: Path) -> Iterator[Any]:
    """The metadata lies in the footer, which ends with its own length and four letters."""
    file = open_parquet(path)
    yield file.schema_arrow.remove_metadata().serialize()
    groups = range(file.num_row_groups)
    yield repr([file.metadata.row_group(group).num_rows for group in groups]).encode()
    whole = pa.memory_map(str(path)).read_buffer()
    yield whole[: len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")]


def _arrow(path: Path) -> Iterator[Any]:
    file = pa.ipc.open_file(pa.memory_map(str(path)))
    yield file.schema.remove_metadata().serialize()
    for number in range(file.num_record_batches):
        for column in file.get_batch(number).columns:
            for buffer in column.buffers():
                yield from (len(buffer or b"").to_bytes(8), buffer or b"")


_PARTS: Mapping[str, Any] = {".parquet": _parquet, ".arrow": _arrow, ".json": lambda path: ()}


def _seed_digests(path: Path, seeds: list[int]) -> dict[str, str]:
    digests = {seed: hashlib.sha256(_facts(path)) for seed in seeds}
    for block in read_blocks([path]) if seeds else ():
        for seed, found in digests.items():
            for batch in block.filter(pc.equal(block["seed"], seed)).combine_chunks().to_batches():
                found.update(batch.serialize())
    return {str(seed): found.hexdigest() for seed, found in digests.items()}
