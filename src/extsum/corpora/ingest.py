"""The `ingest` stage: it writes a corpus's documents in blocks, and lists what it left out."""

import json
import logging
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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
from extsum.corpora.selection import Filter, Sample, overlaps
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

# A block is large enough to be worth starting spaCy for. A small corpus therefore has few blocks,
# and leaves most shards empty.
BLOCK_CHARACTERS = 1_000_000
MAX_DOCUMENT_CHARACTERS = 5_000_000
NOT_SAMPLED = "not in the sample"


@dataclass
class Notices:
    """Every record that was left out, and every document that deserves a second look."""

    rows: list[dict[str, Any]] = field(default_factory=list)

    def add(self, record: Stub | Skipped, reason: str, kept: bool = False) -> None:
        row = {"id": _full_id(record), "split": record.split, "reason": reason, "kept": kept}
        self.rows.append(row)

    def count(self, kept: bool) -> str:
        reasons = Counter(row["reason"] for row in self.rows if row["kept"] == kept)
        return ", ".join(f"{number:,} ({reason})" for reason, number in reasons.most_common())


def ingest(
    *,
    documents: Output,
    notices: Output,
    paths: Mapping[str, Sequence[Path]],
    downloads: Mapping[str, Path],
    format: str,
    options: Mapping[str, Any],
    filter: Mapping[str, Sequence[str]],
    min_words: int,
    min_summary_words: int,
    sample: Mapping[str, int],
    split: Mapping[str, Any],
    drop_overlap: bool,
    sort_by_id: bool,
) -> None:
    """Read, filter, sample and split a corpus.

    The keys of `paths` and `sample` are splits, or `all` for the whole corpus. `downloads` always
    count as `all`.
    """
    if downloads:
        paths = {"all": [*paths.get("all", []), *downloads.values()]}
    reader = resolve_name(READERS[format])
    records = (
        record
        for part, files in paths.items()
        for record in reader(files, None if part == "all" else part, **options)
    )
    notice_list = Notices()
    usable = _usable(records, Filter(filter), min_words, min_summary_words, notice_list)
    notices.path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=notices.path.parent) as spool:
        stubs = _spool(usable, Sample(sample.get("all"), split["seed"]), spool, notice_list)
        if not stubs:
            places = ", ".join(str(file) for files in paths.values() for file in files)
            reasons = notice_list.count(False) or "nothing there has that format's layout"
            raise InputError(
                f"the format {format!r} found no usable document in {places}: {reasons}"
            )
        if split["redraw"]:
            for stub in stubs:  # a row number is unique only within its original split
                stub.id, stub.split = _full_id(stub), None
        assign_splits(stubs, split, split["seed"])
        whole, stubs = stubs, _sample_splits(stubs, sample, split["seed"], notice_list)
        # Archives and folders list the same files in different orders.
        stubs.sort(key=lambda stub: (SPLITS.index(str(stub.split)), stub.id if sort_by_id else 0))
        # What is dropped from training must not depend on the size of the test sample.
        stubs = _note_suspects(stubs, whole if drop_overlap else stubs, drop_overlap, notice_list)
        with block_writer(documents, DOCUMENTS) as writer:
            for block in _blocks(stubs, spool):
                writer.write(block)

    write_table(notices, NOTICES, notice_list.rows)
    sizes = Counter(stub.split for stub in stubs)
    log.info("kept %s", ", ".join(f"{sizes[name]:,} {name}" for name in SPLITS))
    for kept, outcome in ((False, "skipped"), (True, "kept, but note")):
        if counts := notice_list.count(kept):
            log.warning("%s %s. Their ids are in the corpus's notices.parquet", outcome, counts)


def _full_id(record: Stub | Record) -> str:
    return record.id if isinstance(record.id, str) else f"{record.split or 'row'}-{record.id}"


def _words(texts: Sequence[str]) -> int:
    return sum(text.count(" ") + 1 for text in texts)


def _usable(
    records: Iterable[Record],
    column_filter: Filter,
    min_words: int,
    min_summary: int,
    notice_list: Notices,
) -> Iterator[Document]:
    sources: dict[str, str] = {}
    progress = Progress("records")
    for record in records:
        progress.advance()
        if isinstance(record, Skipped):
            notice_list.add(record, record.reason)
            continue
        _claim_id(record, sources)
        if reason := column_filter.objection(record) or _screen(record, min_words, min_summary):
            notice_list.add(Skipped(record.id, reason, record.split), reason)
        else:
            yield record
    column_filter.check_all_were_met()


def _screen(document: Document, min_words: int, min_summary_words: int) -> str | None:
    """Tidy a document's whitespace, and say why it cannot be used, if so."""
    for texts in (document.paragraphs, *document.references):
        if sum(map(len, texts)) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(
                f"{document.source}: the text is over the limit of "
                f"{MAX_DOCUMENT_CHARACTERS:,} characters"
            )
    document.paragraphs = squeeze(document.paragraphs)
    document.references = [lines for lines in map(squeeze, document.references) if lines]
    if not document.paragraphs:
        return "no text"
    if not document.references:
        return "no reference"
    if _words(document.paragraphs) < min_words:
        return f"text under {min_words} words"
    if sum(map(_words, document.references)) < min_summary_words:
        return f"references under {min_summary_words} words"
    return None


def _spool(
    documents: Iterable[Document], sample: Sample, spool: IO[bytes], notice_list: Notices
) -> list[Stub]:
    """Keep the texts on disk, because their splits and order depend on the whole corpus."""
    for document in documents:
        text = " ".join(document.paragraphs)
        stub = Stub(document.id, document.split, stable_hash(text), document.group, spool.tell())
        if evicted := sample.offer(stub):
            notice_list.add(evicted, NOT_SAMPLED)
        if evicted is not stub:
            padded = f" {text.lower()} "
            stub.copies_reference = any(
                f" {' '.join(lines).lower()} " in padded for lines in document.references
            )
            spool.write(json.dumps(vars(document)).encode() + b"\n")
    return sample.members()


def _sample_splits(
    stubs: Sequence[Stub], sizes: Mapping[str, int], seed: int, notice_list: Notices
) -> list[Stub]:
    samples = {name: Sample(sizes.get(name), seed) for name in SPLITS}
    for stub in stubs:
        if evicted := samples[str(stub.split)].offer(stub):
            notice_list.add(evicted, NOT_SAMPLED)
    return [stub for sample in samples.values() for stub in sample.members()]


def _note_suspects(
    stubs: Sequence[Stub], whole: Sequence[Stub], drop_overlap: bool, notice_list: Notices
) -> list[Stub]:
    dropped = set()
    for stub, other in overlaps(stubs, whole):
        if drop := drop_overlap and stub.split == "train":
            dropped.add(stub.offset)
        notice_list.add(stub, f"{stub.split} text that is also in {other}", kept=not drop)
    kept = [stub for stub in stubs if stub.offset not in dropped]
    for stub in kept:
        if stub.copies_reference:
            notice_list.add(stub, "text contains its reference", kept=True)
    return kept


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
