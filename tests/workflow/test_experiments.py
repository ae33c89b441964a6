import csv
import json
import shutil
from collections import Counter

import pytest
import yaml

from extsum.io.storage import read_metadata
from tests.studies import ROOT, Study

FOUR = ["architectures", "embeddings", "ablation", "shuffle"]


def stages(study):
    return Counter(job.stage for job in study.needed())


def test_the_four_experiments_need_21_trainings_for_each_seed(tmp_path):
    rules = stages(Study.small(tmp_path, seeds=[1, 2], run={"experiments": FOUR}))
    assert (rules["train"], rules["tag"], rules["variant"]) == (42, 1, 4 * 2 + 1)


def test_nothing_is_tagged_without_an_ablation(tmp_path):
    study = Study.small(tmp_path, run={"experiments": ["architectures", "embeddings", "shuffle"]})
    rules = stages(study)
    assert (rules["train"], rules["tag"]) == (17, 0)


def test_an_experiment_is_a_target(tmp_path):
    jobs = Study.small(tmp_path).jobs("shuffle")
    trained = {job.split("/")[2] for job in jobs if job.startswith("train")}
    assert trained == {"avg-seq2seq", "avg-seq2seq+shuffled"}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The example of docs/experiments.md."""
    folder = tmp_path_factory.mktemp("own")
    shutil.copytree(ROOT / "docs" / "examples", folder / "docs" / "examples")
    config = yaml.safe_load((ROOT / "docs/examples/own_experiment.yaml").read_text())
    study = Study.small(folder, meteor={"implementation": "nltk"}, **config)
    return study.run("all", "exports")


def test_a_users_experiment_is_scored_on_validation_against_its_control(example):
    for system in ("max-linear", "bigram-labels"):
        row = example.row("pooling", system)
        assert (row["control"], row["split"], row["documents"]) == ("lead", "valid", 4)
        assert row["difference"] == pytest.approx(
            row["score"] - example.row("pooling", "lead")["score"]
        )
    assert not list(example.results.glob("scores/*/*/test*"))
    assert "nltk" in example.row("pooling", "lead", "meteor")["signature"]


def test_a_users_system_has_its_own_settings(example):
    run = read_metadata(example.results / "models/mine/bigram-labels/1/settings.json")
    assert run["key"]["settings"]["training"]["learning_rate"] == 0.001
    assert run["task"]["labels"].startswith("greedy-rouge2r")
    assert run["model"]["embeddings"]["learned"]
    assert len(run["sources"]["vectors"]["sha256"]) == 64


def test_summaries_and_scores_are_exported(example):
    folder = example.results / "exports/mine/lead"
    rows = [json.loads(line) for line in (folder / "valid.jsonl").read_text().splitlines()]
    mean = 100 * sum(row["rouge2_r"] for row in rows) / len(rows)
    assert mean == pytest.approx(example.row("pooling", "lead")["score"])
    with (folder / "valid.csv").open() as file:
        assert [json.loads(row["summary"]) for row in csv.DictReader(file)] == [
            r["summary"] for r in rows
        ]


def test_a_users_file_is_part_of_the_key_even_when_code_is_frozen(example):
    text = (path := example.folder / "docs/examples/max_pool.py").read_text()
    path.write_text(f"# A comment.\n{text}")
    assert example.stale() == set()
    path.write_text(text.replace("amax", "amin"))
    jobs = example.changed(freeze_code=True).stale()
    assert [job for job in jobs if job.startswith("train")] == ["train/mine/max-linear/1"]
