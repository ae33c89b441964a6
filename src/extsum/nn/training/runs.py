"""The file of a network's weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from extsum.errors import InputError
from extsum.io.files import atomic
from extsum.io.versions import FORMAT_VERSION, checked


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
