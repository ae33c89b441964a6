"""The file of a trained run's model: named arrays, of torch or of numpy."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from safetensors import SafetensorError, safe_open

from extsum.errors import InputError
from extsum.io.files import atomic
from extsum.io.versions import FORMAT_VERSION, checked


def write_tensors(path: Path, tensors: Mapping[str, object], save: Callable[..., bytes]) -> None:
    """`save` is that of `safetensors.torch` or `safetensors.numpy`."""
    # One entry, because several are written in a random order and equal runs would differ.
    metadata = {"extsum": json.dumps({"format_version": FORMAT_VERSION})}
    with atomic(path) as scratch:
        scratch.write_bytes(save(tensors, metadata))  # `save_file` would make it private


def read_tensors(path: Path, framework: Literal["pt", "numpy"]) -> dict[str, Any]:
    try:
        with safe_open(path, framework) as file:
            checked(json.loads(file.metadata()["extsum"]), path)
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise InputError(f"{path} is damaged or cut off: {error}") from None
