"""The `label` stage: an oracle's picks for one shard."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from extsum.common.progress import Progress
from extsum.common.storage import Output, block_writer, count_rows, read_blocks
from extsum.metrics.inputs import Warnings
from extsum.metrics.protocols import Objective
from extsum.oracles.labelling import Labeller
from extsum.oracles.search import Search

LABELS = pa.schema(
    {
        "index": pa.int64(),
        "id": pa.string(),
        "split": pa.string(),
        "picks": pa.list_(pa.int32()),
        "score": pa.float64(),
        "hidden_sentences": pa.int32(),  # those past the window
        "hidden_picks": pa.int32(),  # how many of them the oracle picks if it sees everything
    }
)


def label(
    *,
    sentences: Path,
    labels: Output,
    method: str,
    objective: Mapping[str, Any],
    limits: Mapping[str, int],
    drop_stopwords: bool,
) -> None:
    search = Search(Objective(**objective), **limits)
    labeller = Labeller(method, search, drop_stopwords)
    unlimited = replace(labeller, search=search._replace(window=0))
    warnings = Warnings("document")
    progress = Progress("documents", count_rows([sentences]))
    with block_writer(labels.noting(signature=labeller.signature()), LABELS) as writer:
        for block in read_blocks([sentences], ["index", "id", "split", "sentences", "references"]):
            columns = block.to_pydict()
            text = labeller.encode(
                columns["id"], columns["sentences"], columns["references"], warnings
            )
            found = labeller.label(text)
            hidden = [max(0, len(s) - (search.window or len(s))) for s in columns["sentences"]]
            hidden_picks = [
                number and sum(pick >= search.window for pick in unlimited.label_one(text, d).picks)
                for d, number in enumerate(hidden)
            ]
            writer.write(
                columns
                | {
                    "picks": [one.picks for one in found],
                    "score": [one.score for one in found],
                    "hidden_sentences": hidden,
                    "hidden_picks": hidden_picks,
                }
            )
            progress.advance(len(block))
    warnings.report()
