"""The profile on a real SLURM, which `.ci/slurm` starts."""

import json
import os
import re
import subprocess
from collections import Counter

import pytest

from extsum.io.storage import read_metadata
from tests.studies import ROOT, Study
from tests.workflow import gated
from tests.workflow.gated import arrivals, started, wait_until

pytestmark = pytest.mark.skipif(
    not os.environ.get("EXTSUM_TEST_SLURM"), reason="run it through .ci/slurm (docs/cluster.md)"
)

POLLING = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "1"]


def profile(study, *edits):
    """Edit the profile as a user would. This cluster has no accounts."""
    text = (ROOT / "workflow/profiles/slurm/profile.yaml").read_text()
    for old, new in [("partition: null  #", "partition: gpus  #"), *edits]:
        assert text.count(old) == 1
        text = text.replace(old, new)
    (study.folder / "profile.yaml").write_text(text)
    return ["--profile", "profile.yaml", *POLLING, "--seconds-between-status-checks", "1"]


def submitted(study):
    """Return what SLURM says of each of a study's jobs."""
    lines = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True)
    own = [line for line in lines.splitlines() if f"WorkDir={study.folder} " in line]
    return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in own]


def test_a_study_whose_snakemake_is_killed_during_training(tmp_path):
    local, study = (
        Study.small(tmp_path / name, **gated.SETTINGS, seeds=[1, 2])
        for name in ("local", "on the cluster")
    )
    arguments = ["small", *profile(study)]
    (study.folder / "hide-gpu").touch()
    (closed := study.folder / "closed").touch()
    with started(study, *arguments) as first:
        wait_until(lambda: arrivals(study), first)
        first.kill()
        first.wait()
        # There is one GPU, so one training runs and the other is queued.
        with started(study, *arguments, name="second") as second:
            wait_until(lambda: "of an earlier run (2 left)" in second.printed(), second)
            closed.unlink()
            assert second.wait() == 0, second.printed()

    jobs = submitted(study)
    assert arrivals(study) == [1, 2]
    # The second run had planned before it waited, so it submits the same jobs, which only restore.
    counts = Counter(job["Comment"] for job in jobs)
    assert len(counts) > 6
    twice = {name.split("_")[1] for name, count in counts.items() if count > 1}
    assert {"train"} <= twice <= {"train", "describe"}
    for seed in (1, 2):
        log = study.results / f"logs/train/mine/gated-rnn/{seed}.log"
        assert "restored from" in log.read_text()
    for job in jobs:
        training = job["Comment"].startswith(("rule_train_", "rule_predict_"))
        assert any("gpu:" in value for value in job.values()) == training
        assert (job["Partition"], job["JobState"]) == ("gpus" if training else "cpus", "COMPLETED")
        assert job["TimeLimit"] != "UNLIMITED"
        assert not job["Comment"].startswith(("rule_fetch", "rule_table"))
    assert study.table("small").equals(local.run("small").table("small"))
    assert local.changed().jobs("small") == study.jobs("small") == set()


def test_a_job_that_cannot_use_its_gpu_says_why_and_stops(tmp_path):
    study = Study.small(tmp_path)
    arguments = profile(study, ("gpu: 1 ", 'gres: "gpu:1" '))
    printed = study.as_a_user("check_gpu", *arguments, fails=True)
    assert "check_gpu failed: this job was given a GPU" in printed
    (job,) = submitted(study)
    assert job["TresPerNode"].endswith("gpu:1")
    assert "TresPerJob" not in job
    assert "trains on the CPU" in study.changed(device="cpu").as_a_user("check_gpu", *arguments)


def test_a_config_that_is_edited_while_jobs_are_queued(tmp_path):
    study = Study.small(tmp_path, **gated.SETTINGS, seeds=[1, 2])
    targets = [f"results/models/mine/gated-rnn/{seed}/settings.json" for seed in (1, 2)]
    study.snakemake(*targets, "--omit-from", "train")  # the earlier stages need no queue
    (study.folder / "hide-gpu").touch()
    (closed := study.folder / "closed").touch()
    with started(study, *targets, *profile(study)) as run:
        wait_until(lambda: arrivals(study), run)  # the other training waits for the one GPU
        edited = {"results": "other", "run": {"corpora": ["gone"]}, "training": {"epochs": 9}}
        (study.folder / "study.yaml").write_text(json.dumps(edited))
        closed.unlink()
        assert run.wait() == 0, run.printed()
    assert arrivals(study) == [1, 2]
    assert len(submitted(study)) == 2
    for path in targets:
        assert read_metadata(tmp_path / path)["key"]["settings"]["training"]["epochs"] == 2
    assert study.jobs(*targets) == set()
