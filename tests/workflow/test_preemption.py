import os

import pytest

from extsum.engine.supervision.preemption import Requeuer


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """`squeue` lists the file `preempted`, and `scontrol` notes its calls and refuses job 9."""
    scripts = {
        "squeue": "cat preempted",
        "scontrol": 'echo "$@" >>calls; [ "$2" != 9 ] || { echo disabled >&2; exit 1; }',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_job_that_stays_preempted_is_queued_again(slurm):
    requeuer = Requeuer("run", (said := []).append)
    # SLURM requeues job 6 by itself, and job 7 is preempted a second time.
    for jobs in ("6 7 9", "7 9", "9", "7 9", "7 9"):
        (slurm / "preempted").write_text(jobs)
        requeuer.look()
    assert (slurm / "calls").read_text().splitlines() == ["requeue 7", "requeue 9", "requeue 7"]
    assert "job 9 was preempted, and cannot be queued again: disabled" in said[1]
