"""ROUGE for summaries given as text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from extsum.common.errors import InputError
from extsum.metrics.encoding import Lines, encode
from extsum.metrics.inputs import BATCH, Text, Warnings, as_lines, as_references, check_pairs
from extsum.metrics.kernel import Encoded, rouge_12l
from extsum.metrics.protocols import (
    DEFAULT_WORDS,
    ROUGE_METRICS,
    Budget,
    Rouge,
    count_or_zero,
    find_protocol,
)

# ROUGE-L needs a table as large as the product of two sentences' lengths.
MAX_SENTENCE_TOKENS = 10_000


@dataclass(frozen=True)
class Scores:
    """Each document's value from 0 to 1, by metric, and how they were computed."""

    values: dict[str, np.ndarray]
    signature: str

    @property
    def means(self) -> dict[str, float]:
        return {metric: float(column.mean()) for metric, column in self.values.items()}


def score(
    summaries: Sequence[Text],
    references: Sequence[str | Sequence[Text]],
    *,
    words: int | None = None,
    stem: bool = False,
    drop_stopwords: bool = False,
    best_reference: bool = False,
    protocol: str | None = None,
) -> Scores:
    """Compute ROUGE-1, -2 and -L for each summary against its references.

    A summary or a reference is a list of sentences, or a string in which a newline ends a
    sentence. `references[i]` is a list of references, or a single string. `protocol` names a preset
    of the other options, and any that are given apply on top of it.
    """
    check_pairs(summaries, references)
    rouge = choose_rouge(words, stem, drop_stopwords, best_reference, protocol)
    warnings = Warnings("summary")
    table = np.empty((len(summaries), len(ROUGE_METRICS)))
    for start in range(0, len(summaries), BATCH):
        table[start : start + BATCH] = rouge_table(
            range(start, start + BATCH),
            [as_lines(summary) for summary in summaries[start : start + BATCH]],
            [as_references(texts) for texts in references[start : start + BATCH]],
            rouge,
            warnings,
        )
    warnings.report()
    return Scores(dict(zip(ROUGE_METRICS, table.T, strict=True)), rouge.signature())


def choose_rouge(
    words: int | None, stem: bool, drop_stopwords: bool, best_reference: bool, protocol: str | None
) -> Rouge:
    base = find_protocol(protocol).rouge(Budget(DEFAULT_WORDS)) if protocol else Rouge()
    if base.google and (words or drop_stopwords):
        raise InputError("the protocol rouge-score can neither cut texts nor drop stopwords")
    return replace(
        base,
        words=count_or_zero("words", words) or base.words,
        stem=stem or base.stem,
        drop_stopwords=drop_stopwords or base.drop_stopwords,
        best_reference=best_reference,
    )


def rouge_table(
    ids: Sequence[object],
    summaries: Sequence[Lines],
    references: Sequence[Sequence[Lines]],
    rouge: Rouge,
    warnings: Warnings,
) -> np.ndarray:
    """Return a row of `ROUGE_METRICS` for each summary."""
    encoded = encode(summaries, references, stem=rouge.stem, drop_stopwords=rouge.drop_stopwords)
    _refuse_long_sentences(ids, encoded)
    warnings.inspect(ids, summaries, references, encoded)
    if rouge.google:
        return _google_table(summaries, references)
    return rouge_12l(encoded, rouge.words, rouge.best_reference)


def _refuse_long_sentences(ids: Sequence[object], encoded: Encoded) -> None:
    if len(long := np.flatnonzero(np.diff(encoded.line_bounds) > MAX_SENTENCE_TOKENS)):
        first_lines = encoded.text_bounds[encoded.document_bounds]
        document = int(np.searchsorted(first_lines, long[0], "right")) - 1
        raise InputError(
            f"document {ids[document]} has a sentence of over {MAX_SENTENCE_TOKENS:,} tokens, the "
            "limit for ROUGE-L. End each sentence with a newline."
        )


def _google_table(summaries: Sequence[Lines], references: Sequence[Sequence[Lines]]) -> np.ndarray:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    rows = []
    for summary, texts in zip(summaries, references, strict=True):
        result = scorer.score_multi(["\n".join(text) for text in texts] or [""], "\n".join(summary))
        rows.append([[s.recall, s.precision, s.fmeasure] for s in result.values()])
    return np.array(rows, float).reshape(len(rows), len(ROUGE_METRICS))
