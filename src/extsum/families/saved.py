"""Opening a trained run from anywhere, whatever its family."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from extsum.engine.gpus import default_device
from extsum.errors import InputError
from extsum.nn.trained import Trained
from extsum.nn.training.hardware import keep_device
from extsum.nn.training.runs import TrainedRun
from extsum.probes.trained import ProbedRun
from extsum.study.family import TrainedFamily, families
from extsum.text.selection import Selector


def family_of(settings: Mapping[str, Any]) -> TrainedFamily:
    family = families().get(name := settings["family"])
    if isinstance(family, TrainedFamily):
        return family
    raise InputError(f"this extsum has no family {name!r}, which trained the run. Upgrade extsum.")


def open_trained(
    folder: Path,
    given: Mapping[str, Path],
    code: Sequence[Path],
    device: torch.device | str = "cpu",
) -> Trained:
    family = family_of((run := TrainedRun.open(folder)).settings)
    return Trained(run, folder, given, code, family.learner, family.text_reader, device)


def open_run(
    *,
    run: Path,
    selector: Mapping[str, Any] | None = None,
    code: Mapping[str, Path],
    device: str = "",
    jobs_per_gpu: int | None = None,
    **given: Path,
) -> ProbedRun:
    """For the probes. Without a `selector` it has its own budget."""
    where = keep_device(device or default_device(is_large=True), jobs_per_gpu)
    trained = open_trained(run, given, list(code.values()), where)
    blocking = trained.text["trigram_blocking"]
    return ProbedRun(trained, Selector(**{"blocking": blocking, **(selector or trained.budget)}))
