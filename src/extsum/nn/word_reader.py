"""New text as rows of a run's embedding table."""

import numpy as np
import torch

from extsum.nn.run_inputs import Places
from extsum.nn.training.data import Documents, one_document
from extsum.nn.training.learner import ModelInput
from extsum.nn.training.runs import TrainedRun
from extsum.nn.training.vocabulary import learned_rows
from extsum.text.vectors import look_up


class WordReader:
    def __init__(self, run: TrainedRun, places: Places, device: torch.device) -> None:
        self.learned_words, self.device = run.words or [], device
        self.vectors = places.find("vectors") if run.words is None else None

    def __call__(self, sentences: list[list[str]], ablated: np.ndarray) -> ModelInput:
        """A table of frozen vectors holds only those of this text."""
        words = [token.lower() for sentence in sentences for token in sentence]
        if self.vectors:
            rows, table = look_up(self.vectors, words)
        else:
            rows, table = learned_rows(self.learned_words, words), np.empty((0, 0), np.float32)
        arrays = one_document(sentences) | {"tokens": np.arange(len(rows)), "ablated": ablated}
        return ModelInput(Documents(arrays, rows, self.device), torch.from_numpy(table))
