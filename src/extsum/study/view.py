"""Documents as a job sees them."""

from dataclasses import dataclass

from extsum.common.splits import FITTING


@dataclass(frozen=True)
class Ablation:
    """A class of words to hide, by their part-of-speech tags."""

    name: str
    tags: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"no-{self.name}"


@dataclass(frozen=True)
class View:
    corpus: str
    split: str  # valid or test, or FITTING for the training and validation splits together
    ablation: Ablation | None = None
    shuffled: bool = False  # training reorders each document's sentences
    size: int = 0  # how many of the training documents; 0 is all

    def __post_init__(self) -> None:
        assert self.split == FITTING or not (self.shuffled or self.size)
