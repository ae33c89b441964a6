"""How NeuSum is built and trained."""

import numpy as np
from torch import Tensor

from extsum.families.kedzie.encoders.rnn import RnnEncoder
from extsum.families.neusum.loss import OracleHistory, OwnHistory
from extsum.families.neusum.network import NeuSum
from extsum.nn.training.learner import Loss, LossInputs, WordLearner


class NeuSumLearner(WordLearner):
    def network(self, table: Tensor) -> NeuSum:
        model, embedding = self.model, self.embedding(table)
        encoder = RnnEncoder(embedding.size, model["dropout"], **model["encoder"]["options"])
        return NeuSum(embedding, encoder, encoder.output_size, **model["extractor"]["options"])

    def loss(self, inputs: LossInputs) -> Loss:
        settings = inputs.training["neusum"]
        if settings["history"] == "model":
            return OwnHistory(inputs.files["rewards"], inputs.documents, settings)
        return OracleHistory(inputs.files["labels"], inputs.documents, settings)

    def observe(self, lengths: np.ndarray) -> dict[str, float]:
        options = self.model["extractor"]["options"]
        return (
            {"stopped": float(np.mean(lengths < options["steps"]))} if options["adaptive"] else {}
        )
