import numpy as np
import pytest

from extsum.text.pairing import rows_to_check


@pytest.mark.parametrize("count", [0, 1, 14, 600])
def test_a_small_split_is_checked_whole(count):
    assert rows_to_check(count).tolist() == list(range(count))


@pytest.mark.parametrize("count", [1500, 300_000])
def test_no_block_of_three_percent_goes_unchecked(count):
    rows = rows_to_check(count)
    assert (len(rows), rows[0], rows[-1]) == (600, 0, count - 1)
    assert np.diff(rows).max() < 0.03 * count
