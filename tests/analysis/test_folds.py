"""Cross-validation of real learners, whose folds train on each other's test documents."""

import os

import numpy as np
import pytest

from extsum.analysis.precision import Precision
from extsum.analysis.significance import SeededScores, compare, nadeau_bengio

STUDIES = int(os.environ.get("EXTSUM_TEST_STUDIES", 0))  # more, for docs/significance.md
DOCUMENTS, FEATURES = 100, 10


def cross_validate(rng, studies, folds, signal, seed_sd, seeds=5):
    """Return a linear learner's scores, with a study in each column.

    It picks one of two sentences. A document is the right one's features minus the other's, and
    only the first feature tells them apart.
    """
    x = rng.normal(size=(studies, DOCUMENTS, FEATURES))
    x[..., 0] += signal
    scores = np.empty((seeds, DOCUMENTS, studies))
    for fold in range(folds):
        tested = np.arange(DOCUMENTS) % folds == fold
        learned = x[:, ~tested].mean(1)
        weights = learned + rng.normal(0, seed_sd, (seeds, *learned.shape))
        scores[:, tested] = np.einsum("ksf,sdf->kds", weights, x[:, tested]) > 0
    return SeededScores(scores, random=True, folds=folds)


def alarms(system, control):
    return float((compare(system, control, 0.05).p < 0.05).mean())


@pytest.mark.parametrize("folds", [2, 5, 10])
@pytest.mark.parametrize("seed_sd", [0.01, 0.1])
@pytest.mark.parametrize("signal", [0, 0.15, 0.3, 0.5, 1] if STUDIES else [0, 0.3])
def test_equally_good_learners_are_seldom_told_apart(folds, signal, seed_sd):
    rng = np.random.default_rng(folds)
    a, b = (cross_validate(rng, STUDIES or 2000, folds, signal, seed_sd) for _ in range(2))
    ours, plain = alarms(a, b), alarms(a._replace(folds=0), b._replace(folds=0))
    print(f"\n{folds} folds, signal {signal}, seeds {seed_sd}: {ours:.1%}, uncorrected {plain:.1%}")
    assert ours <= 0.06
    assert plain > 0.1 or signal > 0.3  # so the correction is needed


def test_folds_find_a_better_learner_more_often_than_one_split_does():
    rng = np.random.default_rng(0)
    sides = [cross_validate(rng, STUDIES or 500, 5, signal, 0.01) for signal in (0.8, 0)]
    ours = alarms(*sides)
    split = alarms(*(SeededScores(side.values[:, ::5], random=True) for side in sides))
    print(f"\nA better learner is found {ours:.0%} of the time, and by one fold alone {split:.0%}")
    assert ours > split + 0.15


def test_the_width_for_more_seeds_is_foretold_under_folds_too():
    rng = np.random.default_rng(0)
    sides = [cross_validate(rng, 50, 5, 0.3, 0.2, seeds=20) for _ in range(2)]
    real = compare(*sides, 0.05)
    for study, width in enumerate(real.high - real.mean):
        few = (side._replace(values=side.values[:5, :, [study]]) for side in sides)
        foretold = Precision.of_difference(*few, 0.05, paired=False).half_width(DOCUMENTS, 20)
        assert 0.6 < foretold / width < 1.5


def test_the_factor_is_nadeau_and_bengios():
    assert [nadeau_bengio(folds) for folds in (0, 2, 5)] == [1, 3, 2.25]
