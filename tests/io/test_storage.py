import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extsum.errors import InputError
from extsum.io import storage
from extsum.io.storage import Output

SCHEMA = pa.schema({"n": pa.int32()})


def test_every_kind_of_block_becomes_a_row_group_with_the_metadata(tmp_path):
    output = Output(tmp_path / "new folder" / "a.parquet", {"seed": 1}).noting(note="x")
    with storage.block_writer(output, SCHEMA) as writer:
        for block in ([{"n": 1}], [], {"n": [2, 3]}, pa.table({"other": ["x"], "n": [4]})):
            writer.write(block)
    blocks = storage.read_blocks([output.path])
    assert [block["n"].to_pylist() for block in blocks] == [[1], [2, 3], [4]]
    assert storage.read_metadata(output.path) == {"format_version": 1, "seed": 1, "note": "x"}


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    output = Output(tmp_path / "a.parquet")
    storage.write_table(output, SCHEMA, {"n": [1]})
    with pytest.raises(KeyboardInterrupt), storage.block_writer(output, SCHEMA) as writer:
        writer.write({"n": [2]})
        raise KeyboardInterrupt
    assert storage.read_table(output.path).to_pydict() == {"n": [1]}
    assert list(tmp_path.iterdir()) == [output.path]


def test_a_later_format_is_refused(tmp_path):
    storage.write_json(Output(path := tmp_path / "a.json"), format_version=2)
    with pytest.raises(InputError, match=r"format version 2.* Upgrade"):
        storage.read_metadata(path)


def test_a_foreign_file_is_refused(tmp_path):
    pq.write_table(pa.table({"n": [1]}), path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="was not written by extsum"):
        storage.read_table(path)
