"""Named flat arrays in one Arrow file, which training maps into memory instead of reading."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, DTypeLike

from extsum.io.files import atomic
from extsum.io.storage import Output, schema_metadata


def offsets(lengths: ArrayLike) -> np.ndarray:
    """Return where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + length)` for each pair."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def ragged(column: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Return a list column's values and the length of each list."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    return column.flatten(), np.diff(column.offsets.to_numpy())


class ArrayWriter:
    """Grows arrays on disk, so that memory does not limit the size of a corpus."""

    def __init__(self, files: Mapping[str, IO[bytes]], dtypes: Mapping[str, DTypeLike]) -> None:
        self._files, self._dtypes = files, dtypes

    def append(self, **arrays: ArrayLike) -> None:
        for name, values in arrays.items():
            self._files[name].write(np.asarray(values, self._dtypes[name]).tobytes())

    def column(self, name: str) -> pa.Array:
        file, dtype = self._files[name], self._dtypes[name]
        file.flush()
        values = np.memmap(file, dtype, "r") if file.tell() else np.empty(0, dtype)
        return pa.LargeListArray.from_arrays([0, len(values)], pa.array(np.asarray(values)))


@contextmanager
def array_writer(output: Output, dtypes: Mapping[str, DTypeLike]) -> Iterator[ArrayWriter]:
    """Write a table of one row, whose list columns are the arrays."""
    with atomic(output.path) as scratch, ExitStack() as stack:
        files = {
            name: stack.enter_context(tempfile.TemporaryFile(dir=scratch.parent)) for name in dtypes
        }
        writer = ArrayWriter(files, dtypes)
        yield writer
        batch = pa.record_batch({name: writer.column(name) for name in dtypes})
        options = pa.ipc.IpcWriteOptions(allow_64bit=True)
        with pa.ipc.new_file(str(scratch), output.stamped(batch.schema), options=options) as file:
            file.write_batch(batch)


def map_arrays(path: Path) -> dict[str, np.ndarray]:
    """Return read-only views of the file's arrays."""
    file = pa.ipc.open_file(pa.memory_map(str(path)))
    schema_metadata(file.schema, path)
    batch = file.get_batch(0)
    return {name: batch[name].values.to_numpy() for name in batch.schema.names}
