"""Checking a config against the models, and the layers of a corpus's settings."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from extsum.config.defaults import PRESETS, Layer, language_layer
from extsum.config.formats import format_layer
from extsum.config.merging import merge
from extsum.config.schema import Config
from extsum.config.settings import Settings
from extsum.errors import InputError, suggest

M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], values: Mapping[str, object], where: tuple[str, ...] = ()) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = dict(_explain(model, details, where) for details in error.errors())
        raise InputError("\n".join(f"{key}: {text}" for key, text in problems.items())) from None


def sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from sections_in(argument)


def _explain(
    model: type[BaseModel], error: ErrorDetails, where: tuple[str, ...]
) -> tuple[str, str]:
    # Pydantic also lists the members of a union, in brackets, and the inner form of `path`.
    path = [str(part) for part in error["loc"] if "[" not in str(part) and part != "all"]
    key = ".".join([*where, *path])
    if error["type"] == "extra_forbidden":
        for part in path[:-1]:
            if field := model.model_fields.get(part):
                model = next(sections_in(field.annotation), model)
        return key, f"unknown key; {suggest(path[-1], model.model_fields)}"
    if error["type"] == "missing":
        return key, "this key is required"
    if error["type"] in ("model_type", "dict_type"):
        message = "expected keys and values below it"
    else:
        message = error["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    if "endpoint" in (*where, *path):  # the value may be a secret
        return key, message
    return key, f"{message} (it is {str(error['input'])[:60]!r})"


def given(section: BaseModel) -> Layer:
    """Return just what the user wrote."""
    return section.model_dump(exclude_unset=True)


def corpus_layer(config: Config, name: str, is_tuned: bool = False) -> Layer:
    """The later wins: the language's, format's, preset's and top level's settings, and its own.

    A preset says nothing of how a system trains whose own settings are tuned.
    """
    corpus = config.corpora[name]
    top = {key: value for key, value in given(config).items() if key in Settings.model_fields}
    preset = PRESETS[corpus.preset] if corpus.preset else {}
    if is_tuned:
        preset = {key: value for key, value in preset.items() if key != "training"}
    if preset and (seeds := (top | given(corpus)).get("seeds")):
        preset = preset | {"probe_seeds": _seeds_lacking(seeds, preset)}
    language = language_layer((top | given(corpus)).get("language"))
    return merge(
        language, format_layer(corpus.format, corpus.paper_corpus), preset, top, given(corpus)
    )


def _seeds_lacking(seeds: list[int], preset: Layer) -> list[int]:
    """Make up the preset's number for probes, unless fewer seeds than its own ask for less work."""
    if len(seeds) < len(preset["seeds"]):
        return []
    usual = [*preset["seeds"], *preset["probe_seeds"]]
    return [seed for seed in usual if seed not in seeds][: max(len(usual) - len(seeds), 0)]
