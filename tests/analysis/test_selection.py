"""Which judgements become findings, and what opens an answer."""

from dataclasses import replace
from functools import partial

import pytest

from extsum.analysis.answers import Finding, ProbeSummary, Trait
from extsum.analysis.difference import Interval
from extsum.analysis.selection import of_probes
from extsum.study.extent import ProbedExtent
from tests.report.made_up import CONTROL, NOUNS, SHUFFLED, made_up_study, scores


@pytest.fixture
def evidence(tmp_path):
    return partial(made_up_study, tmp_path)


def kept(*judged, is_yardstick=False):
    """Each is a kind and a verdict, and for a loss its probe."""
    findings = [
        Finding(Trait(kind), "p", "", verdict, Interval(), "", "Its size.", ("m",), subject=probe)
        for kind, verdict, probe in ((*text.split(), "")[:3] for text in judged)
    ]
    summary = ProbeSummary("m", "", "", "It favours the end.", [], findings, [], {}, None)
    return of_probes(summary, is_yardstick)


def kinds(findings):
    return [f"{found.kind} {found.subject}".strip() for found in findings]


def test_a_measure_that_repeats_the_shares_is_no_finding():
    found = kept(
        *("position effect", "content effect", "places effect", "coming_first effect"),
        *("sources effect", "loss effect shuffle", "loss effect rotate", "loss undecided scramble"),
        *("part_position undecided", "middle_parts effect"),
    )
    assert kinds(found) == ["position", "content", "loss shuffle", "loss scramble", "middle_parts"]
    assert found[0].detail == "Its size. It favours the end."


def test_a_bias_that_the_share_of_position_misses_stays_a_finding():
    found = kept("position undecided", "content effect", "places effect", "coming_first undecided")
    assert kinds(found) == ["position", "content", "places"]


def test_the_first_decided_loss_under_another_order_is_a_finding():
    losses = ["loss undecided shuffle", "loss effect rotate", "loss effect intruder"]
    assert kinds(kept("position effect", *losses)) == ["position", "loss rotate"]


def test_without_shares_every_measure_is_a_finding():
    assert kinds(kept("sources undecided", "loss negligible rotate")) == ["sources", "loss rotate"]


def test_what_a_yardstick_does_under_another_order_is_no_finding():
    judged = ["position effect", "content undecided", "loss negligible shuffle"]
    found = kept(
        *judged, "loss effect no-nouns", "compared effect", "traits effect", is_yardstick=True
    )
    assert kinds(found) == ["loss no-nouns", "compared", "traits"]


def test_undecided_questions_about_one_model_share_a_finding_and_keep_their_correction(evidence):
    means = {CONTROL: 20, NOUNS: 10, "avg-rnn+no-verbs": 19.5, "avg-rnn+no-function": 20.2}
    answer = evidence({name: scores(mean, by_seed=0.6) for name, mean in means.items()}).answer()
    nouns, others = answer.findings
    assert nouns.claim == "Nouns matter for avg-rnn."
    _, verbs, function = answer.judged
    assert others.claim == "Hiding verbs or function words from avg-rnn costs at most 2.5 points."
    assert others.interval == verbs.interval and -2.5 <= verbs.interval.low < -2.4
    assert f"function words {function.interval.shown('+', 2)}" in others.text
    assert others.difference.comparisons == 3


def test_it_calls_untested_only_what_is(evidence):
    with_words = evidence({CONTROL: scores(20), NOUNS: scores(17)}).answer()
    assert with_words.doubts == ["Not tested: the order of the sentences."]
    with_order = evidence({CONTROL: scores(20), SHUFFLED: scores(17)}).answer()
    assert with_order.doubts == ["Not tested: classes of words, such as nouns."]


def test_the_doubts_name_unfinished_training_and_wide_intervals(evidence):
    systems = {CONTROL: scores(20, by_seed=1), NOUNS: scores(19), SHUFFLED: scores(15)}
    answer = evidence(systems, curve=(10, 15, 18, 19)).answer()
    width = (answer.judged[0].interval.high - answer.judged[0].interval.low) / 2
    assert answer.doubts == [
        f"Still improving when training ended: {CONTROL}, {NOUNS} and {SHUFFLED}.",
        f"A difference between two scores is uncertain by about ±{width:.1f} points.",
    ]


def test_the_notes_count_the_seeds_of_the_probes_too(evidence):
    study = evidence({CONTROL: scores(20), NOUNS: scores(17)})
    extent, row = study.extent(), study.comparison.evaluations[0]
    probed = ProbedExtent((replace(row, seeds=tuple(range(12))),), 100, "position")
    study.extent = lambda: replace(extent, probed={"position": probed})
    assert study.answer().notes == [
        "Scored on 400 test documents, with 3 seeds.",
        "Under the probes, models have 12 seeds.",
    ]
