"""The report."""

from extsum.analysis.stages import analyses_of
from extsum.engine.artifact import File
from extsum.engine.stage import Estimate, Pace, stage
from extsum.engine.work import Work
from extsum.report.tables.stages import describe, oracle_labels
from extsum.study import artifacts
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.evaluation import Evaluation
from extsum.study.shown import shown_of
from extsum.study.study import Study
from extsum.study.system import Kind


@stage(
    "extsum.report.pages.report:report",
    memory=Estimate(1500, 5),
    minutes=Estimate(30, 0.5),
    pace=Pace(15),
    libraries=("jinja2", "matplotlib", "numpy", "scipy"),
    page=artifacts.REPORT,
    viewer=artifacts.VIEWER,
    findings=artifacts.FINDINGS,
    overview=artifacts.OVERVIEW,
    methods=artifacts.METHODS,
    plots=artifacts.PLOTS,
)
def report(study: Study) -> Work:
    comparisons: list[Comparison] = []
    scored: list[Evaluation] = []
    cases: dict[str, File] = {}
    for corpus in study.run_corpora:
        for experiment in study.experiments_of(corpus):
            for one in study.probed(experiment, corpus):
                title = f"{corpus}, {experiment.name}: {one.system.name}"
                cases[title] = artifacts.cases_of(one, experiment.name)
            if not study.compares(experiment, corpus):
                continue
            by_target = {one.target: one for one in study.comparisons(experiment, corpus)}
            comparisons.append(shown := by_target.get(HUMAN) or next(iter(by_target.values())))
            rows = study.rows(experiment, corpus)
            # The viewer takes an outside system's summaries from its scores.
            scored += [r for r in rows if HUMAN in by_target or r.system.kind == Kind.OUTSIDE]
            if _has_trained_control(shown):
                scored.append(study.evaluate(corpus, "random", shown.split, **experiment.task))
    picking = [one for one in study.evaluations if one.system.kind != Kind.OUTSIDE]
    splits: dict[str, dict[str, File]] = {corpus: {} for corpus in study.run_corpora}
    for corpus, split in ((one.corpus, one.split) for one in comparisons):
        splits[corpus][split] = artifacts.SPLIT.at(corpus=corpus, split=split)
    analyses = analyses_of(study) | {
        name: describe.outputs[name] for name in ("label_positions", "skipped")
    }
    chance = [
        study.evaluate(one.corpus, "random", one.split, **study.experiments[one.experiment].task)
        for one in comparisons
    ]
    return Work(
        inputs={
            "tables": {one.name: artifacts.TABLE.at(experiment=one.name) for one in study.selected},
            "corpora_table": artifacts.CORPORA_TABLE.at(),
            "analyses": {name: artifact.at() for name, artifact in analyses.items()},
            "scores": {one.label: artifacts.scores_of(one) for one in scored},
            "further": {
                row.label: artifacts.values_of(row, study.config.run.metrics)
                for one in comparisons
                for row in one.evaluations
            },
            "predictions": {one.label: artifacts.PREDICTIONS.of_evaluation(one) for one in picking},
            "splits": splits,
            "cases": cases,
            "texts": [artifacts.SENTENCES.at(corpus=name, shard=0) for name in study.run_corpora],
            "marks": {corpus: artifacts.MARKS.at(corpus=corpus) for corpus in study.needed_corpora},
            "checked": {
                corpus: artifacts.CHECKED.at(corpus=corpus) for corpus in study.run_corpora
            },
            "labels": {corpus: oracle_labels(study, corpus) for corpus in study.run_corpora},
        },
        settings={
            "comparisons": comparisons,
            "chance": [one.label for one in chance],
            "shown": [shown_of(study, corpus) for corpus in study.run_corpora],
            "baselines": sorted(
                {one.system.name for one in study.all_probed if one.system.kind == Kind.BASELINE}
            ),
            "level": study.config.significance.level,
            "margin": study.config.report.margin,
            "trials": study.config.significance.trials,
            "marks_follow": study.config.significance.marks,
        },
        code=("extsum.report.pages.templates",),
    )


def _has_trained_control(comparison: Comparison) -> bool:
    """A contrast with such a control says nothing unless the control beats `random`."""
    models = {one.system.name: one.system for one in comparison.evaluations if one.recipe}
    paired = any({*pair} <= models.keys() for pair in (comparison.controls or {}).items())
    with_parts = [system for system in models.values() if system.extractor]
    return comparison.target == HUMAN and (paired or len(with_parts) > 1)
