import random

import pytest

import extsum
from extsum.text.prepare import all_references
from tests.plain_rouge import random_references, random_text, rouge_n


@pytest.mark.parametrize(
    ("document", "reference", "words", "picks"),
    [
        ("red cat sleeps\nblue dog barks\nred cat sleeps", "red cat", 100, [2]),
        ("the cats were running\nblue dog barks", "cat run", 100, [0]),
        (
            "red blue green pink\ngray teal cyan\nmud mud mud mud mud gold",
            "red blue green pink gray gold",
            6,
            [0, 1],
        ),
    ],
)
def test_picks_of_the_authors_code(document, reference, words, picks):
    assert extsum.label([document], [reference], words=words)[0].picks == picks


def test_a_sentence_of_two_words_is_never_picked():
    labels = extsum.label([["red cat", "red dog barks"]], ["red cat"])
    assert labels == [extsum.Label([1], 0.5)]


def test_no_overlap_gives_no_picks():
    assert extsum.label([["blue dog barks"], []], ["red cat"] * 2) == [extsum.Label([], 0)] * 2


def plain_greedy(document, references, words, sentences, must_fit):
    def value(picks):
        summary = [document[i] for i in picks]
        if words:
            return rouge_n(summary, references, 1, stem=True, drop_stopwords=True, words=words)[0]
        return round(sum(rouge_n(summary, references, n, stem=True)[2] for n in (1, 2)), 5)

    picks, score = [], 0.0
    free = [i for i, sentence in enumerate(document) if len(sentence.split()) > 2]
    while len(picks) != sentences:
        if must_fit and words:
            left = words - sum(len(document[i].split()) for i in picks)
            free = [i for i in free if len(document[i].split()) <= left]
        if not free:
            break
        best_score, best = max((value([*picks, i]), i) for i in free)
        if best_score <= score:
            break
        picks, score = [*picks, best], best_score
        free.remove(best)
    return extsum.Label(picks, score)


@pytest.mark.parametrize(("words", "sentences"), [(100, None), (9, None), (None, 3), (15, 2)])
@pytest.mark.parametrize("method", ["greedy", "greedy-within"])
def test_equals_plain_python(method, words, sentences):
    rng = random.Random(3)
    pairs = [(random_text(rng, 12), random_references(rng)) for _ in range(150)]
    # A reference without a word is missing, and a list of single words is one of tokens.
    pairs = [pair for pair in pairs if all_references(pair[1]) == pair[1]]
    expected = [plain_greedy(*pair, words, sentences, method == "greedy-within") for pair in pairs]
    options = {"method": method, "words": words, "sentences": sentences}
    found = extsum.label(*zip(*pairs, strict=True), accept=["misjoined"], **options)
    assert found == expected
    assert sum(len(label.picks) > 1 for label in expected) > 20
