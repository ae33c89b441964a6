"""The `train` stage: one system, one seed."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch

from extsum.common.seeds import stable_hash
from extsum.common.selection import Selector
from extsum.common.storage import Output, read_metadata, write_json, write_table
from extsum.metrics.protocols import Objective
from extsum.models.network import build
from extsum.training import LOSSES
from extsum.training.checkpoint import Checkpoint
from extsum.training.data import Documents, map_corpus, split_indices
from extsum.training.hardware import claim_device, prepare_process
from extsum.training.loop import Trainer
from extsum.training.objectives import Validation, WeightedLikelihood
from extsum.training.rouge_ids import map_rouge_ids
from extsum.training.runs import CURVE, save_weights
from extsum.training.vocabulary import fixed_lookup, learned_lookup

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    ids: Path
    vocabulary: Path
    table: Path
    validation: Path
    labels: Sequence[Path]
    variants: Sequence[Path] = ()
    rewards: Path | None = None

    def fingerprint(self, settings: object) -> str:
        """Changes with the settings, and whenever an input is made again."""
        paths = [self.ids, self.vocabulary, self.table, self.validation, self.rewards]
        files = [path for path in [*paths, *self.labels, *self.variants] if path]
        stamps = [(read_metadata(path), path.stat().st_mtime_ns) for path in files]
        return str(stable_hash(json.dumps([settings, stamps], sort_keys=True)))


def set_up(
    inputs: Inputs,
    device: torch.device,
    seed: int,
    model: Mapping[str, Any],
    training: Mapping[str, Any],
    task: Mapping[str, Any],
    plugins: Mapping[str, Path],
) -> tuple[Trainer, list[str] | None]:
    """Return the trainer, and the words whose embeddings it learns."""
    prepare_process(training["threads"], training["precision"])
    torch.manual_seed(seed)
    if model["embeddings"]["learned"]:
        lookup = learned_lookup(inputs.vocabulary, inputs.table, model["embeddings"])
    else:
        lookup = fixed_lookup(inputs.vocabulary, inputs.table)
    network = build(model, lookup.table, plugins).to(device)
    documents = Documents(map_corpus(inputs.ids, inputs.variants), lookup.rows, device)
    train_split, valid_split = split_indices(inputs.ids)
    limit = task["sentence_limit"]
    if (extractor := model["extractor"]["name"]) in LOSSES:
        loss = resolve_name(LOSSES[extractor])(
            inputs.labels, inputs.rewards, documents, training["reward"]
        )
    else:
        sentences = int(documents.visible(train_split, limit).sum())
        forced = int(training.get("teacher_forcing", 0) * training["epochs"])
        loss = WeightedLikelihood(
            inputs.labels, documents, sentences, training["class_weights"], forced
        )
    text, selector = map_rouge_ids(inputs.validation), Selector(**task["budget"])
    rouge = Validation(documents, text, selector, Objective(**task["validation"]))
    names = ("epochs", "learning_rate", "batch_size", "clip", "precision")
    trainer = Trainer(
        network,
        documents,
        train_split,
        loss,
        lambda: rouge(network, documents.in_order(valid_split, limit)),
        seed,
        sentence_limit=limit,
        **{name: training[name] for name in names},
    )
    return trainer, lookup.words


def train(
    *,
    ids: Path,
    vocabulary: Path,
    table: Path,
    validation: Path,
    labels: list[Path],
    variants: list[Path],
    rewards: Path | None,
    weights: Output,
    settings: Output,
    curve: Output,
    checkpoint: Output,
    checkpoint_seconds: float,
    device: str,
    jobs_per_gpu: int,
    seed: int,
    model: Mapping[str, Any],
    training: Mapping[str, Any],
    task: Mapping[str, Any],
    plugins: Mapping[str, Path],
) -> None:
    inputs = Inputs(ids, vocabulary, table, validation, labels, variants, rewards)
    with claim_device(device, jobs_per_gpu) as where:
        trainer, words = set_up(inputs, where, seed, model, training, task, plugins)
        fingerprint = inputs.fingerprint(
            [seed, model, training, task, settings.metadata.get("key")]
        )
        trainer.checkpoint = Checkpoint(checkpoint.path, fingerprint, checkpoint_seconds)
        trainer.fit()

    best = trainer.curve[trainer.best_epoch - 1]
    log.info("kept epoch %d, with validation ROUGE-2 %.2f", best["epoch"], 100 * best["validation"])
    save_weights(weights.path, trainer.best_weights, words)
    write_table(curve, CURVE, [row | {"kept": row is best} for row in trainer.curve])
    write_json(settings, model=model, task=task, epoch=best["epoch"], device=where.type)
    checkpoint.path.unlink(missing_ok=True)
