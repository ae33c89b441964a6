"""The `gather_encodings` stage: sentence vectors in the form that training knows.

Each sentence becomes a single word with a vector of its own.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa

from extsum.common.arrays import array_writer, ragged
from extsum.common.storage import Output, count_rows, read_blocks, write_table

ARRAYS = {"vectors": np.float32, "tokens": np.int32, "sentence_tokens": np.int32}


def gather_encodings(*, shards: list[Path], table: Output, vocabulary: Output) -> None:
    rows = np.arange(count_rows(shards), dtype=np.int32)
    with array_writer(table.noting(shape=[len(rows), -1]), ARRAYS) as writer:
        writer.append(tokens=rows, sentence_tokens=np.ones_like(rows))
        for block in read_blocks(shards):
            writer.append(vectors=ragged(block["vector"])[0].to_numpy())
    write_table(vocabulary, pa.schema({"vector": pa.int32()}), {"vector": rows})
