"""The Newsroom study's config on a small corpus, whose summaries are sentences 1 and 3."""

import polars as pl
import pytest
import yaml

from extsum.config.merging import merge
from tests.report.typesetting import typeset_study
from tests.studies import ROOT, TINY, Study, random_rows, write_rows


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("newsroom")
    for split in ("train", "dev", "test"):
        rows = [row | {"summary": row["text"][0:3:2]} for row in random_rows(6, split, 5, 9)]
        write_rows(folder / "data/newsroom" / f"{split}.jsonl", rows)
    small = TINY | {"sample": None}
    config = yaml.safe_load((ROOT / "workflow/configs/newsroom.yaml").read_text())
    return Study(folder, merge(config, {"corpora": {"newsroom": small}})).run()


def test_each_row_says_what_it_was_scored_against(study):
    rows = study.table("neusum").filter(metric="rouge1_f")
    assert rows.group_by("target").len().sort("target").rows() == [
        ("human", 5),
        ("oracle", 5),
        ("oracle-2", 5),
    ]
    lengths = dict(rows.filter(target="human")["system", "sentences"].iter_rows())
    assert 1 <= lengths.pop("neusum-adaptive") <= 3
    assert lengths == {"lead-2": 2, "lead-3": 3, "neusum-2": 2, "neusum-3": 3}
    # The two-sentence extract is the human summary here.
    assert study.row("neusum", "lead-3", "rouge1_r", "oracle-2")["score"] == 100
    assert study.row("neusum", "lead-2", "rouge1_f", "oracle-2")["score"] == pytest.approx(
        study.row("neusum", "lead-2", "rouge1_f")["score"]
    )
    assert "| 2-sentence oracle extract |" in (study.results / "tables/neusum.md").read_text()


def test_the_searches_keep_the_studys_sizes(study):
    found = {row["system"]: row for row in study.analysis("oracles").iter_rows(named=True)}
    assert "sentences:4|window:10" in found["oracle-exhaustive"]["signature"]
    assert "sentences:10|window:20" in found["oracle-forward-adaptive"]["signature"]
    assert (found["oracle-forward-adaptive"]["score"], found["oracle-exact"]["optimal"]) == (100, 1)
    assert study.row("oracles", "oracle-greedy-within", "rouge1_r")["difference"] <= 0


def test_the_figures_data(study):
    histograms = study.analysis("oracle_histograms").filter(system="oracle-forward-adaptive")
    assert histograms.filter(quantity="position")["value", "count"].rows() == [(1, 6), (3, 6)]
    lengths = study.analysis("lengths")
    assert lengths.filter(quantity="summary_overlap")["value", "count"].rows() == [(100, 18)]
    stopping = study.analysis("curves").filter(pl.col("stopped").is_not_null())
    assert set(stopping["system"]) == {"neusum-adaptive"}


def test_a_new_reward_retrains_neusum_and_labels_only_for_the_oracles_history(study):
    def rules(**neusum):
        return study.changed(corpora={"newsroom": {"neusum": neusum}}).stale_stages("neusum")

    after = {"train": 3, "predict": 3, "score": 9, "analyse_scores": 1, "table": 1}
    assert rules(order=2) == after
    assert rules(history="oracle") == after | {"label": 3, "gather_labels": 3}


def test_the_tables_and_methods_fit_a_paper(study, tmp_path):
    assert "Kedzie" in typeset_study(study.results, tmp_path)
