"""The `gather_encodings` stage: a split's sentence vectors as arrays that training can map."""

from pathlib import Path

import numpy as np

from extsum.common.arrays import array_writer, ragged
from extsum.common.storage import Output, read_blocks
from extsum.training.embed import split_sizes

ARRAYS = {"vectors": np.float32, "sentence_words": np.int32, "document_sentences": np.int32}


def gather_encodings(*, shards: list[Path], vectors: Output, split: str) -> None:
    with array_writer(vectors.noting(sizes=split_sizes(shards, split)), ARRAYS) as writer:
        for block in read_blocks(shards, None, split):
            sentence_words, document_sentences = ragged(block["sentence_words"])
            writer.append(
                vectors=ragged(ragged(block["vectors"])[0])[0].to_numpy(),
                sentence_words=sentence_words.to_numpy(),
                document_sentences=document_sentences,
            )
