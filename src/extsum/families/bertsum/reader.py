"""New text as a run's word pieces."""

import numpy as np
import torch

from extsum.families.bertsum.pieces import PieceSplitter
from extsum.families.saved_run import SavedRun
from extsum.nn.training.data import DocumentArrays, one_document
from extsum.nn.training.learner import ModelInput
from extsum.nn.training.runs import TrainedWeights, from_stored


class PieceReader:
    def __init__(self, run: SavedRun, weights: TrainedWeights, device: torch.device) -> None:
        self.splitter = PieceSplitter(from_stored(weights.weights["description"]), run.language)
        self.device = device

    def __call__(self, sentences: list[list[str]], ablated: np.ndarray) -> ModelInput:
        arrays = one_document(sentences) | self.splitter.arrays(sentences, ablated)
        return ModelInput(DocumentArrays(arrays, None, self.device))
