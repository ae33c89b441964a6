"""What the findings claim, on scores whose truth is known."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
import pytest

from extsum.report.evidence import Evidence, StudyPaths
from extsum.report.pages.methods import corrections
from extsum.report.pages.report import models_beside_the_paper
from tests.report.made_up import CONTROL, NOUNS, SHUFFLED, made_up_study, scores


@pytest.fixture
def evidence(tmp_path):
    return partial(made_up_study, tmp_path)


def only(study, margin=0.5):
    study.criteria = replace(study.criteria, margin=margin)
    (finding,) = study.answer().findings
    if study.comparison.controls:
        assert study.table()[finding.tested[0]]["differs"] == (finding.verdict == "effect")
    return finding


def test_a_loss_is_stated_with_the_tables_size_and_interval(evidence):
    study = evidence({CONTROL: scores(20), NOUNS: scores(17, by_seed=0.2), SHUFFLED: scores(15)})
    found = study.answer()
    assert found.headline == (
        "Training avg-rnn without sentence order costs 5.0 points of ROUGE-2 recall; without "
        "nouns, 3.0."
    )
    row = study.table()[NOUNS]
    size = f"-3.00 points ({row['difference_low']:+.2f} to {row['difference_high']:+.2f})"
    assert found.findings[0].claim == "Nouns matter for avg-rnn."
    assert size in found.findings[0].detail


def test_a_gain_is_no_reliance(evidence):
    found = evidence({CONTROL: scores(20), SHUFFLED: scores(23)}).answer()
    assert found.findings[0].claim == "Shuffling helps for avg-rnn."
    assert "costs at most 0.0 points" in found.headline


def test_does_not_matter_needs_the_interval_inside_the_margin(evidence):
    study = evidence({CONTROL: scores(20), NOUNS: scores(20.01, by_seed=0.1)})
    assert only(study).claim == "Nouns do not matter for avg-rnn."
    assert only(study, margin=0.1).claim == "Hiding nouns from avg-rnn costs at most 0.3 points."


@pytest.mark.parametrize(
    ("loss", "shape", "options", "reason"),
    [
        (3, {"seeds": 1}, {}, "Too few seeds: one"),
        (3, {"documents": 5}, {}, "Too few documents: 5"),
        (3, {"documents": 1}, {}, "(no interval)"),
        (
            1,
            {"seeds": 2, "by_seed": 2},
            {},
            "two seeds bound nothing. 5 seeds would give it an interval",
        ),
        (0.01, {}, {"curve": (10, 15, 18, 19)}, "avg-rnn is undertrained: in 3 of 3 seeds"),
        (0.01, {}, {"curve": (10,)}, "undertrained"),
        (0.01, {}, {"chance": 20.5}, "not shown to beat random"),
        (3, {}, {"chance": 20.5}, "not shown to beat random"),
        (1, {"by_seed": 2}, {"chance": 20.5}, "not shown to beat random"),
        (0.01, {}, {"covered": (0.4, 1)}, "cover only 40% of the text"),
        (0.01, {}, {"covered": (0.85, 0.4)}, "cover only 40% of the nouns"),
    ],
)
def test_it_says_why_it_cannot_tell(evidence, loss, shape, options, reason):
    study = evidence({CONTROL: scores(20, **shape), NOUNS: scores(20 - loss, **shape)}, **options)
    assert only(study).claim == "Cannot tell whether nouns matter for avg-rnn."
    assert reason in only(study).text
    assert study.answer().headline.startswith("This study cannot tell")


def test_a_model_that_has_levelled_off_is_not_undertrained_and_a_loss_stands_anyway(evidence):
    for curve in ((10, 18, 19, 19.05), (10, 15, 18, 19, 19)):
        study = evidence({CONTROL: scores(20), NOUNS: scores(20.01)}, curve=curve)
        assert only(study).claim == "Nouns do not matter for avg-rnn."
    study = evidence({CONTROL: scores(20), NOUNS: scores(17)}, curve=(10, 15, 18, 19))
    assert only(study).claim == "Nouns matter for avg-rnn."


@pytest.mark.parametrize(
    "rows", [[], [{"system": CONTROL, "seed": 1, "epoch": None, "validation": 9}]]
)
def test_a_model_without_epochs_can_reach_does_not_matter(evidence, rows):
    study = evidence({CONTROL: scores(20), NOUNS: scores(20.01)}, preset="quick")
    study.analyse("curves", rows)
    assert only(study).verdict == "negligible"
    assert study.answer().doubts == ["Not tested: the order of the sentences."]


def test_an_undecided_finding_leads_with_its_bound_and_its_advice_decides_it(evidence):
    def drawn(mean, seeds):
        luck = np.linspace(-1, 1, seeds)[:, None]
        return scores(mean, seeds=seeds) + 0.8 * luck / luck.std(ddof=1)

    finding = only(evidence({CONTROL: drawn(20, 3), NOUNS: drawn(19, 3)}))
    assert finding.claim == "Hiding nouns from avg-rnn costs at most 2.9 points."
    assert -2.9 <= finding.interval.low < -2.8
    seeds = int(
        re.match(r"(\d+) seeds in place of 3 would probably decide it", finding.next_step)[1]
    )
    assert finding.advice.config == {"corpora": {"news": {"seeds": [*range(1, seeds + 1)]}}}
    rerun = only(evidence({CONTROL: drawn(20, seeds), NOUNS: drawn(19, seeds)}))
    assert rerun.claim == "Nouns matter for avg-rnn."
    assert rerun.interval.high > -0.3  # so it has not asked for far too many


@pytest.mark.parametrize(
    ("room", "said", "config"),
    [
        ({}, "This corpus is too small to decide it: it has 40 scored documents, and that ", {}),
        (
            {"can_fold": True},
            "Cross-validation on all 540 documents would probably",
            {"split": {"folds": 5}},
        ),
        ({"can_fold": True, "read_from_files": ("llm",)}, "This corpus is too small", {}),
    ],
)
def test_it_names_only_a_setting_that_would_add_documents(evidence, room, said, config):
    fit = np.tile([-8, 8], 20)
    study = evidence({CONTROL: scores(20, 40), "cnn-rnn": scores(21.5, 40) + fit})
    facts = pl.read_parquet(study.paths.facts["news"])
    training = facts.sample(500, with_replacement=True).with_columns(split=pl.lit("train"))
    study.write("corpora/news/marks.parquet", pl.concat([facts, training]), absent={})
    extent = replace(study.extent(), **room)
    study.extent = lambda: extent
    (finding,) = study.answer().findings
    assert finding.claim == "Giving avg-rnn the CNN encoder gains at most 4.1 points."
    assert finding.next_step.startswith(said)
    assert finding.advice.config == (config and {"corpora": {"news": config}})


@pytest.mark.parametrize(
    ("score", "budget", "verdict"),
    [
        (25, {"sentences": 7}, "void"),
        (15, {"sentences": 7}, "worse"),
        (25, {"words": 100}, "better"),
    ],
)
def test_recall_is_no_win_for_the_longer_summary(evidence, score, budget, verdict):
    """A budget in words cuts both to the same length."""
    study = evidence(
        {"lead": scores(20), "textrank": scores(score)},
        controls={"textrank": "lead"},
        words={"lead": 237, "textrank": 336},
        budget=budget,
    )
    assert only(study).difference.outcome == verdict
    assert ("textrank has 336 words and lead 237" in only(study).detail) == (verdict == "void")


@pytest.mark.parametrize("best", [False, True])
def test_identical_systems_claim_nothing(evidence, best):
    same = dict.fromkeys([CONTROL, NOUNS, SHUFFLED, "cnn-rnn"], scores(20))
    found = evidence(same, best=best).answer()
    assert {finding.claim[:18] for finding in found.findings} == {"Nothing to compare"}
    assert "costs" not in found.headline


def test_a_part_is_judged_over_all_the_models_that_have_it(evidence):
    means = {"avg-rnn": 20, "cnn-rnn": 18, "avg-seq2seq": 21, "cnn-seq2seq": 17}
    study = evidence(
        {name: scores(mean) for name, mean in means.items()}, best=True, preset="quick"
    )
    found = study.answer()
    assert {finding.claim: round(finding.interval.estimate, 6) for finding in found.findings} == {
        "avg-seq2seq beats avg-rnn.": 1,
        "Averaging beats the CNN encoder.": -3,
        "The Seq2Seq extractor does about as well as the RNN extractor.": 0,
    }
    assert "preset quick" in found.doubts[0]


def test_a_pair_gets_one_finding_with_the_tables_interval(evidence):
    means = {CONTROL: 20, "pretrained-rnn": 22, "avg-seq2seq": 21}
    study = evidence({name: scores(mean, by_seed=0.1) for name, mean in means.items()})
    encoder, extractor = study.answer().findings
    assert encoder.claim == "The pretrained encoder beats averaging."
    assert extractor.claim == "The Seq2Seq extractor beats the RNN extractor."
    row = study.table()["pretrained-rnn"]
    assert encoder.interval.low == pytest.approx(row["difference_low"])


def test_two_encoders_get_their_own_answers(evidence):
    means = {CONTROL: 20, SHUFFLED: 15, "pretrained-rnn": 21, "pretrained-rnn+shuffled": 21.01}
    study = evidence(
        {name: scores(mean) for name, mean in means.items()},
        controls={SHUFFLED: CONTROL, "pretrained-rnn+shuffled": "pretrained-rnn"},
    )
    found = study.answer()
    assert [finding.claim for finding in found.findings if finding.kind == "shuffle"] == [
        "Position matters for avg-rnn.",
        "Position does not matter for pretrained-rnn.",
    ]
    assert found.headline == (
        "Training avg-rnn without sentence order costs 5.0 points of ROUGE-2 recall. Training "
        "pretrained-rnn without sentence order costs at most 0.1 points of ROUGE-2 recall."
    )


def test_blocking_is_judged_seed_by_seed(evidence):
    plain = scores(20, by_seed=3)
    blocked = plain + scores(1, noise=0.1)
    finding = only(evidence({CONTROL: plain, f"{CONTROL}+blocking": blocked}))
    assert finding.claim == "avg-rnn+blocking beats avg-rnn."
    assert finding.interval.low == pytest.approx(1, abs=0.05)


def test_an_outside_systems_length_and_empty_summaries_are_in_its_finding(evidence):
    written = scores(10)
    written[:, :4] = 0
    finding = only(evidence({CONTROL: scores(20), "llm": written}, words={"llm": 30}))
    assert "llm has 4 summaries that are empty" in finding.detail
    assert "differ in length: 30 and 9 words" in finding.detail


def test_lead_with_blocking_is_no_rival_of_lead(evidence):
    means = {"lead+blocking": 22, "lead": 21, CONTROL: 19}
    finding = only(evidence({name: scores(mean) for name, mean in means.items()}, best=True))
    assert finding.claim == "lead+blocking beats avg-rnn."


def test_the_papers_figures_need_its_corpus_and_its_whole_test_split(evidence):
    def shown(documents, paper):
        study = evidence({CONTROL: scores(7, documents)}, best=True, paper=paper)
        study.table()
        tables = {"test": study.folder / "tables/test.parquet"}
        paths = StudyPaths(tables, None, {}, study.paths.facts, [])
        grids = models_beside_the_paper(Evidence([study.comparison], paths, study.criteria))
        return [[cell.text for cell in row] for _, grid in grids for row in grid.rows]

    assert shown(20, "ami") == [[CONTROL, "7.0", "5.5"]]
    assert shown(19, "ami") == shown(20, None) == []


@pytest.mark.parametrize(("leaked", "verdict"), [(2, "worse"), (40, "worse"), (395, "void")])
def test_a_claim_rests_on_the_documents_that_did_not_leak_into_training(evidence, leaked, verdict):
    ablated = scores(17)
    ablated[:, :leaked] = 90
    study = evidence({CONTROL: scores(20), NOUNS: ablated}, suspects=["leaked"] * leaked)
    assert only(study).difference.outcome == verdict
    assert bool(study.table()[NOUNS]["caveat"]) == (verdict == "void")
    assert f"{leaked} were seen in training" in only(study).detail


def test_findings_are_corrected_for_all_of_a_corpus_as_the_methods_say(evidence):
    means = {CONTROL: 20, NOUNS: 19, SHUFFLED: 15, "avg-rnn+no-verbs": 19.9}
    study = evidence({name: scores(mean, by_seed=0.35) for name, mean in means.items()})
    whole = study.comparison
    study.comparison = replace(whole, controls={NOUNS: CONTROL})
    assert only(study).verdict == "effect"
    others = [replace(whole, experiment=name, controls={name: CONTROL}) for name in [*means][2:]]
    found = study.answer(*others)
    assert [finding.difference.comparisons for finding in found.findings] == [3, 3, 3]
    assert found.findings[0].verdict == "undecided"
    assert "Its table, which is corrected for fewer comparisons, marks it" in found.findings[0].text
    rows = pl.DataFrame(list(study.table().values())).with_columns(table=pl.lit("test"))
    findings, tables = corrections(found, rows)
    assert findings.endswith("which is 3.")
    assert tables.endswith("1 in `test`.")


def test_a_finding_is_corrected_for_its_table_and_for_the_choice_of_its_pair(evidence):
    names = ["lead", "lead-2", CONTROL, "cnn-rnn", "rnn-rnn", "avg-seq2seq"]
    found = evidence({name: scores(20 + n) for n, name in enumerate(names)}, best=True).answer()
    counts = [(finding.kind, finding.difference.comparisons) for finding in found.findings]
    assert counts == [("best", 4 * 2 * 4), ("encoder", 5), ("encoder", 5), ("extractor", 5)]


def test_two_models_that_are_the_same_with_every_seed_differ_by_nothing(evidence):
    same = scores(20, by_seed=2)
    assert only(evidence({CONTROL: same, NOUNS: same})).interval == (0, 0, 0)
