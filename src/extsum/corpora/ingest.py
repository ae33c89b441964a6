"""The `ingest` stage: a corpus's records become blocks of documents, and a list of the rest."""

import json
import logging
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import pyarrow as pa

from extsum.common.errors import InputError
from extsum.common.progress import Progress
from extsum.common.seeds import stable_hash
from extsum.common.storage import Output, block_writer, write_table
from extsum.corpora import READERS
from extsum.corpora.records import SPLITS, Document, Record, Skipped, squeeze
from extsum.corpora.splits import Stub, assign_splits

log = logging.getLogger(__name__)

DOCUMENTS = pa.schema(
    {
        "index": pa.int64(),
        "id": pa.string(),
        "split": pa.string(),
        "paragraphs": pa.list_(pa.string()),
        "references": pa.list_(pa.list_(pa.string())),
        "presplit": pa.bool_(),
        "split_references": pa.bool_(),
        "tokens": pa.list_(pa.list_(pa.string())),
    }
)
NOTICES = pa.schema(
    {"id": pa.string(), "split": pa.string(), "reason": pa.string(), "kept": pa.bool_()}
)

# Large enough to be worth starting spaCy for, so a small corpus leaves most shards empty.
BLOCK_CHARACTERS = 1_000_000
MAX_DOCUMENT_CHARACTERS = 5_000_000


def ingest(
    *,
    documents: Output,
    notices: Output,
    paths: Mapping[str, Sequence[Path]],
    format: str,
    options: Mapping[str, Any],
    min_words: int,
    min_summary_words: int,
    split: Mapping[str, Any],
    sort_by_id: bool,
) -> None:
    """`paths` holds the files of each split, or of `all` splits together."""
    reader = resolve_name(READERS[format])
    records = (
        _screen(record, min_words, min_summary_words)
        for part, files in paths.items()
        for record in reader(files, None if part == "all" else part, **options)
    )
    notices.path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=notices.path.parent) as spool:
        stubs, skipped = _spool(records, spool)
        if not stubs:
            places = ", ".join(str(file) for files in paths.values() for file in files)
            reasons = _count(skipped) or "nothing there has that format's layout"
            raise InputError(
                f"the format {format!r} found no usable document in {places}: {reasons}"
            )
        assign_splits(stubs, split, split["seed"])
        # Archives and folders list the same files in different orders.
        stubs.sort(key=lambda stub: (SPLITS.index(str(stub.split)), stub.id if sort_by_id else 0))
        with block_writer(documents, DOCUMENTS) as writer:
            for block in _blocks(stubs, spool):
                writer.write(block)

    rows = [
        {"id": _full_id(one), "split": one.split, "reason": one.reason, "kept": False}
        for one in skipped
    ]
    write_table(notices, NOTICES, rows)
    sizes = Counter(stub.split for stub in stubs)
    log.info("kept %s", ", ".join(f"{sizes[name]:,} {name}" for name in SPLITS))
    if skipped:
        log.warning("skipped %s. Their ids are in %s", _count(skipped), notices.path)


def _full_id(record: Stub | Record) -> str:
    return record.id if isinstance(record.id, str) else f"{record.split or 'row'}-{record.id}"


def _count(skipped: Sequence[Skipped]) -> str:
    reasons = Counter(one.reason for one in skipped)
    return ", ".join(f"{number:,} ({reason})" for reason, number in reasons.most_common())


def _words(texts: Sequence[str]) -> int:
    return sum(text.count(" ") + 1 for text in texts)


def _screen(record: Record, min_words: int, min_summary_words: int) -> Record:
    """Tidy a document's whitespace, or say why it cannot be used."""
    if isinstance(record, Skipped):
        return record
    if sum(map(len, record.paragraphs)) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{record.source}: the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters"
        )
    record.paragraphs = squeeze(record.paragraphs)
    record.references = list(filter(None, map(squeeze, record.references)))
    if not record.paragraphs:
        reason = "no text"
    elif not record.references:
        reason = "no reference"
    elif _words(record.paragraphs) < min_words:
        reason = f"text under {min_words} words"
    elif sum(map(_words, record.references)) < min_summary_words:
        reason = f"references under {min_summary_words} words"
    else:
        return record
    return Skipped(record.id, reason, record.split)


def _spool(records: Iterator[Record], spool: IO[bytes]) -> tuple[list[Stub], list[Skipped]]:
    """Park the texts on disk: their splits and their order depend on the whole corpus."""
    stubs, skipped = [], []
    sources: dict[str, str] = {}
    progress = Progress("records")
    for record in records:
        progress.advance()
        if isinstance(record, Skipped):
            skipped.append(record)
            continue
        _claim_id(record, sources)
        digest = stable_hash(" ".join(record.paragraphs))
        stubs.append(Stub(record.id, record.split, digest, record.group, spool.tell()))
        spool.write(json.dumps(vars(record)).encode() + b"\n")
    return stubs, skipped


def _claim_id(document: Document, sources: dict[str, str]) -> None:
    name = _full_id(document)
    if name in sources:
        raise InputError(
            f"the id {name!r} occurs twice: in {sources[name]} and in {document.source}"
        )
    sources[name] = document.source


def _blocks(stubs: Sequence[Stub], spool: IO[bytes]) -> Iterator[list[dict[str, Any]]]:
    block, size = [], 0
    for index, stub in enumerate(stubs):
        spool.seek(stub.offset)
        row = json.loads(spool.readline())
        block.append(row | {"index": index, "id": _full_id(stub), "split": stub.split})
        size += sum(map(len, row["paragraphs"]))
        if size >= BLOCK_CHARACTERS or index == len(stubs) - 1:
            yield block
            block, size = [], 0
