"""Scoring pairs as a user gives them, for `extsum score` and for `extsum.score`."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from extsum.common.errors import InputError
from extsum.common.problems import MISJOINED, Problem, stop_for
from extsum.metrics.encoding import Lines
from extsum.metrics.inputs import BATCH, Warnings, check_pairs, some_of
from extsum.metrics.protocols import ROUGE_METRICS, Rouge
from extsum.metrics.scoring import choose_rouge, rouge_table
from extsum.text.pairing import STRAYED_SHARE, fits, too_many
from extsum.text.prepare import (
    Text,
    all_references,
    as_lines,
    is_null,
    is_tokens,
    summary_sentences,
)
from extsum.text.stops import split_at_stops

log = logging.getLogger(__name__)

# A summary of another text shares nearly no bigram with the reference. If many do, those are
# compared with each other's references.
POOR_ROUGE_2, POOR_SHARE, MOST_POOR = 0.02, 0.15, 1500
STRETCH, POOR_IN_STRETCH = 20, 15  # of consecutive rows; so many are enough too
_ROUGE_2 = ROUGE_METRICS.index("rouge2_f")


@dataclass(frozen=True)
class Scores:
    """Each document's value from 0 to 1, by metric, and how they were computed.

    A document without a reference has NaN, and is left out of the means.
    """

    values: dict[str, np.ndarray]
    signature: str

    @property
    def means(self) -> dict[str, float]:
        return {metric: float(np.nanmean(column)) for metric, column in self.values.items()}

    @property
    def left_out(self) -> int:
        return int(np.isnan(self.values[ROUGE_METRICS[0]]).sum())


@dataclass
class Scorer:
    """Give it one batch after another, and then call `finish`."""

    rouge: Rouge
    rows: int = 0
    left_out: list[object] = field(default_factory=list)  # the ids without a reference
    references: list[int] = field(default_factory=list)  # a hash of each row's, within this process
    _warnings: Warnings = field(default_factory=lambda: Warnings("summary"))
    _poor: list[tuple[object, Lines, Sequence[Lines]]] = field(default_factory=list)
    _poor_rows: int = 0
    _has_poor_stretch: bool = False

    def score(
        self, ids: Sequence[object], summaries: Sequence[Any], references: Sequence[Any]
    ) -> np.ndarray:
        """Return a row of `ROUGE_METRICS` for each summary."""
        ids = ids[: len(summaries)]
        summaries = ["" if is_null(one) else one for one in summaries]
        if self.rouge.verbatim:
            texts, targets = list(map(as_lines, summaries)), list(map(_as_they_are, references))
        else:
            texts = list(map(summary_sentences, summaries))
            targets = list(map(all_references, references))
            for name, summary, given, found in zip(
                ids, summaries, references, targets, strict=True
            ):
                if len(found) > 1 and not isinstance(summary, str):
                    _refuse_ambiguous(name, summary, given)
        self.rows += len(texts)
        self.references += [hash(tuple(map(" ".join, found))) for found in targets]
        table = np.full((len(texts), len(ROUGE_METRICS)), np.nan)
        if not all(scored := list(map(bool, targets))):
            self.left_out += (name for name, found in zip(ids, targets, strict=True) if not found)
            ids, texts = list(compress(ids, scored)), list(compress(texts, scored))
            targets = list(filter(None, targets))
        if texts:
            table[scored] = values = rouge_table(ids, texts, targets, self.rouge, self._warnings)
            poor = np.flatnonzero(is_poor := values[:, _ROUGE_2] < POOR_ROUGE_2).tolist()
            self._has_poor_stretch |= np.convolve(is_poor, [1] * STRETCH).max() >= POOR_IN_STRETCH
            self._poor_rows += len(poor)
            self._poor += (
                (ids[i], texts[i], targets[i]) for i in poor[: MOST_POOR - len(self._poor)]
            )
        return table

    def finish(self, accepted: Collection[str], overrule: str) -> None:
        if self.rows and len(self.left_out) == self.rows:
            raise InputError("no document has a reference")
        stop_for([] if self.rouge.verbatim else self._misjoined(), accepted, overrule)
        self._warnings.report()
        if self.left_out:
            count, examples = f"{len(self.left_out):,}", some_of(self.left_out)
            log.warning("left out %s document(s) without a reference (id %s)", count, examples)

    def _misjoined(self) -> list[Problem]:
        scored = self.rows - len(self.left_out)
        if not self._has_poor_stretch and not too_many(self._poor_rows, scored, POOR_SHARE):
            return []
        ids, summaries, references = zip(*self._poor, strict=True)
        joined = [" ".join(line for text in texts for line in text) for texts in references]
        partners = fits(list(map(" ".join, summaries)), joined).partner
        if not too_many(len(strayed := np.flatnonzero(partners >= 0)), len(ids), STRAYED_SHARE):
            return []
        cause = (
            f"{self._poor_rows:,} of {self.rows:,} summaries share almost nothing with their "
            f"references, and at least {len(strayed):,} are about another row's: that of id "
            f"{ids[strayed[0]]} fits the reference of id {ids[partners[strayed[0]]]}"
        )
        return [Problem(cause, "Join them by an id, and not by their order", MISJOINED)]


def _as_they_are(references: Any) -> list[list[str]]:
    listed: Any = [references] if isinstance(references, str) or is_null(references) else references
    return [as_lines(text) for text in listed if not is_null(text)]


def _is_one_sentence(text: Any) -> bool:
    if not isinstance(text, str):
        return not is_null(text) and is_tokens(text) and _is_one_sentence(" ".join(text))
    return "\n" not in text.strip() and len(split_at_stops(text)) == 1


def _refuse_ambiguous(name: object, summary: Sequence[str], references: Sequence[Any]) -> None:
    if not is_tokens(summary) and all(map(_is_one_sentence, references)):
        raise InputError(
            f"document {name}: the summary is a list of sentences, and its references are a list "
            f"of {len(references)} single sentences. Write [[a, b]] for one reference of two "
            "sentences, or [[a], [b]] for two references, where a and b are strings."
        )


def score(
    summaries: Sequence[Text],
    references: Sequence[str | Sequence[Text] | None],
    *,
    words: int | None = None,
    stem: bool = True,
    drop_stopwords: bool = False,
    best_reference: bool = False,
    protocol: str | None = None,
    verbatim: bool = False,
    accept: Collection[str] = (),
) -> Scores:
    """Compute ROUGE-1, -2 and -L for each summary against its references.

    A summary or a reference is a string or a list of sentences. Paragraphs are split and markers
    are removed, unless `verbatim`. `references[i]` is a list of references, or a single string.
    `protocol` names a preset of the other options, by default `full`, and any that are given apply
    on top of it. `accept=["misjoined"]` scores summaries that seem to be in the wrong rows.
    """
    check_pairs(summaries, references)
    scorer = Scorer(choose_rouge(words, stem, drop_stopwords, best_reference, protocol, verbatim))
    table = np.empty((len(summaries), len(ROUGE_METRICS)))
    for start in range(0, len(summaries), BATCH):
        part = slice(start, start + BATCH)
        table[part] = scorer.score(range(start, start + BATCH), summaries[part], references[part])
    scorer.finish(accept, 'give accept=["{}"]')
    return Scores(dict(zip(ROUGE_METRICS, table.T, strict=True)), scorer.rouge.signature())
