"""From a ranking of sentences to a summary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Ranking(NamedTuple):
    scores: np.ndarray  # one for each sentence
    order: np.ndarray  # best first
    most: int = 0  # a system's own limit on the number of sentences
    hidden: int = 0  # how many of the last sentences it never read; `order` lacks them


def by_score(scores: np.ndarray) -> Ranking:
    """Rank sentences by their scores. The earlier sentence wins a tie."""
    return Ranking(scores, np.argsort(-scores, kind="stable"))


@dataclass(frozen=True)
class Selector:
    """Picks a summary from a ranking. A limit of zero means no limit of that kind."""

    words: int = 0
    sentences: int = 0
    blocking: bool = False  # skip a sentence that shares a trigram with one already picked

    def select(
        self, ranking: Ranking, lengths: Sequence[int] | np.ndarray, texts: Sequence[str] = ()
    ) -> list[int]:
        """Take whole sentences in rank order until the budget is met or exceeded."""
        picks, words = [], 0
        for sentence in _unblocked(ranking.order, texts) if self.blocking else ranking.order:
            picks.append(int(sentence))
            words += int(lengths[sentence]) if self.words else 0
            if len(picks) in (self.sentences, ranking.most) or 0 < self.words <= words:
                break
        return picks


def _unblocked(order: np.ndarray, texts: Sequence[str]) -> Iterator[int]:
    seen: set[tuple[str, ...]] = set()
    for sentence in order:
        words = texts[sentence].lower().split()
        trigrams = set(zip(words, words[1:], words[2:], strict=False))
        if seen.isdisjoint(trigrams):
            seen |= trigrams
            yield sentence
