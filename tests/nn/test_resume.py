from functools import partial

import pytest

from extsum.nn.training.loop import Trainer
from tests.nn.small import Prepared


class Killed(Exception):
    pass


@pytest.fixture
def train(prepared, monkeypatch):
    """Train with a checkpoint after every step, and return how many steps it took."""
    monkeypatch.setattr(Prepared, "checkpoint_seconds", 0)
    step = Trainer.step

    def train(out, die_after=None, **settings):
        steps = []

        def counted(self, batch, epoch):
            if len(steps) == die_after:
                raise Killed
            steps.append(epoch)
            return step(self, batch, epoch)

        monkeypatch.setattr(Trainer, "step", counted)
        prepared.train(out, "cheng-lapata", learned=True, teacher_forcing=0.5, epochs=4, **settings)
        return len(steps)

    return train


@pytest.mark.parametrize("averaged", [False, True])
def test_training_that_is_killed_and_resumed_ends_the_same_bit_for_bit(train, tmp_path, averaged):
    train = partial(train, average_weights=averaged)
    assert train(tmp_path / "whole") == 16
    for steps in (3, 1, 6):  # in an epoch, at its end, and after teacher forcing
        with pytest.raises(Killed):
            train(tmp_path / "killed", die_after=steps)
    assert train(tmp_path / "killed") == 6
    for name in ("killed", "whole"):
        (tmp_path / name / "checkpoint.safetensors").unlink()
    files = {path.name: path.read_bytes() for path in (tmp_path / "killed").iterdir()}
    assert files == {path.name: path.read_bytes() for path in (tmp_path / "whole").iterdir()}


@pytest.mark.parametrize("damage", ["cut off", "first half zeroed", "second half zeroed"])
def test_training_starts_again_if_its_checkpoint_is_damaged(train, tmp_path, damage):
    with pytest.raises(Killed):
        train(tmp_path, die_after=5)
    content = (path := tmp_path / "checkpoint.safetensors").read_bytes()
    half = len(content) // 2
    damaged = {
        "cut off": content[:-9],
        "first half zeroed": bytes(half) + content[half:],
        "second half zeroed": content[:-half] + bytes(half),
    }
    path.write_bytes(damaged[damage])
    assert train(tmp_path) == 16
