"""An experiment's table, and that of the corpora."""

from extsum.analysis.stages import (
    COMPARED_ROWS,
    PROBED_ROWS,
    choice_files,
    comparisons_in,
    criteria_of,
)
from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import File
from extsum.engine.stage import stage
from extsum.engine.work import Work
from extsum.probes.analysing.stages import probe_plans
from extsum.report.settings import TrainedRow
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.study import Study


def oracle_labels(study: Study, corpus: str) -> File:
    """Return the corpus's labels, as its models learn them."""
    labelling = study.training_labelling(corpus)
    return artifacts.LABELS.at(corpus=corpus, labelling=labelling.name)


@stage("extsum.report.tables.table:table", files=artifacts.TABLE)
def table(study: Study, experiment: str) -> Work:
    found = study.experiments[experiment]
    comparisons, plans = comparisons_in(study, experiment), probe_plans(study, found)
    corpora = study.corpora_of(found)
    models = [row for corpus in corpora for row in study.rows(found, corpus) if row.recipe]
    choices: dict[str, dict[str, list[File]]] = {}
    for model in filter(choice_files, models):
        choices.setdefault(model.view.corpus, {})[model.system.name] = choice_files(model)
    paths = {
        "compared": COMPARED_ROWS.at(experiment=experiment) if comparisons else None,
        "probed": PROBED_ROWS.at(experiment=experiment) if plans else None,
        "facts": {corpus: artifacts.FACTS.at(corpus=corpus) for corpus in corpora},
        "choices": choices,
    }
    return Work(
        inputs={"paths": paths},
        settings={
            "comparisons": comparisons,
            "plans": plans,
            "trained": list(map(_trained_row, models)),
            "experiment": experiment,
            "layout": found.layout,
            "bold_follows": study.config.significance.marks,
            "criteria": criteria_of(study),
        },
        # By this, `extsum clean` tells it from the table of an experiment that the config dropped.
        notes={} if found in study.selected else {"run_by_name": True},
        waits_for=(
            *(artifacts.CHECKED.at(corpus=corpus) for corpus in corpora),
            *artifacts.transfer_checks(*models),
        ),
    )


def _trained_row(evaluation: Evaluation) -> TrainedRow:
    system, corpus, arm = evaluation.system, evaluation.view.corpus, evaluation.system.arm
    names = system.name, system.name_without_arm
    return TrainedRow(corpus, *names, arm.corpus or corpus, arm.size or None)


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
            "facts": {name: artifacts.FACTS.at(corpus=name) for name in study.run_corpora},
            "labels": {name: oracle_labels(study, name) for name in study.run_corpora},
        }
    )
