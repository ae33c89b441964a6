"""Every sentence's score and the picks, in one schema for models, baselines and oracles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from extsum.corpora.documents import read_documents
from extsum.corpora.fold_view import NO_FOLD, Fold
from extsum.errors import InputError
from extsum.families.ranker import Opening
from extsum.io.progress import Progress
from extsum.io.storage import Output, block_writer, count_rows, read_table
from extsum.text.document import Document
from extsum.text.picking import pick
from extsum.text.selection import Selector

PREDICTIONS = pa.schema(
    {
        "seed": pa.int64(),  # null if the system is not random
        "index": pa.int64(),
        "id": pa.string(),
        "scores": pa.list_(pa.float32()),
        "picks": pa.list_(pa.int32()),  # in the summary's order
    }
)

Summaries = Iterable[tuple[np.ndarray, list[int]]]  # each document's scores and picks


def check_split(sentences: Path, split: str) -> None:
    if not count_rows([sentences]):
        raise InputError(
            f"the corpus has no {split} split to score. Give it one in `path`, or set "
            "`run.split` to a split that it has."
        )


def predict(
    *,
    sentences: Path,
    predictions: Output,
    split: str,
    classes: Sequence[str],
    seeds: Sequence[int],
    selector: Selector,
    fold: int = 0,
    facts: Path | None = None,
    **opening: Any,
) -> None:
    """The `predict` stage for any `Ranker`: all its seeds, on whole documents."""
    check_split(sentences, split)
    rankers = Opening(classes, seeds or [None], **opening).rankers()
    first = next(iter(rankers.values()))
    if first.hidden_sentences:
        predictions = predictions.noting(hidden_sentences=first.hidden_sentences)

    def summarise(documents: Sequence[Document], seed: int | None) -> Summaries:
        for document, ranking in zip(documents, rankers[seed].rank(documents), strict=True):
            picks = pick(selector, ranking, document.sentences, document.language)
            yield ranking.scores.astype(np.float32), picks

    seen = Fold(fold, facts)
    write_predictions(predictions, sentences, split, seeds, summarise, seen, first.reads_tokens)


def write_predictions(
    output: Output,
    sentences: Path,
    split: str,
    seeds: Sequence[int | None],
    summarise: Callable[[Sequence[Document], int | None], Summaries],
    fold: Fold = NO_FOLD,
    with_tokens: bool = False,
) -> None:
    """Write one row group for each block of the corpus, holding all seeds."""
    check_split(sentences, split)
    progress = Progress("documents", count_rows([sentences]))
    first = read_table(sentences, ["index"])[0][0].as_py()
    blocks = read_documents([sentences], split, extras=["tokens"] if with_tokens else [], fold=fold)
    with block_writer(output, PREDICTIONS) as writer:
        for indices, documents in blocks:
            documents = [
                replace(document, number=index - first)
                for index, document in zip(indices, documents, strict=True)
            ]
            rows = (
                (seed, index, document.id, *summary)
                for seed in seeds or [None]
                for index, document, summary in zip(
                    indices, documents, summarise(documents, seed), strict=True
                )
            )
            writer.write([dict(zip(PREDICTIONS.names, row, strict=True)) for row in rows])
            progress.advance(len(documents))
