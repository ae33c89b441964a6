from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from markdown_it import MarkdownIt

from extsum.analysis.metric_names import metric_name
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.latex import latex
from extsum.report.tables.markdown import markdown
from extsum.report.tables.results import Results
from tests.report.made_up import CRITERIA, MadeUp, comparison_of, made_up_study, scores

BASE = np.random.default_rng(0).uniform(0.2, 0.4, 40)
BASE += 0.3 - BASE.mean()
as_html = MarkdownIt().enable("table").render
NOISE = np.tile([0.02, -0.02], 20)


def make(folder, layout, systems, controls=None, units=None, marks="seeds"):
    """`systems` holds each one's per-document scores for each seed."""
    study = MadeUp(folder, replace(comparison_of(systems), controls=controls, preset="quick"))
    points = {name: [100 * values for values in seeds] for name, seeds in systems.items()}
    rows = study.score(points, units=units, metrics=ROUGE_METRICS).table(layout, marks)
    return rows, " ".join((folder / "tables/test.md").read_text().split())


def test_architectures_are_tested_against_the_best_that_is_no_oracle(tmp_path):
    systems = {
        "lead": [BASE - 0.1],
        "avg-rnn": [BASE + 0.001, BASE + 0.002, BASE + 0.003],
        "cnn-cheng-lapata": [BASE + NOISE, BASE + NOISE],
        "oracle": [BASE + 0.2],
    }
    rows, text = make(tmp_path, "architectures", systems)
    assert [row["control"] for row in rows.values()] == ["avg-rnn", None, "avg-rnn", "avg-rnn"]
    assert rows["lead"]["p_value"] == pytest.approx(3 / 1000)  # three comparisons
    assert rows["lead"]["difference"] == pytest.approx(-10.2)
    assert rows["lead"]["difference_low"] < -10.2 < rows["lead"]["difference_high"] < 0
    assert (rows["avg-rnn"]["seeds"], rows["avg-rnn"]["documents"]) == (3, 40)
    assert "| Lead | - | 20.0 | | Avg. | RNN | **30.2** |" in text
    assert "| CNN | Cheng & Lapata | **30.0** | | Oracle | - | 50.0 |" in text
    assert "preset quick" in text and "a limit kept 7 sentences from oracle" in text


def test_identical_systems_get_p_of_one(tmp_path):
    seeds = [BASE, BASE + NOISE]
    rows, _ = make(
        tmp_path, "systems", {"avg-rnn": seeds, "cnn-rnn": seeds}, {"cnn-rnn": "avg-rnn"}
    )
    assert (rows["cnn-rnn"]["p_value"], rows["cnn-rnn"]["p_value_seeds"]) == (1, 1)


def test_ablations_have_daggers_and_differences(tmp_path):
    systems = {
        "avg-rnn": BASE,
        "avg-rnn+no-nouns": BASE - 0.05,
        "avg-rnn+no-verbs": BASE + NOISE + 0.001,
    }
    controls = dict.fromkeys(list(systems)[1:], "avg-rnn")
    _, text = make(
        tmp_path, "ablation", {name: [values] for name, values in systems.items()}, controls
    )
    assert (
        "| all words | **30.0** | | no nouns | 25.0† (-5.0) | | no verbs | **30.1** (+0.1) |"
        in text
    )
    assert r"no nouns & 25.0$^\dagger$ ($-$5.0) \\" in (tmp_path / "tables/test.tex").read_text()


@pytest.mark.parametrize(
    ("marks", "cells"),
    [
        ("seeds", "**30.0** | | no nouns | **29.0** (-1.0)"),
        ("paper", "**30.0** | | no nouns | 29.0† (-1.0)"),
    ],
)
def test_unlucky_seeds_get_a_dagger_only_if_the_papers_marks_are_asked_for(tmp_path, marks, cells):
    systems = {"avg-rnn": [BASE] * 3, "avg-rnn+no-nouns": [BASE - 0.05, BASE, BASE + 0.02]}
    rows, text = make(tmp_path, "ablation", systems, {"avg-rnn+no-nouns": "avg-rnn"}, marks=marks)
    row = rows["avg-rnn+no-nouns"]
    assert row["p_value"] <= 0.001 and row["p_value_seeds"] > 0.5 and not row["differs"]
    assert f"| all words | {cells} |" in text


@pytest.mark.parametrize(
    ("shift", "cells"),
    [
        (-0.05, "**30.0** | | RNN | Learned | 25.0† (-5.0)"),
        (NOISE, "**30.0** | | RNN | Learned | **30.0** (+0.0)"),
        (0.05, "30.0 | | RNN | Learned | **35.0**† (+5.0)"),
    ],
)
def test_in_a_pair_both_are_bold_unless_they_differ(tmp_path, shift, cells):
    systems = {"avg-rnn": [BASE], "avg-rnn+learned": [BASE + shift]}
    _, text = make(tmp_path, "embeddings", systems, {"avg-rnn+learned": "avg-rnn"})
    assert f"| RNN | Fixed | {cells} |" in text


def test_added_rows_are_named_in_full(tmp_path):
    names = ["pretrained-rnn", "pretrained-rnn+shuffled", "avg-rnn", "avg-rnn+learned"]
    controls = dict(zip(names[1::2], names[::2], strict=True))
    _, text = make(tmp_path, "shuffle", dict.fromkeys(names, (BASE,)), controls)
    for stub in ("pretrained-rnn | In order", "pretrained-rnn | Shuffled", "avg-rnn+learned | -"):
        assert f"| {stub} |" in text
    names = ["avg-rnn", "pretrained-rnn", "pretrained-rnn+no-nouns"]
    _, text = make(tmp_path, "ablation", dict.fromkeys(names, (BASE,)), {names[2]: names[1]})
    assert "| pretrained-rnn+no-nouns | **30.0** (+0.0) |" in text


def test_long_outside_systems_do_not_excuse_each_other():
    words = {"lead": 12, "llm-a": 36, "llm-b": 36, "llm-c": 36}
    rows = [{"system": name, "words": count} for name, count in words.items()]
    frame = pl.DataFrame(
        [row | {"corpus": "news", "metric": "rouge2_r", "target": "human"} for row in rows]
    )
    results = Results(frame, [comparison_of(words)], CRITERIA, "seeds")
    assert len(list(results.length_notes())) == 3


def test_names_stay_text():
    grid = Grid("t", [("my_corpus", "R")], [[Cell("_a|<b> 5% a_b")]])
    assert '<td style="text-align:left">_a|&lt;b&gt; 5% a_b</td>' in as_html(markdown([grid]))
    assert "\\" not in markdown([grid])
    assert r"\_a$|$$<$b$>$ 5\% a\_b" in latex([grid], "t")


def test_an_added_oracle_changes_no_mark_and_a_p_of_zero_is_a_bound(tmp_path):
    systems = {"avg-seq2seq": [BASE], "avg-seq2seq+shuffled": [BASE - 0.05], "oracle": [BASE + 0.2]}
    _, text = make(tmp_path, "shuffle", systems, dict.fromkeys(list(systems)[1:], "avg-seq2seq"))
    assert (
        "| In order | **30.0** | | Seq2Seq | Shuffled | 25.0† (-5.0) | | oracle | - | 50.0† "
        in text
    )
    assert text.count("<0.001") == 2


def test_repeated_documents_narrow_no_interval_and_lower_no_p_value(tmp_path):
    def row(copies):
        systems = {"lead": [np.tile(BASE[:5], copies)], "textrank": [np.tile(BASE[5:10], copies)]}
        return make(tmp_path, "systems", systems, {"textrank": "lead"}, [*range(5)] * copies)[0][
            "textrank"
        ]

    for column in ("score", "score_low", "difference_low", "p_value", "p_value_seeds"):
        assert row(10)[column] == pytest.approx(row(1)[column])


@pytest.mark.parametrize(
    ("metric", "signature", "name"),
    [
        ("meteor", "impl:nltk-3.9|match:exact,stem", "METEOR (NLTK)"),
        ("meteor", "impl:nltk-3.9|match:exact,stem,synonym", "METEOR (NLTK with synonyms)"),
        ("meteor", "impl:meteor-1.5-norm|match:exact,stem,synonym,paraphrase", "METEOR 1.5"),
        ("rouge1_r", "impl:rouge-1.5.5|stopwords:removed", "R-1 recall (no stopwords)"),
        ("rougeL_f", "impl:rouge-score-0.1.2|stopwords:kept", "R-L F1 (rouge-score)"),
    ],
)
def test_a_heading_says_which_metric_it_is(metric, signature, name):
    assert metric_name(metric, signature, short=True) == name


def test_a_longer_summary_that_is_cut_is_not_said_to_gain():
    words = {"lead": 110, "llm": 300}
    rows = [{"system": name, "words": count} for name, count in words.items()]
    frame = pl.DataFrame(
        [row | {"corpus": "news", "metric": "rouge2_r", "target": "human"} for row in rows]
    )
    (note,) = Results(frame, [comparison_of(words)], CRITERIA, "seeds").length_notes()
    assert note.endswith("ROUGE reads only the first 100 of each.")


def test_a_caption_gives_the_cause_of_a_void_and_only_the_remarks_say_what_to_do(tmp_path):
    systems = {"lead": scores(20), "textrank": scores(25)}
    options = {"words": {"lead": 237, "textrank": 336}, "budget": {"sentences": 7}}
    made_up_study(tmp_path, systems, controls={"textrank": "lead"}, **options).table()
    latex, markdown = ((tmp_path / f"tables/test.{end}").read_text() for end in ("tex", "md"))
    assert "textrank has 336 words" in latex and "Set a" not in latex
    assert "Set a" in markdown
