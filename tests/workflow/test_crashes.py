"""Kills and failures, each followed by the same command."""

import os
import random
import shutil
import time
from pathlib import Path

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
    assert "Trainings: 0 new, 1 from the cache." in second.printed()
    assert arrivals(study) == [2]
    assert (study.folder / target).exists()


def test_a_failure_explains_itself_stops_no_other_job_and_leaves_no_old_result_standing(study):
    folders = ("predictions/mine/lead", "checkpoints/train", "cache/train", "state")
    half_written = [study.results / folder / ".test.parquet.1.part" for folder in folders]
    for scratch in half_written:
        scratch.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
    study = study.changed(training={"learning_rate": 1e38, "clip": None})
    other = "results/predictions/mine/lead/test.parquet"
    printed = study.snakemake("small", other, "--prioritize", MODEL.format(1), cores=1, fails=True)
    ending = printed.rpartition("Exiting because")[2]
    assert "train mine gated-rnn 1 failed: the loss is " in ending
    assert "Its log is results/logs/train/mine/gated-rnn/1.log" in ending
    assert (study.folder / other).exists()
    assert not any(scratch.exists() for scratch in half_written)
    assert {"train/mine/gated-rnn/1", "table/small"} <= study.jobs("small")


def test_without_the_profile_results_are_right_and_nothing_is_trained_twice(study, undisturbed):
    plain, table = ["small", "--workflow-profile", "none"], undisturbed.table("small")
    study.changed(training={"learning_rate": 0.1}).run(*plain)
    shutil.rmtree(study.folder / ".snakemake")
    assert study.run(*plain).table("small").equals(table)
    assert arrivals(study) == [1]
    assert study.jobs(*plain) == set()


def test_a_job_refuses_the_orders_of_another_run(study):
    printed = study.changed(training={"epochs": 3}).snakemake("small", "--no-hooks", fails=True)
    assert "extsum's `onstart` was left out by --no-hooks" in printed
    assert arrivals(study) == []


@pytest.mark.parametrize("edited", ["helper.py", "results/corpora/mine/words/fitting/ids.arrow"])
def test_what_is_edited_between_two_seeds_is_never_stored_under_the_old_address(study, edited):
    (study.folder / "helper.py").write_text("SCALE = 1\n")
    (study.folder / "mine.py").write_text("import helper\n" + Path(gated.__file__).read_text())
    study = study.changed(seeds=[1, 2], encoders={"gated": {"file": "mine.py"}})
    (closed := study.folder / "closed").touch()
    original = (path := study.folder / edited).read_bytes()
    with started(study, MODEL.format(1), MODEL.format(2), cores=1) as run:
        wait_until(lambda: arrivals(study), run)
        (other := path.with_name("other")).write_bytes(original + b"SCALE = 2\n")
        other.replace(path)
        closed.unlink()
        assert run.wait() == 1
    assert "changed after the run began. Repeat the command." in run.printed()
    assert len(arrivals(study)) == 1
    path.write_bytes(original)
    # The seed under way had loaded its code before the edit, but goes on reading its data.
    assert study.stale_stages("small")["train"] == (1 if ".py" in edited else 2)
