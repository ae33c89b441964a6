"""The `predict` stage for a trained system: all its seeds, on whole documents, on the CPU."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from extsum.common.selection import Selector
from extsum.common.storage import Output, read_table
from extsum.evaluation.predictions import Block, Summaries, fill, write_predictions
from extsum.training.data import Documents, map_corpus
from extsum.training.hardware import prepare_process
from extsum.training.runs import TrainedRun
from extsum.training.vocabulary import fixed_lookup, learned_rows


@torch.no_grad()
def predict_model(
    *,
    sentences: list[Path],
    ids: Path,
    vocabulary: Path,
    table: Path,
    variants: list[Path],
    weights: list[Path],
    predictions: Output,
    split: str,
    seeds: list[int],
    selector: Mapping[str, Any],
    plugins: Mapping[str, Path],
) -> None:
    prepare_process(threads=1)
    runs = [TrainedRun.open(path.parent) for path in weights]
    fixed = fixed_lookup(vocabulary, table)
    rows = fixed.rows
    if runs[0].words is not None:  # the same for every seed
        rows = learned_rows(runs[0].words, read_table(vocabulary, ["word"])[0].to_pylist())
    documents = Documents(map_corpus(ids, variants), rows)
    networks = [run.network(fixed.table, plugins) for run in runs]

    def summarise(block: Block, seed: int | None) -> Summaries:
        network = networks[seeds.index(seed or 0)]
        batches = documents.in_order(np.array(block["index"]))
        return fill(Selector(**selector), (r for b in batches for r in network.rank(b)), block)

    write_predictions(predictions, sentences, split, seeds, summarise)
