"""ROUGE's token ids on disk, so that training scores summaries without touching text."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from extsum.io.arrays import array_writer, map_arrays
from extsum.io.storage import Output
from extsum.metrics.kernel import Encoded

BOUNDS = ("line_bounds", "text_bounds", "document_bounds")


def write_rouge_ids(output: Output, blocks: Iterable[Encoded]) -> None:
    """Blocks number their tokens differently, which is harmless: documents are scored alone."""
    dtypes = {name: np.int64 if name in BOUNDS else np.int32 for name in Encoded._fields}
    ends = dict.fromkeys(BOUNDS, 0)
    with array_writer(output, dtypes) as writer:
        writer.append(**{name: [0] for name in BOUNDS})
        for block in blocks:
            arrays = block._asdict()
            shifted = {name: arrays[name][1:] + ends[name] for name in BOUNDS}
            ends = {name: ends[name] + arrays[name][-1] for name in BOUNDS}
            writer.append(**arrays | shifted)


def map_rouge_ids(path: Path) -> Encoded:
    arrays = map_arrays(path)
    return Encoded.read_only(*(arrays[name] for name in Encoded._fields))
