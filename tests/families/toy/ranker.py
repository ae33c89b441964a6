"""Scores a sentence by how often its words stood in a labelled one."""

import json
import random
from collections import Counter

from extsum.families.trained_ranker import TrainedRanker
from extsum.io.storage import read_metadata

KEPT = 0.9  # of the training documents, so that seeds differ


class WordOdds(TrainedRanker):
    reads_tokens = True

    def __init__(self, seed, smoothing):
        super().__init__(seed)
        self.smoothing = smoothing

    def fit(self, train, valid, counts):
        rng, seen, labelled = random.Random(self.seed), read_metadata(counts)["words"], Counter()
        for document in train:
            if rng.random() < KEPT:
                labelled.update(
                    word for label in document.labels for word in document.tokens[label]
                )
        self.odds = {word: n / (seen[word] + self.smoothing) for word, n in labelled.items()}

    def scores(self, document):
        assert not document.references and document.labels is None
        return [sum(self.odds.get(word, 0) for word in tokens) for tokens in document.tokens]

    def save(self, folder):
        (folder / "odds.json").write_text(json.dumps(self.odds))

    def load(self, folder):
        self.odds = json.loads((folder / "odds.json").read_text())
