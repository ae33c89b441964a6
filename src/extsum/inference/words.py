"""New text as rows of a run's embedding table."""

import numpy as np
import torch

from extsum.inference.places import Places
from extsum.text.vectors import look_up
from extsum.training.data import Documents
from extsum.training.learner import ModelInput
from extsum.training.runs import TrainedRun
from extsum.training.vocabulary import learned_rows


class WordReader:
    def __init__(self, run: TrainedRun, places: Places) -> None:
        self.learned_words = run.words or []
        self.vectors = places.find("vectors") if run.words is None else None

    def __call__(self, sentences: list[list[str]], ablated: np.ndarray) -> ModelInput:
        """A table of frozen vectors holds only those of this text."""
        words = [token.lower() for sentence in sentences for token in sentence]
        if self.vectors:
            rows, table = look_up(self.vectors, words)
        else:
            rows, table = learned_rows(self.learned_words, words), np.empty((0, 0), np.float32)
        lengths = np.array([len(sentence) for sentence in sentences])
        arrays = {
            "tokens": np.arange(len(rows)),
            "ablated": ablated,
            "sentence_tokens": lengths,
            "sentence_words": lengths,
            "document_sentences": np.array([len(sentences)]),
        }
        return ModelInput(Documents(arrays, rows), torch.from_numpy(table))
