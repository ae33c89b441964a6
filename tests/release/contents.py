"""What a stored file holds, in a form that the release and today's code can both compute."""

import hashlib
import json

from safetensors.numpy import load_file


def digest(values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def describe(path, read_table, map_arrays):
    """Read the whole file with some version's readers. Return its size, and a digest of it."""
    if path.suffix == ".parquet":
        table = read_table(path)
        return {"rows": len(table), "digest": digest(table.to_pydict())}
    if path.suffix in (".arrow", ".safetensors"):
        arrays = map_arrays(path) if path.suffix == ".arrow" else load_file(path)
        values = {name: array.tolist() for name, array in arrays.items()}
        return {"values": sum(array.size for array in arrays.values()), "digest": digest(values)}
    return {"bytes": path.stat().st_size, "digest": digest(path.read_text(encoding="utf-8"))}


def column_digests(frame):
    """One for each column, so that a later release may add columns."""
    return {name: digest(values) for name, values in frame.to_dict(as_series=False).items()}


def plotted(figure):
    """Return the systems that a figure names."""
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]
