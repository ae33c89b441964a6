"""Which plots a study's results allow, with their captions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from extsum.analysis.answers import Answer, some_models
from extsum.report.evidence import Evidence
from extsum.report.figures import plots
from extsum.report.figures.arms import arm_figures
from extsum.report.figures.from_rows import (
    FOLLOWING_CAPTION,
    following_figure,
    following_systems,
    place_plots,
    scores_figure,
    trait_plots,
)
from extsum.report.figures.plots import COLOURS, Panel, Plot, Point, Section
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.contrast import POSITION_OR_CONTENT, Topic
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind

MOST_SYSTEMS = 16  # in the plot of overlap
MOST_ANSWERED = 8  # systems in the picture that opens the report
MOST_COLUMNS = 40  # in the plot of positions
KINDS = {Kind.MODEL: COLOURS[0], Kind.BASELINE: COLOURS[-1], Kind.ORACLE: COLOURS[2]}
CURVE_LABELS = {
    "validation": "Validation ROUGE-2",
    "loss": "Training loss",
    "stopped": "Share of early stops",
}


def figures(evidence: Evidence, answer: Answer) -> Iterator[Plot]:
    corpus, margin = answer.corpus, evidence.criteria.margin
    comparisons = evidence.comparisons_of(corpus)
    scores = (_scores(evidence, comparison) for comparison in comparisons)
    tables = [table.filter(corpus=corpus) for table in evidence.tables.values()]
    rows = pl.concat(tables, how="diagonal_relaxed").with_columns(system="label")
    leading = chain(_following(rows, answer), trait_plots(rows), _effects(answer, margin), scores)
    for number, plot in enumerate(leading):  # the first opens the report
        yield plot if number else plot._replace(section=Section.ANSWER)
    yield from place_plots(rows)
    for comparison in comparisons:
        yield from _curves(evidence, comparison)
    yield from arm_figures(evidence, answer)
    for split in dict.fromkeys(comparison.split for comparison in comparisons):
        yield from _positions(evidence, corpus, split)
        yield from _overlap(evidence, corpus, split)
        yield from _oracles(evidence, corpus, split)
    yield from _lengths(evidence, corpus)


def _following(rows: pl.DataFrame, answer: Answer) -> Iterator[Plot]:
    measured = following_systems(rows)
    probed = dict.fromkeys(summary.system for summary in answer.probed)
    if names := [name for name in probed if name in measured]:
        caption = FOLLOWING_CAPTION
        if len(names) > MOST_ANSWERED:
            caption += f" The tables have all {len(names)} systems."
        yield Plot(
            Section.ANSWER, "following", caption, following_figure(rows, names[:MOST_ANSWERED])
        )


def _scores(evidence: Evidence, comparison: Comparison) -> Plot:
    systems = (row.system for row in comparison.evaluations)
    colours = {system.name: KINDS.get(system.kind, COLOURS[1]) for system in systems}
    against = "" if comparison.target == HUMAN else " against the oracle's extract"
    caption = (
        f"{comparison.experiment}: mean scores{against}, with {evidence.criteria.coverage} "
        "intervals. Systems share documents, so two can differ though their intervals overlap."
    )
    figure = scores_figure(evidence.rows(comparison), evidence.metric_name(comparison), colours)
    return Plot(Section.SCORES, f"scores-{comparison.experiment}", caption, figure)


def _effects(answer: Answer, margin: float) -> Iterator[Plot]:
    by_metric = defaultdict(list)
    for finding in answer.judged:
        if finding.difference and finding.kind in POSITION_OR_CONTENT and finding.verdict != "void":
            by_metric[finding.difference.metric.name].append(finding)
    for metric, shown in by_metric.items():
        points = [
            Point(some_models(found.tested), *found.interval, COLOURS[found.kind == Topic.SHUFFLE])
            for found in shown
        ]
        caption = f"Each variant minus its control. The band is the margin of ±{margin:g}."
        figure = plots.intervals(points, f"Change in {shown[0].metric_name}", margin)
        yield Plot(Section.EFFECTS, f"effects-{metric}", caption, figure)


def _labels(names: Sequence[str], evaluations: Mapping[str, Evaluation]) -> tuple[list[str], str]:
    """Return the names for an axis, which has no room for a task's, and a note for the caption."""
    starred = {name: f"{row.system.name}*" for name, row in evaluations.items() if row.task}
    note = " *Under an experiment's own budget." if starred.keys() & names else ""
    return [starred.get(name, name) for name in names], note


def _rarity(evaluation: Evaluation | None) -> tuple[bool, ...]:
    """Sorts the usual systems first, for a plot that cannot show all."""
    if evaluation is None:
        return ()
    system = evaluation.system
    is_search = system.kind == Kind.ORACLE and bool(system.method)
    return bool(evaluation.task), is_search, system.has_endings


def _positions(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    picks = evidence.analyses.of("positions", corpus, split=split)
    labels = evidence.analyses.of("label_positions", corpus, split=split)
    if not len(picks):
        return
    rows = {"(labels)": labels} if len(labels) else {}
    rows |= {str(name): part for (name,), part in picks.group_by("system", maintain_order=True)}
    # One very long document would squeeze all the others into a corner.
    mass = np.bincount(picks["position"], picks["share"]).cumsum()
    last = int(np.searchsorted(mass, 0.99 * mass[-1]))
    step = -(-last // MOST_COLUMNS)
    columns = -(-last // step)
    values = [
        100 * np.bincount((part["position"] - 1) // step, part["share"], columns)[:columns]
        for part in rows.values()
    ]
    names, note = _labels(list(rows), evidence.evaluations_of(corpus, split))
    figure = plots.heatmap(np.array(values), names, "% of picks", step=step)
    caption = f"Where picks and labels lie in the split {split}, up to the 99th percentile."
    yield Plot(Section.PICKS, f"positions-{split}", caption + note, figure)


def _overlap(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    frame = evidence.analyses.of("overlap", corpus, split=split)
    if not len(frame):
        return
    names = frame["system"].unique(maintain_order=True).to_list()
    evaluations = evidence.evaluations_of(corpus, split)
    plain_first = sorted(names, key=lambda name: _rarity(evaluations.get(name)))
    shown = [name for name in names if name in plain_first[:MOST_SYSTEMS]]
    shares = {
        (name, other): share for name, other, share in frame["system", "other", "share"].rows()
    }
    values = [[100 * shares.get((name, other), np.nan) for other in shown] for name in shown]
    labels, note = _labels(shown, evaluations)
    caption = "The share of a row's picks that the column's system also picks."
    if len(shown) < len(names):
        caption += f" All {len(names)} systems are in analyses/overlap.csv."
    figure = plots.heatmap(np.array(values), labels, "% shared", labels)
    yield Plot(Section.PICKS, f"overlap-{split}", caption + note, figure)


def _mean_curves(curves: pl.DataFrame, column: str) -> pl.DataFrame:
    fits = pl.len().over("system", "epoch")
    curves = curves.filter(2 * fits > fits.max().over("system"))  # the last few are no fair mean
    by_epoch = curves.drop_nulls(column).group_by(line="system", x="epoch", maintain_order=True)
    return by_epoch.agg(y=pl.col(column).mean())


def _curves(evidence: Evidence, comparison: Comparison) -> Iterator[Plot]:
    models = {
        row.system.without_blocking().name: (curves, row.system.curves)
        for row in comparison.evaluations
        if row.recipe and len(curves := evidence.analyses.curves_of(row.recipe))
    }
    if not models:
        return
    frame = pl.concat(models[name][0].with_columns(system=pl.lit(name)) for name in models)
    columns = dict.fromkeys(["validation", *(name for _, more in models.values() for name in more)])
    panels = [Panel("Epoch", CURVE_LABELS[name], _mean_curves(frame, name)) for name in columns]
    caption = f"{comparison.experiment}: means over seeds, after each epoch that most ran."
    yield Plot(Section.CURVES, f"curves-{comparison.experiment}", caption, plots.lines(panels))


def _histograms(frame: pl.DataFrame, labels: dict[str, str], bins: int) -> Figure:
    panels = []
    for quantity, label in labels.items():
        part, lines = frame.filter(quantity=quantity), []
        if not len(part):
            continue
        step = int(part["value"].to_numpy().max()) // bins + 1
        for (name,), rows in part.group_by("system", maintain_order=True):
            counts = np.bincount(rows["value"] // step, rows["count"])
            middles = np.arange(len(counts)) * step + (step - 1) / 2
            line = pl.DataFrame({"line": name, "x": middles, "y": 100 * counts / counts.sum()})
            lines.append(line.slice(counts.nonzero()[0][0]))
        panels.append(Panel(label, "% of all", pl.concat(lines)))
    return plots.lines(panels)


def _oracles(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    if len(frame := evidence.analyses.of("oracle_histograms", corpus, split=split)):
        labels = {
            "score": "The search's own objective",
            "sentences": "Sentences picked",
            "position": "Position of a pick",
        }
        caption = "The oracles' scores, lengths and positions."
        yield Plot(Section.ORACLES, f"oracles-{split}", caption, _histograms(frame, labels, 25))


def _lengths(evidence: Evidence, corpus: str) -> Iterator[Plot]:
    if len(frame := evidence.analyses.of("lengths", corpus)):
        labels = {
            "document_sentences": "Sentences in a document",
            "sentence_words": "Words in a sentence",
            "summary_overlap": "% of a summary's words that its document holds",
        }
        figure = _histograms(frame.with_columns(system=pl.lit("")), labels, 40)
        yield Plot(Section.ORACLES, "lengths", "The lengths of the text, over all splits.", figure)
