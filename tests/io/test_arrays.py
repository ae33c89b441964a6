import numpy as np
import pyarrow as pa

from extsum.io.arrays import array_writer, map_arrays, offsets, ragged, spans
from extsum.io.storage import Output, read_metadata


def test_offsets_and_spans():
    assert offsets([2, 0, 3]).tolist() == [0, 2, 2, 5]
    assert offsets([]).tolist() == [0]
    assert spans(np.array([7, 4, 1]), np.array([2, 0, 3])).tolist() == [7, 8, 1, 2, 3]


def test_ragged_respects_slices_and_chunks():
    column = pa.chunked_array([[[1], [2, 3]], [[], [4]]], pa.list_(pa.int32())).slice(1)
    values, lengths = ragged(column)
    assert (values.to_pylist(), lengths.tolist()) == ([2, 3, 4], [2, 0, 1])


def test_arrays_come_back_read_only_with_their_types(tmp_path):
    output = Output(tmp_path / "a.arrow", {"seed": 1})
    with array_writer(output, {"ids": np.int32, "x": np.float32, "none": np.int64}) as writer:
        writer.append(ids=[1, 2], x=[0.5])
        writer.append(ids=[3])
    arrays = map_arrays(output.path)
    assert {name: (array.tolist(), array.dtype) for name, array in arrays.items()} == {
        "ids": ([1, 2, 3], np.int32),
        "x": ([0.5], np.float32),
        "none": ([], np.int64),
    }
    assert not arrays["ids"].flags.writeable
    assert read_metadata(output.path)["seed"] == 1
