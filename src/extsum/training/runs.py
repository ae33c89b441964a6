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

from extsum.common.errors import InputError
from extsum.common.storage import FORMAT_VERSION, atomic, checked, read_metadata
from extsum.models.network import Network, build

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
class TrainedRun:
    settings: dict[str, Any]
    weights: dict[str, Tensor]
    words: list[str] | None  # those with learned embeddings

    @staticmethod
    def open(folder: Path) -> "TrainedRun":
        if missing := [name for name in (WEIGHTS, SETTINGS) if not (folder / name).is_file()]:
            raise InputError(f"{folder} is not a trained run: it has no {missing[0]}")
        settings = read_metadata(folder / SETTINGS)
        try:
            with safe_open(folder / WEIGHTS, "pt") as file:
                checked(json.loads(file.metadata()["extsum"]), folder / WEIGHTS)
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise InputError(f"{folder / WEIGHTS} is damaged or cut off: {error}") from None
        words = json.loads(weights.pop("words").numpy().tobytes()) if "words" in weights else None
        return TrainedRun(settings, weights, words)

    def network(self, fixed: Tensor, plugins: Mapping[str, Path]) -> Network:
        """`fixed` is the table of frozen vectors, which a run with learned ones ignores."""
        network = build(self.settings["model"], self.weights.get("embedding.table", fixed), plugins)
        network.load_state_dict(self.weights)
        return network.eval()
