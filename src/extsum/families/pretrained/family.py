"""The models on a pretrained encoder, as a study plans them."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.schema import Config
from extsum.engine.sources import Source, expand, named_sources
from extsum.engine.work import Cost
from extsum.errors import InputError
from extsum.families.kedzie.costs import model_cost
from extsum.families.kedzie.family import Kedzie, describe_part
from extsum.families.networks.family import precision_files, variant_files
from extsum.families.pretrained.stages import SENTENCE_VECTORS
from extsum.families.ranker_family import Files
from extsum.study.artifacts import ALL_WORDS
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.system import System
from extsum.study.view import View

ENCODER = "pretrained"
VECTOR_TO_IDS = 15  # how many times the bytes of its word ids a sentence's vector takes


class Pretrained(Kedzie):
    document_files = (SENTENCE_VECTORS,)
    learner = "extsum.families.pretrained.learner:FrozenEncoderLearner"
    text_reader = "extsum.families.pretrained.reader:SentenceReader"
    input_setting = "pretrained"

    def systems(self, config: Config) -> Iterator[System]:
        if ENCODER in config.encoders:
            raise InputError(f"encoders.{ENCODER}: that name is built in; choose another")
        return self._pairs([ENCODER], config)

    def check_variant(self, system: System) -> None:
        if system.variant.learned:
            raise InputError("has a frozen encoder, so it cannot be +learned")

    def check_available(self, evaluation: Evaluation, config: Config) -> None:
        if not find_spec("sentence_transformers"):
            raise InputError(f"{evaluation.system.name} needs `pip install 'extsum[pretrained]'`")

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        assert system.extractor
        return {
            "dropout": settings.model.dropout,
            "embeddings": {"learned": False, "dropout": settings.model.dropout},
            "encoder": {"name": ENCODER, "options": {}},
            "pretrained_precision": vars(settings)["pretrained_precision"],
            "extractor": describe_part("extractor", system.extractor.name, settings, config),
        }

    def inputs(self, recipe: Recipe, view: View) -> Files:
        words = view.ablation.label if view.ablation else ALL_WORDS
        encodings = SENTENCE_VECTORS.at(corpus=view.corpus, splits=view.splits, words=words)
        return {"encodings": encodings, "variants": variant_files(view)}

    def text_files(self, recipe: Recipe) -> Files:
        return precision_files(recipe.model["pretrained_precision"], is_large=True)

    def places(self, settings: Corpus) -> dict[str, Source]:
        """A model on the hub is named in the run, with its revision."""
        model = vars(settings)["pretrained"]
        folder = {"pretrained": Source(paths=(model,))} if expand(model) else {}
        return named_sources(splitter=settings.splitter) | folder

    def cost(self, recipe: Recipe) -> Cost:
        """Its vectors are made before training."""
        cost = model_cost(recipe, "avg", recipe.model["extractor"]["name"])
        return cost._replace(time_factor=cost.time_factor / VECTOR_TO_IDS)


FAMILY = Pretrained
