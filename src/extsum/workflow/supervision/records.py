"""What each job notes about itself. Unlike Snakemake's notes, these travel with the results."""

import json
import resource
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


def _size(path: Path) -> int:
    """A folder's own size differs between file systems."""
    return 0 if path.is_dir() else path.stat().st_size


@dataclass
class JobRecord:
    key: str
    finished: float | None = None  # by the file system's clock, which all hosts share
    error: str = ""
    sizes: dict[str, int] = field(default_factory=dict)  # of the outputs, by file name
    sources: dict[str, Any] = field(default_factory=dict)  # with their checksums
    seconds: float = 0.0
    memory_mb: float = 0.0

    def finish(self, outputs: Iterable[Path], started: float) -> None:
        """`started` is a reading of `time.monotonic`."""
        made = [path for path in outputs if path.exists()]
        self.sizes = {path.name: _size(path) for path in made}
        self.finished = max((path.stat().st_mtime for path in made), default=time.time())
        self.seconds = round(time.monotonic() - started, 2)
        peak = sum(
            resource.getrusage(who).ru_maxrss
            for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        self.memory_mb = round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)

    def contradicts(self, outputs: Iterable[str]) -> bool:
        """Tell whether one of these files is there with another size than the job gave it."""
        present = [path for path in map(Path, outputs) if path.name in self.sizes and path.exists()]
        return not self.describes(map(str, present))

    def describes(self, outputs: Iterable[str]) -> bool:
        """Tell whether these files are what the job left."""
        try:
            return all(self.sizes.get(path.name) == _size(path) for path in map(Path, outputs))
        except OSError:
            return False


class Records:
    """A record is named after its job's log."""

    def __init__(self, root: str) -> None:
        self.folder = Path(root, "state", "jobs")
        self._logs = Path(root, "logs")

    def path(self, log: str | Path) -> Path:
        return self.folder / Path(log).relative_to(self._logs).with_suffix(".json")

    def read(self, log: str | Path) -> JobRecord | None:
        try:
            values = json.loads(self.path(log).read_bytes())
        except FileNotFoundError:
            return None
        except json.JSONDecodeError:  # cut off by a kill
            return JobRecord("{}")
        return JobRecord(
            **{name: values[name] for name in values.keys() & JobRecord.__annotations__}
        )

    def write(self, log: str | Path, record: JobRecord) -> None:
        path = self.path(log)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(record)), "utf-8")
