"""The `table` stage: one experiment's judged rows as Parquet, CSV, Markdown and LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from extsum.analysis.answers import read_summaries
from extsum.analysis.rows import ROWS
from extsum.analysis.settings import Criteria, ProbePlan
from extsum.analysis.sweeps import read_grid
from extsum.io.files import write_text
from extsum.io.frames import read_frame, save_frame
from extsum.io.storage import Output
from extsum.report.settings import TrainedRow
from extsum.report.tables.arms import sweep_grids, with_arm_columns
from extsum.report.tables.grid import Grid
from extsum.report.tables.latex import latex
from extsum.report.tables.layouts import lay_out
from extsum.report.tables.markdown import markdown
from extsum.report.tables.probes import probe_grids
from extsum.report.tables.published import beside_the_paper
from extsum.report.tables.results import Results
from extsum.study.comparison import Comparison


@dataclass(frozen=True)
class TablePaths:
    compared: Path | None  # the rows of `analyse_scores`
    probed: Path | None  # and of `analyse_probes`
    facts: Mapping[str, Path]  # by corpus
    choices: Mapping[str, Mapping[str, Sequence[Path]]]  # of the sweeps, by corpus and row


def save_table(
    files: Sequence[Output], name: str, frame: pl.DataFrame, grids: Sequence[Grid], **facts: object
) -> None:
    save_frame(files, frame, grids=[asdict(grid) for grid in grids], **facts)  # for the report
    write_text(files[2].path, markdown(grids))
    write_text(files[3].path, latex(grids, name))


def table(
    *,
    paths: TablePaths,
    files: list[Output],
    comparisons: Sequence[Comparison],
    plans: Mapping[str, ProbePlan],
    trained: Sequence[TrainedRow],
    experiment: str,
    layout: str,
    bold_follows: str,
    criteria: Criteria,
) -> None:
    frame, grids = ROWS.to_frame(), list[Grid]()
    if paths.compared:
        frame = read_frame(paths.compared).fill_nan(None)
        results = Results(frame, comparisons, criteria, bold_follows)
        grids = lay_out(layout, results) + beside_the_paper(results, paths.facts)
    if paths.probed:
        probed, details = read_frame(paths.probed), []
        for corpus, plan in plans.items():
            rows, summaries = probed.filter(corpus=corpus), read_summaries(paths.probed, corpus)
            main, *others = probe_grids(rows.to_dicts(), summaries, plan, criteria.level)
            grids.append(main)
            details += others
            # The comparison's own rows stand for the text as it is, where it has them.
            is_taken = pl.col("metric").is_in(frame.filter(corpus=corpus)["metric"].to_list())
            frame = frame.vstack(rows.filter(pl.col("probe").is_not_null() | ~is_taken))
        grids += details
    swept = {
        corpus: {label: read_grid(folds) for label, folds in by_label.items()}
        for corpus, by_label in paths.choices.items()
    }
    save_table(
        files,
        experiment,
        with_arm_columns(frame, trained, swept),
        grids + sweep_grids(swept),
        choices=swept,
        leading={corpus: plan.metric for corpus, plan in plans.items()}
        | {comparison.corpus: comparison.metric for comparison in comparisons},
    )
