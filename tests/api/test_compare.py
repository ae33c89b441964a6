import numpy as np
import pytest
from scipy import stats

import extsum

A, B = np.random.default_rng(0).normal([[0.5], [0.3]], 0.2, (2, 60))


def test_plain_scores_get_the_paired_t_interval():
    (row,) = extsum.compare(list(A), B).to_dicts()
    expected = stats.ttest_rel(A, B)
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(
        expected.confidence_interval()
    )
    assert row["p_value_seeds"] == pytest.approx(expected.pvalue)
    assert (row["verdict"], row["documents"], row["seeds"]) == ("effect", 60, 1)


def test_seeds_that_disagree_leave_it_undecided_unless_they_are_shared():
    luck = np.array([[-0.3], [0], [0.3]])
    assert extsum.compare(A + luck, B)["verdict"].item() == "undecided"
    assert extsum.compare(A + luck, B + luck, paired=True)["verdict"].item() == "effect"


def test_a_difference_within_the_margin_is_negligible():
    assert extsum.compare(A, B, margin=0.5)["verdict"].item() == "negligible"


@pytest.mark.parametrize(
    ("a", "options", "message"),
    [
        (A[:5], {}, "a has 5 documents and b has 60"),
        ([*A[1:], None], {}, "missing scores"),
        (["high"] * 60, {}, "must hold numbers"),
        ([], {}, "a score for each document"),
        ([A, A], {"paired": True}, "the same seeds"),
        (A, {"level": 0.95}, "between 0 and 0.5"),
    ],
)
def test_bad_scores_are_refused(a, options, message):
    with pytest.raises(extsum.InputError, match=message):
        extsum.compare(a, B, **options)


def test_the_package_lists_only_its_public_names():
    assert set(dir(extsum)) == {*extsum.__all__, "__version__"}


def test_a_frames_one_column_holds_documents():
    assert extsum.compare(A[:, None], B[:, None]).equals(extsum.compare(A, B))
