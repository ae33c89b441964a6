"""The `predict` stage for an oracle."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from extsum.families.predictions import Summaries, write_predictions
from extsum.io.storage import Output, read_blocks
from extsum.text.document import Document


def predict_oracle(*, sentences: Path, labels: Path, predictions: Output, split: str) -> None:
    """The summary is exactly the picks, in document order. Scores fall in order of selection."""
    blocks = read_blocks([labels], ["picks"], split)

    def summarise(documents: Sequence[Document], seed: int | None) -> Summaries:
        for picks, document in zip(next(blocks)["picks"].to_pylist(), documents, strict=True):
            scores = np.zeros(len(document.sentences), np.float32)
            scores[picks] = 1 / np.arange(1, len(picks) + 1)
            yield scores, sorted(picks)

    hidden = [
        n for b in read_blocks([labels], ["hidden_sentences"], split) for n in b[0].to_pylist()
    ]
    output = predictions.noting(hidden_sentences=sum(hidden), by_oracle=True)
    write_predictions(output, sentences, split, [], summarise)
