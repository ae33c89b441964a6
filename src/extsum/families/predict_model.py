"""The `predict` stage for a trained system: all its seeds, on whole documents."""

import logging
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch

from extsum.corpora.fold_view import Fold
from extsum.families.predictions import Block, Summaries, check_split, fill, write_predictions
from extsum.io.storage import Output, read_language, read_table
from extsum.nn.network import Network
from extsum.nn.ragged import Ragged
from extsum.nn.training.data import Documents
from extsum.nn.training.hardware import claim_device, prepare_process
from extsum.nn.training.runs import read_weights
from extsum.text.selection import Selector

log = logging.getLogger(__name__)


@torch.no_grad()
def predict_model(
    *,
    sentences: Path,
    files: Mapping[str, Any],
    weights: Mapping[str, Path],
    predictions: Output,
    split: str,
    seeds: list[int],
    selector: Mapping[str, Any],
    learner: str,
    model: Mapping[str, Any],
    plugins: Mapping[str, Path],
    device: str,
    jobs_per_gpu: int,
    fold: int = 0,
    marks: Path | None = None,
) -> None:
    """`weights` are by seed, and `files` are those that the family asked for."""
    check_split(sentences, split)
    prepare_process(threads=1)
    family_learner = resolve_name(learner)(model, plugins)
    runs = {seed: read_weights(weights[str(seed)]) for seed in seeds}
    first, language = read_table(sentences, ["index"])[0][0].as_py(), read_language(sentences)

    with claim_device(device, jobs_per_gpu) as where:
        given = family_learner.read(files, where, runs[seeds[0]].words)
        networks = {
            seed: family_learner.restore(one, given).to(where) for seed, one in runs.items()
        }

        def summarise(block: Block, seed: int | None) -> Summaries:
            network = networks[seed or 0]
            batches = given.documents.in_order(np.array(block["index"]) - first)
            rankings = (ranking for batch in batches for ranking in network.rank(batch))
            return fill(Selector(**selector), rankings, block, language)

        if hidden := _count_hidden(networks[seeds[0]], given.documents):
            predictions = predictions.noting(hidden_sentences=hidden)
        write_predictions(predictions, sentences, split, seeds, summarise, Fold(fold, marks))


def _count_hidden(network: Network, documents: Documents) -> int:
    whole = Ragged(documents.lengths)
    hidden = whole.lengths - network.seen(documents.sentence_tokens, whole).lengths
    if hidden.any():
        log.warning(
            "the model's cut hides %.0f%% of the sentences, in %s of the %s documents",
            100 * hidden.sum() / whole.lengths.sum(),
            f"{np.count_nonzero(hidden):,}",
            f"{len(whole):,}",
        )
    return int(hidden.sum())
