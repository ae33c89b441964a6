"""Which runs and local jobs are alive in a results folder.

Each holds a lock on a file of its own, which the system frees however the process ends. Some shared
file systems keep locks to one host, so each also touches its file as a heartbeat.
"""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from extsum.errors import InputError

BEAT_SECONDS = 2
SILENCE_SECONDS = 30  # watched for, before a process on another host counts as dead
LONG_DEAD_SECONDS = 900  # far more than two hosts' clocks differ


class Claim(NamedTuple):
    path: Path

    @staticmethod
    def mine(folder: Path, kind: str) -> "Claim":
        return Claim(folder / f"{kind}@{socket.gethostname()}@{os.getpid()}")

    @property
    def host(self) -> str:
        return self.path.name.split("@")[1]

    def __str__(self) -> str:
        return f"process {self.path.name.split('@')[2]} on {self.host}"

    @contextmanager
    def held(self) -> Iterator[None]:
        done = threading.Event()

        def beat() -> None:
            while not done.wait(BEAT_SECONDS):
                with suppress(OSError):
                    os.utime(self.path)

        try:
            with FileLock(self.path):
                threading.Thread(target=beat, daemon=True).start()
                yield
        finally:
            done.set()
            self.path.unlink(missing_ok=True)

    def locked(self) -> bool:
        try:
            with FileLock(self.path).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def last_beat(self) -> float:
        try:
            with self.path.open("rb") as file:  # opening gets past NFS's cache
                return os.fstat(file.fileno()).st_mtime
        except FileNotFoundError:
            return 0.0


def run_claim(results: str) -> Claim:
    return Claim.mine(Path(results, "state", "running"), "run")


def living(folder: Path, kind: str, say: Callable[[str], None]) -> list[Claim]:
    """Return the claims of living processes, and remove the others."""
    alive, unsure = [], {}
    claims = [Claim(path) for path in sorted(folder.glob(f"{kind}@*@*"))]
    for claim in claims:
        age = time.time() - claim.last_beat()  # first, as trying the lock may touch the file
        if claim.locked():
            alive.append(claim)
        elif claim.host != socket.gethostname() and age < LONG_DEAD_SECONDS:
            unsure[claim] = claim.last_beat()
    if unsure:
        say(f"Watching for up to {SILENCE_SECONDS} s whether {next(iter(unsure))} is alive.")
    deadline = time.monotonic() + SILENCE_SECONDS
    while unsure and time.monotonic() < deadline:
        time.sleep(BEAT_SECONDS / 2)
        for claim, before in list(unsure.items()):
            if (now := claim.last_beat()) != before:
                del unsure[claim]
                alive += [claim] if now else []
    for claim in set(claims) - set(alive):
        claim.path.unlink(missing_ok=True)
    return alive


@contextmanager
def only_run(claim: Claim, say: Callable[[str], None]) -> Iterator[None]:
    """Refuse if another run is alive, and wait for the local jobs that a dead one left."""
    folder = claim.path.parent
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # Of two runs that start together, the first through this gate goes on.
        with FileLock(folder / "gate"):
            others = living(folder, "run", say)
            if not others:
                stack.enter_context(claim.held())
                # The gate may not reach other hosts.
                others = [other for other in living(folder, "run", say) if other != claim]
        if others:
            raise InputError(
                f"Another run ({others[0]}) is writing to these results. Wait for it, or stop it "
                "and repeat this command."
            )
        if jobs := living(folder, "job", say):
            say(
                f"Waiting for the jobs of a run that was killed: {', '.join(map(str, jobs))}. "
                "What they finish is kept. To go on now, stop them."
            )
        while living(folder, "job", lambda _: None):
            time.sleep(0.5)
        yield


@contextmanager
def part_of_run(run: Path) -> Iterator[None]:
    """A job claims first and then looks for its run, and a new run does the reverse.

    So a job that starts as its run is killed is either seen by the next run, or ends here.
    """
    with Claim.mine(run.parent, "job").held():
        if not run.exists():
            raise InputError("another run has taken over from the one that started this job")
        yield
