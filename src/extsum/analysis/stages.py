"""The tables that explain the scores."""

from typing import Any

from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import Artifact
from extsum.engine.stage import Estimate, stage
from extsum.engine.work import Work
from extsum.io.splits import TRAIN_AND_VALID
from extsum.nn.stages import tags_of
from extsum.study import artifacts
from extsum.study.artifacts import analysis
from extsum.study.evaluation import Evaluation
from extsum.study.study import Study
from extsum.study.system import Kind
from extsum.text.languages.table import LANGUAGES


def analyses_of(study: Study) -> dict[str, Artifact]:
    """Return the analyses that the study's systems allow, by name."""
    stages = [analyse_picks] if study.evaluations else []
    stages += [analyse_training, analyse_words] if study.trained else []
    stages += [analyse_oracles] if _searches(study) else []
    return {name: output for one in stages for name, output in one.outputs.items()}


@stage(
    "extsum.analysis.explaining.picks:analyse",
    memory=Estimate(600, 3),
    minutes=Estimate(15, 0.05),
    overlap=analysis("overlap"),
    positions=analysis("positions"),
    picks=analysis("picks"),
)
def analyse_picks(study: Study) -> Work:
    picking = [one for one in study.evaluations if one.system.kind != Kind.OUTSIDE]
    # Every system is compared with Lead, whether or not a table has it.
    scored = dict.fromkeys((one.view.corpus, one.view.split) for one in study.evaluations)
    leads = [study.evaluate(corpus, "lead", split) for corpus, split in scored]
    predictions: dict[str, Any] = {}
    for one in picking + leads:
        systems = predictions.setdefault(one.view.corpus, {}).setdefault(one.view.split, {})
        systems[one.name] = artifacts.PREDICTIONS.of_evaluation(one)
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
    runs: dict[str, Any] = {}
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
    views = [evaluation.recipe.view for evaluation in study.trained if evaluation.recipe]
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


@stage(
    "extsum.analysis.explaining.oracles:analyse",
    memory=Estimate(500, 2),
    minutes=Estimate(10, 0.05),
    oracles=analysis("oracles"),
    oracle_histograms=analysis("oracle_histograms"),
    lengths=analysis("lengths"),
)
def analyse_oracles(study: Study) -> Work:
    labels: dict[str, Any] = {}
    for one in _searches(study):
        assert one.labelling
        corpus, split = one.view.corpus, one.view.split
        systems = labels.setdefault(corpus, {}).setdefault(split, {})
        systems[one.name] = artifacts.LABELS.at(corpus=corpus, labelling=one.labelling.name)
    sentences = {corpus: sentences_of(study, corpus) for corpus in labels}
    languages = (LANGUAGES[study.corpora[corpus].language_code] for corpus in labels)
    libraries = tuple(name for language in languages for name in language.rouge_libraries)
    return Work(inputs={"sentences": sentences, "labels": labels}, libraries=libraries)


def _searches(study: Study) -> list[Evaluation]:
    """Return the oracles that experiments name, apart from each corpus's own."""
    return [
        one
        for one in study.evaluations
        if one.system.kind == Kind.ORACLE and (one.system.method or not one.system.built_in)
    ]
