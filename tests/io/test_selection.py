import numpy as np
import pytest

from extsum.text.selection import Selector, by_score


@pytest.mark.parametrize(
    ("selector", "picks"),
    [
        (Selector(words=7), [2]),
        (Selector(words=8), [2, 0]),
        (Selector(words=99), [2, 0, 1]),
        (Selector(sentences=2), [2, 0]),
    ],
)
def test_a_budget_is_filled_with_whole_sentences_in_rank_order(selector, picks):
    assert selector.select(by_score(np.array([0.5, 0.5, 0.9])), [5, 6, 7]) == picks


def test_blocking_skips_only_trigrams_of_picked_sentences():
    texts = ["a b c d", "x B C d e f", "d e f", "a b", "d e f g"]
    ranking = by_score(-np.arange(5))
    assert Selector(sentences=4, blocking=True).select(ranking, [3] * 5, texts) == [0, 2, 3]
