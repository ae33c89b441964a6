import pytest

import extsum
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
    [({"method": "gredy"}, "did you mean 'greedy'"), ({"sentences": -1}, "sentences must be")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(extsum.InputError, match=message):
        extsum.label(["red cat sleeps"], ["red cat"], **options)
