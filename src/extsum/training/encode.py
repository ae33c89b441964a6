"""The `encode` stage: the pretrained encoder's vectors for one shard's sentences."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from extsum.common.arrays import ragged
from extsum.common.progress import Progress
from extsum.common.storage import Output, block_writer, count_rows, read_blocks, read_metadata
from extsum.text.pretrained import SentenceEncoder
from extsum.training.hardware import claim_device

ENCODINGS = pa.schema({"vector": pa.list_(pa.float32())})  # a row for each sentence


def encode(
    *,
    receipt: Path,
    sentences: Path,
    tags: Path | None,
    encodings: Output,
    ablated_tags: list[str],
    device: str,
    jobs_per_gpu: int,
) -> None:
    fetched, encoder = read_metadata(receipt), None
    model = Path(fetched["folder"]) if "folder" in fetched else fetched["sources"]["pretrained"]
    tagged = read_blocks([tags], ["tags"]) if tags else None
    progress = Progress("documents", count_rows([sentences]))
    with claim_device(device, jobs_per_gpu) as where, block_writer(encodings, ENCODINGS) as writer:
        for block in read_blocks([sentences], ["tokens"]):
            encoder = encoder or SentenceEncoder(model, str(where))
            ablated = (
                np.isin(ragged(next(tagged)[0])[0].to_pylist(), ablated_tags) if tagged else None
            )
            writer.write({"vector": list(encoder.encode(ragged(block[0])[0].to_pylist(), ablated))})
            progress.advance(len(block))
