"""The plots of sweeps, transfer and training sizes."""

from collections.abc import Iterator

import polars as pl
from matplotlib.figure import Figure

from extsum.analysis.evidence import Evidence
from extsum.analysis.findings import Answer
from extsum.report.figures import plots
from extsum.report.figures.plots import COLOURS, Panel, Point
from extsum.report.tables.arms import spelled_out
from extsum.study.contrast import Topic

FOLLOWING = {"follows_slot": "Follows slot", "follows_sentence": "Follows sentence"}

Drawn = tuple[str, str, Figure]  # a name, a caption and the figure


def arm_figures(evidence: Evidence, answer: Answer) -> Iterator[Drawn]:
    for experiment in evidence.experiments:
        yield from _sweep(evidence, experiment, answer.corpus)
        yield from _transfer(evidence, experiment, answer)
        yield from _sizes(evidence, experiment, answer.corpus)


def _sweep(evidence: Evidence, experiment: str, corpus: str) -> Iterator[Drawn]:
    choices = evidence.choices(experiment, corpus)
    points = [
        Point(
            spelled_out(one["settings"]) if len(choices) == 1 else f"{label}, point {one['point']}",
            one["validation"],
            None,
            None,
            COLOURS[one["chosen"] > 0],
        )
        for label, choice in choices.items()
        for one in choice
    ]
    if points:
        caption = f"{experiment}: each point of the grid on validation. The chosen one is orange."
        yield f"sweep-{experiment}", caption, plots.intervals(points, "Validation ROUGE-2")


def _transfer(evidence: Evidence, experiment: str, answer: Answer) -> Iterator[Drawn]:
    shown = [
        one.measured
        for one in answer.findings
        if (one.measured.topic, one.measured.comparison.experiment) == (Topic.TRANSFER, experiment)
        and one.verdict != "void"
    ]
    if shown:
        points = [Point(one.tested[0], *one.gap[:3]) for one in shown]
        figure = plots.intervals(points, f"Change in {shown[0].metric}", evidence.margin)
        caption = f"{experiment}: trained elsewhere, minus trained on {answer.corpus}."
        yield f"transfer-{experiment}", caption, figure


def _sizes(evidence: Evidence, experiment: str, corpus: str) -> Iterator[Drawn]:
    rows = evidence.table(experiment).filter(pl.col("train_corpus").is_not_null(), corpus=corpus)
    if not rows["train_size"].count():
        return
    sizes = {name: evidence.training_size(name) for name in rows["train_corpus"].unique()}
    whole = pl.col("train_corpus").replace_strict(sizes, return_dtype=pl.Int64)
    rows = rows.with_columns(pl.col("train_size").fill_null(whole))
    by_measure = {
        evidence.metric_name(one): rows.filter(
            pl.col("probe").is_null(), metric=one.metric, target=one.target
        )
        for one in evidence.comparisons_of(corpus)
        if one.experiment == experiment
    }
    by_measure |= {
        title: rows.filter(metric=name).drop_nulls("score") for name, title in FOLLOWING.items()
    }
    panels = [
        Panel("Training documents", title, _lines(part, corpus))
        for title, part in by_measure.items()
        if len(part)
    ]
    if panels:
        caption = f"{experiment}: means over seeds, by the size of the training set."
        yield f"sizes-{experiment}", caption, plots.lines(panels)


def _lines(rows: pl.DataFrame, corpus: str) -> dict[str, tuple[list[float], list[float]]]:
    """Under a sweep, only the tuned rows have all sizes."""
    rows = rows.drop_nulls("chosen") if rows["chosen"].count() else rows
    groups = rows.sort("train_size").group_by("system", "train_corpus", maintain_order=True)
    return {
        f"{system}" + f" from {source}" * (source != corpus): (
            part["train_size"].to_list(),
            part["score"].to_list(),
        )
        for (system, source), part in groups
    }
