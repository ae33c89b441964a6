"""The `table` stage: one experiment as Parquet, CSV, Markdown and LaTeX."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import polars as pl

from extsum.common.files import write_text
from extsum.common.storage import Output
from extsum.evaluation.frames import save_frame
from extsum.report.grid import Grid, latex, markdown
from extsum.report.layouts import lay_out
from extsum.report.published import beside_the_paper
from extsum.report.results import Results
from extsum.statistics.documents import ScoredSplit
from extsum.statistics.rows import ROWS, table_rows
from extsum.study.comparison import read_comparisons

log = logging.getLogger(__name__)


def save_table(files: Sequence[Output], frame: pl.DataFrame, grids: Sequence[Grid]) -> None:
    save_frame(files, frame, grids=[asdict(grid) for grid in grids])  # for the report
    write_text(files[2].path, markdown(grids))
    write_text(files[3].path, latex(grids))


def table(
    *,
    scores: Mapping[str, Path],
    marks: Mapping[str, Path],
    files: list[Output],
    comparisons: Sequence[Any],
    layout: str,
    trials: int,
    level: float,
    margin: float,
) -> None:
    """`scores` are by the evaluations' labels. `marks` are by corpus."""
    compared = read_comparisons(comparisons)
    splits = {one.corpus: ScoredSplit(marks[one.corpus], one.split) for one in compared}
    rows = [
        row
        for one in compared
        for row in table_rows(one, scores, splits[one.corpus], trials, level, margin)
    ]
    frame = pl.DataFrame(rows, ROWS).fill_nan(None)
    results = Results(frame, compared, level)
    grids = lay_out(layout, results)
    if notes := results.length_notes():
        log.warning("%s", " ".join(notes))
        grids[0] = replace(grids[0], notes=grids[0].notes + notes)
    save_table(files, frame, grids + beside_the_paper(results, splits))
