"""An experiment's table, and that of the corpora."""

from typing import Any

from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import File
from extsum.engine.stage import Estimate, Pace, stage
from extsum.engine.work import Work
from extsum.study import artifacts
from extsum.study.comparison import HUMAN
from extsum.study.contrast import POSITION_OR_CONTENT
from extsum.study.evaluation import Evaluation
from extsum.study.study import Study


def oracle_labels(study: Study, corpus: str) -> File:
    """Return the corpus's labels, as its models learn them."""
    labelling = study.training_labelling(corpus)
    return artifacts.LABELS.at(corpus=corpus, labelling=labelling.name)


@stage(
    "extsum.report.tables.table:table",
    memory=Estimate(1000, 30),
    minutes=Estimate(10, 0.1),
    pace=Pace(1),
    libraries=("numpy", "scipy"),
    files=artifacts.TABLE,
)
def table(study: Study, experiment: str) -> Work:
    found = study.experiments[experiment]
    comparisons = [
        one for name in study.corpora_of(found) for one in study.comparisons(found, name)
    ]
    evaluations = [evaluation for one in comparisons for evaluation in one.evaluations]
    corpora = study.corpora_of(found)
    probed = {corpus: rows for corpus in corpora if (rows := study.probed(found, corpus))}
    probing = {
        corpus: {
            "probes": found.probing.probes,
            "rouge": rows[0].metrics.rouge,
            "metric": study.probed_metric(found, corpus),
            "further": study.optional_columns(found, corpus),
            "trained": {one.system.name: len(one.folds) for one in rows if one.recipe},
            "columns": {
                "corpus": corpus,
                "split": found.split,
                "preset": study.corpora[corpus].preset,
            },
        }
        for corpus, rows in probed.items()
    }
    chance = {
        one.corpus: study.evaluate(one.corpus, "random", one.split, **found.task)
        for one in comparisons
        if one.target == HUMAN
        and any(pair.question.topic in POSITION_OR_CONTENT for pair in one.planned_contrasts())
    }
    models = [one for corpus in corpora for one in study.rows(found, corpus) if one.recipe]
    choices: dict[str, dict[str, list[File]]] = {}
    for one in models:
        if one.recipe and one.recipe.points:
            by_fold = list(map(artifacts.choice_of, one.recipe.trained))
            choices.setdefault(one.view.corpus, {})[one.system.name] = by_fold
    significance, metrics = study.config.significance, study.config.run.metrics
    return Work(
        inputs={
            "scores": {one.label: artifacts.scores_of(one) for one in evaluations},
            "chance": {corpus: artifacts.scores_of(one) for corpus, one in chance.items()},
            "cases": {
                corpus: {one.system.name: artifacts.cases_of(one, experiment) for one in rows}
                for corpus, rows in probed.items()
            },
            "further": {one.label: artifacts.values_of(one, metrics) for one in evaluations},
            "probed_further": {
                corpus: {
                    one.system.name: artifacts.probed_values_of(one, experiment, metrics)
                    for one in rows
                }
                for corpus, rows in probed.items()
            },
            "choices": choices,
            "marks": {corpus: artifacts.MARKS.at(corpus=corpus) for corpus in corpora},
        },
        settings={
            "comparisons": comparisons,
            "probing": probing,
            "arms": list(map(_arm_columns, models)),
            "experiment": experiment,
            "layout": found.layout,
            "margin": study.config.report.margin,
            "trials": significance.trials,
            "level": significance.level,
            "marks_follow": significance.marks,
        },
        # By this, `extsum clean` tells it from the table of an experiment that the config dropped.
        notes={} if found in study.selected else {"run_by_name": True},
        waits_for=(
            *(artifacts.CHECKED.at(corpus=corpus) for corpus in corpora),
            *artifacts.transfer_checks(*models),
        ),
    )


def _arm_columns(evaluation: Evaluation) -> dict[str, Any]:
    system, corpus = evaluation.system, evaluation.view.corpus
    return {
        "corpus": corpus,
        "label": system.name,
        "system": system.name_without_arm,
        "train_corpus": system.arm.corpus or corpus,
        "train_size": system.arm.size or None,
    }


@stage(
    "extsum.report.tables.corpora:describe",
    files=artifacts.CORPORA_TABLE,
    label_positions=artifacts.analysis("label_positions"),
    skipped=artifacts.analysis("skipped"),
)
def describe(study: Study) -> Work:
    return Work(
        inputs={
            "notices": {name: artifacts.NOTICES.at(corpus=name) for name in study.run_corpora},
            "sentences": {name: sentences_of(study, name) for name in study.run_corpora},
            "marks": {name: artifacts.MARKS.at(corpus=name) for name in study.run_corpora},
            "labels": {name: oracle_labels(study, name) for name in study.run_corpora},
        }
    )
