import random

import numpy as np
import pytest

from extsum import score
from extsum.io.arrays import offsets
from extsum.metrics.encoding import encode
from extsum.metrics.kernel import round5, values
from extsum.metrics.protocols import Objective
from tests.plain_rouge import random_references, random_text, rouge_n


def test_rounding_is_that_of_printf():
    fractions = [a / b for b in (64, 320, 1_600, 200_000) for a in range(min(b, 2_000))]
    assert [round5(x) for x in fractions] == [float(f"{x:.5f}") for x in fractions]


@pytest.mark.parametrize(
    "settings",
    [
        {"stem": False},
        {"stem": True, "words": 7},
        {"stem": True, "drop_stopwords": True, "words": 12},
    ],
)
def test_rouge_n_equals_plain_python(settings):
    rng = random.Random(1)
    pairs = [(random_text(rng, 4), random_references(rng)) for _ in range(200)]
    found = score(*zip(*pairs, strict=True), **settings, verbatim=True).values
    for n in (1, 2):
        rows = list(zip(*(found[f"rouge{n}_{part}"] for part in "rpf"), strict=True))
        assert rows == [rouge_n(*pair, n, **settings) for pair in pairs]


@pytest.mark.parametrize("objective", [Objective(2, 2, False, 10), Objective(1, 3, True)])
def test_picks_are_scored_in_the_order_given(objective):
    rng = random.Random(2)
    documents = [random_text(rng, 8) for _ in range(100)]
    references = [random_references(rng) for _ in documents]
    picks = [rng.sample(range(len(lines)), rng.randint(0, len(lines))) for lines in documents]
    text = encode(documents, references, stem=False, drop_stopwords=False)
    flat = np.array([pick for picked in picks for pick in picked])
    found = values(text, flat, offsets([len(picked) for picked in picks]), objective)

    for value, lines, texts, picked in zip(found, documents, references, picks, strict=True):
        parts = [
            rouge_n([lines[i] for i in picked], texts, n, words=objective.words)
            for n in range(objective.lowest, objective.highest + 1)
        ]
        assert value == round(sum(f if objective.f1 else recall for recall, _, f in parts), 5)
