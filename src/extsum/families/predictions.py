"""Every sentence's score and the picks, in one schema for models, baselines and oracles."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from extsum.corpora.fold_view import NO_FOLD, Fold
from extsum.errors import InputError
from extsum.io.progress import Progress
from extsum.io.storage import Output, block_writer, count_rows
from extsum.text.picking import pick
from extsum.text.selection import Ranking, Selector

PREDICTIONS = pa.schema(
    {
        "seed": pa.int64(),  # null if the system is not random
        "index": pa.int64(),
        "id": pa.string(),
        "scores": pa.list_(pa.float32()),
        "picks": pa.list_(pa.int32()),  # in the summary's order
    }
)

Block = Mapping[str, list[Any]]
Summaries = Iterable[tuple[np.ndarray, list[int]]]  # each document's scores and picks


def check_split(sentences: Path, split: str) -> None:
    if not count_rows([sentences]):
        raise InputError(
            f"the corpus has no {split} split to score. Give it one in `path`, or set "
            "`run.split` to a split that it has."
        )


def write_predictions(
    output: Output,
    sentences: Path,
    split: str,
    seeds: Sequence[int | None],
    summarise: Callable[[Block, int | None], Summaries],
    fold: Fold = NO_FOLD,
) -> None:
    """Write one row group for each block of the corpus, holding all seeds."""
    check_split(sentences, split)
    progress = Progress("documents", count_rows([sentences]))
    with block_writer(output, PREDICTIONS) as writer:
        for table in fold.blocks([sentences], ["index", "id", "sentences"], split):
            block = table.to_pydict()
            writer.write(
                [
                    {"seed": seed, "index": index, "id": name, "scores": scores, "picks": picks}
                    for seed in seeds or [None]
                    for index, name, (scores, picks) in zip(
                        block["index"], block["id"], summarise(block, seed), strict=True
                    )
                ]
            )
            progress.advance(len(table))


def fill(selector: Selector, rankings: Iterable[Ranking], block: Block, language: str) -> Summaries:
    for ranking, sentences in zip(rankings, block["sentences"], strict=True):
        yield ranking.scores.astype(np.float32), pick(selector, ranking, sentences, language)
