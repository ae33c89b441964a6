"""Where and how precisely a job trains."""

import ctypes
import logging
import os
import platform
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from extsum.common.errors import InputError

log = logging.getLogger(__name__)

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # glibc's malloc.h


def prepare_process(threads: int, precision: str = "float32") -> None:
    torch.set_num_threads(threads)
    # Gradients that vanish along a long document would otherwise slow each product many times.
    torch.set_flush_denormal(True)
    # cuDNN uses TF32 unless it is told not to.
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision != "float32"
    if platform.libc_ver()[0] == "glibc":
        # Keep freed memory, as each step would fault in the same large buffers again.
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 2**30)


@contextmanager
def claim_device(name: str, jobs_per_gpu: int) -> Iterator[torch.device]:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        yield torch.device("cpu")
        return
    if not torch.cuda.is_available():
        raise InputError("`device` is cuda, but torch finds no GPU here. Use cpu or auto.")
    # By UUID, because a scheduler may show each job its own GPU as number 0.
    gpus = [str(torch.cuda.get_device_properties(i).uuid) for i in range(torch.cuda.device_count())]
    folder = Path(tempfile.gettempdir(), f"extsum-gpus-{os.getuid()}")
    with claim_slot(folder, gpus, jobs_per_gpu) as index:
        torch.cuda.set_device(index)
        yield torch.device("cuda", index)


@contextmanager
def claim_slot(folder: Path, gpus: Sequence[str], jobs_per_gpu: int) -> Iterator[int]:
    """Wait for a place on a GPU. Each gets one job before any gets a second."""
    folder.mkdir(mode=0o700, exist_ok=True)
    for attempt in count():
        for slot in range(jobs_per_gpu):
            for index, gpu in enumerate(gpus):
                try:
                    held = FileLock(folder / f"{gpu}-{slot}.lock").acquire(blocking=False)
                except Timeout:
                    continue
                with held:
                    yield index
                return
        if not attempt:
            log.info("waiting for a free GPU")
        time.sleep(1)
