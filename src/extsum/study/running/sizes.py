"""The size of a corpus's documents as `ingest` stores them, guessed before they are read."""

from pathlib import Path

from extsum.config.corpus import Corpus
from extsum.io.folders import files_in

# The large ones are scaled up from samples.
DOWNLOAD_MB = {"aclsum": 0.6, "plos": 1.6, "ami": 1.7, "nnsum-ami": 1.7, "reddit": 0.3}
DOWNLOAD_MB |= {"cnn": 185, "cnn-tokenized": 185, "dailymail": 440, "dailymail-tokenized": 440}
DOWNLOAD_MB |= {"nnsum-pubmed": 240}
UNKNOWN_MB = 10
DOCUMENT_MB = 0.002  # between a news story and a short paper
COMPRESSED = {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx"}
PLAIN_TO_STORED = 0.35
# The scored share of a small download, which the stages' paces assume, and that of a large one.
USUAL_SHARE, SMALL_SHARE = 0.35, 0.05


def guessed_mb(corpus: Corpus) -> float:
    if not corpus.path:
        return sum(DOWNLOAD_MB.get(name, UNKNOWN_MB) for name in corpus.downloads)
    return sum(_stored_mb(file) for path in corpus.given_paths() for file in files_in(path))


def scored_share(corpus: Corpus, split: str) -> float:
    """Guess how much of a corpus a split is, as far as the config tells."""
    if corpus.split.folds or not corpus.has_references:
        return 1
    if corpus.path and split in corpus.path and not corpus.split.redraw:
        own = corpus.model_copy(update={"path": {split: corpus.path[split]}})
        return guessed_mb(own) / (guessed_mb(corpus) or 1)
    if corpus.path or split in corpus.split.model_fields_set:
        return getattr(corpus.split, split, 1)
    return USUAL_SHARE if guessed_mb(corpus) < UNKNOWN_MB else SMALL_SHARE


def _stored_mb(file: Path) -> float:
    share = 1 if file.suffix.lower() in COMPRESSED else PLAIN_TO_STORED
    return share * file.stat().st_size / 1e6
