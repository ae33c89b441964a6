"""The tables of several systems' probes on one corpus."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from extsum.analysis.answers import TENTHS, ProbeSummary
from extsum.analysis.difference import Interval, Row
from extsum.analysis.metric_names import metric_name
from extsum.analysis.settings import ProbePlan
from extsum.probes import SHUFFLE_PARTS
from extsum.probes.edits import REPEAT
from extsum.probes.followed import FOLLOWED, is_of_a_curve
from extsum.probes.places import MIDDLE, PLACES
from extsum.probes.whole_parts import PART_PLACES
from extsum.report.tables.grid import DAGGER, Cell, Grid, Heading
from extsum.report.tables.optional_metrics import shown_value
from extsum.report.tables.results import VOID
from extsum.report.tables.traits import trait_grids
from extsum.report.wording import meaning_of, rouge_in_words
from extsum.wording import listed

CHANGE = "Change under"
DISTANCE = (
    "In percent. Distance: how far the sources must move on average to lie as the references' "
    "do, in hundredths of a document."
)
Rows = Mapping[tuple[str, str | None, str], Row]  # by system, probe and metric


class ProbeColumn(NamedTuple):
    heading: tuple[str, str]
    probe: str | None
    metric: str
    shown: Callable[[Row], Cell]


def probe_grids(
    rows: Sequence[Row], summaries: Sequence[ProbeSummary], plan: ProbePlan, level: float
) -> list[Grid]:
    """The main one comes first."""
    remarks = [summary.headline for summary in summaries]
    found = {(row["system"], row["probe"], row["metric"]): row for row in rows}
    plan = plan.where(any(row["probe"] == SHUFFLE_PARTS for row in rows))
    traits = trait_grids(rows, level)
    main, *details = [*traits, _control_grid(found)]
    if plan.measures_probes:
        main = _main_grid(found, plan, level)
        details = [_control_grid(found), _place_grid(found), _part_grid(found)]
        details += [*_curve_grids(summaries), *traits, _optional_grid(found, plan)]
    grids = [replace(main, remarks=remarks)]
    grids += [replace(grid, is_detail=True) for grid in details if grid.rows]
    prefix = f"{plan.corpus}: " if plan.corpus else ""
    return [replace(grid, title=prefix + grid.title) for grid in grids]


def _signatures(rows: Rows, plan: ProbePlan) -> dict[str, str]:
    """Return those of the optional metrics."""
    names = {column.name for column in plan.optional}
    return {row["metric"]: row["signature"] for row in rows.values() if row["metric"] in names}


def _share(row: Row) -> Cell:
    """Its interval is not centred on it."""
    share = Interval.of(row)
    if math.isnan(share.estimate):
        return Cell("-", aside=VOID)
    return Cell(
        f"{share.estimate:z.0f}", aside="" if math.isnan(share.low) else share.bounds("z.0f")
    )


def _points(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.1f}"


def _mean(row: Row, column: str = "score", form: Callable[..., str] = _points) -> Cell:
    estimate, low, high = Interval.of(row, column)
    aside = "" if math.isnan(low) else f"±{form((high - low) / 2)}"
    if aside and not math.isclose(high - estimate, estimate - low, abs_tol=1e-6):
        aside = f"{form(low)} to {form(high)}"  # the metric's range has cut it
    text = form(estimate, sign="+" if column == "difference" else "")
    return Cell(text, aside=VOID if row["caveat"] else aside)


def _cells(rows: Rows, system: str, columns: Sequence[ProbeColumn]) -> Iterator[str | Cell]:
    for column in columns:
        row = rows.get((system, column.probe, column.metric))
        yield column.shown(row) if row else "-"


def _changes(probes: Sequence[str], metric: str, form: Callable[..., str]) -> list[ProbeColumn]:
    change = partial(_mean, column="difference", form=form)
    return [ProbeColumn((CHANGE, probe), probe, metric, change) for probe in probes]


def _main_grid(rows: Rows, plan: ProbePlan, level: float) -> Grid:
    optional, metric = _signatures(rows, plan), plan.metric
    signature = optional.get(metric) or plan.rouge.signature()
    columns = [
        ProbeColumn(("Follows", "position"), "shuffle", "follows_slot", _share),
        ProbeColumn(("Follows", "content"), "shuffle", "follows_sentence", _share),
        ProbeColumn(("Whole parts", "order"), SHUFFLE_PARTS, "follows_part_slot", _share),
        ProbeColumn(("Whole parts", "content"), SHUFFLE_PARTS, "follows_part", _share),
        ProbeColumn(("", metric_name(metric, signature, True, plan.optional)), None, metric, _mean),
        *_changes([*plan.probes, REPEAT], metric, _points),
    ]
    measured = {key[1:] for key in rows}
    columns = [column for column in columns if (column.probe, column.metric) in measured]
    cells = [[name, *_cells(rows, name, columns)] for name in plan.systems]
    documents = max((row["documents"] for row in rows.values()), default=0)
    seeds = max((row["seeds"] for row in rows.values()), default=1)
    corrected = f"Those of following and of changes allow for {plan.comparisons} comparisons."
    following = (
        "Of 100 picks in shuffled documents, so many are decided by a sentence's position, and so "
        "many by its content. Lead has 100 and 0, and chance 0 and 0."
    )
    of_parts = (
        "Of 100 picks among whole parts in a random order, so many are decided by that order, and "
        "so many by what a part holds."
    )
    change = "A change is the score on edited documents minus that on the unedited ones."
    has_scores = any(column.metric == metric for column in columns)
    notes = [
        f"The figures are from {documents:,} documents.",
        *([following] if ("shuffle", "follows_slot") in measured else []),
        *([of_parts] if (SHUFFLE_PARTS, "follows_part_slot") in measured else []),
        *([change, *_meanings(columns)] if has_scores else []),
        *_left_out(row for row in rows.values() if row["control"] == row["system"]),
        f"Brackets hold {100 * (1 - level):g}% intervals.",
        *([corrected] if plan.comparisons > 1 else []),
        *([f"Systems with seeds have up to {seeds}."] if seeds > 1 else []),
    ]
    if has_scores and metric not in optional:
        notes.append(f"R stands for {rouge_in_words(plan.rouge)}.")
    header: list[Heading] = ["System", *(column.heading for column in columns)]
    return replace(Grid.of("Position or content", header, cells, 1, notes), signatures=[signature])


def _meanings(columns: Sequence[ProbeColumn]) -> list[str]:
    probes = (column.probe for column in columns if column.heading[0] == CHANGE)
    said = [f"{probe} {meaning_of(probe)}" for probe in probes if probe and meaning_of(probe)]
    return [f"Of the edits, {'; '.join(said)}."] if said else []


def _optional_grid(rows: Rows, plan: ProbePlan) -> Grid:
    cells = []
    for system, column in product(plan.systems, plan.optional):
        if plain := rows.get((system, None, column.name)):
            form = partial(shown_value, column=column)
            changes = _cells(rows, system, _changes(plan.probes, column.name, form))
            cells.append([system, column.title, form(plain["score"]), *changes])
    header: list[Heading] = [
        "System",
        "Metric",
        "Score",
        *((CHANGE, probe) for probe in plan.probes),
    ]
    grid = Grid.of("Optional metrics under the probes", header, cells, 2)
    return replace(grid, signatures=list(dict.fromkeys(_signatures(rows, plan).values())))


def _control_grid(rows: Rows) -> Grid:
    """It has the measures behind findings, and the others in which a system differs."""
    compared = [row for row in rows.values() if row["control"] not in (None, row["system"])]
    cells = [
        [row["system"], row["control"], row["metric"], row["probe"] or "-", _difference(row)]
        for row in sorted(compared, key=lambda row: row["metric"] not in FOLLOWED)
        if row["metric"] in FOLLOWED or (row["differs"] and not is_of_a_curve(row["metric"]))
    ]
    header: list[Heading] = ["System", "Control", "Measure", "Probe", "Difference"]
    note = "The system's measure minus its control's, on the same documents and edits."
    resting = defaultdict(list)
    for row in (row for row in compared if row["metric"] in FOLLOWED and row["left_out"]):
        resting[row["left_out"]].append(row["metric"])
    notes = [note, *(f"{listed(names)}: {text}" for text, names in resting.items()), DAGGER]
    return replace(Grid.of("Which system is less biased", header, cells, 4, notes), leading=[2, 4])


def _left_out(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(row["left_out"] for row in rows if row["left_out"]))


def _difference(row: Row) -> Cell:
    if row["caveat"]:
        return Cell("-", aside=VOID)
    change = Interval.of(row, "difference")
    return Cell(f"{change.estimate:+z.0f}", dagger=row["differs"], aside=change.bounds("+z.0f"))


def _place_grid(rows: Rows) -> Grid:
    columns = [
        ProbeColumn(("Use of", place.removeprefix("the ")), "shuffle", metric, _share)
        for metric, place in PLACES.items()
    ]
    systems = (name for name, probe, metric in rows if probe == "shuffle" and metric in PLACES)
    cells = [[name, *_cells(rows, name, columns)] for name in dict.fromkeys(systems)]
    header: list[Heading] = ["System", *(column.heading for column in columns)]
    note = (
        "Picks in shuffled documents, in percent of what chance would put there. The middle is "
        f"from {MIDDLE[0]:.0%} to {MIDDLE[1]:.0%} of what a system reads."
    )
    return Grid.of("Which places a system favours", header, cells, 1, [note])


def _part_grid(rows: Rows) -> Grid:
    headings = {metric: ("Use of", place) for metric, place in PART_PLACES.items()}
    keys = [key for key in rows if key[1] == SHUFFLE_PARTS and key[2] in headings]
    columns = [
        ProbeColumn(heading, SHUFFLE_PARTS, metric, _share)
        for metric, heading in headings.items()
        if any(key[2] == metric for key in keys)
    ]
    cells = [[name, *_cells(rows, name, columns)] for name in dict.fromkeys(key[0] for key in keys)]
    header: list[Heading] = ["System", *(column.heading for column in columns)]
    note = (
        "Picks among whole parts in a random order, in percent of what chance would put there. "
        "Only parts that a system read to their end count."
    )
    return Grid.of("Which parts a system favours", header, cells, 1, [note])


def _curve_grids(summaries: Sequence[ProbeSummary]) -> list[Grid]:
    def lines(curve: str, with_distance: bool = False) -> list[list[str]]:
        return [
            _line(summary.system, [*summary.curves[curve], *[summary.distance] * with_distance])
            for summary in summaries
            if any(value is not None for value in summary.curves[curve])
        ]

    header: list[Heading] = ["System", *(("Tenth", str(tenth)) for tenth in TENTHS)]
    slide = "One sentence's chance of being used, by its place"
    sources = lines("sources", with_distance=True)
    sources += [["(references)", *line[1:], "-"] for line in lines("reference_sources")[:1]]
    return [
        Grid.of(slide, header, lines("used"), 1, ["In percent."]),
        Grid.of("Where summaries come from", [*header, "Distance"], sources, 1, [DISTANCE]),
    ]


def _line(name: str, values: Sequence[float | None]) -> list[str]:
    return [name, *("-" if value is None else f"{value:.0f}" for value in values)]
