"""Fine-tuning's learning rates: a low one for the encoder, with warm-up and decay."""

from collections.abc import Callable

from torch import Tensor

from extsum.nn.training.adam import Adam

# Of the step counted from 1, the last step of the warm-up, and the number of steps.
DECAYS: dict[str, Callable[[int, int, int], float]] = {
    "linear": lambda step, warm_up, steps: (steps + 1 - step) / (steps + 1 - warm_up),
    "inverse-sqrt": lambda step, warm_up, steps: (warm_up / step) ** 0.5,
}


def share_of_peak(step: int, steps: int, warm_up: float, decay: str) -> float:
    """`step` counts from 0."""
    peak = max(round(warm_up * steps), 1)
    return min((step + 1) / peak, DECAYS[decay](step + 1, peak, steps))


class TwoRates:
    def __init__(self, new: Adam, pretrained: Adam, ratio: float) -> None:
        """The pretrained weights learn at `ratio` times the rate of the new ones."""
        self._new, self._pretrained, self.ratio = new, pretrained, ratio

    def step(self, learning_rate: float) -> None:
        self._new.step(learning_rate)
        self._pretrained.step(learning_rate * self.ratio)

    def state(self) -> dict[str, Tensor]:
        pretrained = {f"pretrained.{name}": t for name, t in self._pretrained.state().items()}
        return self._new.state() | pretrained
