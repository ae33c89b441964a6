"""Each rule's processor time and memory, seen from outside."""

import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil


def watch(command: list[str], folder: Path) -> tuple[Counter[str], dict[str, float]]:
    """Return the seconds of each stage's jobs, and their peak MB with mapped files left out."""
    used: dict[tuple[str, int], float] = {}
    peaks: dict[str, float] = {}
    with (folder / "printed").open("w") as printed:
        process = subprocess.Popen(command, cwd=folder, stdout=printed, stderr=printed)
        while process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    if "extsum.engine.handover" in (words := child.cmdline()):
                        stage = (
                            words[-1].rpartition("logs/")[2].partition("/")[0].removesuffix(".log")
                        )
                        memory = child.memory_info()
                        used[stage, child.pid] = sum(child.cpu_times()[:2])
                        peaks[stage] = max(peaks.get(stage, 0), (memory.rss - memory.shared) / 1e6)
            time.sleep(0.04)
    if process.returncode:
        raise RuntimeError((folder / "printed").read_text()[-3000:])
    seconds: Counter[str] = Counter()
    for (stage, _), own in used.items():
        seconds[stage] += own  # type: ignore[assignment]
    return seconds, peaks
