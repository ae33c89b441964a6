"""The file of a network's weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from extsum.nn.training.tensor_files import read_tensors, write_tensors


def save_weights(path: Path, weights: Mapping[str, Tensor], words: list[str] | None) -> None:
    tensors = {name: tensor.contiguous() for name, tensor in weights.items()}
    if words is not None:
        tensors["words"] = torch.frombuffer(
            bytearray(json.dumps(words).encode()), dtype=torch.uint8
        )
    write_tensors(path, tensors, save)


@dataclass(frozen=True)
class TrainedWeights:
    weights: dict[str, Tensor]
    words: list[str] | None  # those with learned embeddings


def read_weights(path: Path) -> TrainedWeights:
    weights = read_tensors(path, "pt")
    words = json.loads(weights.pop("words").numpy().tobytes()) if "words" in weights else None
    return TrainedWeights(weights, words)
