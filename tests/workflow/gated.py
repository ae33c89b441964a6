"""An encoder whose training waits while the file `closed` exists, and tests' ways to use it."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from signal import SIGKILL

import torch

SETTINGS = {
    "encoders": {"gated": {"file": __file__, "name": "Gated"}},
    "experiments": {"small": {"systems": ["gated-rnn"]}},
}


class Gated(torch.nn.Module):
    def __init__(self, input_size, dropout):
        super().__init__()
        self.output_size, self.arrived = input_size, False

    def forward(self, words, sentences):
        if self.training and not self.arrived:
            self.arrived = True
            with Path("arrivals").open("a") as file:
                print(torch.initial_seed(), file=file)
            wait_until(lambda: not Path("closed").exists())
        return torch.stack([rows.mean(0) for rows in sentences.split(words)])


def wait_until(condition, process=None):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        assert not process or process.poll() is None, process.printed()
        time.sleep(0.05)


def arrivals(study):
    """The seed of each training that has started."""
    path = study.folder / "arrivals"
    return sorted(map(int, path.read_text().split())) if path.exists() else []


@contextmanager
def started(study, *arguments, name="run", **options):
    """Run Snakemake in the background, and leave none of its processes behind."""
    log = study.folder / f"{name}.txt"
    with log.open("w") as file:
        process = subprocess.Popen(
            study.command(*arguments, **options),
            cwd=study.folder,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    process.printed = log.read_text
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, SIGKILL)
        process.wait()
