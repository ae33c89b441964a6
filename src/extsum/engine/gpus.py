"""What the system says about GPUs, whether or not torch can use them."""

import os
from pathlib import Path

VISIBLE = "CUDA_VISIBLE_DEVICES"
NONE_VISIBLE = ("", "-1", "NoDevFiles")  # the last is SLURM's, in a job without a GPU
SLURM_VARIABLES = ("SLURM_STEP_GPUS", "SLURM_JOB_GPUS")


def giver_of_gpu() -> str:
    """Return the variable by which a scheduler or the user gave this process a GPU, if any."""
    if VISIBLE in os.environ:
        return "" if os.environ[VISIBLE] in NONE_VISIBLE else VISIBLE
    return next((name for name in SLURM_VARIABLES if os.environ.get(name)), "")


def machine_has_gpu() -> bool:
    """Tell whether NVIDIA's driver shows one that this process was not told to leave alone."""
    is_left_alone = os.environ.get(VISIBLE) in NONE_VISIBLE or "SLURM_JOB_ID" in os.environ
    return not is_left_alone and any(Path("/dev").glob("nvidia[0-9]*"))


def default_device(is_large: bool) -> str:
    """Small models wait longer for one GPU than they take on many cores, unless it was given."""
    return "auto" if giver_of_gpu() or (is_large and machine_has_gpu()) else "cpu"
