"""Estimates of each job's memory and time. They are in no key, so they rerun nothing."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extsum.common.folders import files_in
from extsum.config.plan import Plan
from extsum.config.sources import Source, expand


class Needs(NamedTuple):
    """A fixed part, and a part for each MB of input."""

    memory_mb: float = 1500
    memory_per_mb: float = 5
    minutes: float = 30
    minutes_per_mb: float = 0.5


# A rule that is not listed gets the defaults above.
NEEDS = {
    "fetch": Needs(500, 0, 60, 0),
    "ingest": Needs(500, 1, 15, 0.05),
    "segment": Needs(1800, 0.2, 10, 0.3),
    "tag": Needs(3000, 2, 10, 1),
    "label": Needs(500, 2, 10, 0.1),
    "gather_labels": Needs(400, 1, 10, 0.02),
    "gather_split": Needs(400, 0.2, 10, 0.02),
    "embed": Needs(1200, 1, 15, 0.02),
    "fetch_encoder": Needs(1500, 0, 60, 0),
    "encode": Needs(2500, 5, 20, 15),
    "gather_encodings": Needs(500, 0.05, 10, 0.01),
    "variant": Needs(400, 2, 10, 0.02),
    "reward": Needs(500, 2, 10, 0.05),
    "train": Needs(700, 1.5, 15, 0),
    "predict": Needs(700, 0.5, 15, 0.05),
    "score": Needs(600, 0.5, 15, 0.05),
    "export": Needs(400, 10, 10, 0.05),
    "table": Needs(500, 3, 10, 0.1),
    "describe": Needs(500, 1, 10, 0.02),
    "analyse_picks": Needs(600, 3, 15, 0.05),
    "analyse_training": Needs(400, 5, 10, 0.1),
    "analyse_words": Needs(500, 3, 10, 0.02),
    "analyse_oracles": Needs(500, 2, 10, 0.05),
    "check_gpu": Needs(1000, 0, 5, 0),
}
# Not worth a place in a queue; and compute nodes often have no network.
LOCAL_RULES = ("fetch", "fetch_encoder", "table", "export", "analyse_training", "report")

# For an encoder at the paper's sizes: the MB of a batch, and the CPU minutes of an epoch for each
# MB of word ids. Your own encoder counts as the dearest.
ENCODERS = {"avg": (700, 0.08), "cnn": (1200, 0.2), "rnn": (3000, 0.8)}
ENCODERS["pretrained"] = ENCODERS["avg"]  # its vectors are made before training
PAPER_LAYER_SIZE = 300
GPU_SPEED_UP = 5
CUDA_MB = 2500
JAVA_MB = 2500
SOLVER_SLOWDOWN = 200


def _megabytes(paths: Iterable[str | Path]) -> float:
    """Inputs that are still to be made count as empty. Snakemake asks again when they exist."""
    total = 0
    for path in paths:
        with suppress(OSError):
            total += os.stat(path).st_size  # noqa: PTH116
    return total / 1e6


@cache
def _source_megabytes(source: Source) -> float:
    return _megabytes(f for text in source.paths for path in expand(text) for f in files_in(path))


class Estimator:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def memory_mb(
        self, rule: str, wildcards: Mapping[str, str], inputs: Iterable[str], attempt: int
    ) -> int:
        needs = self._needs(rule, wildcards)
        size = self._size(rule, wildcards, inputs)
        return _grown(needs.memory_mb + needs.memory_per_mb * size, attempt)

    def minutes(
        self, rule: str, wildcards: Mapping[str, str], inputs: Iterable[str], attempt: int
    ) -> int:
        needs = self._needs(rule, wildcards)
        if rule == "train":  # the vectors are large, and cost no time
            inputs = [self.plan.layout.ids.format(corpus=wildcards["corpus"])]
        size = self._size(rule, wildcards, inputs)
        return _grown(needs.minutes + needs.minutes_per_mb * size, attempt)

    def _size(self, rule: str, wildcards: Mapping[str, str], inputs: Iterable[str]) -> float:
        if rule != "ingest":  # sentence vectors are huge, but mapped and read a batch at a time
            return _megabytes(
                path for path in inputs if not re.search(r"/encodings/[^/]+\.arrow$", str(path))
            )
        paths = self.plan.job(rule, wildcards).sources["paths"]
        size = sum(map(_source_megabytes, paths.values() if isinstance(paths, dict) else [paths]))
        for receipt in inputs:
            with suppress(OSError, ValueError, KeyError):
                size += json.loads(Path(receipt).read_bytes())["bytes"] / 1e6
        return size

    def _needs(self, rule: str, wildcards: Mapping[str, str]) -> Needs:
        needs, study = NEEDS.get(rule, Needs()), self.plan.study
        if rule == "segment":  # each shard gets the whole corpus, and splits its share
            shards = study.corpora[wildcards["corpus"]].shards
            return needs._replace(minutes_per_mb=needs.minutes_per_mb / shards)
        if rule == "label" and study.find_labelling(wildcards["labelling"]).method != "greedy":
            return needs._replace(minutes_per_mb=needs.minutes_per_mb * SOLVER_SLOWDOWN)
        if rule == "score" and self.plan.job(rule, wildcards).settings["meteor"] == "1.5":
            return needs._replace(memory_mb=needs.memory_mb + JAVA_MB)
        if rule in ("train", "predict"):
            return self._of_model(needs, rule == "train", wildcards)
        return needs

    def _of_model(self, needs: Needs, training: bool, wildcards: Mapping[str, str]) -> Needs:
        run = self.plan.study.find_run(wildcards["corpus"], wildcards["system"])
        if run.system.kind != "model":
            return needs
        batch_mb, epoch_minutes = ENCODERS.get(run.system.encoder, ENCODERS["rnn"])
        layers = run.trained.model
        scale = max(layers.encoder_size, layers.extractor_size) / PAPER_LAYER_SIZE
        memory_mb = needs.memory_mb + batch_mb * scale
        if not training:
            return needs._replace(memory_mb=memory_mb, minutes_per_mb=epoch_minutes)
        minutes = epoch_minutes * max(scale, 0.2) * run.trained.training.epochs
        if self.plan.study.config.device != "cpu":
            memory_mb, minutes = memory_mb + CUDA_MB, minutes / GPU_SPEED_UP
        return needs._replace(memory_mb=memory_mb, minutes_per_mb=minutes)


def _grown(amount: float, attempt: int) -> int:
    return math.ceil(amount) * 2 ** (attempt - 1)
