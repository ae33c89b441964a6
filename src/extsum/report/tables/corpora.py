"""The `describe` stage: corpus sizes (Kedzie et al.'s Table 1), and where labels lie."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from extsum.corpora.fold_view import training_sizes
from extsum.corpora.records import SPLITS
from extsum.io.frames import read_frame, save_frame
from extsum.io.storage import Output, read_blocks, read_language
from extsum.report.tables.grid import Grid
from extsum.report.tables.table import save_table
from extsum.text.languages.table import LANGUAGES
from extsum.text.languages.words import COUNTED


def describe(
    *,
    notices: Mapping[str, Path],
    sentences: Mapping[str, list[Path]],
    labels: Mapping[str, Path],
    facts: Mapping[str, Path],
    files: list[Output],
    label_positions: list[Output],
    skipped: list[Output],
) -> None:
    """The inputs are by corpus."""
    documents = pl.concat(_documents(name, sentences[name], labels[name]) for name in sentences)
    picks = documents.select("corpus", "split", "sentences", "picks").explode("picks").drop_nulls()
    halves = picks.group_by("corpus", "split").agg(
        labels_in_second_half=(2 * pl.col("picks") >= pl.col("sentences")).mean()
    )
    sizes = (
        documents.group_by("corpus", "split", maintain_order=True)
        .agg(
            pl.len().cast(pl.Int64).alias("documents"),
            pl.col("references", "sentences", "words", "summary_words").mean(),
            pl.col("picks").list.len().mean().alias("labels"),
            pl.col("hidden_sentences", "hidden_picks").cast(pl.Int64).sum(),
        )
        .join(halves, ["corpus", "split"], "left", maintain_order="left")
    )
    places = (
        picks.group_by("corpus", "split", position=pl.col("picks") + 1)
        .len("labels")
        .with_columns(share=pl.col("labels") / pl.col("labels").sum().over("corpus", "split"))
        .sort("corpus", "split", "position")
    )
    reasons = pl.concat(
        read_frame(path).select(pl.lit(name).alias("corpus"), pl.all())
        for name, path in notices.items()
    )
    save_frame(label_positions, places)
    save_frame(skipped, reasons)
    save_table(files, "corpora", sizes, [_size_grid(sizes, facts), *_skipped_grids(reasons)])


def _documents(corpus: str, sentences: Sequence[Path], labels: Path) -> pl.DataFrame:
    word = COUNTED.pattern if LANGUAGES[read_language(sentences[0])].segmenter else "[^ ]+"
    words = pl.element().str.count_matches(word).cast(pl.Int64)
    texts = (
        pl.DataFrame(block).select(
            pl.lit(corpus).alias("corpus"),
            "split",
            pl.col("references", "sentences").list.len(),
            words=pl.col("sentences").list.eval(words).list.sum(),
            summary_words=pl.col("references")
            .list.eval(pl.element().list.eval(words).list.sum())
            .list.mean(),
        )
        for block in read_blocks(sentences, ["split", "sentences", "references"])
    )
    found = map(
        pl.DataFrame, read_blocks([labels], ["picks", "score", "hidden_sentences", "hidden_picks"])
    )
    return pl.concat(texts).hstack(pl.concat(found))


def _size_grid(sizes: pl.DataFrame, facts: Mapping[str, Path]) -> Grid:
    rows, notes = [], ["Documents in each split, and then means over the last split."]
    for (corpus,), splits in sizes.group_by("corpus", maintain_order=True):
        counts = dict(splits.select("split", "documents").iter_rows())
        last = splits.row(-1, named=True)
        cells = [str(corpus), *(f"{counts.get(split, 0):,}" for split in SPLITS)]
        cells += [f"{last['references']:.3g}", f"{last['sentences']:.1f}", f"{last['words']:,.0f}"]
        cells.append(f"{last['summary_words']:,.0f}" if last["references"] else "-")
        rows.append(cells)
        if len(folds := training_sizes(facts[str(corpus)])) > 1:
            notes.append(
                f"{corpus}: each document is tested in one of {len(folds)} folds, which train on "
                f"{min(folds):,} documents or more."
            )
        if hidden := splits["hidden_sentences"].sum():
            notes.append(
                f"{corpus}: the limit removed {hidden:,} sentences from labelling and training. "
                f"Without it, the oracle would pick {splits['hidden_picks'].sum():,} of them."
            )
    means = ["References", "Sentences", "Words", "Summary words"]
    header = ["Corpus", "Train", "Valid", "Test", *means]
    return Grid.of("The sizes of the corpora", header, rows, 1, notes)


def _skipped_grids(reasons: pl.DataFrame) -> list[Grid]:
    counted = reasons.group_by("corpus", "reason", "kept", maintain_order=True).len()
    rows = [
        [corpus, reason, "kept" if kept else "skipped", f"{count:,}"]
        for corpus, reason, kept, count in counted.iter_rows()
    ]
    grid = Grid.of(
        "Skipped and suspect records", ["Corpus", "Reason", "Outcome", "Records"], rows, 3
    )
    return [replace(grid, remarks=["Ids: analyses/skipped.csv"])] if rows else []
