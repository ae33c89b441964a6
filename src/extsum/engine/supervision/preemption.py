"""Putting preempted SLURM jobs back into the queue.

Under `PreemptMode=CANCEL` they end as PREEMPTED, and the plugin waits for ever for them to resume.
"""

import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PAUSE = 60  # seconds; SLURM forgets an ended job after 300 by default


def _call(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True)


class Requeuer:
    def __init__(self, name: str, say: Callable[[str], None]) -> None:
        """`name` is the one under which the run submits all its jobs."""
        self._name, self._say = name, say
        self._seen: set[str] = set()
        self._refused: set[str] = set()

    def look(self) -> None:
        options = ("--all", "--noheader", "--states=PREEMPTED", "--format=%i")
        if (listed := _call("squeue", *options, f"--name={self._name}")).returncode:
            return  # the controller is busy, and the next look will do
        # A job that SLURM requeues by itself has this state only for a moment.
        before, self._seen = self._seen, set(listed.stdout.split())
        for job in sorted((self._seen & before) - self._refused):
            self._seen.remove(job)
            if (done := _call("scontrol", "requeue", job)).returncode:
                self._refused.add(job)
                self._say(
                    f"SLURM job {job} was preempted, and cannot be queued again: "
                    f"{done.stderr.strip()}\nThis run will never end by itself. When the other "
                    "jobs are done, press Ctrl-C and repeat the command with --slurm-requeue."
                )
            else:
                self._say(f"SLURM job {job} was preempted, and is in the queue again.")


@contextmanager
def requeueing(name: str, say: Callable[[str], None]) -> Iterator[None]:
    requeuer, ended = Requeuer(name, say), threading.Event()

    def watch() -> None:
        while not ended.wait(PAUSE):
            requeuer.look()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
