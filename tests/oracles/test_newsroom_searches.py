import random
from itertools import combinations

import pytest

import extsum
from tests.plain_rouge import random_references, random_text, rouge_n


def plain_exhaustive(value, candidates, most):
    sizes = [1] if most == 1 else range(2, most + 1)
    return max((list(s) for size in sizes for s in combinations(candidates, size)), key=value)


def plain_k_best(value, candidates, most):
    ranked = sorted(candidates, key=lambda i: -value([i]))
    return max((ranked[:k] for k in range(min(3, most), most + 1)), key=value)


def plain_forward(value, candidates, most):
    picks = []
    for _ in range(most):
        longer = max(([*picks, i] for i in candidates if i not in picks), key=value)
        if not value(longer):
            break
        picks = longer
    return picks


def plain_forward_adaptive(value, candidates, most):
    picks = plain_forward(value, candidates, most)
    stops = (k for k in range(len(picks)) if value(picks[: k + 1]) <= value(picks[:k]))
    return picks[: next(stops, None)]


# Each search, with its default window and number of sentences.
PLAIN = {
    "exhaustive": (plain_exhaustive, 10, 4),
    "k-best": (plain_k_best, None, 10),
    "forward": (plain_forward, 20, 3),
    "forward-adaptive": (plain_forward_adaptive, 20, 10),
}


def plain(method, document, references, order=1, measure="f1", window=None, sentences=None):
    def value(picks):
        scores = rouge_n([document[i] for i in picks], references, order, stem=True)
        return scores[2 if measure == "f1" else 0]

    search, own_window, own_sentences = PLAIN[method]
    candidates = range(len(document))[: window or own_window]
    picks = search(value, candidates, min(len(candidates), sentences or own_sentences))
    return extsum.Label(picks if value(picks) else [], value(picks))


@pytest.mark.parametrize("method", PLAIN)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sentences": 1},
        {"order": 2, "sentences": 2, "window": 24},
        {"measure": "recall", "sentences": 5, "window": 7},
    ],
    ids=str,
)
def test_equals_plain_python(method, options):
    rng = random.Random(5)
    pairs = [(random_text(rng, 26), random_references(rng)) for _ in range(60)]
    expected = [plain(method, *pair, **options) for pair in pairs]
    found = extsum.label(*zip(*pairs, strict=True), method=method, accept=["misjoined"], **options)
    assert found == expected
    assert len({tuple(label.picks) for label in expected}) > 5


@pytest.mark.parametrize(
    ("method", "picks", "score"),
    [
        ("exhaustive", [1, 2], 0.8),
        ("k-best", [2, 0, 1], 0.5),
        ("forward", [2, 1, 0], 0.5),
        ("forward-adaptive", [2], 1),
    ],
)
def test_only_the_adaptive_search_stops_at_a_perfect_sentence(method, picks, score):
    document = ["blue dog barks", "mud", "the cats"]
    assert extsum.label([document], ["the cat"], method=method) == [extsum.Label(picks, score)]


@pytest.mark.parametrize("method", PLAIN)
def test_a_word_budget_is_refused(method):
    with pytest.raises(extsum.InputError, match=f"{method} counts only sentences"):
        extsum.label([["red blue", "mud"]], ["red blue"], method=method, words=2)


def test_the_limit_on_subsets():
    pair = [["red cat"]], ["red cat"]
    assert extsum.label(*pair, method="exhaustive", window=70)[0].picks == [0]
    for options in ({"window": 71}, {"window": 2**31 - 1, "sentences": 2**31 - 1}):
        with pytest.raises(extsum.InputError, match="more than 1,000,000 subsets"):
            extsum.label(*pair, method="exhaustive", **options)
