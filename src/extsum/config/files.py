"""Laying config files over each other, where Snakemake's merge of mappings would be wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from extsum.config.defaults import Layer
from extsum.io.split_names import SPLIT_NAMES

# For each place in a config, the sets of keys that exclude each other. "*" is any name.
_LENGTHS = [{"words", "sentences"}]
_SPELLINGS = [
    {name for name in SPLIT_NAMES if SPLIT_NAMES[name] == split}
    for split in {*SPLIT_NAMES.values()}
]
ALTERNATIVES: dict[tuple[str, ...], list[set[str]]] = {
    ("budget",): _LENGTHS,
    ("corpora", "*", "budget"): _LENGTHS,
    ("experiments", "*", "budget"): _LENGTHS,
    ("systems", "*"): [{"base", "summaries", "function", "huggingface", "endpoint", "run"}],
    ("corpora", "*", "columns"): [{"summary", "references"}],
    ("corpora", "*", "path"): _SPELLINGS,
    ("corpora", "*", "sample"): _SPELLINGS,
}


def without_replaced_keys(merged: Any, layers: Sequence[Any], place: tuple[str, ...] = ()) -> Any:
    """Drop from Snakemake's merge of `layers` the keys that a later layer's choice replaces."""
    if not isinstance(merged, Mapping):
        return merged
    layers = [layer for layer in layers if isinstance(layer, Mapping)]
    kept = {
        key: without_replaced_keys(value, [layer.get(key) for layer in layers], (*place, key))
        for key, value in merged.items()
    }
    for choices in ALTERNATIVES.get((place[0], "*", *place[2:]) if place[1:] else place, []):
        given = ({key for key in choices if layer.get(key) is not None} for layer in layers[::-1])
        chosen = next(filter(None, given), choices)
        kept = {key: value for key, value in kept.items() if key not in choices - chosen}
    return kept


def chosen_corpora(layers: Sequence[Any]) -> list[str]:
    """A layer that adds corpora and lists none means to run those. The first is the default."""
    chosen: list[str] = []
    known: set[str] = set()
    is_default = True
    for number, layer in enumerate(layers):
        defined = [name for name in _section(layer, "corpora") if name not in known]
        known.update(defined)
        if (listed := _section(layer, "run").get("corpora")) is not None:
            chosen, is_default = listed, number == 0
        elif defined and isinstance(chosen, list):
            chosen, is_default = [*([] if is_default else chosen), *defined], number == 0
    return chosen


def combined(merged: Mapping[str, object], layers: Sequence[Any]) -> Layer:
    """Return the config as the user meant it, given Snakemake's merge of `layers`."""
    config = without_replaced_keys(merged, layers)
    if (chosen := chosen_corpora(layers)) and isinstance(config.setdefault("run", {}), dict):
        config["run"]["corpora"] = chosen
    return config


def _section(layer: Any, key: str) -> Mapping:
    section = layer.get(key) if isinstance(layer, Mapping) else None
    return section if isinstance(section, Mapping) else {}
