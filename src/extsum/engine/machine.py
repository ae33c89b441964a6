"""The CPUs and memory that this process may really use.

joblib's count reads only the root control group, and so misses the limit of a service or a SLURM
job. It knows no memory, and imports numpy.
"""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

CGROUPS, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []


def _groups(controller: str) -> Iterator[Path]:
    """Yield this process's control groups and those above them, as any may hold the limit."""
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else []:
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2 names none
            leaf = Path(name.lstrip("/"))
            yield from (CGROUPS / controllers / group for group in (leaf, *leaf.parents))


def usable_cpus() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    limits = [len(affinity(0)) if affinity else os.cpu_count() or 1]
    for group in _groups("cpu"):
        words = _words(group / "cpu.max") or (
            _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        )
        if len(words) == 2 and words[0].isdigit():  # no limit is "max" or -1
            limits.append(math.ceil(int(words[0]) / int(words[1])))
    return min(limits)


def usable_memory_mb() -> int:
    limits = [psutil.virtual_memory().available]
    for group in _groups("memory"):
        words = _words(group / "memory.max") + _words(group / "memory.limit_in_bytes")
        limits += [int(word) for word in words if word.isdigit()]
    return min(limits) // 10**6
