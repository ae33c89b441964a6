"""NeuSum, as a study plans it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.schema import Config
from extsum.engine.work import Cost
from extsum.families.kedzie.costs import model_cost
from extsum.families.kedzie.family import describe_part
from extsum.families.networks.family import NetworkFamily, embedding_settings
from extsum.families.neusum.settings import NeuSumSection
from extsum.families.neusum.stages import HUMAN, REWARDS
from extsum.families.ranker_family import Files
from extsum.metrics.protocols import Budget
from extsum.oracles.search import Gains
from extsum.study.evaluation import Evaluation
from extsum.study.family import labelling_of
from extsum.study.fit import Recipe
from extsum.study.labelling import Labelling
from extsum.study.lengths import budget_in_words
from extsum.study.system import Kind, System

# The Newsroom study's values. They take the place of Kedzie et al.'s, under all other layers.
DEFAULTS: Layer = {
    "model": {
        "dropout": 0.3,
        "encoder_size": 256,
        "extractor_size": 256,
        "mlp_size": 30,
        "embedding_size": 50,
        "min_count": 2,
    },
    "training": {"learning_rate": 0.001, "batch_size": 8},
}
ADAPTIVE = "adaptive"


class NeuSumFamily(NetworkFamily):
    sections = (*NetworkFamily.sections, "neusum")
    loaded_files = (*NetworkFamily.loaded_files, REWARDS)
    learner = "extsum.families.neusum.learner:NeuSumLearner"

    def systems(self, config: Config) -> Iterator[System]:
        fixed = System(
            "neusum",
            self.name,
            Kind.MODEL,
            seeded=True,
            reads_vectors=True,
            curves=("loss", "stopped"),
            defaults=DEFAULTS | {"oracle": {"method": "forward"}},
        )
        yield fixed
        yield replace(
            fixed,
            base_name="neusum-adaptive",
            method=ADAPTIVE,
            defaults=DEFAULTS | {"oracle": {"method": "forward-adaptive"}},
            title="Adaptive NeuSum",
        )

    def about(self, system: System) -> str:
        stops = ", and decides when to stop" * (system.method == ADAPTIVE)
        return f"is NeuSum [@zhou2018], which picks each sentence given its earlier picks{stops}"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        assert evaluation.recipe
        reward = evaluation.recipe.training["neusum"]
        target = "the oracle's extract" if reward["target"] == "oracle" else "the human summary"
        history = "the oracle's" if reward["history"] == "oracle" else "its own"
        most = "at most " * (evaluation.system.method == ADAPTIVE)
        return [
            f"picked {most}{budget_in_words(evaluation.recipe.task.budget)}",
            f"minimised the KL divergence from a softmax of the gains in ROUGE-{reward['order']} "
            f"F1 against {target}, after {history} earlier picks",
        ]

    def with_length(self, system: System, sentences: int) -> System:
        title = "" if system.method == ADAPTIVE else f"{sentences}-step NeuSum"
        return replace(system, settings={"neusum": {"steps": sentences}}, title=title)

    def complete(self, evaluation: Evaluation, settings: Corpus) -> Evaluation:
        """The model decides where its summary ends."""
        return replace(evaluation, selection=replace(evaluation.selection, budget=Budget()))

    def fixed_task(self, settings: Corpus) -> Layer:
        return {"protocol": "full", "budget": {"sentences": _section(settings).steps}}

    def labelling(self, system: System, settings: Corpus) -> Labelling:
        """It learns gains in ROUGE along a search's steps, which a corpus's own labels lack."""
        section, labelling = _section(settings), labelling_of(settings)
        if section.history != "oracle":
            return labelling
        gains = Gains(section.order, section.target, section.steps, settings.sentence_limit or 0)
        return replace(labelling, gains=gains)

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        options = _section(settings).model_dump(include={"steps", "document_dropout"})
        options |= settings.model.model_dump(include={"extractor_size", "mlp_size"})
        options["adaptive"] = system.method == ADAPTIVE
        return {
            "dropout": settings.model.dropout,
            "embeddings": embedding_settings(system, settings) | {"dropout": 0.0},
            "encoder": describe_part("encoder", "rnn", settings, config),
            "extractor": {"name": "neusum", "options": options},
        }

    def training(self, system: System, settings: Corpus) -> dict[str, Any]:
        training = settings.training.model_dump(
            exclude={"teacher_forcing", "class_weights", "loss"}
        )
        reward = _section(settings).model_dump(exclude={"steps", "document_dropout"})
        return training | {"neusum": reward}

    def targets(self, recipe: Recipe) -> Files:
        reward = recipe.training["neusum"]
        if reward["history"] == "oracle":  # the labels hold the gains
            return super().targets(recipe)
        labelling = recipe.labelling.name if reward["target"] == "oracle" else HUMAN
        limit = recipe.task.sentence_limit
        where = {"corpus": recipe.view.corpus, "splits": recipe.view.splits}
        return {"rewards": REWARDS.at(**where, labelling=labelling, limit=limit)}

    def cost(self, recipe: Recipe) -> Cost:
        return model_cost(recipe, "rnn", "cheng-lapata")  # it too keeps a GRU and a decoder


def _section(settings: Corpus) -> NeuSumSection:
    return vars(settings)["neusum"]


FAMILY = NeuSumFamily
