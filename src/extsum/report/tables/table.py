"""The `table` stage: one experiment as Parquet, CSV, Markdown and LaTeX."""

import logging
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import polars as pl

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.rows import ROWS, table_rows
from extsum.io.files import write_text
from extsum.io.frames import save_frame
from extsum.io.storage import Output, read_metadata, read_table
from extsum.metrics.interface import MetricColumn
from extsum.metrics.protocols import Rouge
from extsum.probes.cases import Case
from extsum.probes.optional_metrics import add_values
from extsum.probes.tally import Testing
from extsum.report.tables.arms import read_choice, sweep_grids, with_arm_columns
from extsum.report.tables.grid import Grid
from extsum.report.tables.latex import latex
from extsum.report.tables.layouts import lay_out
from extsum.report.tables.markdown import markdown
from extsum.report.tables.probes import analyse_probes
from extsum.report.tables.published import beside_the_paper
from extsum.report.tables.results import Results
from extsum.study.comparison import HUMAN, read_comparisons

log = logging.getLogger(__name__)


def save_table(
    files: Sequence[Output], name: str, frame: pl.DataFrame, grids: Sequence[Grid], **facts: Any
) -> None:
    save_frame(files, frame, grids=[asdict(grid) for grid in grids], **facts)  # for the report
    write_text(files[2].path, markdown(grids))
    write_text(files[3].path, latex(grids, name))


def _read_cases(path: Path, further: Sequence[Path]) -> list[Case]:
    cases = read_table(path).to_pylist()
    for file in further:
        for column, values in read_table(file).to_pydict().items():
            add_values(cases, column, values)
    return cases


def table(
    *,
    scores: Mapping[str, Path],
    chance: Mapping[str, Path],
    marks: Mapping[str, Path],
    cases: Mapping[str, Mapping[str, Path]],
    further: Mapping[str, Sequence[Path]],
    probed_further: Mapping[str, Mapping[str, Sequence[Path]]],
    choices: Mapping[str, Mapping[str, Sequence[Path]]],
    files: list[Output],
    arms: Sequence[Mapping[str, Any]],
    probing: Mapping[str, Mapping[str, Any]],
    comparisons: Sequence[Any],
    experiment: str,
    layout: str,
    marks_follow: str,
    trials: int,
    level: float,
    margin: float,
) -> None:
    """`scores` and `further` are by the evaluations' labels, and the other mappings by corpus.

    `chance` has the scores of `random`, where a control must beat them.
    """
    compared = read_comparisons(comparisons)
    splits = {one.corpus: ScoredSplit.read(marks[one.corpus], one.split) for one in compared}
    rows = [
        row
        for one in compared
        for row in table_rows(
            one,
            scores,
            splits[one.corpus],
            trials,
            level,
            margin,
            chance.get(one.corpus) if one.target == HUMAN else None,
            further,
        )
    ]
    frame = pl.DataFrame(rows, ROWS).fill_nan(None)
    grids: list[Grid] = []
    if compared:
        results = Results(frame, compared, level, marks_follow)
        grids = lay_out(layout, results)
        if notes := results.length_notes():
            log.warning("%s", " ".join(notes))
            grids[0] = replace(grids[0], notes=grids[0].notes + notes)
        grids += beside_the_paper(results, splits)
    probed = {}
    for corpus, files_by_system in cases.items():
        plan = probing[corpus]
        count = len(files_by_system) * len(plan["probes"])
        values = probed_further[corpus]
        signatures = ChainMap(
            *(read_metadata(path)["signatures"] for paths in values.values() for path in paths)
        )
        columns = {MetricColumn(**one): signatures[one["name"]] for one in plan["further"]}
        testing = Testing(Rouge(**plan["rouge"]), level, margin, trials, count, further=columns)
        read = ((name, _read_cases(path, values[name])) for name, path in files_by_system.items())
        probed[corpus] = found = analyse_probes(
            read, plan["probes"], plan["metric"], testing, plan["trained"], corpus
        )
        # The comparison's own rows stand for the text as it is, where it has them.
        taken = set(frame.filter(corpus=corpus)["metric"])
        new = [row for row in found.rows if row["probe"] or row["metric"] not in taken]
        rows = [plan["columns"] | {"target": HUMAN} | row for row in new]
        frame = frame.vstack(pl.DataFrame(rows, ROWS).fill_nan(None))
    # Each corpus's main table comes before any curves.
    grids += [one.grids[0] for one in probed.values()]
    grids += [grid for one in probed.values() for grid in one.grids[1:]]
    chosen = {
        corpus: {label: read_choice(folds) for label, folds in by_label.items()}
        for corpus, by_label in choices.items()
    }
    save_table(
        files,
        experiment,
        with_arm_columns(frame, arms, chosen),
        grids + sweep_grids(chosen),
        probed={name: one.systems for name, one in probed.items()},
        choices=chosen,
        leading={name: plan["metric"] for name, plan in probing.items()}
        | {one.corpus: one.metric for one in compared},
    )
