"""New text as a run's word pieces."""

import numpy as np
import torch

from extsum.families.bertsum.network import description_in
from extsum.families.bertsum.pieces import PieceSplitter
from extsum.nn.run_inputs import Places, language_in
from extsum.nn.training.data import Documents, one_document
from extsum.nn.training.learner import ModelInput
from extsum.nn.training.runs import TrainedRun


class PieceReader:
    def __init__(self, run: TrainedRun, places: Places, device: torch.device) -> None:
        self.splitter = PieceSplitter(description_in(run.weights), language_in(run.settings))
        self.device = device

    def __call__(self, sentences: list[list[str]], ablated: np.ndarray) -> ModelInput:
        arrays = one_document(sentences) | self.splitter.arrays(sentences, ablated)
        return ModelInput(Documents(arrays, None, self.device))
