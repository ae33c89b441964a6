"""Training, predicting and scoring. The families say what the first two need."""

from dataclasses import asdict, replace

from extsum.common.errors import InputError
from extsum.common.problems import OVERRULABLE
from extsum.study import artifacts
from extsum.study.family import families, trained_family
from extsum.study.fit import Fit, Recipe
from extsum.study.sources import Source
from extsum.study.study import Study, scored_against
from extsum.study.winner import work_of
from extsum.study.work import Cost, Work, on_device
from extsum.workflow.stage import NLTK_EXTRAS, stage

TRAIN = "extsum.training.train:train"
JAVA_MB = 2500


@stage(
    TRAIN,
    libraries=("numba", "numpy", "torch"),
    resumes=True,
    weights=artifacts.WEIGHTS,
    settings=artifacts.RUN_SETTINGS,
    curve=artifacts.CURVE,
)
def train(study: Study, corpus: str, system: str, seed: str) -> Work:
    recipe, config = study.find_recipe(corpus, system), study.config

    def fitting(one: Recipe) -> Work:
        work = trained_family(one.family).fitting(Fit(one, int(seed)), config)
        minutes = work.cost.time_factor * one.training["epochs"]
        return replace(work, cost=work.cost._replace(time_factor=minutes))

    work = replace(
        work_of(recipe, fitting, TRAIN), options={"checkpoint_seconds": config.checkpoint_seconds}
    )
    work = on_device(work, config, trained_family(recipe.family).is_large)
    notes = {"trigram_blocking": study.resolver.recipe_settings[corpus, system].trigram_blocking}
    checked = (artifacts.CHECKED.at(corpus=corpus),)
    return replace(work, notes=notes, waits_for=checked)


@stage("extsum.training.sweep:choose", choice=artifacts.CHOICE)
def choose(study: Study, corpus: str, system: str) -> Work:
    recipe = study.find_recipe(corpus, system)
    if not recipe.points:
        raise InputError(f"target: {system!r} is no sweep, so it has nothing to choose")
    curves = [
        [artifacts.CURVE.of_fit(Fit(point, seed)) for seed in recipe.tuning_seeds]
        for point in recipe.points
    ]
    return Work(inputs={"curves": curves}, settings={"grid": study.resolver.grids[corpus, system]})


@stage("extsum.training.check_gpu:check_gpu")
def check_gpu(study: Study) -> Work:
    return on_device(Work(), study.config, is_large=True)


# Each family names its own function.
@stage("", reads_words=True, by_seed=True, predictions=artifacts.PREDICTIONS)
def predict(study: Study, corpus: str, system: str, split: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, split)
    work = families()[evaluation.system.family].prediction(evaluation, study.config)
    return replace(
        work,
        inputs={"sentences": artifacts.SPLIT.at(corpus=corpus, split=split), **work.inputs},
        settings={"split": split, **work.settings},
        waits_for=artifacts.transfer_checks(evaluation),
    )


@stage(
    "extsum.evaluation.score:score",
    reads_words=True,
    skipped_imports=NLTK_EXTRAS,
    by_seed=True,
    scores=artifacts.SCORES,
)
def score(study: Study, corpus: str, system: str, split: str, against: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, split)
    if against:
        oracle = study.find_evaluation(corpus, against.removeprefix(artifacts.AGAINST), split)
        evaluation = scored_against(evaluation, oracle)
    metrics, meteor = evaluation.metrics, study.corpora[corpus].meteor
    settings = {
        "split": split,
        "seeds": evaluation.seeds,
        "rouge": asdict(metrics.rouge),
        "meteor": metrics.meteor,
    }
    sources = {}
    if metrics.meteor == "1.5":
        sources["jar"] = Source.named(meteor.jar)
    elif metrics.meteor == "nltk" and meteor.wordnet:
        sources["wordnet"] = Source(paths=(meteor.wordnet,))
    family = families()[evaluation.system.family]
    summaries = family.summaries(evaluation, study.config)
    answers = {}
    if isinstance(summaries, Source):
        sources["summaries"], settings["accept"] = summaries, study.corpora[corpus].accept
        settings["saved"] = family.saved_as(evaluation, study.config)
        answers["documents"] = artifacts.DOCUMENTS.at(corpus=corpus)  # it knows their rows
    elif summaries:  # extsum has joined these to their documents itself
        answers["summaries"], settings["accept"] = summaries, list(OVERRULABLE)
    libraries = {
        "nltk": metrics.rouge.google or metrics.meteor == "nltk",
        "rouge-score": metrics.rouge.google,
    }
    predictions_of = artifacts.PREDICTIONS.of_evaluation
    return Work(
        inputs={
            "sentences": artifacts.SPLIT.at(corpus=corpus, split=split),
            "predictions": None if summaries else predictions_of(evaluation),
            "extracts": predictions_of(evaluation.against) if evaluation.against else None,
            **answers,
        },
        settings=settings,
        sources=sources,
        libraries=tuple(name for name, used in libraries.items() if used),
        cost=Cost(JAVA_MB if metrics.meteor == "1.5" else 0),
    )


@stage("extsum.evaluation.export:export", file=artifacts.EXPORT)
def export(study: Study, corpus: str, system: str, split: str, ending: str) -> Work:
    scores = artifacts.scores_of(study.find_evaluation(corpus, system, split))
    return Work(inputs={"scores": scores}, settings={"ending": ending})
