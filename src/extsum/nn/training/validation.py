"""The score by which a network chooses its epoch, and a sweep its point, in any family."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from extsum.io.arrays import offsets
from extsum.metrics.kernel import Encoded, values
from extsum.nn.training.task import Task
from extsum.text.selection import Ranking, Selector


def score_rankings(
    rankings: Iterable[Ranking],
    words: Iterable[Sequence[int] | np.ndarray],
    text: Encoded,
    task: Task,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ROUGE of each document's summary, and its number of sentences.

    `words` are the lengths of each document's sentences, and `text` has ROUGE's ids of them.
    """
    selector = Selector(task.budget.words, task.budget.sentences)
    summaries = [selector.select(*pair) for pair in zip(rankings, words, strict=True)]
    picks, lengths = np.fromiter(chain(*summaries), np.int64), np.array(list(map(len, summaries)))
    return values(text, picks, offsets(lengths), task.validation), lengths
