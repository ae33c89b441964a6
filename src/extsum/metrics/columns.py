"""The names of metrics' columns, and which of them findings can use."""

from collections.abc import Sequence
from dataclasses import replace

from extsum.errors import InputError, suggest
from extsum.metrics.interface import Better, MetricColumn
from extsum.metrics.protocols import ROUGE_METRICS

# Tables and files of scores have these already.
TAKEN = (*ROUGE_METRICS, "meteor", "id", "index", "seed", "words", "unaligned", "position_distance")
TAKEN += ("follows_slot", "follows_sentence", "keeps_sentences", "gain_when_first", "uses_intruder")


def check_names(columns: Sequence[MetricColumn]) -> None:
    names = [*TAKEN, *(column.name for column in columns)]
    for column in columns:
        if names.count(column.name) > 1:
            raise InputError(f"the name {column.name!r} is taken by another metric; choose another")


def ready_for_findings(
    name: str, columns: Sequence[MetricColumn], better: Better | None, standard: Sequence[str]
) -> tuple[MetricColumn, ...]:
    """Return the optional columns, once `name` is known to be fit to lead.

    `better` replaces its direction, and `standard` are always computed.
    """
    if name not in (known := [*standard, *(column.name for column in columns)]):
        raise InputError(
            f"{name!r} is not among the metrics that are computed; {suggest(name, known)}"
        )
    found = {column.name: column for column in columns}
    if column := found.get(name):
        found[name] = column = replace(column, better=better or column.better)
        if column.better not in ("higher", "lower"):
            raise InputError(
                f"{name} only describes a summary. For findings, set `better` to higher or lower."
            )
        if not column.scale:
            raise InputError(
                f"findings count in points, so {name} needs a `scale`: 100 if it runs from 0 to "
                "1, or 1 if it is in points already"
            )
    return tuple(found.values())
