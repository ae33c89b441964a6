"""Local jobs are forks of one process, and none is the worse for it."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from extsum.engine import handover
from extsum.engine.shared_process import shared_process
from extsum.engine.work import Cost
from tests.studies import Study
from tests.workflow import gated
from tests.workflow.gated import arrivals, started, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares a process")

MODEL = "results/models/mine/gated-rnn/{}/model.safetensors"
MEDDLER = """
import os, signal, time, torch

class Meddler(torch.nn.Module):
    def __init__(self, input_size, dropout):
        torch.set_default_dtype(torch.float64)
        torch.nn.Linear.reset_parameters = None
        if not os.fork():  # a worker that outlives its job
            time.sleep(3600)
        os.kill(os.getpid(), signal.SIGSEGV)
"""


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """Here every job has a process of its own."""
    folder = tmp_path_factory.mktemp("alone")
    return Study.small(folder, **gated.SETTINGS, seeds=[1, 2]).run(MODEL.format(1), MODEL.format(2))


@pytest.fixture
def untrained(alone, tmp_path):
    study = alone.copied(tmp_path / "copy", "models", "train", "arrivals")
    (study.folder / "closed").touch()
    return study


def descendants(run, module):
    return [one for one in psutil.Process(run.pid).children(True) if module in one.cmdline()]


def test_weights_do_not_depend_on_a_job_that_meddles_and_crashes_beside_them(alone, untrained):
    (untrained.folder / "meddler.py").write_text(MEDDLER)
    study = untrained.changed(encoders={"meddler": {"file": "meddler.py", "name": "Meddler"}})
    crash = "results/models/mine/meddler-rnn/1/model.safetensors"
    with started(study, crash, *map(MODEL.format, (1, 2)), "--prioritize", crash, cores=1) as run:
        wait_until(lambda: arrivals(study), run)
        shared, fork = descendants(run, "extsum.engine.shared_process")
        assert fork.ppid() == shared.pid
        (command,) = descendants(run, "extsum.engine.handover")
        assert not any("libtorch" in one.path for one in command.memory_maps())
        folder = Path(command.environ()[handover.SOCKET_VARIABLE]).parent
        assert folder.stat().st_mode & 0o777 == 0o700
        (study.folder / "closed").unlink()
        assert run.wait() == 1
    assert "train mine meddler-rnn 1 failed: it could not say why" in run.printed()
    assert "Segmentation fault" in (study.results / "logs/train/mine/meddler-rnn/1.log").read_text()
    for path in map(MODEL.format, (1, 2)):
        assert (study.folder / path).read_bytes() == (alone.folder / path).read_bytes()
    assert not folder.exists()
    assert not shared.is_running()


def test_a_fork_ends_with_its_command_and_jobs_go_on_without_the_shared_process(alone, untrained):
    with started(untrained, *map(MODEL.format, (1, 2)), cores=1) as run:
        wait_until(lambda: arrivals(untrained), run)
        (first,) = arrivals(untrained)
        shared, fork = descendants(run, "extsum.engine.shared_process")
        (command,) = descendants(run, "extsum.engine.handover")
        shared.send_signal(signal.SIGKILL)
        command.send_signal(signal.SIGKILL)
        wait_until(lambda: not fork.is_running() or fork.status() == psutil.STATUS_ZOMBIE)
        (untrained.folder / "closed").unlink()
        assert run.wait() == 1
    assert not (untrained.folder / MODEL.format(first)).exists()
    second = MODEL.format(3 - first)
    assert (untrained.folder / second).read_bytes() == (alone.folder / second).read_bytes()


@pytest.mark.parametrize(
    ("changes", "is_taken"),
    [({}, True), ({"calls_service": True}, False), ({"cost": list(Cost().on("auto"))}, False)],
)
def test_a_job_that_may_use_a_gpu_or_a_live_system_keeps_its_own_process(
    untrained, monkeypatch, changes, is_taken
):
    monkeypatch.chdir(untrained.folder)
    orders = untrained.results / "state" / "orders.jsonl"
    outline, *jobs = map(json.loads, orders.read_text().splitlines())
    job = next(one for one in jobs if one["name"] == "ingest/mine") | changes
    orders.write_text(f"{json.dumps(outline)}\n{json.dumps(job)}\n")
    argv = ["results/logs/ingest/mine.log", "--results=results", f"--run={outline['run']}"]
    with shared_process():
        status = handover.hand_over(argv, os.environ[handover.SOCKET_VARIABLE])
    assert status == (0 if is_taken else None)


def test_a_temporary_folder_that_is_too_deep_for_a_socket_stops_no_run(tmp_path, monkeypatch):
    (deep := tmp_path / ("x" * 120)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    with shared_process():
        assert handover.SOCKET_VARIABLE not in os.environ
    assert not list(deep.iterdir())
