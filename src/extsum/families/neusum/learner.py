"""How NeuSum is built and trained."""

import numpy as np
from torch import Tensor

from extsum.families.kedzie.encoders.rnn import RnnEncoder
from extsum.families.neusum.loss import OracleHistory, OwnHistory
from extsum.families.neusum.network import NeuSum
from extsum.nn.training.learner import Lesson, Loss, WordLearner


class NeuSumLearner(WordLearner):
    def network(self, table: Tensor) -> NeuSum:
        model, embedding = self.model, self.embedding(table)
        encoder = RnnEncoder(embedding.size, model["dropout"], **model["encoder"]["options"])
        return NeuSum(embedding, encoder, encoder.output_size, **model["extractor"]["options"])

    def loss(self, lesson: Lesson) -> Loss:
        settings = lesson.training["neusum"]
        if settings["history"] == "model":
            return OwnHistory(lesson.files["rewards"], lesson.documents, settings)
        return OracleHistory(lesson.files["labels"], lesson.documents, settings)

    def observe(self, lengths: np.ndarray) -> dict[str, float]:
        options = self.model["extractor"]["options"]
        return (
            {"stopped": float(np.mean(lengths < options["steps"]))} if options["adaptive"] else {}
        )
