import re

import pytest
from rouge_score.rouge_scorer import RougeScorer

import extsum
from extsum.metrics.protocols import PROTOCOLS, Budget, Objective, default_protocol


@pytest.mark.parametrize(
    ("protocol", "signature"),
    [
        (None, "rouge-1.5.5|stem:yes|stopwords:kept|limit:none|refs:pooled"),
        ("paper", "rouge-1.5.5|stem:yes|stopwords:removed|limit:100|refs:pooled"),
        ("full", "rouge-1.5.5|stem:yes|stopwords:kept|limit:none|refs:pooled"),
    ],
)
def test_signatures(protocol, signature):
    found = extsum.score(["red"], ["red"], protocol=protocol).signature
    assert found == f"impl:{signature}|text:split+unmarked|extsum:{extsum.__version__}"


def test_options_add_to_a_protocol():
    found = extsum.score(["red"], ["red"], protocol="paper", words=30, best_reference=True)
    assert "|stem:yes|stopwords:removed|limit:30|refs:best|" in found.signature


def test_paper_cuts_and_drops_stopwords_and_full_does_neither():
    pair = ["the " * 99 + "cats dogs"], ["cat dog"]
    paper, full = (extsum.score(*pair, protocol=name).means for name in ("paper", "full"))
    assert (paper["rouge1_r"], paper["rouge1_p"]) == (0.5, 1)
    assert (full["rouge1_r"], full["rouge1_p"]) == (1, round(2 / 101, 5))


def test_the_signature_tells_the_two_stemmers_apart():
    pair = ["children running"], ["child run"]
    perl, google = (extsum.score(*pair, protocol=name) for name in ("full", "rouge-score"))
    assert (perl.means["rouge1_f"], google.means["rouge1_f"]) == (1, 0.5)
    assert re.match(r"impl:rouge-score-[\d.]+\|stem:yes\|.*\|refs:best\|", google.signature)


def test_rouge_score_is_the_library_with_summary_level_rouge_l():
    summary, references = "green pink\nred blue gold", ["gray", "red blue green pink"]
    expected = RougeScorer(["rougeLsum"], use_stemmer=True).score(references[1], summary)
    means = extsum.score([summary], [references], protocol="rouge-score").means
    assert (means["rougeL_r"], means["rougeL_p"]) == (1, 0.8)
    assert means["rougeL_f"] == expected["rougeLsum"].fmeasure


@pytest.mark.parametrize(
    ("name", "labels", "validation", "leading"),
    [
        ("paper", Objective(1, 1, False, 75), Objective(2, 2, False, 75), "rouge2_r"),
        ("full", Objective(1, 2, True), Objective(2, 2, True), "rouge2_f"),
        ("rouge-score", Objective(1, 2, True), Objective(2, 2, True), "rouge2_f"),
    ],
)
def test_objectives(name, labels, validation, leading):
    protocol, budget = PROTOCOLS[name], Budget(words=75)
    assert protocol.label_objective(budget) == labels
    assert protocol.validation_objective(budget) == validation
    assert protocol.leading_metric == leading


def test_the_kind_of_budget_chooses_the_protocol():
    assert default_protocol(Budget(words=100)) == "paper"
    assert default_protocol(Budget(sentences=3)) == "full"
