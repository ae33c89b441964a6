"""What is said to decide a finding does decide it."""

import re

import numpy as np
import pytest

from extsum.analysis.difference import at_most
from extsum.analysis.precision import Precision, Shortfall
from extsum.analysis.significance import SeededScores, compare, mean_interval


def sample(rng, seeds, documents, by_seed, by_document):
    """Its mean is 2, and its spreads are exactly those given."""

    def standard(count):
        values = rng.normal(size=count)
        return (values - values.mean()) / values.std(ddof=1)

    values = 2 + by_seed * standard(seeds)[:, None] + by_document * standard(documents)
    return SeededScores(values[..., None], random=True)


@pytest.mark.parametrize(
    ("by_seed", "by_document", "named"),
    [(2, 1, ["seeds"]), (0.1, 20, ["documents"]), (4, 20, ["documents", "seeds"])],
)
def test_the_sizes_that_it_names_are_enough_and_not_twice_too_many(by_seed, by_document, named):
    rng, sizes = np.random.default_rng(0), {"seeds": 3, "documents": 50}

    def is_decided(sizes):
        return mean_interval(sample(rng, *sizes.values(), by_seed, by_document), 0.05).low[0] > 0

    precision = Precision.of(sample(rng, 3, 50, by_seed, by_document), 0, 0.05)
    text = Shortfall(precision, 2, 0.5).in_words()
    asked = {name: int(count) for count, name in re.findall(r"(\d+) (documents|seeds)", text)}
    assert list(asked) == named
    assert is_decided(sizes | asked)
    assert not is_decided(sizes | {name: count // 2 for name, count in asked.items()})


def test_a_bounded_measure_needs_enough_documents_to_rule_out_a_rare_kind():
    text = Shortfall(Precision(20, 0, 0.05, from_documents=0), 0, 10, is_bounded=True).in_words()
    assert text == "About 41 documents would decide it; there are 20."


@pytest.mark.parametrize("by_seed", [0, 0.3, 1])
@pytest.mark.parametrize("sizes", [(100, 10), (400, 3), (400, 10)])
def test_a_foretold_width_is_mostly_within_a_third_of_the_real_one(by_seed, sizes):
    rng, studies = np.random.default_rng(0), 200

    def system(documents, seeds):
        values = rng.normal(0, by_seed, (seeds, 1, studies)) + rng.normal(
            0, 3, (documents, studies)
        )
        return SeededScores(values + rng.normal(0, 5, values.shape), random=True)

    pilot = system(100, 3), system(100, 3)
    foretold = [
        Precision.of_difference(
            *(side._replace(values=side.values[..., [study]]) for side in pilot), 0.05, False
        ).half_width(*sizes)
        for study in range(studies)
    ]
    real = compare(system(*sizes), system(*sizes), 0.05)
    ratios = (real.high - real.mean) / foretold
    print(f"\n{by_seed=} {sizes=}: {np.mean(abs(ratios - 1) < 1 / 3):.0%} within a third")
    assert np.median(ratios) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    ("bound", "digits", "text"),
    [
        (1.41, 1, "1.5"),
        (1.4, 1, "1.4"),
        (1.401, 1, "1.4"),
        (12.3, 0, "12"),
        (0.2, 0, "1"),
        (-0.3, 1, "0.0"),
    ],
)
def test_a_bound_agrees_with_its_interval_as_shown_and_a_share_is_never_nothing(
    bound, digits, text
):
    assert at_most(bound, digits) == f"at most {text}"
