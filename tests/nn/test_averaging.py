import numpy as np
import pytest
import torch

from extsum.families.saved_run import WEIGHTS
from extsum.nn.training.averaging import MovingAverage
from extsum.nn.training.loop import Trainer
from extsum.nn.training.runs import read_weights


def test_the_kept_weights_are_the_weighted_mean_of_every_step(prepared, tmp_path, monkeypatch):
    steps, step = [], Trainer.step

    def noted(self, batch, epoch):
        loss = step(self, batch, epoch)
        steps.append({name: tensor.clone() for name, tensor in self.network.state_dict().items()})
        return loss

    monkeypatch.setattr(Trainer, "step", noted)
    curve = prepared.train(tmp_path, learned=True, epochs=4, average_weights=True)
    assert curve["kept"] == [False, False, False, True]
    shares = 0.75 ** np.arange(16)[::-1]  # a quarter of the 16 steps is the horizon
    for name, kept in read_weights(tmp_path / WEIGHTS).weights.items():
        expected = np.average([state[name].numpy() for state in steps], 0, shares)
        np.testing.assert_allclose(kept, expected, atol=1e-5, err_msg=name)


def test_averaging_changes_what_is_validated_and_no_step_of_training(prepared, tmp_path):
    plain, averaged = (
        prepared.train(tmp_path / str(on), epochs=4, average_weights=on) for on in (False, True)
    )
    assert plain["loss"] == averaged["loss"]
    assert plain["validation"] != averaged["validation"]


@pytest.mark.parametrize("steps", [1, 4, 1000])
def test_the_untrained_weights_get_no_share(steps):
    average = MovingAverage(layer := torch.nn.Linear(1, 1, bias=False), steps)
    torch.nn.init.constant_(layer.weight, 7)
    average.update(1)
    assert average.means[0].item() == pytest.approx(7)
