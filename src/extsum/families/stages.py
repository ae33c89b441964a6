"""Training and predicting. The families say what these need."""

from dataclasses import replace

from extsum.engine.stage import Estimate, Pace, stage
from extsum.engine.work import Work, on_device
from extsum.errors import InputError
from extsum.families.ranker_family import PREDICT, TRAIN, RankerFamily
from extsum.study import artifacts
from extsum.study.family import families, trained_family
from extsum.study.fit import Fit, Recipe
from extsum.study.study import Study
from extsum.study.winner import work_of

EXPECT = "extsum.families.concepts.expected:expect_words"  # unless a family names another
RANKING = [family for family in families().values() if isinstance(family, RankerFamily)]
LOADED = tuple({kind: None for family in RANKING for kind in family.loaded_files})
DOCUMENTS = tuple({kind: None for family in RANKING for kind in family.document_files})


@stage(
    TRAIN,
    memory=Estimate(700, 1.5, of=LOADED),
    minutes=Estimate(15, 1, of=DOCUMENTS),
    pace=Pace(0.3, 0, 25),
    may_use_gpu=True,
    lends_gpu=True,
    libraries=("numba", "numpy"),
    resumes=True,
    weights=artifacts.WEIGHTS,
    settings=artifacts.RUN_SETTINGS,
    curve=artifacts.CURVE,
)
def train(study: Study, corpus: str, system: str, seed: str) -> Work:
    recipe = study.find_recipe(corpus, system)

    def training(point: Recipe) -> Work:
        work = trained_family(point.family).training_job(point, study.config)
        shared = {"family": point.family, "model": point.model, "task": point.task}
        return replace(work, settings={**work.settings, **shared, "seed": int(seed)})

    notes = {"trigram_blocking": study.resolver.recipe_settings[corpus, system].trigram_blocking}
    checked = (artifacts.CHECKED.at(corpus=corpus),)
    work, sampled = work_of(recipe, training), (study.corpora[corpus].sample or {}).get("train")
    cost = work.cost._replace(most_documents=recipe.task.train_size or sampled or 0)
    return replace(work, notes=notes, waits_for=checked, cost=cost)


@stage(
    "extsum.nn.training.sweep:choose",
    memory=Estimate(400),
    minutes=Estimate(5),
    choice=artifacts.CHOICE,
)
def choose(study: Study, corpus: str, system: str) -> Work:
    recipe = study.find_recipe(corpus, system)
    if not recipe.points:
        raise InputError(f"target: {system!r} is no sweep, so it has nothing to choose")
    curves = [
        [artifacts.CURVE.of_fit(Fit(point, seed)) for seed in recipe.tuning_seeds]
        for point in recipe.points
    ]
    return Work(inputs={"curves": curves}, settings={"grid": study.resolver.grids[corpus, system]})


@stage(
    "extsum.nn.training.check_gpu:check_gpu",
    memory=Estimate(1000),
    minutes=Estimate(5),
    may_use_gpu=True,
)
def check_gpu(study: Study) -> Work:
    return on_device(Work(), study.config, is_large=True)


@stage(
    PREDICT,
    memory=Estimate(700, 0.5, of=LOADED),
    minutes=Estimate(15, 1, of=(artifacts.SPLIT,)),
    pace=Pace(0.4, 0.1, 0.8),
    may_use_gpu=True,
    by_seed=True,
    predictions=artifacts.PREDICTIONS,
)
def predict(study: Study, corpus: str, system: str, split: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, split)
    work = families()[evaluation.system.family].prediction(evaluation, study.config)
    return replace(
        work,
        inputs={"sentences": artifacts.SPLIT.at(corpus=corpus, split=split), **work.inputs},
        settings={"split": split, **work.settings},
        libraries=(*work.libraries, *study.word_libraries(corpus)),
        waits_for=artifacts.transfer_checks(evaluation),
    )


@stage(EXPECT, memory=predict.memory, pace=Pace(1, 0.1), expected=artifacts.EXPECTED)
def expect_words(study: Study, corpus: str, system: str, split: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, split)
    if not (work := families()[evaluation.system.family].expectation(evaluation, study.config)):
        raise InputError(f"target: {system!r} does not say which words it expects")
    return replace(
        work,
        inputs={"sentences": artifacts.SPLIT.at(corpus=corpus, split=split), **work.inputs},
        libraries=(*work.libraries, *study.word_libraries(corpus)),
    )
