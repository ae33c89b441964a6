"""The `train` stage: one system, one seed."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from extsum.common.errors import InputError
from extsum.common.selection import Selector
from extsum.common.storage import Output, write_json, write_table
from extsum.metrics.protocols import Objective
from extsum.models.network import build
from extsum.training.data import Documents, map_corpus, split_indices
from extsum.training.loop import Trainer
from extsum.training.objectives import Validation, WeightedLikelihood
from extsum.training.rouge_ids import map_rouge_ids
from extsum.training.runs import CURVE, save_weights
from extsum.training.vocabulary import fixed_lookup, learned_lookup

log = logging.getLogger(__name__)


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise InputError("`device` is cuda, but torch finds no GPU here. Use cpu or auto.")
    return torch.device("cuda")


def train(
    *,
    ids: Path,
    vocabulary: Path,
    table: Path,
    validation: Path,
    labels: list[Path],
    variants: list[Path],
    weights: Output,
    settings: Output,
    curve: Output,
    device: str,
    seed: int,
    model: Mapping[str, Any],
    training: Mapping[str, Any],
    task: Mapping[str, Any],
    plugins: Mapping[str, Path],
) -> None:
    where = choose_device(device)
    torch.set_num_threads(training["threads"])
    torch.manual_seed(seed)
    if model["embeddings"]["learned"]:
        lookup = learned_lookup(vocabulary, table, model["embeddings"])
    else:
        lookup = fixed_lookup(vocabulary, table)
    network = build(model, lookup.table, plugins).to(where)
    documents = Documents(map_corpus(ids, variants), lookup.rows, where)
    train_split, valid_split = split_indices(ids)
    limit = task["sentence_limit"]
    loss = WeightedLikelihood(
        labels,
        documents,
        int(documents.visible(train_split, limit).sum()),
        training["class_weights"],
        int(training.get("teacher_forcing", 0) * training["epochs"]),
    )
    rouge = Validation(
        documents,
        map_rouge_ids(validation),
        Selector(**task["budget"]),
        Objective(**task["validation"]),
    )
    trainer = Trainer(
        network,
        documents,
        train_split,
        loss,
        lambda: rouge(network, documents.in_order(valid_split, limit)),
        seed,
        sentence_limit=limit,
        **{name: training[name] for name in ("epochs", "learning_rate", "batch_size", "clip")},
    )
    trainer.fit()

    best = trainer.curve[trainer.best_epoch - 1]
    log.info("kept epoch %d, with validation ROUGE-2 %.2f", best["epoch"], 100 * best["validation"])
    save_weights(weights.path, trainer.best_weights, lookup.words)
    write_table(curve, CURVE, [row | {"kept": row is best} for row in trainer.curve])
    write_json(settings, model=model, task=task, epoch=best["epoch"], device=where.type)
