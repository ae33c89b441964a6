"""Documents as a job sees them."""

from dataclasses import dataclass

from extsum.io.splits import TRAIN_AND_VALID

FOLD = "@fold-"  # in a path, between a name and the number of a fold


def in_fold(name: str, fold: int) -> str:
    return f"{name}{FOLD}{fold}" if fold else name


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
    split: str  # valid or test, or TRAIN_AND_VALID for the training and validation splits together
    ablation: Ablation | None = None
    shuffled: bool = False  # training reorders each document's sentences
    size: int = 0  # how many of the training documents; 0 is all
    fold: int = 0  # counted from 1; 0 is a corpus's own split

    def __post_init__(self) -> None:
        assert self.split == TRAIN_AND_VALID or not (self.shuffled or self.size)

    @property
    def splits(self) -> str:
        """Names the files that hold its words. One set of test documents serves all folds."""
        return in_fold(self.split, self.fold) if self.split == TRAIN_AND_VALID else self.split
