import os
import threading
import time

import pytest

from extsum import InputError
from extsum.engine.supervision import claims
from extsum.engine.supervision.claims import Claim, only_run, part_of_run


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "BEAT_SECONDS", 0.02)
    return Claim.mine(tmp_path, "run")


def test_a_run_on_another_host_is_known_by_its_heartbeat_alone(mine, tmp_path):
    (other := tmp_path / "run@elsewhere@7").touch()
    done = threading.Event()

    def beat():
        while not done.wait(0.01):
            os.utime(other)

    (thread := threading.Thread(target=beat)).start()
    with pytest.raises(InputError, match="process 7 on elsewhere"), only_run(mine, print):
        pass
    done.set()
    thread.join()
    assert other.exists()
    assert not mine.path.exists()


@pytest.mark.parametrize(("age", "lines"), [(0, 1), (3600, 0)])
def test_a_silent_run_on_another_host_is_dead(mine, tmp_path, monkeypatch, age, lines):
    monkeypatch.setattr(claims, "SILENCE_SECONDS", 0.1)
    (other := tmp_path / "run@elsewhere@7").touch()
    os.utime(other, (time.time() - age,) * 2)
    said = []
    with only_run(mine, said.append):
        assert not other.exists()
    assert len(said) == lines


def test_a_held_claim_beats(mine):
    with mine.held():
        os.utime(mine.path, (1, 1))
        for _ in range(1000):
            if mine.last_beat() > 1:
                break
            time.sleep(0.01)
        assert mine.last_beat() > 1


def test_a_job_does_not_start_once_another_run_has_taken_over(mine, tmp_path):
    (dead := mine.path.with_name(f"run@{mine.host}@0")).touch()
    with only_run(mine, print), pytest.raises(InputError, match="taken over"), part_of_run(dead):
        pass
