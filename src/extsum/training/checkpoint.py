"""Saving a training that is under way, so that a killed job goes on where it was."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from extsum.common.files import atomic

log = logging.getLogger(__name__)


@dataclass
class Checkpoint:
    """Snakemake must not know this file, or it would delete it before each attempt."""

    path: Path
    fingerprint: str  # of the settings and the data
    seconds: float  # between saves
    _saved: float = field(default_factory=monotonic)

    def due(self) -> bool:
        return monotonic() - self._saved >= self.seconds

    def save(self, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
        metadata = {"fingerprint": self.fingerprint, "facts": json.dumps(facts)}
        with atomic(self.path) as scratch:
            scratch.write_bytes(
                save({k: t.detach().contiguous() for k, t in tensors.items()}, metadata)
            )
        self._saved = monotonic()

    def load(self) -> tuple[dict[str, Tensor], dict[str, Any]] | None:
        if not self.path.exists():
            return None
        try:
            with safe_open(self.path, "pt") as file:
                if file.metadata()["fingerprint"] == self.fingerprint:
                    tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
                    return tensors, json.loads(file.metadata()["facts"])
            log.info("ignoring a checkpoint of other settings or data")
        except SafetensorError:
            log.warning("ignoring the damaged checkpoint %s", self.path)
        return None
