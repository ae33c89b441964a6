"""What a study asks of a family of summarisers.

Planning imports each `family.py`, so that file names the modules that do the work and imports none.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cache
from importlib import import_module
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.merging import merge
from extsum.config.schema import Config
from extsum.engine.artifact import File
from extsum.engine.sources import Source
from extsum.engine.work import Work
from extsum.errors import InputError
from extsum.families import FAMILIES
from extsum.metrics.protocols import PROTOCOLS
from extsum.oracles.options import choose_search, drops_stopwords
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.labelling import Labelling
from extsum.study.system import System


class Family(ABC):
    sections: tuple[str, ...] = ()  # the config sections that one of its systems may set
    is_tuned = False  # its defaults suit its pretrained weights, so no preset changes its training

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def systems(self, config: Config) -> Iterable[System]:
        """Return the systems that a config may name."""

    def about(self, system: System) -> str:
        """Say what it is, in words that follow its name. `[@key]` cites `report.bibliography`."""
        return f"is a system of the family {self.name}"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        """Return what only the methods say of it, such as its loss. Each follows its name too."""
        return []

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

    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        """Say how the system picks its sentences."""
        raise InputError(f"{evaluation.system.name} writes summaries, and scores no sentences")

    def expectation(self, evaluation: Evaluation, config: Config) -> Work | None:
        """Say how it finds the chance of each word to be in the reference, if it has such."""
        return None

    def summaries(self, evaluation: Evaluation, config: Config) -> Source | File | None:
        """Return the table to score in place of picks, if the system has one."""
        return None

    def saved_as(self, evaluation: Evaluation, config: Config) -> dict[str, Any]:
        """Return the `encoding` and `read_as` of that table, if the user gave them."""
        return {}

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        """Name what opens the system as a `Picker` or a `Writer`, with its arguments."""
        raise InputError(f"{evaluation.system.name} reads the references, so it cannot be probed")

    def named(self, system: Any, options: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        """The same for what `extsum.probe` was given, if that is one of this family's systems.

        It removes the options that it uses.
        """
        return None


class TrainedFamily(Family):
    """Its systems have a `Recipe`, and a fit for each seed. `RankerFamily` is the one to extend."""

    sections: tuple[str, ...] = ("oracle",)
    input_setting = ""  # the key in the config that says how words become numbers, if one does

    def fixed_task(self, settings: Corpus) -> Layer:
        """Return the protocol and budget that it is always trained for, if it has such."""
        return {}

    def labelling(self, system: System, settings: Corpus) -> Labelling:
        """A system with an `oracle` of its own learns from that, whatever the corpus brings."""
        return labelling_of(settings) if "oracle" in system.settings else labels_of(settings)

    def tuned(self, system: System, point: Layer, where: str) -> System:
        """Give it the values of a sweep's point, whose keys are such as `training.epochs`."""
        for key, value in point.items():
            section, _, name = key.partition(".")
            if section not in self.sections or not name:
                sections = ", ".join(f"`{known}.`" for known in self.sections)
                fault = f"a key starts with one of {sections}" if sections else "nothing can be set"
                raise InputError(f"{where}.{key}: for this system, {fault}")
            system = replace(system, settings=merge(system.settings, {section: {name: value}}))
        return system

    @abstractmethod
    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        """Add to a recipe the model and how it is trained."""

    @abstractmethod
    def training_job(self, recipe: Recipe, config: Config) -> Work:
        """It names its function. The stage adds the `family`, `model`, `task` and `seed`."""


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


@cache
def families() -> dict[str, Family]:
    return {
        name: import_module(f"{folder}.family").FAMILY(name) for name, folder in FAMILIES.items()
    }


def trained_family(name: str) -> TrainedFamily:
    family = families()[name]
    assert isinstance(family, TrainedFamily)
    return family
