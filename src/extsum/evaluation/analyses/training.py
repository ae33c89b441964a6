"""Learning curves, and the epoch at which each system stopped."""

from pathlib import Path

import polars as pl

from extsum.common.storage import Output
from extsum.evaluation.frames import about, read_frame, save_frame


def analyse(*, curves: list[Path], joined: list[Output], stopping: list[Output]) -> None:
    frame = pl.concat(
        read_frame(path).select(
            pl.lit(own["corpus"]).alias("corpus"),
            pl.lit(own["system"]).alias("system"),
            pl.lit(int(own["seed"]), pl.Int64).alias("seed"),
            pl.all(),
        )
        for path, own in zip(curves, map(about, curves), strict=True)
    ).with_columns(pl.col("validation") * 100)
    kept = pl.col("epoch").filter("kept")
    summary = frame.group_by("corpus", "system", maintain_order=True).agg(
        seeds=kept.len(),
        mean_epoch=kept.mean(),
        first_epoch=kept.min(),
        last_epoch=kept.max(),
        epochs=pl.col("epoch").max(),
        validation=pl.col("validation").filter("kept").mean(),
    )
    save_frame(joined, frame)
    save_frame(stopping, summary)
