import pytest

import extsum
from extsum.oracles import ORACLES
from extsum.oracles.labelling import choose_labeller


def test_blank_sentences_and_line_breaks_keep_a_lists_numbering():
    document = ["", "blue dog\nbarks loudly", "red cat sleeps"]
    assert extsum.label([document], ["red cat"])[0].picks == [2]


@pytest.mark.parametrize(
    ("words", "sentences", "objective", "settings"),
    [
        (None, None, "rouge1_r", "removed|limit:100"),
        (30, 2, "rouge1_r", "removed|limit:30"),
        (None, 3, "rouge1_f+rouge2_f", "kept|limit:none"),
    ],
)
def test_the_budget_chooses_the_objective(words, sentences, objective, settings):
    signature = choose_labeller("greedy", words, sentences).signature()
    assert signature.startswith(
        f"oracle:greedy|objective:{objective}|impl:rouge-1.5.5|stem:yes|stopwords:{settings}|"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "gredy"}, "did you mean 'greedy'"),
        ({"sentences": -1}, "sentences must be"),
        ({"order": 10}, "order must be"),
        ({"measure": "precision"}, "unknown measure 'precision'"),
        ({"window": 0}, "window must be"),
        ({"nodes": 0}, "nodes must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(extsum.InputError, match=message):
        extsum.label(["red cat sleeps"], ["red cat"], **options)


@pytest.mark.parametrize("method", ORACLES)
def test_short_empty_and_unrelated_documents(method):
    documents = [["red cat sleeps"], [], ["blue dog barks"] * 5, ["red cat sleeps"]]
    labels = extsum.label(documents, ["red cat sleeps"] * 3 + [""], method=method, sentences=3)
    assert [label.picks for label in labels] == [[0], [], [], []]
    assert [label.score > 0 for label in labels] == [True, False, False, False]


@pytest.mark.parametrize("method", ORACLES)
def test_nothing_past_the_window_is_picked(method):
    pair = [["red dog barks", "blue dog barks", "red cat sleeps"]], ["red cat sleeps"]
    picks = [extsum.label(*pair, method=method, sentences=1, window=w)[0].picks for w in (2, 3)]
    assert picks == [[0], [2]]
