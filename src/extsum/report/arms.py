"""How tables show `train_on`, `train_sizes` and a sweep."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from extsum.report.grid import Cell, Grid

Choice = Sequence[Mapping[str, Any]]  # the rows that the stage `choose` wrote

ARM_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "label", "system", "train_corpus"], pl.String()),
        "train_size": pl.Int64(),
        "chosen": pl.String(),
    }
)


def with_arm_columns(
    frame: pl.DataFrame,
    arms: Sequence[Mapping[str, Any]],
    choices: Mapping[str, Mapping[str, Choice]],
) -> pl.DataFrame:
    """Split each row's label, which is its `system` so far, into the system and how it trained."""
    rows = [
        {**row, "chosen": winner(choice)["settings"]}
        if (choice := choices.get(row["corpus"], {}).get(row["label"]))
        else row
        for row in arms
    ]
    joined = frame.rename({"system": "label"}).join(
        pl.DataFrame(rows, ARM_COLUMNS), ["corpus", "label"], "left", maintain_order="left"
    )
    added = [name for name in ARM_COLUMNS if name not in frame.columns]
    return joined.with_columns(pl.col("system").fill_null(pl.col("label"))).select(
        *frame.columns, *added
    )


def winner(choice: Choice) -> Mapping[str, Any]:
    return next(row for row in choice if row["chosen"])


def spelled_out(settings: str) -> str:
    return ", ".join(f"{key}: {json.dumps(value)}" for key, value in json.loads(settings).items())


def sweep_grids(choices: Mapping[str, Mapping[str, Choice]]) -> list[Grid]:
    rows = [
        [
            *map(Cell, [corpus, label, spelled_out(point["settings"])]),
            Cell(f"{point['validation']:.2f}", aside="chosen" if point["chosen"] else ""),
        ]
        for corpus, by_label in choices.items()
        for label, choice in by_label.items()
        for point in choice
    ]
    header = [("", name) for name in ("Corpus", "System", "Settings", "Validation ROUGE-2")]
    note = "Means over the tuning seeds. The chosen settings are trained again with the study's."
    return [Grid("The sweep", header, rows, 3, [note])] if rows else []
