"""The `label` stage: an oracle's picks for one shard."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
import pyarrow as pa

from extsum.io.progress import Progress
from extsum.io.storage import Output, block_writer, count_rows, read_blocks, read_language
from extsum.metrics.gains import NONE, encode_reward, rouge_gains
from extsum.metrics.inputs import Warnings
from extsum.metrics.kernel import Encoded
from extsum.metrics.protocols import Objective
from extsum.oracles.labelling import Labeller
from extsum.oracles.search import Gains, Search

LABELS = pa.schema(
    {
        "index": pa.int64(),
        "id": pa.string(),
        "split": pa.string(),
        "picks": pa.list_(pa.int32()),
        "score": pa.float64(),
        "optimal": pa.bool_(),  # null unless the oracle tries to prove it
        "words": pa.int32(),  # of the picks, uncut
        "seconds": pa.float32(),
        "hidden_sentences": pa.int32(),  # those past the window
        "hidden_picks": pa.int32(),  # how many of them the oracle picks if it sees everything
        "gains": pa.list_(pa.list_(pa.float32())),  # NeuSum's, by step and sentence, if asked for
    }
)


def label(
    *,
    sentences: Path,
    labels: Output,
    method: str,
    objective: Objective,
    limits: Mapping[str, int],
    drop_stopwords: bool,
    gains: Gains | None = None,
    only: str = "",
) -> None:
    """With `only`, the documents of other splits get empty rows."""
    search = Search(objective, **limits)
    labeller = Labeller(method, search, drop_stopwords, read_language(sentences))
    # Imports and compiles the oracle, so that no document's time includes that.
    labeller.label(labeller.encode([0], [["red cat sleeps"]], [[["red cat"]]], Warnings("trial")))
    warnings = Warnings("document")
    progress = Progress("documents", count_rows([sentences]))
    with block_writer(labels.noting(signature=labeller.signature()), LABELS) as writer:
        for block in read_blocks([sentences], ["index", "id", "split", "sentences", "references"]):
            columns = block.to_pydict()
            text = labeller.encode(
                columns["id"], columns["sentences"], columns["references"], warnings
            )
            names = block.select(["index", "id", "split"]).to_pylist()
            rows = [
                name | (_row(labeller, text, d) if only in ("", name["split"]) else {})
                for d, name in enumerate(names)
            ]
            if gains:
                found = _gains([row["picks"] for row in rows], columns, labeller.language, gains)
                rows = [row | {"gains": own} for row, own in zip(rows, found, strict=True)]
            writer.write(rows)
            progress.advance(len(block))
    warnings.report()


def _row(labeller: Labeller, text: Encoded, document: int) -> dict[str, object]:
    start = perf_counter()
    found = labeller.label_one(text, document)
    seconds = perf_counter() - start
    first = text.document_bounds[document]
    lengths = text.line_words[text.text_bounds[first] : text.text_bounds[first + 1]]
    hidden = max(0, len(lengths) - (labeller.search.window or len(lengths)))
    return vars(found) | {
        "words": lengths[found.picks].sum(),
        "seconds": seconds,
        "hidden_sentences": hidden,
        "hidden_picks": hidden and _hidden_picks(labeller, text, document),
    }


def _gains(
    picks: list[list[int]], columns: Mapping[str, list], language: str, gains: Gains
) -> Iterator[list[np.ndarray]]:
    text = encode_reward(
        columns["sentences"], columns["references"], picks, gains.target, gains.limit, language
    )
    for d, own in enumerate(picks):
        history = np.array([(own + [NONE] * gains.steps)[: gains.steps]])
        yield list(rouge_gains(text, np.array([d]), history, gains.order)[0])


def _hidden_picks(labeller: Labeller, text: Encoded, document: int) -> int | None:
    if labeller.method == "exhaustive":  # only its window makes it affordable
        return None
    unlimited = replace(labeller, search=labeller.search._replace(window=0))
    return sum(pick >= labeller.search.window for pick in unlimited.label_one(text, document).picks)
