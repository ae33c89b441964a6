"""Laying settings over each other."""

from extsum.config.defaults import Layer

# Their keys exclude each other or describe one whole, so a later layer never adds to them.
REPLACED_WHOLE = ("budget", "path", "sample")


def merge(*layers: Layer) -> Layer:
    merged: Layer = {}
    for layer in layers:
        for key, value in layer.items():
            deep = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merge(merged[key], value) if deep and key not in REPLACED_WHOLE else value
    return merged
