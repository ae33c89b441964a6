"""What the findings claim, on scores whose truth is known."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from extsum.common.storage import Output, write_table
from extsum.evaluation.score import SCORES
from extsum.report.evidence import Evidence
from extsum.report.findings import answer
from extsum.report.page import beside_the_paper
from extsum.statistics.documents import ScoredSplit
from extsum.statistics.rows import ROWS, table_rows
from tests.report.comparisons import comparison_of, write_marks

CONTROL, NOUNS, SHUFFLED = "avg-rnn", "avg-rnn+no-nouns", "avg-rnn+shuffled"


def scores(mean, documents=400, seeds=3, noise=0.5, by_seed=0.0):
    """Seeds × documents, in points. The means of the seeds are exactly as asked."""
    rng = np.random.default_rng(int(100 * mean))
    values = rng.normal(0, noise, (seeds, documents))
    values -= values.mean(1, keepdims=True)
    return mean + values + by_seed * (np.arange(seeds)[:, None] - (seeds - 1) / 2)


def save(path, frame):
    table = frame.to_arrow()
    write_table(Output(path), table.schema, table)
    return path


@pytest.fixture
def evidence(tmp_path):
    def evidence(
        systems,
        chance=5,
        covered=(1, 1),
        best=False,
        preset=None,
        paper=None,
        controls=None,
        suspects=(),
    ):
        """`covered` is the share with a vector of all tokens, and of nouns.

        A system whose name starts with `llm` is outside, has 30 words, and is empty where it is 0.
        """
        seeds, documents = next(iter(systems.values())).shape
        paths = {}
        for name, values in (systems | {"random": scores(chance, documents, seeds)}).items():
            rows = [
                {"seed": seed, "index": index, "rouge2_r": value / 100, "sentences": 1}
                | {
                    "words": 30 if name.startswith("llm") else 9,
                    "warning": None if value else "empty",
                }
                for (seed, index), value in np.ndenumerate(values)
            ]
            facts = {"signatures": {"rouge2_r": ""}, "hidden_sentences": 0}
            paths[f"news test {name}"] = path = tmp_path / f"{name}.parquet"
            write_table(Output(path, facts), SCORES, rows)
        if not best:
            controls = controls or {name: CONTROL for name in systems if name != CONTROL}
        comparison = replace(
            comparison_of(systems), controls=controls, preset=preset, paper_corpus=paper
        )
        marks = write_marks(tmp_path, documents, suspects)
        rows = table_rows(comparison, paths, ScoredSplit.read(marks, "test"), 99, 0.05, 0.5)
        table = pl.DataFrame(list(rows), ROWS)
        analyses = {
            "coverage": {"tag": "all", "with_vector": covered[0]},
            "ablated": {
                "ablation": "nouns",
                "share": 0.25,
                "share_of_vectors": 0.25 * covered[1] / covered[0],
            },
        }
        return Evidence(
            [comparison],
            ["news test random"],
            {"test": save(tmp_path / "test.parquet", table)},
            {
                name: save(tmp_path / f"{name}.parquet", pl.DataFrame([row | {"corpus": "news"}]))
                for name, row in analyses.items()
            },
            paths,
            {"news": marks},
            0.05,
            0.5,
        )

    return evidence


def only(evidence, margin=0.5):
    evidence.margin = margin
    (finding,) = answer(evidence, "news").findings
    return finding


def test_a_loss_is_stated_with_the_tables_size_and_interval(evidence):
    study = evidence({CONTROL: scores(20), NOUNS: scores(17, by_seed=0.2), SHUFFLED: scores(15)})
    found = answer(study, "news")
    assert found.headline == "The models rely on position and nouns."
    row = study.rows(study.comparisons[0]).filter(system=NOUNS).row(0, named=True)
    size = f"-3.00 points ({row['difference_low']:+.2f} to {row['difference_high']:+.2f})"
    assert found.findings[0].claim == "Nouns matter."
    assert size in found.findings[0].detail


def test_a_gain_is_no_reliance(evidence):
    found = answer(evidence({CONTROL: scores(20), SHUFFLED: scores(23)}), "news")
    assert found.findings[0].claim == "Shuffling helps."
    assert "rely" not in found.headline


def test_does_not_matter_needs_the_interval_inside_the_margin(evidence):
    study = evidence({CONTROL: scores(20), NOUNS: scores(20.01, by_seed=0.1)})
    assert only(study).claim == "Nouns do not matter."
    assert only(study, margin=0.1).claim == "Cannot tell whether nouns matter."


@pytest.mark.parametrize(
    ("loss", "shape", "options", "reason"),
    [
        (3, {"seeds": 1}, {}, "Too few seeds: one"),
        (3, {"documents": 5}, {}, "Too few documents: 5"),
        (3, {"documents": 1}, {}, "(no interval)"),
        (1, {"by_seed": 2}, {}, "Too few seeds (3)"),
        (0.1, {"documents": 12, "noise": 5}, {}, "Too few documents (12)"),
        (0.01, {}, {"chance": 20.5}, "does not beat random"),
        (3, {}, {"chance": 20.5}, "does not beat random"),
        (0.01, {}, {"covered": (0.4, 1)}, "cover only 40% of the text"),
        (0.01, {}, {"covered": (0.85, 0.4)}, "cover only 40% of the nouns"),
    ],
)
def test_it_says_why_it_cannot_tell(evidence, loss, shape, options, reason):
    study = evidence({CONTROL: scores(20, **shape), NOUNS: scores(20 - loss, **shape)}, **options)
    assert only(study).claim == "Cannot tell whether nouns matter."
    assert reason in only(study).detail


@pytest.mark.parametrize("best", [False, True])
def test_identical_systems_claim_nothing(evidence, best):
    same = dict.fromkeys([CONTROL, NOUNS, SHUFFLED, "cnn-rnn"], scores(20))
    found = answer(evidence(same, best=best), "news")
    assert {one.claim for one in found.findings} == {"Nothing to compare."}
    assert not found.headline.startswith("The models")


def test_a_part_is_judged_over_all_the_models_that_have_it(evidence):
    means = {"avg-rnn": 20, "cnn-rnn": 18, "avg-seq2seq": 21, "cnn-seq2seq": 17}
    study = evidence(
        {name: scores(mean) for name, mean in means.items()}, best=True, preset="quick"
    )
    found = answer(study, "news")
    assert {one.claim: round(one.measured.gap.mean, 6) for one in found.findings} == {
        "avg-seq2seq beats avg-rnn.": 1,
        "Averaging beats the CNN encoder.": -3,
        "The Seq2Seq extractor does about as well as the RNN extractor.": 0,
    }
    assert "preset quick" in found.notes[-1]


def test_a_pair_gets_one_finding_with_the_tables_interval(evidence):
    means = {CONTROL: 20, "pretrained-rnn": 22, "avg-seq2seq": 21}
    study = evidence({name: scores(mean, by_seed=0.1) for name, mean in means.items()})
    encoder, extractor = answer(study, "news").findings
    assert encoder.claim == "The pretrained encoder beats averaging."
    assert extractor.claim == "The Seq2Seq extractor beats the RNN extractor."
    row = study.rows(study.comparisons[0]).filter(system="pretrained-rnn").row(0, named=True)
    assert encoder.measured.gap.low == pytest.approx(row["difference_low"])


def test_two_encoders_get_their_own_answers(evidence):
    means = {CONTROL: 20, SHUFFLED: 15, "pretrained-rnn": 21, "pretrained-rnn+shuffled": 21.01}
    study = evidence(
        {name: scores(mean) for name, mean in means.items()},
        controls={SHUFFLED: CONTROL, "pretrained-rnn+shuffled": "pretrained-rnn"},
    )
    found = answer(study, "news")
    (group,) = (ones for title, ones in found.groups().items() if "without order" in title)
    assert [one.claim for one in group] == [
        "Position matters for avg-rnn.",
        "Position does not matter for pretrained-rnn.",
    ]
    assert found.headline == "The models rely on position (shown for avg-rnn)."


def test_blocking_is_judged_seed_by_seed(evidence):
    plain = scores(20, by_seed=3)
    blocked = plain + scores(1, noise=0.1)
    finding = only(evidence({CONTROL: plain, f"{CONTROL}+blocking": blocked}))
    assert finding.claim == "avg-rnn+blocking beats avg-rnn."
    assert finding.measured.gap.low == pytest.approx(1, abs=0.05)


def test_an_outside_systems_length_and_empty_summaries_are_in_its_finding(evidence):
    written = scores(30)
    written[:, :4] = 0
    finding = only(evidence({CONTROL: scores(20), "llm": written}))
    assert "llm has 4 summaries that are empty" in finding.detail
    assert "differ in length: 30 and 9 words" in finding.detail


def test_lead_with_blocking_is_no_rival_of_lead(evidence):
    means = {"lead+blocking": 22, "lead": 21, CONTROL: 19}
    finding = only(evidence({name: scores(mean) for name, mean in means.items()}, best=True))
    assert finding.claim == "lead+blocking beats avg-rnn."


def test_the_papers_figures_need_its_corpus_and_its_whole_test_split(evidence):
    def shown(documents, paper):
        grids = beside_the_paper(evidence({CONTROL: scores(7, documents)}, best=True, paper=paper))
        return [[cell.text for cell in row] for _, grid in grids for row in grid.rows]

    assert shown(20, "ami") == [[CONTROL, "7.0", "5.5"]]
    assert shown(19, "ami") == shown(20, None) == []


@pytest.mark.parametrize(("leaked", "verdict"), [(2, "lower"), (40, "void")])
def test_a_test_set_that_leaked_into_training_carries_no_claim(evidence, leaked, verdict):
    study = evidence({CONTROL: scores(20), NOUNS: scores(17)}, suspects=["leaked"] * leaked)
    assert only(study).verdict == verdict
    caveats = study.rows(study.comparisons[0])["caveat"].drop_nulls()
    assert len(caveats) == (verdict == "void")
