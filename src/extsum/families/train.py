"""The `train` stage for a `TrainedRanker`: one fit, from documents."""

import logging
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from extsum.corpora.documents import read_documents
from extsum.corpora.fold_view import Fold
from extsum.families.ranker import Ranker
from extsum.families.trained_ranker import save_packed
from extsum.io.splits import TRAIN_AND_VALID
from extsum.io.storage import Output, write_table
from extsum.metrics.encoding import encode
from extsum.nn.training.embed import split_sizes
from extsum.nn.training.run_files import CURVE, write_settings
from extsum.nn.training.subset import training_indices
from extsum.nn.training.task import Task
from extsum.nn.training.validation import score_rankings
from extsum.text.document import Document
from extsum.text.languages.words import count_words

log = logging.getLogger(__name__)

VALIDATED_AT_ONCE = 1000


@dataclass(frozen=True)
class LabelledSplit:
    """A split's documents with their labels. No more than a block of them is in memory."""

    sentences: list[Path]
    labels: Path
    fold: Fold
    sentence_limit: int
    with_tokens: bool
    split: str
    numbers: Container[int] | None = None  # of the documents to keep, if not all

    def __iter__(self) -> Iterator[Document]:
        blocks = read_documents(
            self.sentences,
            self.split,
            extras=["references", "tokens"] if self.with_tokens else ["references"],
            fold=self.fold,
        )
        documents = (document for block in blocks for document in block.documents)
        labels = self.fold.blocks([self.labels], ["picks"], self.split)
        picks = chain.from_iterable(block["picks"].to_pylist() for block in labels)
        for number, (document, own) in enumerate(zip(documents, picks, strict=True)):
            if self.numbers is None or number in self.numbers:
                yield self._within_limit(document, own or [])

    def _within_limit(self, document: Document, labels: list[int]) -> Document:
        end = self.sentence_limit or len(document.sentences)
        return replace(
            document,
            sentences=document.sentences[:end],
            tokens=document.tokens and document.tokens[:end],
            labels=[label for label in labels if label < end],
            parts=tuple(part for part in document.parts if part.start < end),
        )


def train(
    *,
    sentences: list[Path],
    labels: Path,
    files: Mapping[str, Path],
    weights: Output,
    settings: Output,
    curve: Output,
    family: str,
    ranker: str,
    seed: int,
    model: Mapping[str, Any],
    task: Task,
    plugins: Mapping[str, Path],
    checkpoint: Path,
    fold: int = 0,
    facts: Path | None = None,
) -> None:
    """It leaves no `checkpoint`, so a killed fit starts again."""
    trained, seen = resolve_name(ranker)(seed, **model, **plugins), Fold(fold, facts)
    available = split_sizes(sentences, TRAIN_AND_VALID, seen)["train"]
    numbers = set(training_indices(available, task.train_size).tolist())
    valid = LabelledSplit(
        sentences, labels, seen, task.sentence_limit, trained.reads_tokens, "valid"
    )
    trained.fit(replace(valid, split="train", numbers=numbers), valid, **files)
    score = _validation_score(trained, valid, task)
    log.info("its validation ROUGE-2 is %.2f", 100 * score)
    save_packed(trained, weights.path)
    write_table(curve.noting(validation=score), CURVE, [])
    write_settings(settings, weights, task, family=family, model=model, seed=seed)


def _validation_score(ranker: Ranker, valid: Iterable[Document], task: Task) -> float:
    remaining, scores = iter(valid), []
    while documents := list(islice(remaining, VALIDATED_AT_ONCE)):
        language, texts = documents[0].language, [document.sentences for document in documents]
        references = [document.references for document in documents]
        text = encode(
            texts, references, stem=True, drop_stopwords=task.drop_stopwords, language=language
        )
        words = ([count_words(sentence, language) for sentence in own] for own in texts)
        blind = [replace(document, references=[], labels=None) for document in documents]
        scores.append(score_rankings(ranker.rank(blind), words, text, task)[0])
    return float(np.concatenate(scores).mean())
