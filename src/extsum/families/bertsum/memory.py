"""The memory of a job with a transformer, from the files that it reads."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from extsum.study.batches import BatchFigures

LIBRARY_MB = 500  # of `transformers`, and of the products that the processor's library compiles
TRAINING_COPIES = 7  # of the weights: with gradients, Adam's moments, the best epoch's and slack
# Bytes for each piece and each unit of the encoder's width: in one layer while training, and in
# all while predicting. Then the same for a sentence in the layers over the document.
TRAINING_BYTES, PREDICTING_BYTES, SENTENCE_BYTES = 130, 130, 130


class EncoderShape(NamedTuple):
    width: int
    layers: int


BERT_BASE, BERT_BASE_MB = EncoderShape(768, 12), 440  # assumed while the encoder is not yet copied
USUAL_SENTENCES = 2000  # in the longest document, while that is not known


def megabytes(figures: BatchFigures, paths: Sequence[str]) -> float:
    """A sweep's winner reads the files of every point, and the largest of each kind counts."""

    def existing(ending: str) -> list[Path]:
        return [path for path in map(Path, paths) if path.match(ending) and path.exists()]

    def weights_mb(name: str) -> list[float]:
        return [path.stat().st_size / 1e6 for path in existing(name)] or [BERT_BASE_MB]

    shapes = [_shape(path, path.stat().st_mtime_ns) for path in existing("transformer.json")]
    width, layers = max(shapes, default=BERT_BASE)
    lengths = [_longest(path, path.stat().st_mtime_ns) for path in existing("*.pieces.arrow")]
    total = SENTENCE_BYTES * width * max(lengths, default=USUAL_SENTENCES) / 1e6 + LIBRARY_MB
    if figures.batch_size:
        total += TRAINING_COPIES * max(weights_mb("transformer.safetensors"))
        return total + TRAINING_BYTES * width * layers * figures.batch_tokens / 1e6
    runs = weights_mb("model.safetensors")  # every seed's, and one that is being built
    return total + sum(runs) + 2 * max(runs) + PREDICTING_BYTES * width * figures.batch_tokens / 1e6


@lru_cache(maxsize=16)
def _shape(path: Path, changed: int) -> EncoderShape:
    return EncoderShape(*json.loads(path.read_bytes())["shape"])


@lru_cache(maxsize=64)
def _longest(path: Path, changed: int) -> int:
    from extsum.io.arrays import map_arrays  # planning needs it only once a corpus is ready

    return int(map_arrays(path)["document_sentences"].max(initial=0))
