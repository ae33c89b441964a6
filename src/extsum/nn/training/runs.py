"""The file of a network's weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor

from extsum.nn.training.run_files import read_tensors, write_tensors

Words = list[str] | None  # those with a learned embedding, in the table's order


def as_stored(plain: object) -> Tensor:
    """Return plain data as bytes of JSON, which can lie among the weights."""
    return torch.frombuffer(bytearray(json.dumps(plain).encode()), dtype=torch.uint8)


def from_stored(tensor: Tensor) -> Any:
    return json.loads(tensor.numpy().tobytes())


def save_weights(path: Path, weights: Mapping[str, Tensor], words: Words) -> None:
    tensors = {name: tensor.contiguous() for name, tensor in weights.items()}
    if words is not None:
        tensors["words"] = as_stored(words)
    write_tensors(path, tensors, save)


@dataclass(frozen=True)
class TrainedWeights:
    weights: dict[str, Tensor]
    words: Words


def read_weights(path: Path) -> TrainedWeights:
    weights = read_tensors(path, "pt")
    words = from_stored(weights.pop("words")) if "words" in weights else None
    return TrainedWeights(weights, words)
