"""Which system a corpus's headline is about, and the baselines that it is held against."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from extsum.metrics.protocols import ROUGE_METRICS
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.contrast import POSITION_OR_CONTENT
from extsum.study.evaluation import Evaluation
from extsum.study.experiments import Experiment
from extsum.study.system import Kind

if TYPE_CHECKING:
    from extsum.study.study import Study

ALWAYS_TRIED = ("lead", "textrank")  # even if no experiment lists them
RIVALS = (Kind.MODEL, Kind.OUTSIDE)


class Headliner(NamedTuple):
    experiment: Experiment
    evaluation: Evaluation


def headliner(study: "Study", corpus: str) -> Headliner | None:
    """Return the first system that is no baseline or oracle.

    A probed one comes first, and then one that is also trained without order or some words. Among
    the probed, a yardstick comes last.
    """
    probed, ablated, others = list[Headliner](), list[Headliner](), list[Headliner]()
    for experiment in study.experiments_of(corpus):
        rows = [Headliner(experiment, row) for row in study.rows(experiment, corpus)]
        (probed if experiment.probing.probes else others).extend(rows)
        ablated += (
            Headliner(experiment, contrast.control)
            for comparison in study.comparisons(experiment, corpus)
            for contrast in comparison.planned_contrasts()
            if comparison.target == HUMAN and contrast.question.topic in POSITION_OR_CONTENT
        )
    probed.sort(key=lambda h: h.evaluation.system.is_yardstick)
    return next((h for h in probed + ablated + others if h.evaluation.system.kind in RIVALS), None)


def early_headliner(study: "Study", corpus: str) -> Headliner | None:
    """Return the headline's system if it is probed, and its answer need not wait for all models."""
    if not (first := headliner(study, corpus)):
        return None
    name = first.evaluation.system.name
    is_probed = any(row.system.name == name for row in study.probed(first.experiment, corpus))
    rows = (row for one in study.experiments_of(corpus) for row in study.rows(one, corpus))
    has_others = any(row.recipe and row.system.name != name for row in rows)
    return first if is_probed and has_others else None


def is_only_sampled(study: "Study", evaluation: Evaluation) -> bool:
    """Tell whether it is an outside system that no table asks about the whole split."""
    return evaluation.system.kind == Kind.OUTSIDE and evaluation not in study.evaluations


def against_baselines(study: "Study", corpus: str) -> list[Comparison]:
    """Return the headline's system beside each baseline that has its budget and its scoring.

    If other systems have those too, a second comparison has them all, and so finds the best.
    """
    if not study.corpora[corpus].has_references or not (found := headliner(study, corpus)):
        return []
    experiment, system = found
    usual = [
        study.evaluate(corpus, name, experiment.split, **experiment.task) for name in ALWAYS_TRIED
    ]

    def conditions(row: Evaluation) -> object:
        return row.view, row.selection.budget, row.metrics

    alike = [row for row in study.evaluations if conditions(row) == conditions(usual[0])]
    listed = (row for row in alike if row.system.kind == Kind.BASELINE)
    baselines = {row.label: row for row in (*usual, *listed)}.values()
    comparison = Comparison(
        experiment.name,
        (system, *baselines),
        study.leading_metric(experiment, corpus),
        preset=study.corpora[corpus].preset,
        has_folds=bool(study.corpora[corpus].split.folds),
        is_headline=True,
    )
    if is_only_sampled(study, system):
        comparison = replace(comparison, metric=comparison.rouge_metric)
    elif comparison.metric not in (*ROUGE_METRICS, "meteor"):  # else no costly metric is computed
        comparison = replace(comparison, optional=study.optional_columns(experiment, corpus))
    rivals = [
        row
        for row in alike
        if row.system.kind in RIVALS and row.system.is_whole and row.label != system.label
    ]
    field = replace(comparison, evaluations=(system, *rivals, *baselines))
    return [comparison, field] if rivals else [comparison]
