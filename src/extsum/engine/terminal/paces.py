"""First guesses at how long jobs take. A run corrects them as its own jobs finish."""

from pathlib import Path
from typing import NamedTuple

from extsum.config.corpus import Corpus
from extsum.engine.orders import Job
from extsum.engine.sources import expand
from extsum.io.folders import files_in


class Pace(NamedTuple):
    """Seconds of a 2 GHz core. MB are those of a corpus's documents as `ingest` stores them."""

    fixed: float
    per_mb: float = 0
    per_mb_and_factor: float = 0  # times the `time_factor` of the job's cost


PACES = {
    "ingest": Pace(2, 0.8),
    "segment": Pace(2, 7),
    "tag": Pace(2, 45),
    "label": Pace(1, 0.8),
    "encode": Pace(10, 70),
    "copy_transformer": Pace(15),
    "split_pieces": Pace(1, 1),
    "train": Pace(0.3, 0, 25),
    "predict": Pace(0.4, 0.1, 0.8),
    "answer": Pace(1, 1, 0.5),
    "score": Pace(0.3, 0.05),
    "perturb": Pace(1, 1),
    "probe": Pace(1, 1, 2),
    "score_metric": Pace(1, 0, 100),
    "probe_metric": Pace(1, 0, 1000),
    "table": Pace(1),
    "report": Pace(15),
}
USUAL, RESTORED = Pace(0.3, 0.1), Pace(0.15)
# The large ones are scaled up from samples.
DOWNLOAD_MB = {"aclsum": 0.6, "plos": 1.6, "ami": 1.7, "nnsum-ami": 1.7, "reddit": 0.3}
DOWNLOAD_MB |= {"cnn": 185, "cnn-tokenized": 185, "dailymail": 440, "dailymail-tokenized": 440}
DOWNLOAD_MB |= {"nnsum-pubmed": 240}
UNKNOWN_MB = 10
COMPRESSED = {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx"}
PLAIN_TO_STORED = 0.35


def seconds_of(job: Job, shards: int, is_restored: bool) -> tuple[float, float]:
    """Return a job's fixed seconds, and those for each MB of its corpus."""
    pace = RESTORED if is_restored else PACES.get(job.stage, USUAL)
    per_mb = pace.per_mb + pace.per_mb_and_factor * job.cost.time_factor
    seeds = job.seeds or job.key["settings"].get("settings", {}).get("seeds") or [None]
    return pace.fixed, per_mb * len(seeds) / (shards if "shard" in job.key["about"] else 1)


def guessed_mb(corpus: Corpus) -> float:
    """Return its size while it is still to be read."""
    if not corpus.path:
        return sum(DOWNLOAD_MB.get(name, UNKNOWN_MB) for name in corpus.downloads)
    patterns = (pattern for patterns in corpus.path.values() for pattern in patterns)
    files = (file for pattern in patterns for path in expand(pattern) for file in files_in(path))
    return sum(map(_stored_mb, files))


def _stored_mb(file: Path) -> float:
    share = 1 if file.suffix.lower() in COMPRESSED else PLAIN_TO_STORED
    return share * file.stat().st_size / 1e6
