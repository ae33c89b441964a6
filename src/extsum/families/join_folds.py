"""The `predict` stage under cross-validation: each document's picks come from its own fold."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from extsum.families.predictions import PREDICTIONS
from extsum.io.storage import Output, block_writer, read_blocks, read_metadata, read_table


def join_folds(
    *, sentences: Path, folds: Sequence[Path], predictions: Output, split: str, seeds: list[int]
) -> None:
    """`folds` are the predictions of each fold's models."""
    rows = pa.concat_tables(read_table(path).replace_schema_metadata() for path in folds)
    rows, start = rows.filter(pc.is_in(rows["seed"], pa.array(seeds))).sort_by("index"), 0
    hidden = read_metadata(folds[0]).get("hidden_sentences", 0)  # each counts the whole corpus's
    output = predictions.noting(folds=len(folds), hidden_sentences=hidden)
    with block_writer(output, PREDICTIONS) as writer:
        for block in read_blocks([sentences], ["index"], split):
            part = rows.slice(start, len(block) * len(seeds))
            writer.write(part.sort_by([("seed", "ascending"), ("index", "ascending")]))
            start += len(part)
