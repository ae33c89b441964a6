"""The `segment` stage: one shard's paragraphs become sentences and tokens."""

from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from extsum.common.progress import Progress
from extsum.common.storage import Output, block_writer, count_rows, read_blocks
from extsum.text.splitter import Splitter

SENTENCES = pa.schema(
    {
        "index": pa.int64(),
        "id": pa.string(),
        "split": pa.string(),
        "sentences": pa.list_(pa.string()),
        "tokens": pa.list_(pa.list_(pa.string())),
        "references": pa.list_(pa.list_(pa.string())),
    }
)


def segment(*, documents: Path, sentences: Output, splitter: Path, tokenized: bool) -> None:
    tool = Splitter(splitter, tokenized)
    progress = Progress("documents", count_rows([documents]))
    with block_writer(sentences.noting(tokenized=tokenized), SENTENCES) as writer:
        for block in read_blocks([documents]):
            rows = block.to_pylist()
            _split_texts(rows, tool)
            _split_references([row for row in rows if row["split_references"]], tool)
            writer.write(rows)
            progress.advance(len(rows))


def _split_texts(rows: list[dict[str, Any]], tool: Splitter) -> None:
    paragraphs = tool.split([p for row in rows if not row["presplit"] for p in row["paragraphs"]])
    for row in rows:
        if row["presplit"]:
            row["sentences"] = row["paragraphs"]
            row["tokens"] = row["tokens"] or [tool.tokens(text) for text in row["sentences"]]
        else:
            own = list(chain.from_iterable(islice(paragraphs, len(row["paragraphs"]))))
            row["sentences"] = [sentence.text for sentence in own]
            row["tokens"] = [sentence.tokens for sentence in own]


def _split_references(rows: list[dict[str, Any]], tool: Splitter) -> None:
    paragraphs = tool.split([p for row in rows for text in row["references"] for p in text])
    for row in rows:
        row["references"] = [
            [sentence.text for sentence in chain.from_iterable(islice(paragraphs, len(text)))]
            for text in row["references"]
        ]
