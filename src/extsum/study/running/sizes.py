"""The size of a corpus's documents as `ingest` stores them, guessed before they are read."""

from pathlib import Path

from extsum.config.corpus import Corpus
from extsum.io.folders import files_in

# The large ones are scaled up from samples.
DOWNLOAD_MB = {"aclsum": 0.6, "plos": 1.6, "ami": 1.7, "nnsum-ami": 1.7, "reddit": 0.3}
DOWNLOAD_MB |= {"cnn": 185, "cnn-tokenized": 185, "dailymail": 440, "dailymail-tokenized": 440}
DOWNLOAD_MB |= {"nnsum-pubmed": 240}
UNKNOWN_MB = 10
COMPRESSED = {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx"}
PLAIN_TO_STORED = 0.35


def guessed_mb(corpus: Corpus) -> float:
    if not corpus.path:
        return sum(DOWNLOAD_MB.get(name, UNKNOWN_MB) for name in corpus.downloads)
    return sum(_stored_mb(file) for path in corpus.given_paths() for file in files_in(path))


def _stored_mb(file: Path) -> float:
    share = 1 if file.suffix.lower() in COMPRESSED else PLAIN_TO_STORED
    return share * file.stat().st_size / 1e6
