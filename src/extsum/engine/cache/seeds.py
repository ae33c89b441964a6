"""Putting a file of several seeds together from files that each hold some of them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from extsum.io.storage import Output, block_writer, open_parquet, read_blocks, read_metadata


def join_seeds(files: Mapping[int, Path], output: Output) -> None:
    """Each of the files has one row group for each block of the data, as the result does."""
    paths = list(dict.fromkeys(files.values()))
    output = replace(output, metadata=read_metadata(paths[0]) | dict(output.metadata))
    with block_writer(output, open_parquet(paths[0]).schema_arrow) as writer:
        for blocks in zip(*(read_blocks([path]) for path in paths), strict=True):
            by_path = dict(zip(paths, blocks, strict=True))
            parts = [
                by_path[path].filter(pc.equal(by_path[path]["seed"], seed))
                for seed, path in sorted(files.items())
            ]
            writer.write(pa.concat_tables(parts).combine_chunks())
