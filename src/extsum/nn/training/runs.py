"""A trained run's folder: its weights, its settings and its learning curve."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from extsum.errors import InputError
from extsum.io.checksums import sha256_of
from extsum.io.files import atomic
from extsum.io.storage import read_metadata
from extsum.io.versions import FORMAT_VERSION, checked

WEIGHTS, SETTINGS = "model.safetensors", "settings.json"
CURVE = pa.schema(
    {
        "epoch": pa.int32(),
        "loss": pa.float64(),
        "validation": pa.float64(),
        "stopped": pa.float64(),  # the share of validation summaries that a model ended early
        "kept": pa.bool_(),
    }
)


def save_weights(path: Path, weights: Mapping[str, Tensor], words: list[str] | None) -> None:
    tensors = {name: tensor.contiguous() for name, tensor in weights.items()}
    if words is not None:
        tensors["words"] = torch.frombuffer(
            bytearray(json.dumps(words).encode()), dtype=torch.uint8
        )
    with atomic(path) as scratch:
        # One entry, because several are written in a random order and equal runs would differ.
        metadata = {"extsum": json.dumps({"format_version": FORMAT_VERSION})}
        scratch.write_bytes(save(tensors, metadata))  # `save_file` would make it private


@dataclass(frozen=True)
class TrainedWeights:
    weights: dict[str, Tensor]
    words: list[str] | None  # those with learned embeddings


def read_weights(path: Path) -> TrainedWeights:
    try:
        with safe_open(path, "pt") as file:
            checked(json.loads(file.metadata()["extsum"]), path)
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise InputError(f"{path} is damaged or cut off: {error}") from None
    words = json.loads(weights.pop("words").numpy().tobytes()) if "words" in weights else None
    return TrainedWeights(weights, words)


@dataclass(frozen=True)
class TrainedRun(TrainedWeights):
    settings: dict[str, Any]

    @staticmethod
    def open(folder: Path) -> "TrainedRun":
        if missing := [name for name in (WEIGHTS, SETTINGS) if not (folder / name).is_file()]:
            raise InputError(f"{folder} is not a trained run: it has no {missing[0]}")
        settings, stored = read_metadata(folder / SETTINGS), read_weights(folder / WEIGHTS)
        if settings["weights_sha256"] not in (None, sha256_of(folder / WEIGHTS)):
            raise InputError(f"{folder / WEIGHTS} is damaged, or is not the file of its {SETTINGS}")
        return TrainedRun(stored.weights, stored.words, settings)
