"""The `segment` stage: one shard's paragraphs become sentences and tokens."""

from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from extsum.io.progress import Progress
from extsum.io.storage import Output, block_writer, open_parquet, read_language
from extsum.text.document import Part
from extsum.text.parts import PARTS, moved_parts
from extsum.text.splitter import Splitter

SENTENCES = pa.schema(
    {
        "index": pa.int64(),
        "id": pa.string(),
        "split": pa.string(),
        "sentences": pa.list_(pa.string()),
        "tokens": pa.list_(pa.list_(pa.string())),
        "references": pa.list_(pa.list_(pa.string())),
        "picks": pa.list_(pa.int32()),  # the corpus's own labels, if it has any
        "parts": PARTS,
    }
)


def segment(
    *,
    documents: Path,
    sentences: Output,
    tokenized: bool,
    shard: int,
    shards: int,
    splitter: Path | None = None,
) -> None:
    sentence_splitter = Splitter(splitter, tokenized, language := read_language(documents))
    file = open_parquet(documents)
    groups = range(shard, file.num_row_groups, shards)
    progress = Progress("documents", sum(file.metadata.row_group(g).num_rows for g in groups))
    with block_writer(sentences.noting(language=language), SENTENCES) as writer:
        for group in groups:
            rows = file.read_row_group(group, use_threads=False).to_pylist()
            _split_texts(rows, sentence_splitter)
            writer.write(rows)
            progress.advance(len(rows))


def _split_texts(rows: list[dict[str, Any]], splitter: Splitter) -> None:
    paragraphs = splitter.split(
        [p for row in rows if not row["presplit"] for p in row["paragraphs"]]
    )
    for row in rows:
        if row["presplit"]:
            row["sentences"] = row["paragraphs"]
            row["tokens"] = row["tokens"] or [splitter.tokens(text) for text in row["sentences"]]
        else:
            by_paragraph = list(islice(paragraphs, len(row["paragraphs"])))
            if parts := [Part(**part) for part in row.get("parts") or ()]:
                row["parts"] = moved_parts(parts, map(len, by_paragraph))
            sentences = list(chain.from_iterable(by_paragraph))
            row["sentences"] = [sentence.text for sentence in sentences]
            row["tokens"] = [sentence.tokens for sentence in sentences]
