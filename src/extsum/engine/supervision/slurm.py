"""Waiting for the SLURM jobs that outlive a killed run."""

import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from extsum.errors import InputError

ENDED = {
    "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
    "PREEMPTED", "REVOKED", "TIMEOUT",
}  # fmt: skip
LONGEST_PAUSE = 60


def note_in(results: str) -> Path:
    return Path(results, "state", "slurm-run")


def _unfinished(name: str) -> int:
    command = ["squeue", "--all", "--noheader", "--states=all", "--format=%T", f"--name={name}"]
    if not shutil.which("squeue"):
        raise InputError("there is no squeue here to ask.")
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"squeue failed: {done.stderr.strip()}")
    return sum(state not in ENDED for state in done.stdout.split())


def wait_for_jobs(note: Path, say: Callable[[str], None]) -> None:
    """`note` holds the name under which the last run submitted all its jobs."""
    name = note.read_text(errors="replace").strip() if note.exists() else ""
    if name and name.isascii() and name.isprintable():  # a damaged note names no job
        pause, before = 1.0, 0
        try:
            while count := _unfinished(name):
                if count != before:
                    say(
                        f"Waiting for SLURM jobs of an earlier run ({count} left). What they "
                        f"finish is kept. To go on now: scancel --name {name}"
                    )
                time.sleep(pause)
                pause, before = min(1.2 * pause, LONGEST_PAUSE), count
        except InputError as error:
            raise InputError(
                f"An earlier run may have left jobs in the queue, and {error}\nRepeat this "
                f"command later, or delete {note} if no job named {name} is left."
            ) from None
    note.unlink(missing_ok=True)
