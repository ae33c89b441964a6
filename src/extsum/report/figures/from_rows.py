"""The plots that need only a table's rows, for the report and for `extsum.load`."""

from collections.abc import Iterator, Mapping, Sequence
from math import nan

import polars as pl
from matplotlib.figure import Figure

from extsum.probes.following import LINEAR
from extsum.probes.traits.table import TRAITS
from extsum.report.figures import plots
from extsum.report.figures.plots import COLOURS, Panel, Plot, Point, Section
from extsum.report.tables.traits import FAVOURS, RECALL, favoured, recalled

OF_SENTENCES = {"follows_slot": "Follows position", "follows_sentence": "Follows content"}
OF_PARTS = {"follows_part_slot": "Whole parts: order", "follows_part": "Whole parts: content"}
FOLLOWED = OF_SENTENCES | OF_PARTS
FOLLOWING_CAPTION = (
    "Of 100 picks in shuffled documents, how many position decides, and how many content. "
    "Chance is 0, and the lines are intervals."
)


def scores_figure(rows: pl.DataFrame, label: str, colours: Mapping[str, str]) -> Figure:
    """`rows` have one metric, and `colours` are by system."""
    values = rows["system", "score", "score_low", "score_high"].rows()
    points = [
        Point(name, score, low, high, colours.get(name, COLOURS[0]))
        for name, score, low, high in values
    ]
    return plots.intervals(points, label)


def trait_plots(rows: pl.DataFrame) -> Iterator[Plot]:
    """There are none unless `rows` have those measures."""
    found = rows.to_dicts()
    if series := favoured(found):
        names = [
            trait.name if any(own[n].low <= own[n].high for own in series.values())
            else f"{trait.name}\n(cannot be told)"
            for n, trait in enumerate(TRAITS)
        ]  # fmt: skip
        figure = plots.grouped(names, series, "Added chance of a pick, in % of the average")
        yield Plot(Section.TRAITS, "traits", f"{FAVOURS} The lines are intervals.", figure)
    if points := [(name, *at) for name, curve in recalled(found).items() for at in curve.items()]:
        frame = pl.DataFrame(points, ["line", "x", "y"], orient="row")
        panel = Panel("Tenth of the document", "Recall in %", frame)
        yield Plot(Section.TRAITS, "recall", RECALL, plots.lines([panel]))


def place_plots(rows: pl.DataFrame) -> Iterator[Plot]:
    """All systems share one plot, and its axis runs from 0 to 100."""

    def curves(start: str) -> pl.DataFrame:
        tenths = rows.filter(pl.col("metric").str.starts_with(f"{start}_in_tenth_"))
        tenth = pl.col("metric").str.extract(r"(\d+)$").cast(int)
        points = tenths.select(line="system", x=tenth, y="score").drop_nulls().drop_nans()
        return points.unique(["line", "x"], keep="first", maintain_order=True)

    if len(used := curves("used")):
        panel = Panel(
            "Place of the sentence, in tenths of the document", "Chance of being used, %", used, 100
        )
        caption = "One sentence is moved through its document. A flat line ignores its place."
        yield Plot(Section.PLACES, "slide", caption, plots.lines([panel]))
    if len(sources := curves("sources")):
        theirs = curves("reference_sources").with_columns(line=pl.lit("(references)"))
        sources = pl.concat([sources, theirs.unique("x", keep="first", maintain_order=True)])
        panel = Panel("Tenth of the document", "Share of the sources, %", sources, 100)
        caption = "Where in the unedited document a summary's sentences come from."
        yield Plot(Section.PLACES, "sources", caption, plots.lines([panel]))


def following_systems(rows: pl.DataFrame) -> list[str]:
    """Return those that have both measures of sentences, or one of whole parts."""
    rows = rows.drop_nulls("score").filter(pl.col("metric").is_in(["follows_sentence", *OF_PARTS]))
    return rows["system"].unique(maintain_order=True).to_list()


def following_figure(rows: pl.DataFrame, systems: Sequence[str]) -> Figure:
    """Of several rows for one system, the first counts."""

    def point(system: str, metric: str) -> Point:
        found = rows.filter(system=system, metric=metric)
        return Point(system, *(found["score", "score_low", "score_high"].rows() or [(nan,)])[0])

    pairs = (pair for pair in (OF_SENTENCES, OF_PARTS) if rows["metric"].is_in([*pair]).any())
    older = "" if LINEAR in rows["signature"] else "\n(older, squared measure)"
    return plots.following(
        {
            title + older: [point(system, metric) for system in systems]
            for pair in pairs
            for metric, title in pair.items()
        }
    )
