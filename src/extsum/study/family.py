"""What a study asks of a family of summarisers.

Planning imports each `family.py`, so that file names the modules that do the work and imports none.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cache
from importlib import import_module
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.loading import corpus_layer, validate
from extsum.config.schema import Config, Plugin
from extsum.engine.artifact import File
from extsum.engine.sources import Source, named_sources
from extsum.engine.work import Cost, Work, on_device
from extsum.errors import InputError
from extsum.families import FAMILIES
from extsum.metrics.protocols import PROTOCOLS
from extsum.oracles.options import choose_search, drops_stopwords
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Fit, Recipe
from extsum.study.fold_paths import for_fold
from extsum.study.labelling import Labelling
from extsum.study.system import System
from extsum.study.view import View
from extsum.study.winner import work_of


class Family(ABC):
    sections: tuple[str, ...] = ()  # the config sections that one of its systems may set
    rankers: Mapping[str, str] = {}  # the functions that `extsum summarize` knows by name

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def systems(self, config: Config) -> Iterable[System]:
        """Return the systems that a config may name."""

    def about(self, system: System) -> str:
        """Say what it is, in words that follow its name. `[@key]` cites `report.bibliography`."""
        return f"is a system of the family {self.name}"

    def with_length(self, system: System, sentences: int) -> System | None:
        """Return what a number after the system's name means, if it may have one."""
        return None

    def check_variant(self, system: System) -> None:  # noqa: B027
        """Raise an InputError if the system cannot have its variant."""

    def check_available(self, evaluation: Evaluation, config: Config) -> None:  # noqa: B027
        """Raise an InputError if a package or a file that the system needs is missing."""

    def covers(self, system: System, corpus: str, config: Config) -> bool:
        """Tell whether the system has summaries for this corpus."""
        return True

    def complete(self, evaluation: Evaluation, settings: Corpus) -> Evaluation:
        """Add to an evaluation what only the family knows."""
        return evaluation

    @abstractmethod
    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        """Say how the system picks its sentences."""

    def summaries(self, evaluation: Evaluation, config: Config) -> Source | File | None:
        """Return the table to score in place of picks, if the system has one."""
        return None

    def saved_as(self, evaluation: Evaluation, config: Config) -> dict[str, Any]:
        """Return the `encoding` and `read_as` of that table, if the user gave them."""
        return {}

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        """Name what opens the system as a `ProbedSystem`, with its arguments."""
        raise InputError(f"{evaluation.system.name} reads the references, so it cannot be probed")

    def named(self, system: Any, options: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        """The same for what `extsum.probe` was given, if that is one of this family's systems.

        It removes the options that it uses.
        """
        return None


class TrainedFamily(Family):
    """By default its models read word ids and vectors, and learn from the oracle's labels."""

    sections: tuple[str, ...] = ("model", "training", "oracle")
    learner: str  # its `training.learner.Learner`, as `module:class`
    text_reader = "extsum.nn.word_reader:WordReader"  # makes its input from new text
    input_setting = "vectors"  # the key in the config that says how words become numbers
    libraries: tuple[str, ...] = ()  # beside torch, those whose version shapes its models
    is_large = False  # it takes a GPU wherever there is one

    @abstractmethod
    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        """Return what its learner builds a network from. A trained run stores this."""

    def training(self, system: System, settings: Corpus) -> dict[str, Any]:
        """Return the settings that the training loop and its learner read."""
        return settings.training.model_dump(exclude={"loss"})

    def starts_from(self, settings: Corpus) -> str:
        """Return the name or the folder of the pretrained model that training starts from."""
        return ""

    def users_loss(self, system: System, settings: Corpus, config: Config) -> Plugin | None:
        """Return what `training.loss` names, if the family can learn from such a loss."""
        if system.settings.get("training", {}).get("loss"):
            raise InputError(
                f"systems.{system.base_name}.training.loss: its model takes no other loss"
            )
        return None

    def fixed_task(self, settings: Corpus) -> Layer:
        """Return the protocol and budget that it is always trained for, if it has such."""
        return {}

    def labelling(self, system: System, settings: Corpus) -> Labelling:
        """A system with an `oracle` of its own learns from that, whatever the corpus brings."""
        return labelling_of(settings) if "oracle" in system.settings else labels_of(settings)

    def inputs(self, recipe: Recipe, view: View) -> dict[str, Any]:
        """Return the files from which its learner reads a view's documents."""
        where = {"corpus": view.corpus, "splits": view.splits}
        variants = [view.ablation.label] if view.ablation else []
        variants += ["shuffled"] if view.shuffled else []
        return {
            "ids": artifacts.IDS.at(**where),
            "vocabulary": artifacts.VOCABULARY.at(**where),
            "vectors": artifacts.VECTORS.at(**where),
            "variants": [artifacts.VARIANT.at(**where, variant=name) for name in variants],
        }

    def targets(self, recipe: Recipe) -> dict[str, Any]:
        """Return the files that only training reads, such as the labels."""
        view = recipe.view
        return {"labels": artifacts.training_labels(view.corpus, recipe.labelling.name, view.fold)}

    def code(self, recipe: Recipe) -> tuple[str, ...]:
        """Return the modules that are loaded by name to build the model, for the job's key."""
        return (self.learner,)

    def any_code(self) -> tuple[str, ...]:
        """Return all the modules that a saved run of this family may load by name."""
        return self.learner, self.text_reader

    def plugins(self, system: System, config: Config) -> dict[str, str]:
        """Return the user's own Python files that the model is built from, by their role."""
        return {}

    def cost(self, recipe: Recipe) -> Cost:
        """Return its memory, and as its time the CPU minutes of an epoch for a MB of word ids."""
        return Cost(3000, 0.8)

    def fitting(self, fit: Fit, config: Config) -> Work:
        recipe = fit.recipe
        drops = recipe.task["drop_stopwords"]
        rouge_ids = artifacts.ROUGE_IDS_WITHOUT_STOPWORDS if drops else artifacts.ROUGE_IDS
        validation = rouge_ids.at(corpus=recipe.view.corpus, splits=recipe.view.splits)
        files = self.inputs(recipe, recipe.view) | self.targets(recipe)
        settings = {"model": recipe.model, "training": recipe.training, "task": recipe.task}
        work = self._work(recipe)
        loss = (
            {"loss_file": Source(paths=(recipe.loss_file,), is_code=True)}
            if recipe.loss_file
            else {}
        )
        return replace(
            work,
            sources={**work.sources, **loss},
            inputs={"files": files, "validation": validation},
            settings=settings | {"family": self.name, "learner": self.learner, "seed": fit.seed},
            threads=recipe.training["threads"],
            cost=work.cost._replace(
                batch_size=(size := recipe.training["batch_size"]),
                sentence_limit=recipe.task["sentence_limit"],
                less_memory=work.cost.less_memory
                or f"Lower `training.batch_size` (it is {size}) or `sentence_limit`.",
            ),
        )

    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        assert evaluation.recipe
        if folds := evaluation.folds:
            return Work(
                function="extsum.families.join_folds:join_folds",
                inputs={"folds": [artifacts.PREDICTIONS.of_evaluation(one) for one in folds]},
                settings={"seeds": evaluation.seeds},
            )
        work = work_of(evaluation.recipe, lambda one: self._predicting(evaluation, one))
        work = on_device(work, config, self.is_large)
        return for_fold(work, evaluation.view.corpus, evaluation.view.fold)

    def _predicting(self, evaluation: Evaluation, recipe: Recipe) -> Work:
        runs = {str(fit.seed): artifacts.WEIGHTS.of_fit(fit) for fit in evaluation.fits}
        return replace(
            self._work(recipe),
            function="extsum.families.predict_model:predict_model",
            libraries=("numba", "torch", *self.libraries),
            inputs={"files": self.inputs(recipe, evaluation.view), "weights": runs},
            settings=selection_settings(evaluation)
            | {"learner": self.learner, "model": recipe.model},
        )

    def places(self, settings: Corpus) -> dict[str, Source]:
        """Return what its text reader needs beside a run's folder, by the setting's name."""
        return named_sources(splitter=settings.splitter, vectors=settings.vectors)

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        assert evaluation.recipe
        work, corpus = self._work(evaluation.recipe), evaluation.recipe.view.corpus
        files = (artifacts.WEIGHTS, artifacts.RUN_SETTINGS)
        runs: dict[str, Any] = {}
        for fit in evaluation.fits:
            of_fold = runs.setdefault(str(fit.recipe.view.fold), {})
            of_fold[str(fit.seed)] = [one.of_fit(fit) for one in files]
        return replace(
            on_device(work, config, self.is_large),
            function="extsum.probes.trained:open_fits",
            code=(*work.code, self.text_reader),
            libraries=("numba", "spacy", "torch", *self.libraries),
            inputs={"runs": runs},
            settings=selection_settings(evaluation)
            | {"learner": self.learner, "reader": self.text_reader},
            sources={**work.sources, **self.places(validate(Corpus, corpus_layer(config, corpus)))},
        )

    def _work(self, recipe: Recipe) -> Work:
        files = {role: Source(paths=(file,), is_code=True) for role, file in recipe.plugins.items()}
        return Work(
            sources={"plugins": files},
            code=self.code(recipe),
            libraries=self.libraries,
            cost=self.cost(recipe),
        )


def labelling_of(settings: Corpus) -> Labelling:
    """Return the search that `oracle`, the protocol and the budget describe."""
    protocol, method = PROTOCOLS[settings.protocol_name], settings.oracle.method
    search = choose_search(
        protocol=protocol,
        budget=settings.budget.plain(),
        sentence_limit=settings.sentence_limit,
        **settings.oracle.model_dump(),
    )
    return Labelling(method, search, drops_stopwords(method, protocol))


def labels_of(settings: Corpus) -> Labelling:
    """Return the corpus's own labels if it has any, and otherwise its oracle's."""
    labelling = labelling_of(settings)
    if not settings.columns.labels:
        return labelling
    search = labelling.search._replace(window=settings.sentence_limit or 0)
    return replace(labelling, search=search, is_given=True)


def selection_settings(evaluation: Evaluation) -> dict[str, Any]:
    """Return the settings of a job that ranks sentences and takes the best."""
    selection = evaluation.selection
    selector = asdict(selection.budget) | {"blocking": selection.blocking}
    return {"seeds": evaluation.seeds, "selector": selector}


def embedding_settings(system: System, settings: Corpus) -> dict[str, Any]:
    """Return `model["embeddings"]` for a model that reads words."""
    model, learned = settings.model, system.variant.learned or not settings.vectors
    embeddings: dict[str, Any] = {"learned": learned, "dropout": model.dropout}
    if learned:
        embeddings |= model.model_dump(include={"min_count", "max_vocabulary"})
        embeddings["random_size"] = 0 if settings.vectors else model.embedding_size
    return embeddings


@cache
def families() -> dict[str, Family]:
    return {
        name: import_module(f"{folder}.family").FAMILY(name) for name, folder in FAMILIES.items()
    }


def trained_family(name: str) -> TrainedFamily:
    family = families()[name]
    assert isinstance(family, TrainedFamily)
    return family
