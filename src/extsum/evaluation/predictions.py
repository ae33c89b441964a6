"""Every sentence's score and the picks, in one schema for models, baselines and oracles."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pyarrow as pa

from extsum.common.errors import InputError
from extsum.common.progress import Progress
from extsum.common.selection import Ranking, Selector, by_score
from extsum.common.storage import Output, block_writer, read_blocks
from extsum.evaluation.baselines import BASELINES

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


def write_predictions(
    output: Output,
    sentences: Sequence[Path],
    split: str,
    seeds: Sequence[int | None],
    summarise: Callable[[Block, int | None], Summaries],
) -> None:
    """Write one row group for each block of the corpus, holding all seeds."""
    progress = Progress("documents")
    with block_writer(output, PREDICTIONS) as writer:
        for table in read_blocks(sentences, ["index", "id", "sentences"], split):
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
        if not progress.done:
            raise InputError(
                f"the corpus has no {split} split to score. Give it one in `path`, or set "
                "`run.split` to a split that it has."
            )


def fill(selector: Selector, rankings: Iterable[Ranking], block: Block) -> Summaries:
    for ranking, sentences in zip(rankings, block["sentences"], strict=True):
        lengths = [sentence.count(" ") + 1 for sentence in sentences]
        yield ranking.scores.astype(np.float32), selector.select(ranking, lengths, sentences)


def predict_baseline(
    *,
    sentences: list[Path],
    predictions: Output,
    split: str,
    seeds: list[int],
    method: str,
    selector: Mapping[str, Any],
) -> None:
    baseline = resolve_name(BASELINES[method])

    def summarise(block: Block, seed: int | None) -> Summaries:
        pairs = zip(block["sentences"], block["id"], strict=True)
        rankings = (by_score(baseline(text, name, seed)) for text, name in pairs)
        return fill(Selector(**selector), rankings, block)

    write_predictions(predictions, sentences, split, seeds, summarise)


def predict_oracle(
    *, sentences: list[Path], labels: list[Path], predictions: Output, split: str
) -> None:
    """The summary is exactly the picks, in document order. Scores fall in order of selection."""
    blocks = read_blocks(labels, ["picks"], split)

    def summarise(block: Block, seed: int | None) -> Iterator[tuple[np.ndarray, list[int]]]:
        for picks, text in zip(next(blocks)["picks"].to_pylist(), block["sentences"], strict=True):
            scores = np.zeros(len(text), np.float32)
            scores[picks] = 1 / np.arange(1, len(picks) + 1)
            yield scores, sorted(picks)

    hidden = [n for b in read_blocks(labels, ["hidden_sentences"], split) for n in b[0].to_pylist()]
    output = predictions.noting(hidden_sentences=sum(hidden))
    write_predictions(output, sentences, split, [], summarise)
