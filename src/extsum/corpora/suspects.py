"""Documents that flatter a score: copies, and texts that hold their own reference."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from extsum.corpora.copies import ngram_hashes, word_hashes
from extsum.corpora.records import SPLITS

ORDER = 8
HELD = 0.4  # of a reference's 8-grams, so that it may lack its headings and some sentences
# News highlights often quote a sentence or two, so a text must have more of a short reference.
FEWEST_HELD, HELD_OF_SHORT = 40, 0.8
SPREAD = 1.5  # times the reference's length, within which the text must have those
EXTRACTIVE = 1 / 3  # if more of its texts have their reference, that is the corpus's nature


def holds_reference(text: np.ndarray, reference: Sequence[str]) -> bool:
    """`text` has the hashes of its words. It must have much of the reference in one place."""
    words = word_hashes(" ".join(reference))
    order = min(ORDER, len(words))
    wanted = ngram_hashes(words, order)
    places = np.flatnonzero(np.isin(ngram_hashes(text, order), wanted))
    within = np.searchsorted(places, places + SPREAD * len(words)) - np.arange(len(places))
    fewest = max(HELD * len(wanted), min(FEWEST_HELD, HELD_OF_SHORT * len(wanted)))
    return bool(order and within.max(initial=0) >= fewest)


def is_extract(text: np.ndarray, reference: Sequence[str]) -> bool:
    """Tell whether each sentence of the reference is somewhere in the text."""
    letters = text.tobytes()
    return all(word_hashes(sentence).tobytes() in letters for sentence in reference)


def splits_with_copies(splits: Sequence[str], originals: Sequence[int]) -> list[list[str]]:
    """Return for each document the splits that hold it or a copy of it, in their order."""
    found = defaultdict(set)
    for split, original in zip(splits, originals, strict=True):
        found[original].add(split)
    ordered = {first: sorted(names, key=SPLITS.index) for first, names in found.items()}
    return [ordered[original] for original in originals]
