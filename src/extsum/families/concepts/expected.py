"""The words that `concepts` expects in a document's summary, for the viewer."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from extsum.corpora.documents import read_documents
from extsum.corpora.viewed import viewed_indices
from extsum.families.concepts.ranker import ConceptRanker
from extsum.families.ranker import Opening
from extsum.io.storage import Output, write_table
from extsum.metrics.protocols import Budget
from extsum.text.document import Document
from extsum.text.languages.words import word_pattern
from extsum.text.selection import Selector

EXPECTED = pa.schema(
    {
        "index": pa.int64(),
        "words": pa.list_(pa.list_(pa.string())),  # of each sentence, which they spell when joined
        "chances": pa.list_(pa.list_(pa.float32())),  # that the reference has each
    }
)


def expect_words(
    *, sentences: Path, expected: Output, seeds: Sequence[int], selector: Selector, **opening: Any
) -> None:
    (ranker,) = Opening(seeds=seeds, **opening).rankers().values()
    assert isinstance(ranker, ConceptRanker)
    budget, wanted = Budget(selector.words, selector.sentences), viewed_indices(sentences)
    rows = [
        {"index": index, **_expected(ranker, document, budget)}
        for indices, documents in read_documents([sentences], extras=())
        for index, document in zip(indices, documents, strict=True)
        if index in wanted
    ]
    write_table(expected, EXPECTED, rows)


def _expected(ranker: ConceptRanker, document: Document, budget: Budget) -> dict[str, object]:
    """A word that no shortlisted sentence has is not judged, and gets 0."""
    forecast = ranker.forecast([document], budget)
    tokens, pattern = forecast.batch.words, word_pattern(document.language)
    words = []
    for text in document.sentences:
        starts = [found.start() for found in pattern.finditer(text)]
        words.append([text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])])
    chances = np.zeros((len(words), max(map(len, words))), np.float32)
    places = tokens.sentence, np.minimum(forecast.batch.budget_word, chances.shape[1] - 1)
    np.maximum.at(chances, places, forecast.chances[0][0, tokens.concept])
    return {
        "words": words,
        "chances": [row[: len(own)] for row, own in zip(chances, words, strict=True)],
    }
