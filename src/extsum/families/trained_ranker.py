"""A ranker that learns from documents, and the one file in which a run keeps what it saved."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import save

from extsum.errors import InputError
from extsum.families.ranker import Opening, Ranker
from extsum.nn.training.run_files import read_tensors, write_tensors
from extsum.text.document import Document


class TrainedRanker(Ranker, ABC):
    """It is made from its seed, with its family's `model` and `plugins` as keyword arguments."""

    @abstractmethod
    def fit(self, train: Iterable[Document], valid: Iterable[Document], **files: Path) -> None:
        """Both are read from disk, as often as it likes. `files` are its family's `targets`."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None:
        """The folder is gone when this returns."""

    @classmethod
    def open(cls, opening: Opening) -> Sequence[Ranker]:
        rankers = [cls(seed, **opening.model, **opening.plugins) for seed in opening.seeds]
        for ranker, path in zip(rankers, opening.weight_files, strict=True):
            load_packed(ranker, path)
        return rankers


def save_packed(ranker: TrainedRanker, path: Path) -> None:
    """Each file becomes an array of bytes, so that a run has the same files in any family."""
    with TemporaryDirectory() as folder:
        ranker.save(Path(folder))
        arrays = {
            file.relative_to(folder).as_posix(): np.fromfile(file, np.uint8)
            for file in filter(Path.is_file, Path(folder).rglob("*"))
        }
    write_tensors(path, arrays, save)


def load_packed(ranker: TrainedRanker, path: Path) -> None:
    with TemporaryDirectory() as folder:
        for name, array in read_tensors(path, "numpy").items():
            if Path(name).is_absolute() or ".." in Path(name).parts:  # it may be a stranger's run
                raise InputError(f"{path} names a file outside its own folder: {name}")
            (file := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            array.tofile(file)
        ranker.load(Path(folder))
