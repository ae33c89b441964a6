"""The study finds what is planted, by the test that accounts for seeds."""

import re

import polars as pl
import pytest

from tests.planted import planted_study
from tests.report.pages import findings, headline


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return planted_study(tmp_path_factory.mktemp("planted")).run()


def costs(study, corpus):
    rows = pl.concat([study.table("ablation"), study.table("shuffle")])
    rows = rows.filter(corpus=corpus, metric="rouge2_r")
    assert rows.filter(pl.col("control").is_null())["score"].min() > 95
    found = rows.filter(pl.col("p_value_seeds") < 0.05, pl.col("difference") < 0)
    return found["system"].to_list()


def test_where_only_position_matters_only_shuffling_costs(study):
    assert costs(study, "position") == ["avg-seq2seq+shuffled"]


def test_where_only_nouns_matter_only_removing_them_costs(study):
    assert costs(study, "nouns") == ["avg-rnn+no-nouns"]


@pytest.mark.parametrize(
    ("cause", "claim", "lead"),
    [
        ("position", "Position matters for avg-seq2seq", "avg-seq2seq without sentence order"),
        ("nouns", "Nouns matter for avg-rnn", "avg-rnn without nouns"),
    ],
)
def test_the_report_names_the_planted_cause_and_no_other(study, cause, claim, lead):
    page = study.results / "report.html"
    assert re.search(rf"\. Training {lead} costs \d+\.\d points", headline(page, cause))
    effects = [text for verdict, text in findings(page, cause) if verdict in ("worse", "better")]
    causes = [text.partition(".")[0] for text in effects if "the best baseline" not in text]
    assert causes == [claim]


def test_the_analyses_show_the_planted_position(study):
    picks = study.analysis("positions").filter(corpus="position", system="avg-rnn", position=3)
    assert picks["share"].item() > 0.95
    labels = study.table("corpora").filter(corpus="position")
    assert labels["labels_in_second_half"].max() < 0.02
    overlap = study.analysis("overlap").filter(corpus="position", system="avg-rnn")
    shares = dict(overlap.select("other", "share").iter_rows())
    assert shares["lead"] < 0.05 < 0.95 < shares["avg-seq2seq"]
    assert study.analysis("stopping")["seeds"].to_list() == [3] * 14


def test_the_analyses_show_what_each_ablation_removes(study):
    removed = dict(
        study.analysis("ablated").filter(corpus="nouns")["ablation", "share"].iter_rows()
    )
    expected = {"nouns": 2 / 8, "verbs": 1 / 8, "adjectives": 2 / 8, "function": 2 / 8}
    assert removed == pytest.approx(expected, abs=0.02)
    assert set(study.analysis("coverage")["with_vector"]) == {1}
