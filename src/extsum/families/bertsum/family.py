"""The fine-tuned transformer, as a study plans it."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.schema import Config
from extsum.engine.sources import Source, named_sources
from extsum.engine.work import Cost
from extsum.errors import InputError
from extsum.families.bertsum.settings import FinetuneSection
from extsum.families.bertsum.stages import DESCRIPTION, PIECES, TRANSFORMER, label_of
from extsum.families.networks.family import (
    NetworkFamily,
    likelihood_in_words,
    precision_files,
    variant_files,
)
from extsum.families.ranker_family import Files
from extsum.study.artifacts import ALL_WORDS
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.system import Kind, System
from extsum.study.view import View

# They take the place of Kedzie et al.'s values, under all other layers.
DEFAULTS: Layer = {
    "model": {"dropout": 0.1},
    "training": {
        "epochs": 3,
        "learning_rate": 0.001,
        "batch_size": 8,
        "class_weights": False,
        "precision": "auto",
    },
}
KINDS: dict[str, Layer] = {
    "bertsum": {},
    "bertsum-cut": {"cut": True, "window": 512},
    "bertsum-no-position": {"piece_positions": False, "sentence_positions": False},
}
SCHEDULE = {"learning_rate", "warm_up", "decay"}
MINUTES_PER_MB = 12  # of an epoch with BERT-base on one core, for each MB of pieces


class BertSumFamily(NetworkFamily):
    sections = (*NetworkFamily.sections, "finetune")
    document_files = (PIECES,)
    learner = "extsum.families.bertsum.learner:BertSumLearner"
    text_reader = "extsum.families.bertsum.reader:PieceReader"
    input_setting = ""  # a run has its own tokeniser
    libraries = (*NetworkFamily.libraries, "tokenizers", "transformers")
    is_large = True
    is_tuned = True

    def systems(self, config: Config) -> Iterator[System]:
        for name, finetune in KINDS.items():
            settings = {"finetune": finetune}
            yield System(
                name, self.name, Kind.MODEL, seeded=True, settings=settings, defaults=DEFAULTS
            )

    def about(self, system: System) -> str:
        return "is a pretrained transformer, fine-tuned to tag sentences as in BertSum [@liu2019]"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        assert evaluation.recipe
        finetune = evaluation.recipe.model["finetune"]
        window = f"at most {finetune['window']} word pieces"
        reads = (
            f"read only a first window of {window}"
            if finetune["cut"]
            else f"read whole documents in windows of {window}"
        )
        blind = not (finetune["piece_positions"] or finetune["sentence_positions"])
        told = ["was not told the order of the sentences"] * blind
        return [reads, *told, likelihood_in_words(evaluation.recipe.training)]

    def check_variant(self, system: System) -> None:
        if system.variant.learned:
            raise InputError("always learns its embeddings, so it cannot be +learned")

    def check_available(self, evaluation: Evaluation, config: Config) -> None:
        if not find_spec("transformers"):
            raise InputError(f"{evaluation.system.name} needs `pip install 'extsum[bertsum]'`")

    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        recipe = super().describe(recipe, system, settings, config)
        return replace(recipe, starts_from=_section(settings).model)

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        """A run predicts with its `precision`. Outside its study, the machine decides `auto`."""
        return {
            "dropout": settings.model.dropout,
            "precision": settings.training.precision,
            "finetune": _section(settings).model_dump(exclude={"model", *SCHEDULE}),
        }

    def training(self, system: System, settings: Corpus) -> dict[str, Any]:
        training = settings.training.model_dump(exclude={"teacher_forcing", "loss"})
        return training | {"finetune": _section(settings).model_dump(include=SCHEDULE)}

    def inputs(self, recipe: Recipe, view: View) -> Files:
        encoder = label_of(recipe.starts_from)
        words = view.ablation.label if view.ablation else ALL_WORDS
        pieces = PIECES.at(corpus=view.corpus, splits=view.splits, encoder=encoder, words=words)
        description = DESCRIPTION.at(encoder=encoder)
        files: Files = {"pieces": pieces, "description": description}
        return files | {"variants": variant_files(view)} | self.text_files(recipe)

    def text_files(self, recipe: Recipe) -> Files:
        return precision_files(recipe.model["precision"], self.is_large)

    def targets(self, recipe: Recipe) -> Files:
        start = TRANSFORMER.at(encoder=label_of(recipe.starts_from))
        return super().targets(recipe) | {"transformer": start}

    def places(self, settings: Corpus) -> dict[str, Source]:
        return named_sources(splitter=settings.splitter)

    def cost(self, recipe: Recipe) -> Cost:
        tokens = recipe.model["finetune"]["batch_tokens"]
        return Cost(
            time_factor=MINUTES_PER_MB,
            figures={"batch_tokens": tokens},
            estimator="extsum.families.bertsum.memory:megabytes",
            less_memory=f"Lower `finetune.batch_tokens` (it is {tokens}).",
        )


def _section(settings: Corpus) -> FinetuneSection:
    return vars(settings)["finetune"]


FAMILY = BertSumFamily
