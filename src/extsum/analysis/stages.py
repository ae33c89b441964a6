"""The tests of the scores, the findings, and the tables that explain the scores."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from extsum.analysis.settings import Criteria
from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import Artifact, File
from extsum.engine.stage import Estimate, Pace, stage
from extsum.engine.work import Work
from extsum.io.splits import TRAIN_AND_VALID
from extsum.nn.stages import tags_of
from extsum.study import artifacts
from extsum.study.artifacts import analysis
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.contrast import POSITION_OR_CONTENT
from extsum.study.evaluation import Evaluation
from extsum.study.headline import against_baselines, headliner, is_only_sampled
from extsum.study.planned_extent import extent_of
from extsum.study.study import Study
from extsum.study.system import Kind
from extsum.study.view import View
from extsum.text.languages.table import LANGUAGES

COMPARED_ROWS = Artifact("differences/{experiment}.parquet")
PROBED_ROWS = Artifact("differences/probes/{experiment}.parquet")
ANSWERS = Artifact("differences/answers.json")
TESTING_LIBRARIES = ("numpy", "scipy")
ByCorpus = dict[str, dict[str, dict[str, File]]]  # and then by two more names


def criteria_of(study: Study) -> Criteria:
    significance = study.config.significance
    return Criteria(significance.level, study.config.report.margin, significance.trials)


def comparisons_in(study: Study, experiment: str) -> list[Comparison]:
    found = study.experiments[experiment]
    by_corpus = (study.comparisons(found, corpus) for corpus in study.corpora_of(found))
    return list(chain(*by_corpus))


def reported_comparisons(study: Study) -> list[Comparison]:
    """Return each experiment's on each corpus, against the human summary if it has that target."""
    return [
        min(found, key=lambda comparison: comparison.target != HUMAN)
        for corpus in study.run_corpora
        for experiment in study.experiments_of(corpus)
        if (found := study.comparisons(experiment, corpus))
    ]


def choice_files(evaluation: Evaluation) -> list[File]:
    """There are none unless a sweep tuned it."""
    recipe = evaluation.recipe
    return list(map(artifacts.choice_of, recipe.trained)) if recipe and recipe.points else []


def _score_paths(
    study: Study, comparisons: Sequence[Comparison], needing_chance: Iterable[Comparison]
) -> dict[str, object]:
    """Return the fields of `ScorePaths`."""
    metrics, chance = study.config.run.metrics, {}
    for comparison in (found for found in needing_chance if found.target == HUMAN):
        task = study.experiments[comparison.experiment].task
        random = study.evaluate(comparison.corpus, "random", comparison.split, **task)
        chance[comparison.label] = artifacts.scores_of(random)
    scores, cases, facts = dict[str, list[File]](), {}, {}
    # A system that is also in a comparison with optional metrics keeps those.
    for comparison in sorted(comparisons, key=lambda comparison: bool(comparison.optional)):
        facts[comparison.corpus] = artifacts.FACTS.at(corpus=comparison.corpus)
        for row in comparison.evaluations:
            if comparison.is_headline and is_only_sampled(study, row):
                under = study.probed_under(study.experiments[comparison.experiment], row)
                cases[row.label] = artifacts.cases_of(row, under)
            else:
                values = artifacts.values_of(row, metrics) if comparison.optional else []
                scores[row.label] = [artifacts.scores_of(row), *values]
    return {"scores": scores, "chance": chance, "facts": facts, "cases": cases}


@stage(
    "extsum.analysis.comparing:analyse_scores",
    memory=Estimate(1000, 30),
    minutes=Estimate(10, 0.1),
    pace=Pace(1),
    libraries=TESTING_LIBRARIES,
    rows=COMPARED_ROWS,
)
def analyse_scores(study: Study, experiment: str) -> Work:
    comparisons = comparisons_in(study, experiment)
    asking_reliance = (
        comparison
        for comparison in comparisons
        if any(
            pair.question.topic in POSITION_OR_CONTENT for pair in comparison.planned_contrasts()
        )
    )
    return Work(
        inputs={"paths": _score_paths(study, comparisons, asking_reliance)},
        settings={"comparisons": comparisons, "criteria": criteria_of(study)},
    )


@stage(
    "extsum.analysis.concluding:analyse_findings",
    memory=Estimate(1000, 5),
    minutes=Estimate(10, 0.1),
    pace=Pace(1),
    libraries=TESTING_LIBRARIES,
    answers=ANSWERS,
    findings=artifacts.FINDINGS,
    overview=artifacts.OVERVIEW,
)
def analyse_findings(study: Study) -> Work:
    comparisons, corpora = reported_comparisons(study), study.run_corpora
    comparisons += chain(*(against_baselines(study, corpus) for corpus in corpora))
    headliners = {corpus: found for corpus in corpora if (found := headliner(study, corpus))}
    rows = (row for comparison in comparisons for row in comparison.evaluations)
    with_models = (
        comparison
        for comparison in comparisons
        if sum(bool(row.recipe) for row in comparison.evaluations) > 1
    )
    probing = (e for e in study.selected if any(study.probed(e, c) for c in study.corpora_of(e)))
    analyses = {**analyse_training.outputs, **analyse_words.outputs} if study.trained else {}
    facts = {corpus: artifacts.FACTS.at(corpus=corpus) for corpus in corpora}
    return Work(
        inputs={
            "paths": _score_paths(study, comparisons, with_models) | {"facts": facts},
            "probed": [PROBED_ROWS.at(experiment=experiment.name) for experiment in probing],
            "analyses": {name: artifact.at() for name, artifact in analyses.items()},
            "choices": {row.label: files for row in rows if (files := choice_files(row))},
            "checked": {corpus: artifacts.CHECKED.at(corpus=corpus) for corpus in corpora},
            "notices": {corpus: artifacts.NOTICES.at(corpus=corpus) for corpus in corpora},
        },
        settings={
            "extents": [extent_of(study, corpus) for corpus in corpora],
            "comparisons": comparisons,
            "headliners": {name: h.evaluation.system.name for name, h in headliners.items()},
            "criteria": replace(criteria_of(study), trials=0),
        },
    )


def analyses_of(study: Study) -> dict[str, Artifact]:
    """Return the analyses that the study's systems allow, by name."""
    stages = [analyse_picks] if study.evaluations else []
    stages += [analyse_training] if study.trained else []
    stages += [analyse_words] if _views_of_words(study) else []
    stages += [analyse_oracles] if _searches(study) else []
    return {name: output for found in stages for name, output in found.outputs.items()}


@stage(
    "extsum.analysis.explaining.picks:analyse",
    memory=Estimate(600, 3),
    minutes=Estimate(15, 0.05),
    overlap=analysis("overlap"),
    positions=analysis("positions"),
    picks=analysis("picks"),
)
def analyse_picks(study: Study) -> Work:
    picking = [row for row in study.evaluations if row.system.kind != Kind.OUTSIDE]
    # Every system is compared with Lead, whether or not a table has it.
    scored = dict.fromkeys((row.view.corpus, row.view.split) for row in study.evaluations)
    leads = [study.evaluate(corpus, "lead", split) for corpus, split in scored]
    predictions: ByCorpus = {}
    for row in picking + leads:
        systems = predictions.setdefault(row.view.corpus, {}).setdefault(row.view.split, {})
        systems[row.name] = artifacts.PREDICTIONS.of_evaluation(row)
    sentences = {
        corpus: {split: artifacts.SPLIT.at(corpus=corpus, split=split) for split in splits}
        for corpus, splits in predictions.items()
    }
    return Work(inputs={"sentences": sentences, "predictions": predictions})


@stage(
    "extsum.analysis.explaining.training:analyse",
    memory=Estimate(400, 5),
    minutes=Estimate(10, 0.1),
    curves=analysis("curves"),
    stopping=analysis("stopping"),
)
def analyse_training(study: Study) -> Work:
    runs: ByCorpus = {}
    for fit in (fit for evaluation in study.trained for fit in evaluation.fits):
        seeds = runs.setdefault(fit.recipe.view.corpus, {}).setdefault(fit.recipe.name, {})
        seeds[str(fit.seed)] = artifacts.CURVE.of_fit(fit)
    return Work(inputs={"runs": runs})


@stage(
    "extsum.analysis.explaining.words:analyse",
    memory=Estimate(500, 3),
    coverage=analysis("coverage"),
    ablated=analysis("ablated"),
)
def analyse_words(study: Study) -> Work:
    views = _views_of_words(study)
    words = {
        view.corpus: {
            split: {
                "ids": artifacts.IDS.at(corpus=view.corpus, splits=split),
                "vocabulary": artifacts.VOCABULARY.at(corpus=view.corpus, splits=split),
            }
            for split in (["test"] if view.fold else [TRAIN_AND_VALID, "test"])
        }
        for view in views
    }
    tags = {view.corpus: tags_of(study, view.corpus) for view in views if view.ablation}
    ablations = {view.ablation.name: view.ablation.tags for view in views if view.ablation}
    return Work(inputs={"words": words, "tags": tags}, settings={"ablations": ablations})


def _views_of_words(study: Study) -> list[View]:
    """Return what is trained on with word vectors or under an ablation. Findings check both."""
    rows = (row for row in study.trained if row.system.reads_vectors or row.system.variant.ablation)
    return [row.recipe.view for row in rows if row.recipe]


@stage(
    "extsum.analysis.explaining.oracles:analyse",
    memory=Estimate(500, 2),
    minutes=Estimate(10, 0.05),
    oracles=analysis("oracles"),
    oracle_histograms=analysis("oracle_histograms"),
    lengths=analysis("lengths"),
)
def analyse_oracles(study: Study) -> Work:
    labels: ByCorpus = {}
    for row in _searches(study):
        assert row.labelling
        corpus, split = row.view.corpus, row.view.split
        systems = labels.setdefault(corpus, {}).setdefault(split, {})
        systems[row.name] = artifacts.LABELS.at(corpus=corpus, labelling=row.labelling.name)
    sentences = {corpus: sentences_of(study, corpus) for corpus in labels}
    languages = (LANGUAGES[study.corpora[corpus].language_code] for corpus in labels)
    libraries = tuple(name for language in languages for name in language.rouge_libraries)
    return Work(inputs={"sentences": sentences, "labels": labels}, libraries=libraries)


def _searches(study: Study) -> list[Evaluation]:
    """Return the oracles that experiments name, apart from each corpus's own."""
    return [
        row
        for row in study.evaluations
        if row.system.kind == Kind.ORACLE and (row.system.method or not row.system.built_in)
    ]
