"""Learning curves, and the epoch at which each system stopped."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from extsum.io.frames import read_frame, save_frame
from extsum.io.storage import Output


def analyse(
    *,
    runs: Mapping[str, Mapping[str, Mapping[str, Path]]],
    curves: list[Output],
    stopping: list[Output],
) -> None:
    """`runs` holds each learning curve, by corpus, system and seed."""
    frame = pl.concat(
        read_frame(path).select(
            pl.lit(corpus).alias("corpus"),
            pl.lit(system).alias("system"),
            pl.lit(int(seed), pl.Int64).alias("seed"),
            pl.all(),
        )
        for corpus, systems in runs.items()
        for system, seeds in systems.items()
        for seed, path in seeds.items()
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
    save_frame(curves, frame)
    save_frame(stopping, summary)
