"""Users' rankers, as a study plans them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.schema import Config, Plugin
from extsum.engine.sources import one_file, plain_path
from extsum.errors import InputError
from extsum.families.ranker_family import Files, RankerFamily
from extsum.io.syntax import without_docstrings
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.system import Kind, System
from extsum.wording import with_options

OPTIONS = "ranker.options."
# Any `fit` but a call: a ranker may well fit a vectoriser to each document.
GIVES_FIT = re.compile(r"\bdef (fit|__getattr__)\b|\bfit\b(?!\()")
ADDS_NO_METHOD = re.compile(r"object|(dataclasses\.)?dataclass\b.*")  # as a base or a decorator


class OwnRankers(RankerFamily):
    """A system's `method` is its name under `systems`."""

    ranker = "extsum.families.own.ranker:OwnRanker"

    def systems(self, config: Config) -> Iterator[System]:
        for name, section in config.systems.items():
            if plugin := section.ranker:
                if unread := sorted(section.model_fields_set - {"ranker", *self.sections}):
                    raise InputError(
                        f"systems.{name}.{unread[0]}: a system with `ranker` has no use for it"
                    )
                yield System(
                    name,
                    self.name,
                    Kind.MODEL,
                    name,
                    seeded=True,
                    settings=section.model_dump(include=set(self.sections), exclude_unset=True),
                    options=plugin.options,
                    built_in=False,
                )

    def about(self, system: System) -> str:
        return "is a ranker of the study's own, which scores each sentence"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        system = evaluation.system
        name = _plugin(system, config).name
        return [f"is the class {with_options(name, system.options)}"]

    def tuned(self, system: System, point: Layer, where: str) -> System:
        options = {key: value for key, value in point.items() if key.startswith(OPTIONS)}
        if unknown := [key for key in point if key not in options and "oracle." not in key]:
            raise InputError(
                f"{where}.{unknown[0]}: for this system, a key starts with `{OPTIONS}` or `oracle.`"
            )
        system = super().tuned(system, {k: v for k, v in point.items() if k not in options}, where)
        changed = {key.removeprefix(OPTIONS): value for key, value in options.items()}
        return replace(system, options=system.options | changed)

    def model(self, system: System, settings: Corpus, config: Config) -> dict[str, Any]:
        return {"name": _plugin(system, config).name, "options": system.options}

    def plugins(self, system: System, config: Config) -> dict[str, str]:
        return {"ranker": plain_path(_plugin(system, config).file)}

    def targets(self, recipe: Recipe) -> Files:
        """A run inherits its language and splitter from its inputs, so even this one needs one."""
        unread = artifacts.SPLIT.at(corpus=recipe.view.corpus, split="valid")  # it may be empty
        return {} if recipe.learns else {"unread": unread}

    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        """A sweep needs the validation split, whether or not the class learns."""
        recipe = super().describe(recipe, system, settings, config)
        return replace(recipe, learns=_may_fit(system, config) or bool(system.arm.grid))


def _plugin(system: System, config: Config) -> Plugin:
    plugin = config.systems[system.method].ranker
    assert plugin
    return plugin


def _may_fit(system: System, config: Config) -> bool:
    plugin, where = _plugin(system, config), f"systems.{system.method}.ranker"
    file = one_file(f"{where}.file", plugin.file)
    if plugin.name.encode() not in file.read_bytes():
        raise InputError(f"{where}.name: {plugin.file} has no {plugin.name!r}")
    return may_have_fit(without_docstrings(file), plugin.name)


def may_have_fit(file: ast.Module, name: str) -> bool:
    """Planning runs none of the user's code, so a class that it cannot read whole may learn."""
    for node in reversed(file.body):
        if isinstance(node, ast.ClassDef) and node.name == name:
            others = map(ast.unparse, (*node.bases, *node.decorator_list))
            return (
                not all(map(ADDS_NO_METHOD.fullmatch, others))
                or bool(GIVES_FIT.search(ast.unparse(node)))
                or f"{name}.fit =" in ast.unparse(file)
            )
    return True


FAMILY = OwnRankers
