import random
from itertools import combinations

import pytest
from highspy import Highs

import extsum
from tests.plain_rouge import random_references, random_text, rouge_n

BUDGETS = [(100, None), (12, None), (5, None), (None, 2), (14, 2)]


def recall(document, references, picks, words):
    summary = [document[i] for i in picks]
    return rouge_n(summary, references, 1, stem=True, drop_stopwords=bool(words), words=words)[0]


def fits(document, picks, words, sentences):
    length = sum(len(document[i].split()) for i in picks)
    return length <= (words or length) and len(picks) <= (sentences or len(picks))


def check(label, document, references, words, sentences=None):
    """The picks fit, have the stated score, and are all needed for it."""
    assert label.picks == sorted(set(label.picks))
    assert fits(document, label.picks, words, sentences)
    assert label.score == recall(document, references, label.picks, words)
    for pick in label.picks:
        assert recall(document, references, sorted({*label.picks} - {pick}), words) < label.score


@pytest.mark.parametrize(("words", "sentences"), BUDGETS)
def test_equals_brute_force(words, sentences):
    rng, ties = random.Random(7), 0
    for _ in range(60):
        document, references = random_text(rng, 8), random_references(rng)
        scores = [
            recall(document, references, picks, words)
            for size in range(len(document) + 1)
            for picks in combinations(range(len(document)), size)
            if fits(document, picks, words, sentences)
        ]
        [label] = extsum.label(
            [document], [references], method="exact", words=words, sentences=sentences
        )
        assert (label.score, label.optimal) == (max(scores), True)
        check(label, document, references, words, sentences)
        ties += scores.count(max(scores)) > 1
    assert ties > 10


@pytest.mark.parametrize(("words", "sentences"), BUDGETS[1:])
def test_is_never_below_the_greedy_search_within_the_budget(words, sentences):
    rng = random.Random(8)
    pairs = [(random_text(rng, 20), random_references(rng)) for _ in range(60)]
    options = {"words": words, "sentences": sentences, "order": 1, "measure": "recall"}
    exact, greedy = (
        extsum.label(*zip(*pairs, strict=True), method=method, accept=["misjoined"], **options)
        for method in ("exact", "greedy-within")
    )
    gaps = [best.score - other.score for best, other in zip(exact, greedy, strict=True)]
    assert min(gaps) == 0 < max(gaps)


def test_greedy_can_beat_it_with_a_cut_last_sentence():
    pair = [["red blue green", "pink gray mud mud"]], ["red blue green pink gray"]
    assert extsum.label(*pair, words=5) == [extsum.Label([0, 1], 1)]
    assert extsum.label(*pair, words=5, method="exact") == [extsum.Label([0], 0.6, True)]


def hard_instance():
    """Equally long sentences of random reference words, where the relaxation says little."""
    rng = random.Random(0)
    words = [f"w{i}" for i in range(60)]
    return [" ".join(rng.sample(words, 6)) for _ in range(60)], [[" ".join(words)]]


def test_one_node_proves_nothing_on_a_hard_instance_and_repeats():
    document, references = hard_instance()
    first, second = extsum.label(
        [document] * 2, [references] * 2, method="exact", words=60, nodes=1
    )
    assert first == second
    assert first.optimal is False
    check(first, document, references, 60)
    [proved] = extsum.label([document], [references], method="exact", words=60)
    assert proved.optimal
    assert proved.score >= first.score


def test_the_greedy_picks_replace_a_poorer_answer_of_the_solver(monkeypatch):
    monkeypatch.setattr("extsum.oracles.exact._solve", lambda *_: ([0], False))
    # The greedy search starts with the first sentence, which the other two make needless.
    document = ["red blue green pink", "red blue gray", "green pink gold"]
    labels = extsum.label([document], ["red blue green pink gray gold"], method="exact")
    assert labels == [extsum.Label([1, 2], 1, False)]


def test_the_caller_may_have_used_the_solver_with_more_threads():
    Highs.resetGlobalScheduler(True)
    solver = Highs()
    solver.silent()
    solver.setOptionValue("threads", 2)
    solver.maximize(solver.addBinary())
    assert extsum.label(["red cat"], ["red cat"], method="exact") == [extsum.Label([0], 1, True)]


@pytest.mark.parametrize("options", [{"order": 2}, {"measure": "f1"}])
def test_another_objective_is_refused(options):
    with pytest.raises(extsum.InputError, match="exact maximises only ROUGE-1 recall"):
        extsum.label(["red cat"], ["red cat"], method="exact", **options)
