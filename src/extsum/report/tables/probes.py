"""The probes of several systems on one corpus: their rows, findings and tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from extsum.metrics.interface import MetricColumn
from extsum.probes.cases import Case
from extsum.probes.edits import REPEAT
from extsum.probes.findings import SystemFindings
from extsum.probes.measures import TENTHS, measure_system
from extsum.probes.places import MIDDLE, PLACES
from extsum.probes.reading import Reading
from extsum.probes.tally import Row, Testing
from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.optional_metrics import shown_value
from extsum.report.tables.results import VOID, metric_name
from extsum.report.wording import rouge_in_words

CURVES = ("used", "sources", "reference_sources")
DISTANCE = (
    "In percent. Distance: how far the sources must move on average to lie as the references' "
    "do, in hundredths of a document."
)


@dataclass(frozen=True)
class Probed:
    rows: list[Row]
    systems: list[dict[str, Any]]  # each one's headline, notes, findings and curves
    grids: list[Grid]  # the main one first


class ProbeColumn(NamedTuple):
    group: str
    heading: str
    probe: str | None
    metric: str
    value: str = "score"
    digits: int = 1
    is_lopsided: bool = False  # its interval is not centred on it


def analyse_probes(
    cases: Iterable[tuple[str, Sequence[Case]]],
    probes: Sequence[str],
    metric: str,
    testing: Testing,
    trained: Mapping[str, int] | None = None,
    corpus: str = "",
) -> Probed:
    """`cases` come with each system's name. `trained` has each model's number of folds, or 0."""
    trained = trained or {}
    in_words = metric_name(metric, testing.rouge.signature(), further=list(testing.further))
    rows, systems = list[Row](), list[dict[str, Any]]()
    for name, its_cases in cases:
        its_testing = replace(testing, trained=name in trained, folds=trained.get(name, 0))
        found, facts = measure_system(name, its_cases, probes, its_testing)
        rows += found
        reading = Reading(name, found, facts)
        described = SystemFindings(reading, metric, in_words, testing.margin).described()
        scores = {row["metric"]: float(row["score"]) for row in found}
        curves = {one: [scores.get(f"{one}_in_tenth_{n}") for n in TENTHS] for one in CURVES}
        systems.append(described | {"curves": curves, "distance": scores.get("position_distance")})
    main = _main_grid(rows, [one["system"] for one in systems], probes, metric, testing)
    grids = [replace(main, remarks=[one["headline"] for one in systems])]
    grids += [
        replace(grid, is_detail=True)
        for grid in (
            _place_grid(rows),
            *_curve_grids(systems),
            _further_grid(rows, probes, testing),
        )
        if grid.rows
    ]
    prefix = f"{corpus}: " if corpus else ""
    return Probed(rows, systems, [replace(grid, title=prefix + grid.title) for grid in grids])


def _cell(row: Row | None, column: ProbeColumn) -> Cell:
    if row is None or math.isnan(row[column.value]):
        return Cell("-", aside=VOID if row else "")
    low, high = row[f"{column.value}_low"], row[f"{column.value}_high"]
    sign = "+" if column.value == "difference" else ""
    aside = f"{low:z.0f} to {high:z.0f}" if column.is_lopsided else f"±{(high - low) / 2:.1f}"
    aside = "" if math.isnan(low) else aside
    text = f"{row[column.value]:{sign}z.{column.digits}f}"
    return Cell(text, aside=VOID if row.get("caveat") else aside)


def _main_grid(
    rows: Sequence[Row], names: Sequence[str], probes: Sequence[str], metric: str, testing: Testing
) -> Grid:
    further = {column.name: signature for column, signature in testing.further.items()}
    signature = further.get(metric) or testing.rouge.signature()
    found = {(row["system"], row["probe"], row["metric"]): row for row in rows}
    columns = [
        ProbeColumn("Follows", "position", "shuffle", "follows_slot", digits=0, is_lopsided=True),
        ProbeColumn(
            "Follows", "content", "shuffle", "follows_sentence", digits=0, is_lopsided=True
        ),
        ProbeColumn("", metric_name(metric, signature, True, list(testing.further)), None, metric),
        *(ProbeColumn("Change under", one, one, metric, "difference") for one in [*probes, REPEAT]),
    ]
    measured = {key[1:] for key in found}
    columns = [one for one in columns if (one.probe, one.metric) in measured]
    cells = [
        [Cell(name), *(_cell(found.get((name, one.probe, one.metric)), one) for one in columns)]
        for name in names
    ]
    documents = max((row["documents"] for row in rows), default=0)
    seeds = max((row["seeds"] for row in rows), default=1)
    corrected = f"Those of following and of changes allow for {testing.comparisons} comparisons."
    following = (
        "Of 100 picks in shuffled documents, so many are decided by a sentence's position, and so "
        "many by its content. Lead has 100 and 0, and chance 0 and 0."
    )
    change = "A change is the score on edited documents minus that on the unedited ones."
    has_scores = any(one.metric == metric for one in columns)
    notes = [
        f"The figures are from {documents:,} documents.",
        *([following] if ("shuffle", "follows_slot") in measured else []),
        *([change] if has_scores else []),
        f"Brackets hold {100 * (1 - testing.level):g}% intervals.",
        *([corrected] if testing.comparisons > 1 else []),
        *([f"Systems with seeds have up to {seeds}."] if seeds > 1 else []),
    ]
    if has_scores and metric not in further:
        notes.append(f"R stands for {rouge_in_words(testing.rouge)}.")
    header = [("", "System"), *((one.group, one.heading) for one in columns)]
    return Grid("Position or content", header, cells, 1, notes, signatures=[signature])


def _further_grid(rows: Sequence[Row], probes: Sequence[str], testing: Testing) -> Grid:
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
            *(change(found.get((system, probe, column.name)), column) for probe in probes),
        ]
        for system in dict.fromkeys(row["system"] for row in rows)
        for column in testing.further
        if (plain := found.get((system, None, column.name)))
    ]
    header = [
        ("", "System"),
        ("", "Metric"),
        ("", "Score"),
        *(("Change under", one) for one in probes),
    ]
    signatures = list(dict.fromkeys(testing.further.values()))
    return Grid("Further metrics under the probes", header, cells, 2, signatures=signatures)


def _place_grid(rows: Sequence[Row]) -> Grid:
    found = {(row["system"], row["metric"]): row for row in rows if row["probe"] == "shuffle"}
    columns = [
        ProbeColumn("Use of", place.removeprefix("the "), "shuffle", metric, "score", 0, True)
        for metric, place in PLACES.items()
    ]
    cells = [
        [Cell(name), *(_cell(found.get((name, one.metric)), one) for one in columns)]
        for name in dict.fromkeys(name for name, metric in found if metric in PLACES)
    ]
    header = [("", "System"), *((one.group, one.heading) for one in columns)]
    note = (
        "Picks in shuffled documents, in percent of what chance would put there. The middle is "
        f"from {MIDDLE[0]:.0%} to {MIDDLE[1]:.0%} of what a system reads."
    )
    return Grid("Which places a system favours", header, cells, 1, [note])


def _curve_grids(systems: Sequence[Mapping[str, Any]]) -> list[Grid]:
    def lines(curve: str, *more: str) -> list[list[Cell]]:
        return [
            _line(one["system"], [*one["curves"][curve], *(one[key] for key in more)])
            for one in systems
            if any(value is not None for value in one["curves"][curve])
        ]

    header = [("", "System"), *(("Tenth", str(tenth)) for tenth in TENTHS)]
    slide = "One sentence's chance of being used, by its place"
    sources = lines("sources", "distance")
    sources += [[Cell("(references)"), *one[1:], Cell("-")] for one in lines(CURVES[2])[:1]]
    return [
        Grid(slide, header, lines("used"), 1, ["In percent."]),
        Grid("Where summaries come from", [*header, ("", "Distance")], sources, 1, [DISTANCE]),
    ]


def _line(name: str, values: Sequence[float | None]) -> list[Cell]:
    return [Cell(name), *(Cell("-" if value is None else f"{value:.0f}") for value in values)]
