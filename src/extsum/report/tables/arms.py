"""How tables show `train_on`, `train_sizes` and a sweep."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from extsum.io.frames import read_frame
from extsum.report.tables.grid import Cell, Grid

Choice = Sequence[Mapping[str, Any]]  # the points of a grid, and in how many folds each was chosen

ARM_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "label", "system", "train_corpus"], pl.String()),
        "train_size": pl.Int64(),
        "chosen": pl.String(),
    }
)


def read_choice(folds: Sequence[Path]) -> Choice:
    """Without cross-validation, the stage `choose` wrote only one file."""
    points = pl.concat(map(read_frame, folds)).group_by("point", "settings", maintain_order=True)
    return points.agg(pl.col("validation").mean(), pl.col("chosen").sum()).to_dicts()


def with_arm_columns(
    frame: pl.DataFrame,
    arms: Sequence[Mapping[str, Any]],
    choices: Mapping[str, Mapping[str, Choice]],
) -> pl.DataFrame:
    """Split each row's label, which is its `system` so far, into the system and how it trained."""
    rows = [
        {**row, "chosen": _as_json(winners(choice))}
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


def winners(choice: Choice) -> list[str]:
    """Return the chosen settings. Folds may differ in theirs."""
    return [row["settings"] for row in choice if row["chosen"]]


def _as_json(chosen: Sequence[str]) -> str:
    return chosen[0] if len(chosen) == 1 else f"[{', '.join(chosen)}]"


def _verdict(point: Mapping[str, Any], choice: Choice) -> str:
    folds = sum(one["chosen"] for one in choice)
    return "chosen" + f" in {point['chosen']} of {folds} folds" * (folds > 1)


def spelled_out(settings: str) -> str:
    return ", ".join(f"{key}: {json.dumps(value)}" for key, value in json.loads(settings).items())


def sweep_grids(choices: Mapping[str, Mapping[str, Choice]]) -> list[Grid]:
    rows = [
        [
            *map(Cell, [corpus, label, spelled_out(point["settings"])]),
            Cell(
                f"{point['validation']:.2f}",
                aside=_verdict(point, choice) if point["chosen"] else "",
            ),
        ]
        for corpus, by_label in choices.items()
        for label, choice in by_label.items()
        for point in choice
    ]
    header = [("", name) for name in ("Corpus", "System", "Settings", "Validation ROUGE-2")]
    note = "Means over the tuning seeds. The chosen settings are trained again with the study's."
    return [Grid("The sweep", header, rows, 3, [note])] if rows else []
