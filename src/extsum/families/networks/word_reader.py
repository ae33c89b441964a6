"""New text as rows of a run's embedding table."""

import numpy as np
import torch

from extsum.families.saved_run import SavedRun
from extsum.nn.training.data import DocumentArrays, one_document
from extsum.nn.training.learner import ModelInput
from extsum.nn.training.runs import TrainedWeights
from extsum.nn.training.vocabulary import learned_rows
from extsum.text.vectors import look_up


class WordReader:
    def __init__(self, run: SavedRun, weights: TrainedWeights, device: torch.device) -> None:
        self.learned_words, self.device = weights.words or [], device
        self.vectors = run.find("vectors") if weights.words is None else None

    def __call__(self, sentences: list[list[str]], ablated: np.ndarray) -> ModelInput:
        """A table of frozen vectors holds only those of this text."""
        words = [token.lower() for sentence in sentences for token in sentence]
        if self.vectors:
            rows, table = look_up(self.vectors, words)
        else:
            rows, table = learned_rows(self.learned_words, words), np.empty((0, 0), np.float32)
        arrays = one_document(sentences) | {"tokens": np.arange(len(rows)), "ablated": ablated}
        return ModelInput(DocumentArrays(arrays, rows, self.device), torch.from_numpy(table))
