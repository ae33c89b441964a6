"""Dealing documents to splits, or to the folds of a cross-validation."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from extsum.errors import InputError
from extsum.io.hashing import stable_hash


@dataclass(slots=True)
class Stub:
    """What `ingest` remembers of a document, while its text waits on disk."""

    id: str | int
    split: str | None
    digest: int  # a hash of the text
    group: str | None
    offset: int  # where the document starts in the temporary file
    sketch: bytes = b""  # of the text, by which copies are found
    original: int = 0  # the same for all copies of a text
    leaked: bool = False  # an earlier split holds it too
    fold: int | None = None  # the one that tests it
    validates: tuple[int, ...] = ()  # the folds in which it is a validation document


@dataclass(frozen=True)
class Splitting:
    """A corpus's `split` in the config."""

    valid: float
    test: float
    seed: int
    redraw: bool = False
    folds: int | None = None


def assign_splits(stubs: Sequence[Stub], shares: Mapping[str, float], seed: int) -> None:
    """Split a corpus that has no splits, or cut a missing validation split from training."""
    given = {stub.split for stub in stubs}
    if None in given and len(given) > 1:
        example = next(stub.id for stub in stubs if stub.split is None)
        raise InputError(
            f"some documents have a split, by a column or their file's name, and others, such as "
            f"{example!r}, have none. Give `path` as {{train: ..., valid: ..., test: ...}}."
        )
    if given == {None}:
        _cut(stubs, {"test": shares["test"], "valid": shares["valid"]}, seed)
    elif "valid" not in given:
        _cut([stub for stub in stubs if stub.split == "train"], {"valid": shares["valid"]}, seed)


def assign_folds(stubs: Sequence[Stub], folds: int, valid: float, seed: int) -> None:
    """Each fold validates on the share `valid` of the others' documents, and trains on the rest."""
    clusters = _shuffled_clusters(stubs, seed, text_of=lambda stub: stub.original)
    if len(clusters) < folds:
        raise InputError(
            f"split.folds: {folds} folds need as many distinct texts or "
            f"groups, and the corpus has {len(clusters)}"
        )
    sizes = dict.fromkeys(range(1, folds + 1), 0)
    for cluster in sorted(clusters, key=len, reverse=True):  # small ones even out the large
        smallest = min(sizes, key=sizes.__getitem__)
        sizes[smallest] += len(cluster)
        for stub in cluster:
            stub.fold = smallest
    for fold, size in sizes.items():
        # From the next fold on, so that the folds validate on different documents.
        others = [cluster for cluster in clusters if cluster[0].fold != fold]
        others.sort(key=lambda cluster: (fold - (cluster[0].fold or 0)) % folds)
        missing = max(1, round(valid * (len(stubs) - size))) if valid else 0
        if missing and len(others) < 2:
            raise InputError(
                f"split.folds: outside fold {fold} there is only one text or group, and training "
                "and validation need one each. Choose more folds, or add documents."
            )
        while missing > 0 and len(others) > 1:  # the last cluster is kept for training
            for stub in others.pop():
                stub.validates += (fold,)
                missing -= 1


def _cut(stubs: Sequence[Stub], shares: Mapping[str, float], seed: int) -> None:
    """Fill each split to its share in the order of a seeded hash. Training gets the rest."""
    for stub in stubs:
        stub.split = "train"
    waiting = _shuffled_clusters(stubs, seed, text_of=lambda stub: stub.digest)
    for split, share in shares.items():
        missing = max(1, round(share * len(stubs))) if share else 0
        # The last cluster is kept for training, unless this split is to have everything.
        while missing > 0 and len(waiting) > (share < 1):
            for stub in waiting.pop():
                stub.split = split
                missing -= 1


def _shuffled_clusters(
    stubs: Sequence[Stub], seed: int, text_of: Callable[[Stub], int]
) -> list[list[Stub]]:
    """Gather the documents that share a text or a group, directly or through others."""
    links = [(text_of(stub), stub.group) for stub in stubs if stub.group is not None]
    roots, clusters = _roots_of_grouped_texts(links), defaultdict(list)
    for stub in stubs:
        clusters[roots.get(text_of(stub), text_of(stub))].append(stub)
    return sorted(clusters.values(), key=lambda own: stable_hash(seed, min(s.digest for s in own)))


def _roots_of_grouped_texts(links: Sequence[tuple[int, str]]) -> dict[int, int | str]:
    """Map each text that is in a group to a key that all linked texts share."""
    if not links:
        return {}
    # This import takes about 0.4 s, and most corpora have no groups.
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(node for link in links for node in link)
    for text, group in links:
        linked.merge(text, group)
    return {text: linked[text] for text, _ in links}
