"""The table of the optional metrics."""

from collections.abc import Iterator

from extsum.metrics.interface import MetricColumn
from extsum.report.tables.grid import BOLD, DAGGER, Cell, Grid
from extsum.report.tables.results import VOID, Results
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.system import System


def shown_value(value: float, column: MetricColumn, sign: str = "") -> str:
    """A metric without a scale may have any size."""
    return f"{value:{sign}z.1f}" if column.scale or abs(value) >= 10 else f"{value:{sign}z.3g}"


def optional_grids(results: Results) -> Iterator[Grid]:
    for comparison in results.comparisons:
        if comparison.target == HUMAN and comparison.optional:
            yield _grid(results, comparison)


def _grid(results: Results, comparison: Comparison) -> Grid:
    def cell(system: System, column: MetricColumn) -> Cell:
        row = results.row(comparison.corpus, system, column.name, HUMAN)
        assert row
        text, aside = shown_value(row["score"], column), VOID if row["caveat"] else ""
        if results.controlled or not column.better:
            return Cell(text, dagger=results.differs(row), aside=aside)
        return Cell(text, results.among_best(row).bold, aside=aside)

    columns = comparison.optional
    rows: list[list[str | Cell]] = [
        [row.system.name, *(cell(row.system, column) for column in columns)]
        for row in comparison.evaluations
    ]
    marks = DAGGER
    if not results.controlled:
        marks = (
            f"{BOLD} Where neither way is better, the control of † is the best system by "
            f"{results.heading(comparison.corpus, short=False)}."
        )
    lower = [column.title for column in columns if column.better == "lower"]
    notes = [marks, *([f"Lower is better: {', '.join(lower)}."] if lower else [])]
    header = ["System", *(column.title for column in columns)]
    return Grid.of(f"{comparison.corpus}: optional metrics", header, rows, 1, notes)
