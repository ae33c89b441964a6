"""The metrics that `run.metrics` adds, and the one that findings use."""

from pkgutil import resolve_name

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.schema import Config
from extsum.engine.sources import one_file
from extsum.errors import InputError, suggest
from extsum.metrics import METRICS
from extsum.metrics.columns import check_names
from extsum.metrics.interface import Metric, MetricColumn
from extsum.study.catalogue import refuse_collisions


def options_of(name: str, settings: Corpus) -> Layer:
    """A built-in metric's options are the section of the settings that has its name, if any."""
    return settings.model_dump(include={name}).get(name, {})


def built_in_metric(name: str, settings: Corpus) -> Metric:
    return resolve_name(METRICS[name])(**options_of(name, settings))


def check_metrics(config: Config) -> None:
    refuse_collisions("metrics", config.metrics, METRICS)
    if taken := sorted(config.metrics.keys() & METRICS.keys()):
        raise InputError(f"metrics.{taken[0]}: that name is built in; choose another")
    for name in config.run.metrics:
        if name in config.metrics:
            one_file(f"metrics.{name}.file", config.metrics[name].file)
        elif name not in METRICS:
            hint = suggest(name, [*METRICS, *config.metrics])
            raise InputError(f"run.metrics: unknown metric {name!r}; {hint}")


def optional_columns(config: Config, settings: Corpus) -> list[MetricColumn]:
    columns: list[MetricColumn] = []
    for name in config.run.metrics:
        if own := config.metrics.get(name):
            columns.append(MetricColumn(name, name, own.better, own.scale))
        else:
            columns += built_in_metric(name, settings).columns
    check_names(columns)
    return columns
