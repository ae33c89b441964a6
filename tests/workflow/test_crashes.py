"""Kills and failures, each followed by the same command."""

import os
import random
import shutil
import time

import pytest

from tests.studies import Study
from tests.workflow import gated
from tests.workflow.gated import arrivals, started, wait_until

KILLS = int(os.environ.get("EXTSUM_TEST_KILLS", 2))
MODEL = "results/models/mine/gated-rnn/{}/model.safetensors"


def new_study(folder):
    return Study.small(folder, **gated.SETTINGS, checkpoint_seconds=0, training={"epochs": 20})


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return new_study(tmp_path_factory.mktemp("undisturbed")).run("small")


@pytest.fixture
def study(undisturbed, tmp_path):
    shutil.copytree(undisturbed.folder, tmp_path / "copy")
    (tmp_path / "copy" / "arrivals").unlink()
    return Study(tmp_path / "copy", undisturbed.config)


def test_random_kills_change_no_result(undisturbed, tmp_path):
    study, rng = new_study(tmp_path), random.Random(KILLS)

    def logs(since):
        found = study.results.glob("logs/**/*.log")
        return [log for log in found if log.exists() and log.stat().st_mtime >= since]

    for _ in range(KILLS):
        before = time.time()
        with started(study, "small") as run:
            # Counted from the first job, or most kills would only hit Snakemake's start.
            wait_until(lambda: run.poll() is not None or logs(before))  # noqa: B023
            time.sleep(rng.uniform(0, 1) ** 2 * 4)
    study.run("small")
    assert study.table("small").equals(undisturbed.table("small"))
    weights = [(one.folder / MODEL.format(1)).read_bytes() for one in (study, undisturbed)]
    assert weights[0] == weights[1]
    assert not [path for path in study.results.rglob(".*") if path.is_file()]


def test_a_living_run_is_respected_and_so_is_a_job_that_outlives_it(study):
    study, target = study.changed(seeds=[2]), MODEL.format(2)
    (closed := study.folder / "closed").touch()
    with started(study, target) as first:
        wait_until(lambda: arrivals(study), first)
        assert f"Another run (process {first.pid} on " in study.snakemake(target, fails=True)
        first.kill()
        first.wait()
        with started(study, target, name="second") as second:
            wait_until(lambda: "Waiting for the jobs of a run" in second.printed(), second)
            closed.unlink()
            assert second.wait() == 0
    assert "Nothing to be done" in second.printed()
    assert arrivals(study) == [2]
    assert (study.folder / target).exists()


def test_a_failure_explains_itself_stops_no_other_job_and_leaves_no_old_result_standing(study):
    (scratch := study.results / "predictions/mine/lead/.test.parquet.1.part").parent.mkdir()
    scratch.touch()
    study = study.changed(training={"learning_rate": 1e38, "clip": None})
    other = "results/predictions/mine/lead/test.parquet"
    printed = study.snakemake("small", other, "--prioritize", MODEL.format(1), cores=1, fails=True)
    ending = printed.rpartition("Exiting because")[2]
    assert "train mine gated-rnn 1 failed: the loss is " in ending
    assert "Its log is results/logs/train/mine/gated-rnn/1.log" in ending
    assert (study.folder / other).exists()
    assert not scratch.exists()
    assert {"train/mine/gated-rnn/1", "table/small"} <= study.jobs("small")
