"""The tables of several systems' probes on one corpus."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from extsum.analysis.answers import TENTHS, ProbeSummary
from extsum.analysis.difference import Row
from extsum.analysis.metric_names import metric_name
from extsum.analysis.settings import ProbePlan
from extsum.metrics.interface import MetricColumn
from extsum.probes.edits import REPEAT
from extsum.probes.places import MIDDLE, PLACES
from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.optional_metrics import shown_value
from extsum.report.tables.results import VOID
from extsum.report.wording import rouge_in_words

DISTANCE = (
    "In percent. Distance: how far the sources must move on average to lie as the references' "
    "do, in hundredths of a document."
)


class ProbeColumn(NamedTuple):
    group: str
    heading: str
    probe: str | None
    metric: str
    value: str = "score"
    digits: int = 1
    is_lopsided: bool = False  # its interval is not centred on it


def probe_grids(
    rows: Sequence[Row], summaries: Sequence[ProbeSummary], plan: ProbePlan, level: float
) -> list[Grid]:
    """The main one comes first."""
    remarks = [summary.headline for summary in summaries]
    details = (_place_grid(rows), *_curve_grids(summaries), _optional_grid(rows, plan))
    grids = [replace(_main_grid(rows, plan, level), remarks=remarks)]
    grids += [replace(grid, is_detail=True) for grid in details if grid.rows]
    prefix = f"{plan.corpus}: " if plan.corpus else ""
    return [replace(grid, title=prefix + grid.title) for grid in grids]


def _signatures(rows: Sequence[Row], plan: ProbePlan) -> dict[str, str]:
    """Return those of the optional metrics."""
    names = {column.name for column in plan.optional}
    return {row["metric"]: row["signature"] for row in rows if row["metric"] in names}


def _cell(row: Row | None, column: ProbeColumn) -> Cell:
    if row is None or math.isnan(row[column.value]):
        return Cell("-", aside=VOID if row else "")
    low, high = row[f"{column.value}_low"], row[f"{column.value}_high"]
    sign = "+" if column.value == "difference" else ""
    aside = f"{low:z.0f} to {high:z.0f}" if column.is_lopsided else f"±{(high - low) / 2:.1f}"
    aside = "" if math.isnan(low) else aside
    text = f"{row[column.value]:{sign}z.{column.digits}f}"
    return Cell(text, aside=VOID if row.get("caveat") else aside)


def _main_grid(rows: Sequence[Row], plan: ProbePlan, level: float) -> Grid:
    optional, metric = _signatures(rows, plan), plan.metric
    signature = optional.get(metric) or plan.rouge.signature()
    found = {(row["system"], row["probe"], row["metric"]): row for row in rows}
    columns = [
        ProbeColumn("Follows", "position", "shuffle", "follows_slot", digits=0, is_lopsided=True),
        ProbeColumn(
            "Follows", "content", "shuffle", "follows_sentence", digits=0, is_lopsided=True
        ),
        ProbeColumn("", metric_name(metric, signature, True, plan.optional), None, metric),
        *(
            ProbeColumn("Change under", name, name, metric, "difference")
            for name in [*plan.probes, REPEAT]
        ),
    ]
    measured = {key[1:] for key in found}
    columns = [column for column in columns if (column.probe, column.metric) in measured]
    cells = [
        [
            Cell(name),
            *(_cell(found.get((name, column.probe, column.metric)), column) for column in columns),
        ]
        for name in plan.systems
    ]
    documents = max((row["documents"] for row in rows), default=0)
    seeds = max((row["seeds"] for row in rows), default=1)
    corrected = f"Those of following and of changes allow for {plan.comparisons} comparisons."
    following = (
        "Of 100 picks in shuffled documents, so many are decided by a sentence's position, and so "
        "many by its content. Lead has 100 and 0, and chance 0 and 0."
    )
    change = "A change is the score on edited documents minus that on the unedited ones."
    has_scores = any(column.metric == metric for column in columns)
    notes = [
        f"The figures are from {documents:,} documents.",
        *([following] if ("shuffle", "follows_slot") in measured else []),
        *([change] if has_scores else []),
        f"Brackets hold {100 * (1 - level):g}% intervals.",
        *([corrected] if plan.comparisons > 1 else []),
        *([f"Systems with seeds have up to {seeds}."] if seeds > 1 else []),
    ]
    if has_scores and metric not in optional:
        notes.append(f"R stands for {rouge_in_words(plan.rouge)}.")
    header = [("", "System"), *((column.group, column.heading) for column in columns)]
    return Grid("Position or content", header, cells, 1, notes, signatures=[signature])


def _optional_grid(rows: Sequence[Row], plan: ProbePlan) -> Grid:
    found = {(row["system"], row["probe"], row["metric"]): row for row in rows}

    def change(row: Row | None, column: MetricColumn) -> Cell:
        if row is None:
            return Cell("-")
        half = (row["difference_high"] - row["difference_low"]) / 2
        aside = "" if math.isnan(half) else f"±{shown_value(half, column)}"
        return Cell(
            shown_value(row["difference"], column, "+"), aside=VOID if row["caveat"] else aside
        )

    cells = [
        [
            *map(Cell, [system, column.title, shown_value(plain["score"], column)]),
            *(change(found.get((system, probe, column.name)), column) for probe in plan.probes),
        ]
        for system in dict.fromkeys(row["system"] for row in rows)
        for column in plan.optional
        if (plain := found.get((system, None, column.name)))
    ]
    header = [
        ("", "System"),
        ("", "Metric"),
        ("", "Score"),
        *(("Change under", probe) for probe in plan.probes),
    ]
    signatures = list(dict.fromkeys(_signatures(rows, plan).values()))
    return Grid("Further metrics under the probes", header, cells, 2, signatures=signatures)


def _place_grid(rows: Sequence[Row]) -> Grid:
    found = {(row["system"], row["metric"]): row for row in rows if row["probe"] == "shuffle"}
    columns = [
        ProbeColumn("Use of", place.removeprefix("the "), "shuffle", metric, "score", 0, True)
        for metric, place in PLACES.items()
    ]
    cells = [
        [Cell(name), *(_cell(found.get((name, column.metric)), column) for column in columns)]
        for name in dict.fromkeys(name for name, metric in found if metric in PLACES)
    ]
    header = [("", "System"), *((column.group, column.heading) for column in columns)]
    note = (
        "Picks in shuffled documents, in percent of what chance would put there. The middle is "
        f"from {MIDDLE[0]:.0%} to {MIDDLE[1]:.0%} of what a system reads."
    )
    return Grid("Which places a system favours", header, cells, 1, [note])


def _curve_grids(summaries: Sequence[ProbeSummary]) -> list[Grid]:
    def lines(curve: str, with_distance: bool = False) -> list[list[Cell]]:
        return [
            _line(summary.system, [*summary.curves[curve], *[summary.distance] * with_distance])
            for summary in summaries
            if any(value is not None for value in summary.curves[curve])
        ]

    header = [("", "System"), *(("Tenth", str(tenth)) for tenth in TENTHS)]
    slide = "One sentence's chance of being used, by its place"
    sources = lines("sources", with_distance=True)
    sources += [
        [Cell("(references)"), *line[1:], Cell("-")] for line in lines("reference_sources")[:1]
    ]
    return [
        Grid(slide, header, lines("used"), 1, ["In percent."]),
        Grid("Where summaries come from", [*header, ("", "Distance")], sources, 1, [DISTANCE]),
    ]


def _line(name: str, values: Sequence[float | None]) -> list[Cell]:
    return [Cell(name), *(Cell("-" if value is None else f"{value:.0f}") for value in values)]
