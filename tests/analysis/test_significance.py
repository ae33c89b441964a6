import itertools
import os

import numpy as np
import pytest
from scipy import stats

from extsum.analysis import significance
from extsum.analysis.significance import (
    SeededScores,
    approximate_randomisation,
    bonferroni,
    compare,
    mean_interval,
)

STUDIES = int(os.environ.get("EXTSUM_TEST_STUDIES", 0))  # more, for docs/significance.md


def simulate(rng, documents, seeds, studies, seed_sd=0.1, taste_sd=0.0, gain=0.0):
    """Two systems in points, a study in each column. Zero seeds make a deterministic system.

    `taste_sd` is how far a system suits a document, whatever the seed.
    """
    difficulty = rng.normal(25, 12, (documents, studies))

    def system(seeds, gain):
        values = difficulty + gain + rng.normal(0, taste_sd, difficulty.shape)
        if not seeds:
            return SeededScores(values[None], random=False)
        luck = rng.normal(0, seed_sd, (seeds, 1, studies))
        return SeededScores(values + luck + rng.normal(0, 7, (seeds, *values.shape)), random=True)

    return system(seeds[0], gain), system(seeds[1], 0)


def differences(system, control):
    return system.values.mean(0) - control.values.mean(0)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("documents", [1, 5, 200])
@pytest.mark.parametrize(("seeds", "random"), [(1, False), (1, True), (3, True)])
def test_identical_systems_get_one(rng, documents, seeds, random):
    sample = SeededScores(rng.random((seeds, documents, 2)), random)
    assert approximate_randomisation(differences(sample, sample), 1000).tolist() == [1, 1]
    assert compare(sample, sample, 0.05).p.tolist() == [1, 1]


def test_rounding_in_the_mean_of_seeds_is_no_difference():
    lead = SeededScores(np.full((1, 50, 1), 0.1), random=False)
    copy = SeededScores(lead.values.repeat(3, axis=0), random=True)
    assert differences(copy, lead).all()
    assert approximate_randomisation(differences(copy, lead), 1000) == 1
    assert compare(copy, lead, 0.05).p == 1


def test_randomisation_agrees_with_enumeration(rng, monkeypatch):
    monkeypatch.setattr(significance, "CHUNK", 1000)
    tenths = rng.integers(-3, 5, (13, 6))  # many ties, which rounding must not break
    sums = np.array(list(itertools.product([1, -1], repeat=13))) @ tenths
    expected = (abs(sums) >= abs(tenths.sum(0))).mean(0)
    assert approximate_randomisation(tenths / 10, 2**13).tolist() == expected.tolist()
    assert approximate_randomisation(tenths / 10, 8000) == pytest.approx(expected, abs=0.02)


def test_a_column_does_not_depend_on_the_others(rng, monkeypatch):
    monkeypatch.setattr(significance, "CHUNK", 1000)
    columns = rng.normal(size=(20, 70))
    columns[3, 0] = np.nan
    together = approximate_randomisation(columns, 500)
    assert np.isnan(together[0])
    assert together[7] == approximate_randomisation(columns[:, 7:8], 500)


def test_a_sampled_p_is_never_zero():
    assert approximate_randomisation(np.ones((100, 1)), 999) == 1 / 1000


def test_randomisation_holds_its_level_when_only_documents_vary(rng):
    pair = simulate(rng, 100, (0, 0), STUDIES or 4000, taste_sd=5)
    rate = (approximate_randomisation(differences(*pair), 2000) < 0.05).mean()
    print(f"\ndeterministic systems: first test {rate:.1%}")
    assert 0.04 < rate < 0.06


@pytest.mark.parametrize("seeds", [(3, 3), (5, 5), (3, 0), (5, 0)])
@pytest.mark.parametrize(
    ("documents", "seed_sd", "taste_sd"),
    [(100, 0.1, 0), (100, 1, 0), (100, 1, 5), (11_490, 0.1, 0)],
)
def test_equal_systems_are_rarely_told_apart(rng, seeds, documents, seed_sd, taste_sd):
    studies, at_once = (3000, 1000) if documents == 100 else (400, 50)
    first, second = [], []
    for _ in range((STUDIES or studies) // at_once):
        pair = simulate(rng, documents, seeds, at_once, seed_sd, taste_sd)
        first.append(approximate_randomisation(differences(*pair), 399) <= 0.05)
        second.append(compare(*pair, 0.05).p < 0.05)
    first, second = np.mean(first), np.mean(second)
    print(f"\n{documents=} {seeds=} {seed_sd=} {taste_sd=}: first {first:.1%}, second {second:.1%}")
    assert 0.02 <= second <= (0.065 if documents == 100 else 0.08)
    if not taste_sd and seed_sd * documents**0.5 > 7:  # seeds outweigh the residual
        assert first > 0.2


@pytest.mark.parametrize(("documents", "gain", "studies"), [(100, 3, 1000), (11_490, 0.5, 50)])
def test_a_real_difference_is_found(rng, documents, gain, studies):
    pairs = (
        simulate(rng, documents, (3, 3), studies, gain=gain) for _ in range(STUDIES // studies or 1)
    )
    power = np.mean([compare(*pair, 0.05).low > 0 for pair in pairs])
    print(f"\n{documents=} {gain=}: power {power:.1%}")
    assert power > 0.8


@pytest.mark.parametrize("level", [0.05, 0.05 / 12])
def test_the_interval_excludes_zero_exactly_when_p_is_below_the_level(rng, level):
    estimate = compare(*simulate(rng, 30, (3, 5), 1000, gain=3), level)
    significant = estimate.p < level
    assert 0 < significant.mean() < 1
    assert (((estimate.low > 0) | (estimate.high < 0)) == significant).all()


def test_deterministic_systems_get_the_paired_t_test(rng):
    system, control = simulate(rng, 12, (0, 0), 4, taste_sd=5)
    expected = stats.ttest_rel(system.values[0], control.values[0])
    estimate = compare(system, control, 0.1)
    np.testing.assert_allclose(estimate.p, expected.pvalue)
    np.testing.assert_allclose([estimate.low, estimate.high], expected.confidence_interval(0.9))


@pytest.mark.parametrize("seeds", [0, 3])
def test_the_interval_of_a_mean_covers_it(rng, seeds):
    sample, _ = simulate(rng, 100, (seeds, 0), 3000, seed_sd=2)
    estimate = mean_interval(sample, 0.05)
    np.testing.assert_allclose(estimate.mean, sample.values.mean((0, 1)))
    assert 0.935 < ((estimate.low < 25) & (estimate.high > 25)).mean() < 0.975


@pytest.mark.parametrize(("documents", "seeds"), [(50, (1, 3)), (1, (3, 3)), (1, (0, 0))])
def test_one_seed_or_one_document_gives_only_a_mean(rng, documents, seeds):
    system, control = simulate(rng, documents, seeds, 2, taste_sd=5)
    for mean, *rest in (compare(system, control, 0.05), mean_interval(system, 0.05)):
        assert np.isfinite(mean).all()
        assert np.isnan(rest).all()


@pytest.mark.filterwarnings("error")
def test_constant_and_missing_metrics():
    system = SeededScores(np.tile([0, 1, np.nan], (3, 10, 1)), random=True)
    estimate = compare(system, SeededScores(np.zeros((1, 10, 3)), random=False), 0.05)
    np.testing.assert_array_equal(estimate, [[0, 1, np.nan]] * 3 + [[1, 0, np.nan]])


def test_seeds_that_all_give_the_same_scores_earn_no_degrees_of_freedom(rng):
    third, lead = simulate(rng, 100, (3, 0), 20, seed_sd=1)
    like_lead = SeededScores(lead.values.repeat(5, axis=0), random=True)
    np.testing.assert_allclose(compare(like_lead, third, 0.05), compare(lead, third, 0.05))


@pytest.mark.parametrize("seeds", [(2, 2), (2, 0), (2, 5)])
def test_two_seeds_can_show_a_difference_but_bound_none(rng, seeds):
    estimate = compare(*simulate(rng, 100, seeds, 200, seed_sd=1, gain=4), 0.05)
    assert 0 < (shown := estimate.p < 0.05).mean() < 1
    assert (estimate.low[shown] > 0).all()
    assert np.isnan(estimate.low[~shown]).all() and np.isnan(estimate.high[~shown]).all()


def test_a_sweeps_winner_is_tested_fairly_only_with_seeds_that_did_not_choose_it(rng):
    """Eight equal points, whose seeds are as lucky on validation as on test."""
    studies = STUDIES or 2000
    tuning = rng.normal(0, 1, (8, 3, 1, studies))
    best = (tuning.mean(1) + rng.normal(0, 0.3, (8, 1, studies))).argmax(0)
    luck = {
        "tuning": np.take_along_axis(tuning, best[None, None], 0)[0],
        "fresh": rng.normal(0, 1, (3, 1, studies)),
    }
    winner, lead = simulate(rng, 100, (3, 0), studies, seed_sd=0)
    rates = {
        seeds: (compare(winner._replace(values=winner.values + values), lead, 0.05).p < 0.05).mean()
        for seeds, values in luck.items()
    }
    print(f"\na sweep's winner: {rates['fresh']:.1%}, or {rates['tuning']:.1%} with tuning seeds")
    assert rates["fresh"] <= 0.06 < rates["tuning"]


def test_bonferroni():
    adjusted = bonferroni(np.array([0.01, 0.5, np.nan]), 4)
    np.testing.assert_array_equal(adjusted, [0.04, 1, np.nan])
