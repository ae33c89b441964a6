"""The `check_gpu` job: does training's device work where the scheduler puts it?"""

import logging
import socket

import torch

from extsum.engine.devices import claim_device

log = logging.getLogger(__name__)


def check_gpu(*, device: str, jobs_per_gpu: int) -> None:
    with claim_device(device, jobs_per_gpu) as where:
        # A GRU, because it needs cuDNN and a build for this kind of GPU as well as a driver.
        states, _ = torch.nn.GRU(8, 8).to(where)(torch.ones(3, 2, 8, device=where))
        states.sum().backward()
        name = torch.cuda.get_device_name(where) if where.type == "cuda" else "the CPU"
    log.info("on %s, torch %s trains on %s", socket.gethostname(), torch.__version__, name)
