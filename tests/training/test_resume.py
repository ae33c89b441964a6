import pytest

from extsum.training.loop import Trainer
from tests.training.small import Prepared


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


def test_training_that_is_killed_and_resumed_ends_the_same_bit_for_bit(train, tmp_path):
    assert train(tmp_path / "whole") == 16
    for steps in (3, 1, 6):  # in an epoch, at its end, and after teacher forcing
        with pytest.raises(Killed):
            train(tmp_path / "killed", die_after=steps)
    assert train(tmp_path / "killed") == 6
    files = {path.name: path.read_bytes() for path in (tmp_path / "killed").iterdir()}
    assert files == {path.name: path.read_bytes() for path in (tmp_path / "whole").iterdir()}


@pytest.mark.parametrize("change", ["settings", "data", "damage"])
def test_a_checkpoint_that_does_not_fit_is_ignored(train, prepared, tmp_path, change):
    with pytest.raises(Killed):
        train(tmp_path, die_after=5)
    if change == "data":
        prepared.files["labels"].touch()
    if change == "damage":
        (path := tmp_path / "checkpoint.safetensors").write_bytes(path.read_bytes()[:-9])
    assert train(tmp_path, clip=4 if change == "settings" else 5) == 16
