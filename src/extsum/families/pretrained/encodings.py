"""The `gather_encodings` stage: a split's sentence vectors as arrays that training can map."""

from pathlib import Path

import numpy as np

from extsum.corpora.fold_view import Fold
from extsum.io.arrays import array_writer, ragged
from extsum.io.storage import Output
from extsum.nn.training.embed import split_sizes

ARRAYS = {"vectors": np.float32, "sentence_words": np.int32, "document_sentences": np.int32}


def gather_encodings(
    *, shards: list[Path], vectors: Output, split: str, fold: int = 0, facts: Path | None = None
) -> None:
    sizes = split_sizes(shards, split, seen := Fold(fold, facts))
    with array_writer(vectors.noting(sizes=sizes), ARRAYS) as writer:
        for block in seen.blocks(shards, None, split):
            sentence_words, document_sentences = ragged(block["sentence_words"])
            writer.append(
                vectors=ragged(ragged(block["vectors"])[0])[0].to_numpy(),
                sentence_words=sentence_words.to_numpy(),
                document_sentences=document_sentences,
            )
