"""Which plots a study's results allow, with their captions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from extsum.report import plots
from extsum.report.contrasts import models_of, subject
from extsum.report.evidence import Evidence, Trial
from extsum.report.findings import Answer
from extsum.report.plots import COLOURS, Panel, Point
from extsum.report.results import metric_name

MOST_SYSTEMS = 16  # in the plot of overlap
MOST_COLUMNS = 40  # in the plot of positions
KINDS = {"model": COLOURS[0], "baseline": COLOURS[-1], "oracle": COLOURS[2]}
SECTIONS = (
    "Ablation and shuffle",
    "Scores",
    "What systems pick",
    "Learning curves",
    "Oracles and lengths",
)
EFFECTS, SCORES, PICKS, CURVES, ORACLES = SECTIONS


class Plot(NamedTuple):
    section: str
    name: str
    caption: str
    figure: Figure


def figures(evidence: Evidence, answer: Answer, margin: float) -> Iterator[Plot]:
    corpus = answer.corpus
    trials = evidence.trials_of(corpus)
    yield from _effects(answer, margin)
    for trial in trials:
        yield _scores(evidence, trial)
        yield from _curves(evidence, trial)
    for split in dict.fromkeys(trial.split for trial in trials):
        yield from _positions(evidence, corpus, split)
        yield from _overlap(evidence, corpus, split)
        yield from _oracles(evidence, corpus, split)
    yield from _lengths(evidence, corpus)


def _scores(evidence: Evidence, trial: Trial) -> Plot:
    rows = evidence.rows(trial)
    points = [
        Point(name, score, low, high, KINDS.get(evidence.systems[name].kind, COLOURS[1]))
        for name, score, low, high in rows["system", "score", "score_low", "score_high"].rows()
    ]
    against = "" if rows["target"][0] == "human" else " against the oracle's extract"
    caption = (
        f"{trial.experiment}: mean scores{against}, with {100 * (1 - evidence.level):g}% "
        "intervals. Systems share documents, so two can differ though their intervals overlap."
    )
    figure = plots.intervals(points, metric_name(trial.metric))
    return Plot(SCORES, f"scores-{trial.experiment}", caption, figure)


def _effects(answer: Answer, margin: float) -> Iterator[Plot]:
    probes = [f.contrast for f in answer.findings if f.contrast.topic in ("shuffle", "ablation")]
    for metric in dict.fromkeys(probe.trial.metric for probe in probes):
        own = [probe for probe in probes if probe.trial.metric == metric]
        names = ["shuffled" if one.topic == "shuffle" else f"no {subject(one)}" for one in own]
        points = [
            Point(
                name if names.count(name) == 1 else f"{name}, {models_of(one)}",
                *one.gap[:3],
                COLOURS[one.topic == "shuffle"],
            )
            for name, one in zip(names, own, strict=True)
        ]
        caption = f"Each variant minus its control. The band is the margin of ±{margin:g}."
        figure = plots.intervals(points, f"Change in {metric_name(metric)}", margin)
        yield Plot(EFFECTS, f"effects-{metric}", caption, figure)


def _on(frame: pl.DataFrame, split: str) -> pl.DataFrame:
    return frame.filter(split=split) if len(frame) else frame


def _label(system: str) -> str:
    """The whole name of a task is too long for an axis."""
    name, _, task = system.partition("@")
    return f"{name}*" if task else name


def _starred(systems: Sequence[str]) -> str:
    return " *Under an experiment's own budget." if any("@" in name for name in systems) else ""


def _positions(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    picks = _on(evidence.analysis("positions", corpus), split)
    labels = _on(evidence.analysis("label_positions", corpus), split)
    if not len(picks):
        return
    rows = {"(labels)": labels} if len(labels) else {}
    rows |= {str(name): own for (name,), own in picks.group_by("system", maintain_order=True)}
    # One very long document would squeeze all the others into a corner.
    mass = np.bincount(picks["position"], picks["share"]).cumsum()
    last = int(np.searchsorted(mass, 0.99 * mass[-1]))
    step = -(-last // MOST_COLUMNS)
    columns = -(-last // step)
    values = [
        100 * np.bincount((own["position"] - 1) // step, own["share"], columns)[:columns]
        for own in rows.values()
    ]
    figure = plots.heatmap(np.array(values), list(map(_label, rows)), "% of picks", step=step)
    caption = f"Where picks and labels lie in the split {split}, up to the 99th percentile."
    yield Plot(PICKS, f"positions-{split}", caption + _starred(list(rows)), figure)


def _overlap(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    frame = _on(evidence.analysis("overlap", corpus), split)
    if not len(frame):
        return
    names = frame["system"].unique(maintain_order=True).to_list()
    plain_first = sorted(names, key=lambda name: ("@" in name, "oracle-" in name, "+" in name))
    shown = [name for name in names if name in plain_first[:MOST_SYSTEMS]]
    shares = {(one, other): share for one, other, share in frame["system", "other", "share"].rows()}
    values = [[100 * shares.get((one, other), np.nan) for other in shown] for one in shown]
    labels = list(map(_label, shown))
    caption = "The share of a row's picks that the column's system also picks."
    if len(shown) < len(names):
        caption += f" All {len(names)} systems are in analyses/overlap.csv."
    figure = plots.heatmap(np.array(values), labels, "% shared", labels)
    yield Plot(PICKS, f"overlap-{split}", caption + _starred(shown), figure)


def _panel(frame: pl.DataFrame, x: str, y: str, labels: tuple[str, str]) -> Panel:
    groups = frame.drop_nulls(y).group_by("system", maintain_order=True)
    means = {str(name): own.group_by(x).agg(pl.col(y).mean()).sort(x) for (name,), own in groups}
    return Panel(*labels, {n: (own[x].to_list(), own[y].to_list()) for n, own in means.items()})


def _curves(evidence: Evidence, trial: Trial) -> Iterator[Plot]:
    models = [name for name in trial.systems if evidence.systems[name].kind == "model"]
    if not models:
        return
    joint = [name for name in models if evidence.systems[name].extractor == "neusum"]
    trained = {name: name.removesuffix("+blocking") for name in models}
    folders = {own if name in joint else own + trial.task: own for name, own in trained.items()}
    frame = evidence.analysis("curves", trial.corpus).filter(pl.col("system").is_in(list(folders)))
    frame = frame.with_columns(pl.col("system").replace(folders))
    columns = {"validation": "Validation ROUGE-2"}
    if joint:
        columns |= {"loss": "Training loss", "stopped": "Share of early stops"}
    panels = [_panel(frame, "epoch", name, ("Epoch", label)) for name, label in columns.items()]
    figure = plots.lines([panel for panel in panels if panel.lines])
    caption = f"{trial.experiment}: means over seeds, after each epoch."
    yield Plot(CURVES, f"curves-{trial.experiment}", caption, figure)


def _histograms(frame: pl.DataFrame, labels: dict[str, str], bins: int) -> Figure:
    panels = []
    for quantity, label in labels.items():
        own, lines = frame.filter(quantity=quantity), {}
        if not len(own):
            continue
        step = int(own["value"].to_numpy().max()) // bins + 1
        for (name,), rows in own.group_by("system", maintain_order=True):
            counts = np.bincount(rows["value"] // step, rows["count"])
            middles = np.arange(len(counts)) * step + (step - 1) / 2
            first = int(counts.nonzero()[0][0])
            lines[str(name)] = (list(middles[first:]), list(100 * counts[first:] / counts.sum()))
        panels.append(Panel(label, "% of all", lines))
    return plots.lines(panels)


def _oracles(evidence: Evidence, corpus: str, split: str) -> Iterator[Plot]:
    if len(frame := _on(evidence.analysis("oracle_histograms", corpus), split)):
        labels = {
            "score": "The search's own objective",
            "sentences": "Sentences picked",
            "position": "Position of a pick",
        }
        caption = "The oracles' scores, lengths and positions."
        yield Plot(ORACLES, f"oracles-{split}", caption, _histograms(frame, labels, 25))


def _lengths(evidence: Evidence, corpus: str) -> Iterator[Plot]:
    if len(frame := evidence.analysis("lengths", corpus)):
        labels = {
            "document_sentences": "Sentences in a document",
            "sentence_words": "Words in a sentence",
            "summary_overlap": "% of a summary's words that its document holds",
        }
        figure = _histograms(frame.with_columns(system=pl.lit("")), labels, 40)
        yield Plot(ORACLES, "lengths", "The lengths of the text, over all splits.", figure)
