"""The plots of sweeps, transfer and training sizes."""

from collections.abc import Iterator
from statistics import fmean

import polars as pl

from extsum.analysis.answers import Answer
from extsum.analysis.sweeps import GridPoint
from extsum.corpora.fold_view import training_sizes
from extsum.engine.typed import as_type
from extsum.io.storage import read_metadata
from extsum.report.evidence import Evidence
from extsum.report.figures import plots
from extsum.report.figures.plots import COLOURS, Panel, Plot, Point, Section
from extsum.study.contrast import Topic

FOLLOWING = {"follows_slot": "Follows slot", "follows_sentence": "Follows sentence"}


def arm_figures(evidence: Evidence, answer: Answer) -> Iterator[Plot]:
    for experiment in evidence.tables:
        yield from _sweep(evidence, experiment, answer.corpus)
        yield from _transfer(evidence, experiment, answer)
        yield from _sizes(evidence, experiment, answer.corpus)


def _sweep(evidence: Evidence, experiment: str, corpus: str) -> Iterator[Plot]:
    stored = read_metadata(evidence.paths.tables[experiment])["choices"].get(corpus, {})
    choices = as_type(dict[str, list[GridPoint]], stored)
    points = [
        Point(
            point.spelled_out() if len(choices) == 1 else f"{label}, point {point.number}",
            point.validation,
            colour=COLOURS[point.chosen > 0],
        )
        for label, choice in choices.items()
        for point in choice
        if point.validation is not None
    ]
    if points:
        caption = f"{experiment}: each point of the grid on validation. The chosen one is orange."
        yield Plot(
            Section.ARMS,
            f"sweep-{experiment}",
            caption,
            plots.intervals(points, "Validation ROUGE-2"),
        )


def _transfer(evidence: Evidence, experiment: str, answer: Answer) -> Iterator[Plot]:
    shown = [
        finding
        for finding in answer.judged
        if (finding.kind, finding.experiment) == (Topic.TRANSFER, experiment)
        and finding.verdict != "void"
    ]
    if shown:
        points = [Point(finding.tested[0], *finding.interval) for finding in shown]
        figure = plots.intervals(
            points, f"Change in {shown[0].metric_name}", evidence.criteria.margin
        )
        caption = f"{experiment}: trained elsewhere, minus trained on {answer.corpus}."
        yield Plot(Section.ARMS, f"transfer-{experiment}", caption, figure)


def _sizes(evidence: Evidence, experiment: str, corpus: str) -> Iterator[Plot]:
    rows = evidence.tables[experiment].filter(pl.col("train_corpus").is_not_null(), corpus=corpus)
    if not rows["train_size"].count():
        return
    sizes = {
        name: round(fmean(training_sizes(path))) for name, path in evidence.paths.facts.items()
    }
    whole = pl.col("train_corpus").replace_strict(sizes, return_dtype=pl.Int64)
    rows = rows.with_columns(pl.col("train_size").fill_null(whole))
    by_measure = {
        evidence.metric_name(comparison): rows.filter(
            pl.col("probe").is_null(), metric=comparison.metric, target=comparison.target
        )
        for comparison in evidence.comparisons_of(corpus)
        if comparison.experiment == experiment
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
        yield Plot(Section.ARMS, f"sizes-{experiment}", caption, plots.lines(panels))


def _lines(rows: pl.DataFrame, corpus: str) -> pl.DataFrame:
    """Under a sweep, only the tuned rows have all sizes."""
    rows = rows.drop_nulls("chosen") if rows["chosen"].count() else rows
    transferred = pl.format("{} from {}", "system", "train_corpus")
    name = pl.when(train_corpus=corpus).then("system").otherwise(transferred)
    return rows.sort("train_size").select(line=name, x="train_size", y="score")
