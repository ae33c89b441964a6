"""The `table` stage: one experiment as Parquet, CSV, Markdown and LaTeX."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import polars as pl

from extsum.common.storage import Output, write_text
from extsum.evaluation.comparison import ROWS, Scored, compare_systems
from extsum.evaluation.frames import save_frame
from extsum.report.grid import Grid, latex, markdown
from extsum.report.layouts import lay_out
from extsum.report.published import beside_the_paper
from extsum.report.results import Results

log = logging.getLogger(__name__)


def save_table(files: Sequence[Output], frame: pl.DataFrame, grids: Sequence[Grid]) -> None:
    save_frame(files, frame, grids=[asdict(grid) for grid in grids])  # for the report
    write_text(files[2].path, markdown(grids))
    write_text(files[3].path, latex(grids))


def table(
    *,
    scores: list[Path],
    documents: list[Path],
    files: list[Output],
    title: str,
    layout: str,
    split: str,
    corpora: Sequence[Mapping[str, Any]],
    entries: Sequence[Mapping[str, str]],
    controls: Mapping[str, str] | None,
    published: Sequence[Mapping[str, str]],
    trials: int,
    level: float,
) -> None:
    """`entries` says whose each of `scores` is."""
    groups = defaultdict(list)
    for entry, path in zip(entries, scores, strict=True):
        groups[entry["corpus"], entry["target"]].append(
            (path, entry["system"], entry["kind"] == "oracle")
        )
    presets = {corpus["name"]: corpus["preset"] for corpus in corpora}
    rows = [
        row | {"corpus": corpus, "target": target, "split": split, "preset": presets[corpus]}
        for (corpus, target), group in groups.items()
        for row in compare_systems([Scored.read(*one) for one in group], controls, trials, level)
    ]
    frame = pl.DataFrame(rows, ROWS).fill_nan(None)
    oracles = {entry["system"] for entry in entries if entry["kind"] == "oracle"}
    results = Results(frame, corpora, level)
    grids = lay_out(layout, title, results, oracles, controls is not None)
    outside = {entry["system"] for entry in entries if entry["kind"] == "outside"}
    if notes := results.length_notes(outside, oracles):
        log.warning("%s", " ".join(notes))
        grids[0] = replace(grids[0], notes=grids[0].notes + notes)
    save_table(files, frame, grids + beside_the_paper(results, published, documents))
