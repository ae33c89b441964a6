"""Saving a training that is under way, so that a killed job goes on where it was."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save, save_file
from torch import Tensor

from extsum.io.files import atomic

log = logging.getLogger(__name__)


def _sha256(tensors: dict[str, Tensor], facts: str) -> str:
    """One tensor at a time, as a transformer's state can take gigabytes."""
    found = hashlib.sha256(facts.encode())
    for name in sorted(tensors):
        found.update(save({name: tensors[name]}))
    return found.hexdigest()


@dataclass
class Checkpoint:
    """Snakemake must not know this file, or it would delete it before each attempt."""

    path: Path  # named by the job's address, so that no other settings or data find it
    seconds: float  # between saves
    _saved: float = field(default_factory=monotonic)

    def due(self) -> bool:
        return monotonic() - self._saved >= self.seconds

    def save(self, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
        tensors = {name: tensor.detach().contiguous() for name, tensor in tensors.items()}
        text = json.dumps(facts)
        with atomic(self.path) as scratch:
            save_file(tensors, scratch, {"facts": text, "sha256": _sha256(tensors, text)})
        self._saved = monotonic()

    def load(self) -> tuple[dict[str, Tensor], dict[str, Any]] | None:
        if not self.path.exists():
            return None
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if metadata.get("sha256") == _sha256(tensors, metadata.get("facts", "")):
                return tensors, json.loads(metadata["facts"])
        except SafetensorError:
            pass
        log.info("the checkpoint %s is damaged, so training starts again", self.path)
        return None
