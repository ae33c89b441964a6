"""Kedzie et al.'s models, as a study plans them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.schema import Config, Plugin
from extsum.engine.sources import one_file, plain_path
from extsum.engine.work import Cost
from extsum.errors import InputError, suggest
from extsum.families.kedzie import ABOUT, PLUGIN, SIMPLEST, TITLES
from extsum.families.kedzie.costs import model_cost
from extsum.families.kedzie.encoders import ENCODERS
from extsum.families.kedzie.extractors import EXTRACTORS, IGNORE_LABELS, IGNORE_WORDS, YARDSTICKS
from extsum.families.networks.family import NetworkFamily, embedding_settings, likelihood_in_words
from extsum.study.catalogue import refuse_collisions
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.system import Component, Kind, System
from extsum.wording import with_options

TABLES: dict[str, Mapping[str, tuple[str, tuple[str, ...]]]] = {
    "encoder": ENCODERS,
    "extractor": EXTRACTORS,
}


class Kedzie(NetworkFamily):
    learner = "extsum.families.kedzie.learner:TaggerLearner"

    def systems(self, config: Config) -> Iterator[System]:
        for role, built_in in TABLES.items():
            _check_plugins(f"{role}s", _plugins(config, role), built_in)
        _check_plugins("losses", config.losses, ())
        return self._pairs([*ENCODERS, *config.encoders], config)

    def about(self, system: System) -> str:
        assert system.encoder and system.extractor
        encoder, extractor = system.encoder.name, system.extractor.name
        reads = ABOUT["encoder"].get(
            encoder, f"reads each sentence with the study's own `{encoder}`"
        )
        scores = ABOUT["extractor"].get(extractor, f"with the study's own `{extractor}`")
        if extractor in IGNORE_WORDS:
            return f"scores the sentences {scores}"
        return f"{reads}, and scores the sentences {scores}"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        assert evaluation.recipe
        training = evaluation.recipe.training
        if loss := training.get("loss"):
            return [
                f"minimised the study's own loss {with_options(loss, training['loss_options'])}"
            ]
        return [likelihood_in_words(training)]

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        assert system.encoder and system.extractor
        return {
            "dropout": settings.model.dropout,
            "embeddings": embedding_settings(system, settings),
            "encoder": describe_part("encoder", system.encoder.name, settings, config),
            "extractor": describe_part("extractor", system.extractor.name, settings, config),
        }

    def training(self, system: System, settings: Corpus) -> dict[str, Any]:
        assert system.extractor
        unread = {"teacher_forcing"} if system.extractor.name in IGNORE_LABELS else set()
        unread |= {"class_weights"} if settings.training.loss else set()
        return settings.training.model_dump(exclude={"loss", *unread})

    def users_loss(self, system: System, settings: Corpus, config: Config) -> Plugin | None:
        if (name := settings.training.loss) is None:
            return None
        if name not in config.losses:
            raise InputError(
                f"training.loss: {name!r} is not under `losses`; {suggest(name, config.losses)}"
            )
        return config.losses[name]

    def code(self, model: Mapping[str, Any]) -> tuple[str, ...]:
        parts = (table.get(model[role]["name"]) for role, table in TABLES.items())
        return tuple(part[0] for part in parts if part)

    def plugins(self, system: System, config: Config) -> dict[str, str]:
        return {
            role: plain_path(plugin.file)
            for role in TABLES
            if (plugin := _plugins(config, role).get(getattr(system, role).name))
        }

    def cost(self, recipe: Recipe) -> Cost:
        return model_cost(recipe, *(recipe.model[role]["name"] for role in TABLES))

    def _pairs(self, encoders: Iterable[str], config: Config) -> Iterator[System]:
        for encoder in encoders:
            for extractor in [*EXTRACTORS, *config.extractors]:
                yield System(
                    f"{encoder}-{extractor}",
                    self.name,
                    Kind.MODEL,
                    encoder=_part("encoder", encoder),
                    extractor=_part("extractor", extractor),
                    seeded=True,
                    is_yardstick=extractor in YARDSTICKS,
                    reads_vectors=self.input_setting == "vectors",
                )


def describe_part(role: str, name: str, settings: Corpus, config: Config) -> dict[str, Any]:
    """Return what an encoder or an extractor is built from."""
    if name in TABLES[role]:
        _, options = TABLES[role][name]
        return {"name": name, "options": settings.model.model_dump(include=set(options))}
    plugin = _plugins(config, role)[name]  # its name in the config must retrain nothing
    return {"name": PLUGIN, "class": plugin.name, "options": plugin.options}


def _part(role: str, name: str) -> Component:
    return Component(
        name, TITLES.get(name, "") if name in TABLES[role] else "", name == SIMPLEST[role]
    )


def _plugins(config: Config, role: str) -> Mapping[str, Plugin]:
    return getattr(config, f"{role}s")


def _check_plugins(key: str, plugins: Mapping[str, Plugin], built_in: Iterable[str]) -> None:
    refuse_collisions(key, plugins, built_in)
    for name, plugin in plugins.items():
        if name in built_in:
            raise InputError(f"{key}.{name}: that name is built in; choose another")
        if plugin.name.encode() not in one_file(f"{key}.{name}.file", plugin.file).read_bytes():
            raise InputError(f"{key}.{name}.name: {plugin.file} has no {plugin.name!r}")


FAMILY = Kedzie
