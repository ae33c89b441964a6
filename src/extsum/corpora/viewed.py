"""The few documents of a split that the viewer shows."""

from pathlib import Path

from extsum.io.hashing import stable_hash
from extsum.io.storage import read_table

DOCUMENTS = 10


def viewed_indices(split: Path) -> list[int]:
    """A document's id decides, so the sample outlasts a change of seeds or of order."""
    indices, ids = read_table(split, ["index", "id"]).to_pydict().values()
    drawn = sorted(zip(ids, indices, strict=True), key=lambda pair: stable_hash("viewer", pair[0]))
    return sorted(index for _, index in drawn[:DOCUMENTS])
