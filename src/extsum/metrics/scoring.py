"""ROUGE for summaries whose sentences are known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extsum.errors import InputError
from extsum.metrics.encoding import Lines, encode
from extsum.metrics.inputs import Warnings
from extsum.metrics.kernel import Encoded, rouge_12l
from extsum.metrics.protocols import (
    DEFAULT_WORDS,
    ROUGE_METRICS,
    Budget,
    Rouge,
    count_or_zero,
    find_protocol,
)
from extsum.text.languages.table import ENGLISH, check_language
from extsum.text.limits import MAX_SENTENCE_TOKENS


def choose_rouge(
    words: int | None,
    stem: bool,
    drop_stopwords: bool,
    best_reference: bool,
    protocol: str | None,
    verbatim: bool,
    language: str | None = None,
) -> Rouge:
    language = check_language(language or ENGLISH)
    base = find_protocol(protocol or "full").rouge(Budget(DEFAULT_WORDS), language)
    if base.google and (words or drop_stopwords):
        raise InputError("the protocol rouge-score can neither cut texts nor drop stopwords")
    return replace(
        base,
        words=count_or_zero("words", words) or base.words,
        stem=stem,
        drop_stopwords=drop_stopwords or base.drop_stopwords,
        best_reference=best_reference,
        verbatim=verbatim,
    )


def rouge_table(
    ids: Sequence[object],
    summaries: Sequence[Lines],
    references: Sequence[Sequence[Lines]],
    rouge: Rouge,
    warnings: Warnings,
) -> np.ndarray:
    """Return a row of `ROUGE_METRICS` for each summary."""
    encoded = encode(
        summaries,
        references,
        stem=rouge.stem,
        drop_stopwords=rouge.drop_stopwords,
        language=rouge.language,
    )
    _refuse_long_sentences(ids, encoded)
    warnings.inspect(ids, summaries, references, encoded, rouge.language)
    if rouge.google:
        return _google_table(summaries, references, rouge.stem)
    return rouge_12l(encoded, rouge.words, rouge.best_reference)


def _refuse_long_sentences(ids: Sequence[object], encoded: Encoded) -> None:
    if len(long := np.flatnonzero(np.diff(encoded.line_bounds) > MAX_SENTENCE_TOKENS)):
        first_lines = encoded.text_bounds[encoded.document_bounds]
        document = int(np.searchsorted(first_lines, long[0], "right")) - 1
        raise InputError(
            f"document {ids[document]} has a sentence of over {MAX_SENTENCE_TOKENS:,} tokens, the "
            "limit for ROUGE-L. End each sentence with a newline."
        )


def _google_table(
    summaries: Sequence[Lines], references: Sequence[Sequence[Lines]], stem: bool
) -> np.ndarray:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=stem)
    rows = []
    for summary, texts in zip(summaries, references, strict=True):
        result = scorer.score_multi(["\n".join(text) for text in texts] or [""], "\n".join(summary))
        rows.append([[s.recall, s.precision, s.fmeasure] for s in result.values()])
    return np.array(rows, float).reshape(len(rows), len(ROUGE_METRICS))
