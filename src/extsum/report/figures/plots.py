"""The kinds of plot, drawn about one column of a paper wide."""

import io
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

WIDTH = 4.8  # inches
WIDEST_LINEAR = 800  # percent
# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
DASHES = ("-", "--", ":", "-.")
STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e5e5e5",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # many publishers refuse Type 3 fonts
    "svg.hashsalt": "extsum",  # else ids are random, and equal runs give unequal files
}


class ShownFigure(Figure):
    """A notebook shows it without pyplot."""

    def _repr_png_(self) -> bytes:
        with plot_style():
            self.savefig(picture := io.BytesIO(), format="png", dpi=120)
        return picture.getvalue()


def plot_style() -> AbstractContextManager[None]:
    """Whatever the user's matplotlibrc says."""
    return matplotlib.style.context(["default", STYLE])


class Section(StrEnum):
    """Of the report's plots, in their order."""

    ANSWER = "Position or content?"
    PLACES = "Where in a document systems pick"
    TRAITS = "What systems favour, and what they lose"
    EFFECTS = "Ablation and shuffle"
    SCORES = "Scores"
    ARMS = "Sweeps, transfer and sizes"
    PICKS = "What systems pick"
    CURVES = "Learning curves"
    ORACLES = "Oracles and lengths"


class Plot(NamedTuple):
    section: Section
    name: str
    caption: str
    figure: Figure


class Point(NamedTuple):
    name: str
    value: float
    low: float | None = None
    high: float | None = None
    colour: str = COLOURS[0]


class Panel(NamedTuple):
    x_label: str
    y_label: str
    points: pl.DataFrame  # the columns `line`, `x` and `y`
    top: float | None = None  # of an axis from 0, if it is not to fit the points


def _figure(height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = ShownFigure(figsize=(WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(panels, squeeze=False)[:, 0])


def _short(name: str) -> str:
    """A long name would leave no room for the plot."""
    return name if len(name) <= 32 else f"{name[:15]}…{name[-16:]}"


def intervals(points: Sequence[Point], label: str, margin: float = 0) -> Figure:
    """With a `margin`, the values are differences. Without one, they are scores."""
    figure, (axes,) = _figure(0.65 + 0.21 * len(points))
    names, values, lows, highs, colours = zip(*points, strict=True)
    rows = np.arange(len(points))
    if margin:
        axes.axvspan(-margin, margin, color="#e8e8e8", linewidth=0)
        axes.axvline(0, color="#555555", linewidth=0.8)
    axes.hlines(rows, np.array(lows, float), np.array(highs, float), colors=colours)
    axes.scatter(values, rows, s=18, c=colours, zorder=3)
    axes.set_yticks(rows, map(_short, names))
    axes.set(xlabel=label, ylim=(len(points) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    if not margin and min(values) >= 0:  # a wide interval may reach below the lowest score
        axes.set_xlim(left=max(axes.get_xlim()[0], 0))
    axes.grid(axis="x")
    return figure


def following(measures: Mapping[str, Sequence[Point]]) -> Figure:
    """Draw bars from 0 to 100 for each measure, two panels in a row. All have the same systems."""
    names = [point.name for point in next(iter(measures.values()))]
    pairs = len(measures) // 2
    figure = ShownFigure(figsize=(WIDTH, pairs * (0.65 + 0.24 * len(names))), layout="constrained")
    panels = figure.subplots(pairs, 2, sharey=True).ravel()
    for axes, colour, (title, points) in zip(
        panels, COLOURS[1::-1] * pairs, measures.items(), strict=True
    ):
        values, lows, highs = np.clip(np.array([point[1:4] for point in points], float).T, 0, 100)
        rows = np.arange(len(points))
        axes.barh(rows, values, 0.62, color=colour, alpha=0.75)
        axes.hlines(rows, lows, highs, colors="#222222", linewidth=1.2)
        axes.set(xlim=(0, 100), xticks=(0, 50, 100), ylim=(len(points) - 0.5, -0.5))
        axes.set_title(title, fontsize=10, fontweight="bold", color=colour)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[0].set_yticks(range(len(names)), map(_short, names))
    return figure


def grouped(groups: Sequence[str], series: Mapping[str, Sequence[Any]], label: str) -> Figure:
    """Each series has an estimate and its bounds for each group. Its look is as in `lines`."""
    legend = 0.18 * -(-len(series) // 2)
    figure, (axes,) = _figure(0.6 + len(groups) * (0.14 + 0.075 * len(series)) + legend)
    axes.axvline(0, color="#555555", linewidth=0.8)
    handles = []
    for number, (name, figures) in enumerate(series.items()):
        values, lows, highs = np.array(figures, float).T
        rows = np.arange(len(groups)) + 0.75 * ((number + 0.5) / len(series) - 0.5)
        shape, colour = divmod(number, len(COLOURS))
        look: Any = {"color": COLOURS[colour], "marker": "os^v"[shape % 4]}
        if name.startswith("("):  # it is no system
            look = {"color": "black", "marker": "D"}
        axes.hlines(rows, lows, highs, colors=look["color"], linewidth=1.2)
        handles.append(axes.scatter(values, rows, s=14, zorder=3, **look))
    if max(map(abs, axes.get_xlim())) > WIDEST_LINEAR:  # one group would flatten the others
        axes.set_xscale("symlog", linthresh=100)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.autoscale(axis="x")
        label += "\n(logarithmic beyond ±100)"
    axes.set_yticks(range(len(groups)), groups)
    axes.set_yticks(np.arange(len(groups) - 1) + 0.5, minor=True)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(axis="y", which="minor")
    axes.set(xlabel=label, ylim=(len(groups) - 0.5, -0.5))
    figure.legend(handles, map(_short, series), loc="outside lower center", ncols=2)
    return figure


def lines(panels: Sequence[Panel]) -> Figure:
    """A name keeps its look in every panel. A panel without points is left out."""
    panels = [panel for panel in panels if len(panel.points)]
    names = list(dict.fromkeys(name for panel in panels for name in panel.points["line"]))
    legend = 0.18 * -(-len(names) // 2) if len(names) > 1 or names[0] else 0
    figure, all_axes = _figure(0.6 + 1.6 * len(panels) + legend, len(panels))
    handles = {}
    for axes, panel in zip(all_axes, panels, strict=True):
        for (name,), line in panel.points.group_by("line", maintain_order=True):
            dash, colour = divmod(names.index(name), len(COLOURS))
            (handles[name],) = axes.plot(
                *line.sort("x", maintain_order=True)["x", "y"],
                color=COLOURS[colour],
                linestyle=DASHES[dash % len(DASHES)],
                linewidth=1.2,
                marker="." if len(line) <= 20 else "",
            )
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        if (panel.points["y"] >= 0).all():  # such as shares
            axes.set_ylim(bottom=max(axes.get_ylim()[0], 0))
        if panel.top:
            axes.set(
                ylim=(-0.02 * panel.top, 1.02 * panel.top), yticks=np.linspace(0, panel.top, 5)
            )
        axes.grid(axis="y")
    if legend:
        figure.legend(handles.values(), map(_short, handles), loc="outside lower center", ncols=2)
    return figure


def heatmap(
    values: np.ndarray, rows: Sequence[str], label: str, columns: Sequence[str] = (), step: int = 1
) -> Figure:
    """Without `columns`, each column is `step` positions."""
    figure, (axes,) = _figure((1.9 if columns else 0.9) + 0.17 * len(rows))
    right = values.shape[1] * step
    image = axes.imshow(
        values,
        cmap="Blues",
        norm=PowerNorm(1 if columns else 0.5, vmin=0),  # or Lead's peak would wash out the rest
        aspect="auto",
        interpolation="none",
        extent=(0.5, right + 0.5, len(rows) - 0.5, -0.5),
    )
    axes.set_yticks(range(len(rows)), map(_short, rows), fontsize=8)
    if columns:
        axes.set_facecolor("#cccccc")  # a system beside itself
        axes.set_xticks(range(1, right + 1), map(_short, columns), rotation=90, fontsize=8)
    else:
        axes.set_xlabel("Position of the sentence")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    figure.colorbar(image, label=label, ticks=MaxNLocator(4), aspect=10 + len(rows))
    return figure


def files_of(figure: Figure, name: str) -> dict[str, bytes]:
    """Return it as SVG and PDF, without dates, by the files' names."""
    figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    figure.set_layout_engine(None)  # laying it out again would double the time
    figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return {f"{name}.svg": svg.getvalue(), f"{name}.pdf": pdf.getvalue()}
