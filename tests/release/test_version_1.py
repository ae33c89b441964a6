"""What the first release stored keeps opening, and its runs keep their picks and scores."""

import json
from pathlib import Path

import pytest

import extsum
from extsum.io.storage import read_table
from tests import forked
from tests.release.checks import assert_same, expected_in, open_all

EXPECTED = expected_in("version-1.tar.xz")


def test_every_file_opens_with_the_values_that_were_written(version_1):
    found = open_all(version_1)
    del found["expected.json"]
    assert found == EXPECTED["files"]


def test_a_table_has_the_releases_scores(version_1):
    rows = read_table(version_1 / "results/tables/kinds.parquet").to_pylist()
    scores = {row["system"]: row["score"] for row in rows if row["metric"] == "rouge2_r"}
    assert scores == EXPECTED["rouge2_r"]


@pytest.mark.parametrize("run", EXPECTED["runs"], ids=lambda run: Path(run).parent.name)
def test_a_run_gives_the_releases_picks_and_scores(version_1, run):
    if "pretrained" in run:
        pytest.importorskip("sentence_transformers")
    summarizer = extsum.Summarizer(run, tokenized=True, code=["max_pool.py"])
    assert_same(summarizer.summarize(EXPECTED["sentences"]), EXPECTED["runs"][run])


def test_a_run_splits_raw_text_as_the_release_did(version_1):
    expected = EXPECTED["raw"]
    summary = extsum.Summarizer(expected["run"]).summarize(expected["text"])
    assert summary.sentences == expected["sentences"]
    assert_same(summary, expected)


def test_the_first_run_on_these_results_keeps_every_trained_run(version_1):
    before = {path: path.read_bytes() for path in Path("results/models").rglob("*.*")}
    weights = next(path for path in before if path.match("avg-rnn/1/model.safetensors"))
    # The folder has the Snakefile of the released `extsum init`, and no profile.
    done = forked.snakemake(
        version_1, [weights, "--cores", "1", "--config", "training={learning_rate: 0.1}"]
    )
    assert not done.status, done.printed
    assert weights.read_bytes() != before[weights]
    (replaced,) = Path("results/replaced").iterdir()
    for path, content in before.items():
        moved = replaced / path.relative_to("results")
        assert (moved if path.parent == weights.parent else path).read_bytes() == content
    extsum.Summarizer(replaced / weights.parent.relative_to("results"), tokenized=True)


def test_a_study_of_real_news_opens_and_gives_the_releases_summary(real_version_1):
    assert "results/tables/pair.parquet" in open_all(real_version_1)
    expected = json.loads(Path("expected.json").read_text("utf-8"))
    summarizer = extsum.Summarizer("results/models/bar/avg-rnn/1", tokenized=True)
    summary = summarizer.summarize(Path(expected["file"]).read_text("utf-8"))
    assert (summary.sentences, summary.text) == (expected["sentences"], expected["summary"])
    assert_same(summary, expected)


def test_the_results_open_in_python(version_1):
    study = extsum.load("results")
    scores = dict(study.table("kinds").filter(metric="rouge2_r")["system", "score"].rows())
    assert scores == EXPECTED["rouge2_r"]
    compared = study.compare("avg-rnn", "lead", split="test").row(0, named=True)
    assert compared["difference"] == pytest.approx(scores["avg-rnn"] - scores["lead"])
    found = study.findings().filter(question="whether avg-rnn differs from lead")
    assert found["estimate"].item() == pytest.approx(compared["difference"])
    assert len(study.plot("kinds").axes[0].get_yticklabels()) == len(scores)
