"""Oracles' scores, picks and times, and the text's lengths: the Newsroom study's Figures 2-4."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from extsum.io.arrays import offsets
from extsum.io.frames import save_frame
from extsum.io.storage import Output, read_blocks, read_language, read_metadata
from extsum.metrics.encoding import encode
from extsum.metrics.kernel import values
from extsum.metrics.protocols import Objective
from extsum.text.languages.words import count_words

COLUMNS = ["picks", "score", "optimal", "words", "seconds"]


def analyse(
    *,
    sentences: Mapping[str, list[Path]],
    labels: Mapping[str, Mapping[str, Mapping[str, Path]]],
    oracles: list[Output],
    oracle_histograms: list[Output],
    lengths: list[Output],
) -> None:
    """The inputs are by corpus, and the labels then by split and system."""
    frames = [
        pl.concat(map(pl.DataFrame, read_blocks([path], COLUMNS, split))).with_columns(
            corpus=pl.lit(corpus),
            split=pl.lit(split),
            system=pl.lit(system),
            signature=pl.lit(read_metadata(path)["signature"]),
        )
        for corpus, splits in labels.items()
        for split, systems in splits.items()
        for system, path in systems.items()
    ]
    frame = pl.concat(frames).with_columns(sentences=pl.col("picks").list.len())
    keys = ["corpus", "split", "system"]
    means = frame.group_by(keys, maintain_order=True).agg(
        pl.len().alias("documents"),
        pl.col("score").mean() * 100,
        pl.col("sentences", "words", "optimal").mean(),
        pl.col("seconds").sum(),
        pl.col("signature").first(),
    )
    quantities = {
        "score": (pl.col("score") * 100).round(),
        "sentences": pl.col("sentences"),
        "position": pl.col("picks") + 1,
    }
    counted = pl.concat(
        (frame.explode("picks") if name == "position" else frame)
        .select(*keys, quantity=pl.lit(name), value=value.cast(pl.Int64))
        .drop_nulls()
        .group_by(pl.all())
        .len("count")
        for name, value in quantities.items()
    )
    rows = [
        (corpus, quantity, value, count)
        for corpus, shards in sentences.items()
        for quantity, counts in _lengths(shards).items()
        for value, count in sorted(counts.items())
    ]
    save_frame(oracles, means)
    save_frame(oracle_histograms, counted.sort(*keys, "quantity", "value"))
    save_frame(lengths, pl.DataFrame(rows, ["corpus", "quantity", "value", "count"], orient="row"))


def _lengths(shards: Sequence[Path]) -> dict[str, Counter[int]]:
    """The overlap is the percentage of a summary's words that its whole document holds."""
    sentences: Counter[int] = Counter()
    words: Counter[int] = Counter()
    overlap: Counter[int] = Counter()
    language = read_language(shards[0])
    for block in read_blocks(shards, ["sentences", "references"]):
        documents, references = block.to_pydict().values()
        text = encode(documents, references, stem=True, drop_stopwords=False, language=language)
        everything = np.concatenate([np.arange(len(document)) for document in documents])
        bounds = offsets([len(document) for document in documents])
        recall = values(text, everything, bounds, Objective(1, 1, False))
        sentences.update(map(len, documents))
        words.update(count_words(line, language) for document in documents for line in document)
        overlap.update(np.rint(100 * recall).astype(int).tolist())
    return {"document_sentences": sentences, "sentence_words": words, "summary_overlap": overlap}
