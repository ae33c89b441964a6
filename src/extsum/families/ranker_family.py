"""How a study plans a family of trained rankers: their training, predictions and probes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.loading import corpus_layer, validate
from extsum.config.schema import Config
from extsum.engine.artifact import Artifact, File
from extsum.engine.sources import Source, named_sources
from extsum.engine.work import Cost, Work
from extsum.errors import InputError
from extsum.io.splits import TRAIN_AND_VALID, splits_in
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.family import TrainedFamily, families, selection_settings
from extsum.study.fit import Recipe
from extsum.study.fold_paths import for_fold
from extsum.study.system import System
from extsum.study.winner import work_of
from extsum.text.languages.table import LANGUAGES

TRAIN, PREDICT = "extsum.families.train:train", "extsum.families.predictions:predict"
LABELS = {
    "train": artifacts.TRAINING_LABELS,
    "valid": artifacts.VALIDATION_LABELS,
    "test": artifacts.LABELS,
}
Files = dict[str, File | list[File]]  # by the names under which its ranker or learner gets them


class RankerFamily(TrainedFamily):
    """A subclass needs `systems` and `ranker`. All else has a default."""

    ranker: str  # its `TrainedRanker`, as `module:class`
    libraries: tuple[str, ...] = ()  # those whose version shapes its models
    reads_labels = True  # its training documents have the oracle's picks
    # Kinds of file: a job's memory grows with the first, and a training's time with the second.
    loaded_files: tuple[Artifact, ...] = ()
    document_files: tuple[Artifact, ...] = (artifacts.SPLIT,)
    prediction_time: float = 1  # how many times the time of its `cost` a prediction takes

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        """Return what its ranker is built from, as plain data. A trained run stores this."""
        return {}

    def plugins(self, system: System, config: Config) -> dict[str, str]:
        """Return the user's own Python files that the model is built from, by their role."""
        return {}

    def targets(self, recipe: Recipe) -> Files:
        """Return the files that only training reads, such as those of its own stages."""
        return {}

    def cost(self, recipe: Recipe) -> Cost:
        return Cost()

    def check_variant(self, system: System) -> None:
        if endings := replace(system.variant, blocking=False).endings():
            raise InputError(f"reads its documents as they are, so it cannot be +{endings[0]}")

    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        model = self.model(system, settings, config)
        return replace(recipe, model=model, plugins=self.plugins(system, config))

    def training_job(self, recipe: Recipe, config: Config) -> Work:
        corpus = recipe.view.corpus
        settings, work = _corpus(config, corpus), self.job(recipe, (self.ranker,), config)
        work = replace(
            work,
            function=TRAIN,
            libraries=(*work.libraries, *LANGUAGES[settings.language_code].rouge_libraries),
            inputs=self._examples(recipe) | {"files": self.targets(recipe)},
            settings={"ranker": self.ranker},
        )
        return for_fold(work, corpus, recipe.view.fold)

    def _examples(self, recipe: Recipe) -> dict[str, dict[str, File]]:
        """Return the `sentences` and `labels` of each split. No test document is among them."""
        corpus, splits = recipe.view.corpus, splits_in(TRAIN_AND_VALID) if recipe.learns else ()
        # A cross-validated corpus is stored as one test split, which each fold reads in its way.
        stored = {split: "test" if recipe.view.fold else split for split in splits}
        where = {"corpus": corpus, "labelling": recipe.labelling.name}
        labels = {split: LABELS[name].at(**where) for split, name in stored.items()}
        return {
            "sentences": {
                split: artifacts.SPLIT.at(corpus=corpus, split=name)
                for split, name in stored.items()
            },
            "labels": labels if self.reads_labels else {},
        }

    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        assert evaluation.recipe
        if folds := evaluation.folds:
            return Work(
                function="extsum.families.join_folds:join_folds",
                inputs={"folds": list(map(artifacts.PREDICTIONS.of_evaluation, folds))},
                settings={"seeds": evaluation.seeds},
            )
        weights = {str(fit.seed): artifacts.WEIGHTS.of_fit(fit) for fit in evaluation.fits}

        def predicting(recipe: Recipe) -> Work:
            classes, files = self.on_split(recipe, evaluation)
            work = self.job(recipe, classes, config)
            return replace(
                work,
                cost=work.cost._replace(time_factor=work.cost.time_factor * self.prediction_time),
                function=PREDICT,
                inputs={"files": files, "weights": weights},
                settings={"classes": classes, "model": recipe.model}
                | selection_settings(evaluation),
            )

        view = evaluation.view
        return for_fold(work_of(evaluation.recipe, predicting), view.corpus, view.fold)

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        assert evaluation.recipe
        runs: dict[str, dict[str, object]] = {}
        for fit in evaluation.fits:
            files = [artifacts.WEIGHTS.of_fit(fit), artifacts.RUN_SETTINGS.of_fit(fit)]
            runs.setdefault(str(fit.recipe.view.fold), {})[str(fit.seed)] = files
        work = self.job(evaluation.recipe, self.on_text(), config)
        settings = _corpus(config, evaluation.recipe.view.corpus)
        return replace(
            work,
            function="extsum.families.saved:open_fits",
            inputs={"runs": runs},
            settings={"classes": self.on_text()} | selection_settings(evaluation),
            sources={**work.sources, "places": self.places(settings)},
        )

    def on_split(self, recipe: Recipe, evaluation: Evaluation) -> tuple[tuple[str, ...], Files]:
        """Return the `Opening.classes` that rank the scored split, and the files prepared of it."""
        return (self.ranker,), {}

    def on_text(self) -> tuple[str, ...]:
        """Return the `Opening.classes` that rank new text."""
        return (self.ranker,)

    def places(self, settings: Corpus) -> dict[str, Source]:
        """Return what a run needs beside its folder to read new text, by the setting's name."""
        return named_sources(splitter=settings.splitter)

    def code(self, model: Mapping[str, Any]) -> tuple[str, ...]:
        """Return the modules that its classes load by name to build this model."""
        return ()

    def job(self, recipe: Recipe, classes: tuple[str, ...], config: Config) -> Work:
        """Return what any job needs that builds the recipe's model with these classes."""
        files = {role: Source(paths=(file,), is_code=True) for role, file in recipe.plugins.items()}
        return Work(
            sources={"plugins": files},
            code=(*classes, *self.code(recipe.model)),
            libraries=self.libraries,
            cost=self.cost(recipe),
        )


def family_named(name: str) -> RankerFamily:
    """`name` is the one that a stored run gives."""
    if isinstance(family := families().get(name), RankerFamily):
        return family
    raise InputError(f"this extsum has no family {name!r}, which trained the run. Upgrade extsum.")


def _corpus(config: Config, name: str) -> Corpus:
    return validate(Corpus, corpus_layer(config, name))
