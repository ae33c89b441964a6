"""Sentences in a random order, which follows from the seed and the document's id alone."""

import numpy as np

from extsum.families.ranker import Ranker
from extsum.io.hashing import stable_hash
from extsum.text.document import Document


class Chance(Ranker):
    def scores(self, document: Document) -> np.ndarray:
        rng = np.random.default_rng(stable_hash(self.seed, document.id))
        return rng.random(len(document.sentences))
