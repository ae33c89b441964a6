"""The settings that the report lists for a corpus."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from extsum.common.names import file_name, without_folders
from extsum.study.evaluation import Evaluation
from extsum.study.family import trained_family
from extsum.study.study import Study

SHOWN = {"language", "format", "path", "download", "preset", "tokenized", "splitter", "budget"}
# Their defaults often do not apply, as the shares of a corpus that has its own splits.
SHOWN_IF_SET = {
    "filter",
    "sample",
    "exclude",
    "drop_overlap",
    "accept",
    "split",
    "sentence_limit",
    "trigram_blocking",
    "oracle",
    "meteor",
}


def shown_settings(study: Study, corpus: str) -> list[tuple[str, str]]:
    """Return only settings that shaped a result, so that no other reruns the report."""
    settings = study.corpora[corpus]
    values: dict[str, Any] = {"experiments": [one.name for one in study.experiments_of(corpus)]}
    values |= settings.model_dump(include=SHOWN)
    if settings.path:
        values["path"] = {split: [*map(file_name, paths)] for split, paths in settings.path.items()}
    values |= settings.model_dump(include=SHOWN_IF_SET, exclude_defaults=True)
    shown = [(name, _text(value)) for name, value in _flattened(values) if value is not None]
    shown.append(("protocol", settings.protocol_name))
    models: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for evaluation in study.trained:
        recipe = evaluation.recipe
        # A sweep's settings are in its table.
        if recipe and not recipe.points and corpus in (evaluation.view.corpus, recipe.view.corpus):
            for name, value in _read_by(study, evaluation):
                models[name][_text(value)].append(
                    evaluation.name if recipe.view.corpus != corpus else recipe.name
                )
    for name, by_value in sorted(models.items()):
        usual, *others = sorted(by_value, key=lambda value: -len(by_value[value]))
        exceptions = [f"{value} for {', '.join(by_value[value])}" for value in others]
        shown.append((name, "; ".join([usual, *exceptions])))
    return shown


def _read_by(study: Study, evaluation: Evaluation) -> Iterator[tuple[str, Any]]:
    """Yield the config's keys that reach a model's recipe, with their values."""
    recipe = evaluation.recipe
    assert recipe
    family = trained_family(recipe.family)
    settings = study.resolver.recipe_settings[recipe.view.corpus, recipe.name]
    yield "seeds", list(evaluation.seeds)
    if family.input_setting:
        yield family.input_setting, getattr(settings, family.input_setting)
    if recipe.starts_from:
        yield "starts from", recipe.starts_from
    described = {"model": recipe.model, "training": recipe.training, "task": recipe.task}
    read = {name.rpartition(".")[2] for name, _ in _flattened(described)}
    for name, value in _flattened(settings.model_dump(include={*family.sections} - {"oracle"})):
        if name.rpartition(".")[2] in read:
            yield name, value


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return without_folders(value) if isinstance(value, str) else json.dumps(value)
