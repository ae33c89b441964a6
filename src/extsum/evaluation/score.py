"""The `score` stage: each document's metrics, for all of a system's seeds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa

from extsum.common.progress import Progress
from extsum.common.storage import Output, block_writer, count_rows, read_blocks, read_metadata
from extsum.metrics.inputs import Warnings
from extsum.metrics.meteor import open_meteor
from extsum.metrics.protocols import ROUGE_METRICS, Rouge
from extsum.metrics.scoring import rouge_table

SCORES = pa.schema(
    {
        "seed": pa.int64(),
        "index": pa.int64(),
        "id": pa.string(),
        "summary": pa.list_(pa.string()),  # before any cut
        "words": pa.int32(),
        "sentences": pa.int32(),
        **dict.fromkeys([*ROUGE_METRICS, "meteor"], pa.float64()),
    }
)


def score(
    *,
    sentences: list[Path],
    predictions: Path,
    extracts: Path | None,
    scores: Output,
    split: str,
    rouge: Mapping[str, Any],
    meteor: str,
    wordnet: Path | None = None,
    jar: Path | None = None,
) -> None:
    """With `extracts`, an oracle's predictions, its summaries take the place of the references."""
    flags, warnings = Rouge(**rouge), Warnings("summary")
    progress = Progress("summaries", count_rows([predictions]))
    signatures = dict.fromkeys(ROUGE_METRICS, flags.signature())
    with ExitStack() as stack:
        tool = None if meteor == "none" else stack.enter_context(open_meteor(meteor, wordnet, jar))
        if tool:
            signatures["meteor"] = f"{tool.signature}|limit:{flags.words or 'none'}"
        hidden = read_metadata(predictions).get("hidden_sentences", 0)
        output = scores.noting(signatures=signatures, hidden_sentences=hidden)
        writer = stack.enter_context(block_writer(output, SCORES))
        for rows in _summaries(sentences, predictions, extracts, split):
            summaries, references = rows["summary"], rows["references"]
            values = rouge_table(rows["id"], summaries, references, flags, warnings)
            rows |= dict(zip(ROUGE_METRICS, values.T, strict=True))
            rows["meteor"] = (
                tool.score(summaries, references, flags.words) if tool else [None] * len(values)
            )
            rows["words"] = [sum(len(line.split()) for line in summary) for summary in summaries]
            rows["sentences"] = [len(summary) for summary in summaries]
            writer.write(rows)
            progress.advance(len(values))
    warnings.report()


def _summaries(
    sentences: Sequence[Path], predictions: Path, extracts: Path | None, split: str
) -> Iterator[dict[str, Any]]:
    corpus = read_blocks(sentences, ["index", "sentences", "references"], split)
    picked = read_blocks([predictions], ["seed", "index", "id", "picks"])
    targets = read_blocks([extracts], ["picks"]) if extracts else None
    for block, table in zip(corpus, picked, strict=True):
        documents = {row["index"]: row for row in block.to_pylist()}
        if targets:
            for document, picks in zip(
                documents.values(), next(targets)[0].to_pylist(), strict=True
            ):
                document["references"] = [[document["sentences"][pick] for pick in picks]]
        rows = table.to_pydict()
        own = [documents[index] for index in rows["index"]]
        rows["references"] = [document["references"] for document in own]
        rows["summary"] = [
            [document["sentences"][pick] for pick in picks]
            for document, picks in zip(own, rows["picks"], strict=True)
        ]
        yield rows
