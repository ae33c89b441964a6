"""A whole summariser: embedding, encoder, extractor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path
from typing import Any

import numpy as np
from torch import Tensor, nn

from extsum.common.errors import InputError
from extsum.common.selection import Ranking, by_score
from extsum.models import NETWORKS
from extsum.models.embedding import Embedding
from extsum.models.encoders import ENCODERS
from extsum.models.extractors import EXTRACTORS
from extsum.models.ragged import Ragged


@dataclass(frozen=True)
class Batch:
    tokens: Tensor  # rows of the embedding table, end to end
    sentences: Ragged  # how tokens form sentences
    documents: Ragged  # how sentences form documents
    indices: np.ndarray  # each document's place in the corpus
    rows: np.ndarray  # each sentence's


class Network(nn.Module, ABC):
    def __init__(self, embedding: Embedding, encoder: nn.Module) -> None:
        super().__init__()
        self.embedding, self.encoder = embedding, encoder

    def encode(self, batch: Batch) -> Tensor:
        """Return a vector for each sentence."""
        if getattr(self.encoder, "only_averages", False):  # then no word needs a row of its own
            return self.embedding(batch.tokens, batch.sentences)
        return self.encoder(self.embedding(batch.tokens), batch.sentences)

    @abstractmethod
    def rank(self, batch: Batch) -> list[Ranking]:
        """Rank each document's sentences."""


def checked_scores(scores: Tensor) -> Tensor:
    scores = scores.float().cpu()
    if not scores.isfinite().all():
        raise InputError("the model's scores are not finite. Try a lower learning rate.")
    return scores


class Tagger(Network):
    """A model of Kedzie et al.: it gives each sentence the logit of p(y = 1)."""

    def __init__(self, embedding: Embedding, encoder: nn.Module, extractor: nn.Module) -> None:
        super().__init__(embedding, encoder)
        self.extractor = extractor

    def forward(self, batch: Batch, labels: Tensor | None = None) -> Tensor:
        logits = self.extractor(self.encode(batch), batch.documents, labels)
        if logits.shape != (len(batch.rows),):
            raise InputError(
                f"an extractor must return one logit for each of the {len(batch.rows)} sentences, "
                f"not the shape {tuple(logits.shape)}"
            )
        return logits

    def rank(self, batch: Batch) -> list[Ranking]:
        logits, cuts = checked_scores(self(batch)), batch.documents.bounds[1:-1]
        parts = zip(
            np.split(logits.numpy(), cuts), np.split(logits.sigmoid().numpy(), cuts), strict=True
        )
        # Ranked by logit, because probabilities near 1 round to ties.
        return [Ranking(probabilities, by_score(own).order) for own, probabilities in parts]


def build(model: Mapping[str, Any], table: Tensor, plugins: Mapping[str, Path]) -> Network:
    """`model` is the description that a run stores; `plugins` holds users' files by part."""
    dropout, name = model["dropout"], model["extractor"]["name"]
    embedding = Embedding(table, model["embeddings"]["learned"], model["embeddings"]["dropout"])
    encoder = _part(model["encoder"], ENCODERS, plugins.get("encoder"), embedding.size, dropout)
    if not isinstance(size := getattr(encoder, "output_size", None), int):
        raise InputError(f"the encoder {model['encoder']['name']} must set `output_size`")
    if name in NETWORKS:
        return resolve_name(NETWORKS[name])(
            embedding, encoder, size, **model["extractor"]["options"]
        )
    extractor = _part(model["extractor"], EXTRACTORS, plugins.get("extractor"), size, dropout)
    return Tagger(embedding, encoder, extractor)


def _part(
    part: Mapping[str, Any],
    built_in: Mapping[str, Any],
    file: Path | None,
    size: int,
    dropout: float,
) -> nn.Module:
    if file is None:
        kind = resolve_name(built_in[part["name"]][0])
    elif (kind := run_path(str(file), run_name="extsum_plugin").get(part["class"])) is None:
        raise InputError(f"{file} defines no class {part['class']!r}")
    return kind(input_size=size, dropout=dropout, **part["options"])
