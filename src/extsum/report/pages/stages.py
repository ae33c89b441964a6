"""The report."""

from dataclasses import replace
from itertools import filterfalse

from extsum.analysis.stages import (
    ANSWERS,
    analyse_findings,
    analyses_of,
    criteria_of,
    reported_comparisons,
)
from extsum.engine.artifact import File
from extsum.engine.stage import Estimate, Pace, stage
from extsum.engine.work import Work
from extsum.report.pages.shown import shown_of
from extsum.report.tables.stages import describe, oracle_labels, table
from extsum.study import artifacts
from extsum.study.comparison import Comparison
from extsum.study.evaluation import Evaluation
from extsum.study.family import families
from extsum.study.study import Study
from extsum.study.system import Kind


@stage(
    "extsum.report.pages.report:report",
    memory=Estimate(1500, 5),
    minutes=Estimate(30, 0.5),
    pace=Pace(15),
    libraries=("jinja2", "matplotlib", "numpy"),
    page=artifacts.REPORT,
    viewer=artifacts.VIEWER,
    methods=artifacts.METHODS,
    plots=artifacts.PLOTS,
)
def report(study: Study) -> Work:
    comparisons, corpora = reported_comparisons(study), study.run_corpora
    analyses = analyses_of(study) | {
        name: describe.outputs[name] for name in ("label_positions", "skipped")
    }
    experiments = [experiment.name for experiment in study.selected]
    paths = {
        "tables": {name: artifacts.TABLE.at(experiment=name) for name in experiments},
        "corpora": artifacts.CORPORA_TABLE.at(),
        "analyses": {name: artifact.at() for name, artifact in analyses.items()},
        "facts": {corpus: artifacts.FACTS.at(corpus=corpus) for corpus in study.needed_corpora},
        "texts": [artifacts.SENTENCES.at(corpus=corpus, shard=0) for corpus in corpora],
    }
    return Work(
        inputs={"answers": ANSWERS.at(), "paths": paths, "viewed": _viewed(study, comparisons)},
        settings={
            "comparisons": comparisons,
            "shown": [shown_of(study, corpus) for corpus in corpora],
            "criteria": criteria_of(study),
            "bold_follows": study.config.significance.marks,
            "last_jobs": [
                analyse_findings.name,
                *(table.job_name.format(experiment=name) for name in experiments),
            ],
        },
        code=("extsum.report.pages.templates",),
    )


def _viewed(study: Study, comparisons: list[Comparison]) -> dict[str, object]:
    """Return the fields of `ViewerPaths`."""
    splits: dict[str, dict[str, File]] = {}
    for corpus, split in ((comparison.corpus, comparison.split) for comparison in comparisons):
        splits.setdefault(corpus, {})[split] = artifacts.SPLIT.at(corpus=corpus, split=split)
    rows = (row for comparison in comparisons for row in comparison.evaluations)
    # It takes an outside system's summaries from its scores.
    scored = [replace(row, against=None) for row in rows if _is_outside(row) or not row.against]
    picking = list(filterfalse(_is_outside, study.evaluations))
    probed = [
        (row, study.probed_under(probing, row))
        for corpus in study.run_corpora
        for probing in study.experiments_of(corpus)
        for row in study.probed(probing, corpus)
    ]
    probed.sort(key=lambda pair: pair[0].system.is_yardstick)
    answers = {
        row.system.name: artifacts.cases_of(row, name) for row, name in probed if _is_outside(row)
    }
    for row in filter(_is_outside, study.evaluations):
        if isinstance(file := families()[row.system.family].summaries(row, study.config), File):
            answers[row.system.name] = file
    return {
        "splits": splits,
        "labels": {corpus: oracle_labels(study, corpus) for corpus in splits},
        "scores": {row.label: artifacts.scores_of(row) for row in scored},
        "predictions": {row.label: artifacts.PREDICTIONS.of_evaluation(row) for row in picking},
        "expected": {
            row.label: artifacts.EXPECTED.of_evaluation(row)
            for row in picking
            if families()[row.system.family].expectation(row, study.config)
        },
        "cases": {
            f"{row.view.corpus}, {name}: {row.system.name}": artifacts.cases_of(row, name)
            for row, name in probed
        },
        "answers": answers,
    }


def _is_outside(evaluation: Evaluation) -> bool:
    return evaluation.system.kind == Kind.OUTSIDE
