"""An experiment's table, and that of the corpora."""

from extsum.study import artifacts
from extsum.study.artifacts import File
from extsum.study.study import Study
from extsum.study.work import Work
from extsum.workflow.stage import stage
from extsum.workflow.stages.corpus import sentences_of


def oracle_labels(study: Study, corpus: str) -> File:
    """Return the labels of the corpus's own oracle, as its models learn them."""
    labelling = study.training_labelling(corpus)
    return artifacts.LABELS.at(corpus=corpus, labelling=labelling.name)


@stage("extsum.report.table:table", libraries=("numpy", "scipy"), files=artifacts.TABLE)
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
            "metric": study.leading_metric(found, corpus),
            "trained": [one.system.name for one in rows if one.recipe],
            "columns": {
                "corpus": corpus,
                "split": found.split,
                "preset": study.corpora[corpus].preset,
            },
        }
        for corpus, rows in probed.items()
    }
    return Work(
        inputs={
            "scores": {one.label: artifacts.scores_of(one) for one in evaluations},
            "cases": {
                corpus: {one.system.name: artifacts.cases_of(one, experiment) for one in rows}
                for corpus, rows in probed.items()
            },
            "marks": {corpus: artifacts.MARKS.at(corpus=corpus) for corpus in corpora},
        },
        settings={
            "comparisons": comparisons,
            "probing": probing,
            "layout": found.layout,
            "margin": study.config.report.margin,
        }
        | study.config.significance.model_dump(),
        # By this, `extsum clean` tells it from the table of an experiment that the config dropped.
        notes={} if found in study.selected else {"run_by_name": True},
        waits_for=tuple(artifacts.CHECKED.at(corpus=corpus) for corpus in corpora),
    )


@stage(
    "extsum.report.corpora:describe",
    files=artifacts.CORPORA_TABLE,
    label_positions=artifacts.analysis("label_positions"),
    skipped=artifacts.analysis("skipped"),
)
def describe(study: Study) -> Work:
    return Work(
        inputs={
            "notices": {name: artifacts.NOTICES.at(corpus=name) for name in study.corpora},
            "sentences": {name: sentences_of(study, name) for name in study.corpora},
            "labels": {name: oracle_labels(study, name) for name in study.corpora},
        }
    )
