"""How a study plans a family of torch networks, which the one training loop fits in epochs."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.schema import Config, Plugin
from extsum.engine.artifact import File
from extsum.engine.sources import Source, named_sources, plain_path
from extsum.engine.work import Work, on_device
from extsum.errors import InputError
from extsum.families.ranker_family import Files, RankerFamily
from extsum.nn.stages import embed, precision_file
from extsum.nn.training.duration import likely_epochs
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.system import System
from extsum.study.view import Ablation, View

PREPARED_RANKER = "extsum.families.networks.prepared_ranker:PreparedRanker"
TEXT_RANKER = "extsum.families.networks.text_ranker:TextRanker"


class NetworkFamily(RankerFamily):
    """By default its networks read word ids and vectors, and learn from the oracle's labels."""

    sections: tuple[str, ...] = ("model", "training", "oracle")
    input_setting = "vectors"
    libraries: tuple[str, ...] = ("numba", "torch")
    loaded_files = (*embed.outputs.values(), artifacts.VARIANT)
    document_files = (artifacts.IDS,)
    prediction_time = 2.5  # measured on news
    learner: str  # its `Learner`, as `module:class`
    text_reader = "extsum.families.networks.word_reader:WordReader"  # makes its input of new text
    is_large = False  # it takes a GPU wherever there is one

    @abstractmethod
    def training(self, system: System, settings: Corpus) -> dict[str, Any]:
        """Return the settings that the training loop and its learner read."""

    def users_loss(self, system: System, settings: Corpus, config: Config) -> Plugin | None:
        """Return what `training.loss` names, if the family can learn from such a loss."""
        if system.settings.get("training", {}).get("loss"):
            raise InputError(
                f"systems.{system.base_name}.training.loss: its model takes no other loss"
            )
        return None

    def inputs(self, recipe: Recipe, view: View) -> Files:
        """Return the files from which its learner reads a view's documents."""
        where = {"corpus": view.corpus, "splits": view.splits}
        return {
            "ids": artifacts.IDS.at(**where),
            "vocabulary": artifacts.VOCABULARY.at(**where),
            "vectors": artifacts.VECTORS.at(**where),
            "variants": variant_files(view, view.ablation),
        }

    def targets(self, recipe: Recipe) -> Files:
        view = recipe.view
        return {"labels": artifacts.training_labels(view.corpus, recipe.labelling.name, view.fold)}

    def places(self, settings: Corpus) -> dict[str, Source]:
        return named_sources(splitter=settings.splitter, vectors=settings.vectors)

    def check_variant(self, system: System) -> None:
        """A network may have any."""

    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        recipe, ablation = super().describe(recipe, system, settings, config), recipe.view.ablation
        training, loss = self.training(system, settings), self.users_loss(system, settings, config)
        if loss:  # its name in the config must retrain nothing
            training |= {"loss": loss.name, "loss_options": loss.options}
        return replace(
            recipe,
            model={**recipe.model, "ablated_tags": list(ablation.tags) if ablation else []},
            training=training,
            loss_file=plain_path(loss.file) if loss else "",
        )

    def training_job(self, recipe: Recipe, config: Config) -> Work:
        view, training = recipe.view, recipe.training
        drops, size = recipe.task.drop_stopwords, training["batch_size"]
        rouge_ids = artifacts.ROUGE_IDS_WITHOUT_STOPWORDS if drops else artifacts.ROUGE_IDS
        work, loss = self.job(recipe, (self.learner,), config), recipe.loss_file
        files = self.inputs(recipe, view) | self.targets(recipe)
        return replace(
            work,
            function="extsum.nn.training.train:train",
            inputs={
                "files": files | precision_files(training["precision"], self.is_large),
                "validation": rouge_ids.at(corpus=view.corpus, splits=view.splits),
            },
            settings={"learner": self.learner, "training": training, "is_trial": recipe.is_trial},
            sources={**work.sources}
            | ({"loss_file": Source(paths=(loss,), is_code=True)} if loss else {}),
            options={**work.options, "checkpoint_seconds": config.checkpoint_seconds},
            threads=training["threads"],
            cost=work.cost._replace(
                time_factor=work.cost.time_factor * training["epochs"],
                likely_share=likely_epochs(training) / training["epochs"],
                figures={**work.cost.figures, "batch_size": size}
                | {"sentence_limit": recipe.task.sentence_limit},
                less_memory=work.cost.less_memory
                or f"Lower `training.batch_size` (it is {size}) or `sentence_limit`.",
            ),
        )

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        work = super().probing(evaluation, config)
        assert evaluation.recipe
        points = evaluation.recipe.points or (evaluation.recipe,)
        files = {name: file for point in points for name, file in self.text_files(point).items()}
        inputs = {**work.inputs, "files": files}
        return replace(work, inputs=inputs, libraries=("spacy", *work.libraries))

    def text_files(self, recipe: Recipe) -> Files:
        """Return those of the study that a run needs to rank new text as it ranks a split."""
        return {}

    def on_split(self, recipe: Recipe, evaluation: Evaluation) -> tuple[tuple[str, ...], Files]:
        return (PREPARED_RANKER, self.learner), self.inputs(recipe, evaluation.view)

    def on_text(self) -> tuple[str, ...]:
        return TEXT_RANKER, self.learner, self.text_reader

    def job(self, recipe: Recipe, classes: tuple[str, ...], config: Config) -> Work:
        """The time of its `cost` is in CPU minutes of an epoch for each MB of word ids."""
        return on_device(super().job(recipe, classes, config), config, self.is_large)


def precision_files(precision: str, is_large: bool) -> Files:
    """As an input, the meaning of `auto` is the same on every node, and is part of the address."""
    return {"precision": precision_file(is_large)} if precision == "auto" else {}


def variant_files(view: View, ablation: Ablation | None = None) -> list[File]:
    """A model that gets its words masked before it reads them needs no file for an ablation."""
    names = [ablation.label] if ablation else []
    names += ["shuffled"] if view.shuffled else []
    return [
        artifacts.VARIANT.at(corpus=view.corpus, splits=view.splits, variant=name) for name in names
    ]


def embedding_settings(system: System, settings: Corpus) -> dict[str, Any]:
    """Return `model["embeddings"]` for a model that reads words."""
    model, learned = settings.model, system.variant.learned or not settings.vectors
    embeddings: dict[str, Any] = {"learned": learned, "dropout": model.dropout}
    if learned:
        embeddings |= model.model_dump(include={"min_count", "max_vocabulary"})
        embeddings["random_size"] = 0 if settings.vectors else model.embedding_size
    return embeddings


def likelihood_in_words(training: Mapping[str, Any]) -> str:
    weights = ", with both classes weighted to count alike" * training["class_weights"]
    return f"minimised the cross-entropy of the sentences' labels{weights}"
