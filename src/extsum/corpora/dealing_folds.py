"""Dealing a corpus's documents to the folds of a cross-validation."""

from collections.abc import Sequence

from extsum.corpora.splits import Stub, shuffled_parts
from extsum.errors import InputError


def assign_folds(stubs: Sequence[Stub], folds: int, valid: float, seed: int) -> None:
    """Each fold validates on the share `valid` of the others' documents, and trains on the rest."""
    parts = shuffled_parts(stubs, seed, text_of=lambda stub: stub.original)
    if len(parts) < folds:
        raise InputError(
            f"split.folds: {folds} folds need as many distinct texts or "
            f"groups, and the corpus has {len(parts)}"
        )
    sizes = dict.fromkeys(range(1, folds + 1), 0)
    for part in sorted(parts, key=len, reverse=True):  # small groups then even out the large ones
        smallest = min(sizes, key=sizes.__getitem__)
        sizes[smallest] += len(part)
        for stub in part:
            stub.fold = smallest
    for fold, size in sizes.items():
        # From the next fold on, so that the folds validate on different documents.
        others = [part for part in parts if part[0].fold != fold]
        others.sort(key=lambda part: (fold - (part[0].fold or 0)) % folds)
        missing = max(1, round(valid * (len(stubs) - size))) if valid else 0
        if missing and len(others) < 2:
            raise InputError(
                f"split.folds: outside fold {fold} there is only one text or group, and training "
                "and validation need one each. Choose more folds, or add documents."
            )
        while missing > 0 and len(others) > 1:  # the last part is kept for training
            for stub in others.pop():
                stub.validates += (fold,)
                missing -= 1
