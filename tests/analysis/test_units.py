import numpy as np
import pytest

from extsum.analysis.significance import SeededScores, mean_interval
from extsum.analysis.units import Units


def interval(values, labels):
    scores = SeededScores(np.array(values, float)[None, :, None], random=False)
    return [values[0] for values in mean_interval(Units(np.array(labels)).pooled(scores), 0.05)[:3]]


def test_five_documents_ten_times_each_are_five_documents():
    values = [10, 30, 20, 60, 45]
    assert interval(values * 10, [*range(5)] * 10) == pytest.approx(interval(values, range(5)))


def test_no_row_is_lost_from_the_mean():
    assert interval([0, 10, 20, 90], [7, 7, 7, 2])[0] == pytest.approx(30)
