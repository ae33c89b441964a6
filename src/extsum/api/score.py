"""Scoring pairs as a user gives them, for `extsum score` and for `extsum.score`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np

from extsum.errors import InputError
from extsum.metrics.encoding import Lines
from extsum.metrics.inputs import BATCH, Warnings, warn_of_left_out
from extsum.metrics.interface import MetricInput
from extsum.metrics.optional import AppliedMetric, MetricChoice, open_metrics
from extsum.metrics.protocols import ROUGE_METRICS, Rouge
from extsum.metrics.scoring import choose_rouge, rouge_table
from extsum.text.columns import as_list
from extsum.text.languages.detection import IN_PYTHON, stop_unless_english
from extsum.text.pairing import FEWEST_ROWS, STRAYED_SHARE, match_texts, too_many
from extsum.text.prepare import (
    Text,
    all_references,
    as_lines,
    is_missing,
    is_null,
    is_tokens,
    reference_sentences,
    summary_sentences,
)
from extsum.text.problems import MISJOINED, Problem, stop_for
from extsum.text.stops import split_at_stops

# A summary of another text shares few bigrams with the reference: nearly none, or a small part of
# what a good row has. The poorest rows are compared with each other's references.
POOR_ROUGE_2, POOR_PART, MOST_POOR = 0.02, 0.3, 1500
BEYOND_CHANCE = 0.05  # in clean news, up to 2% of those fit another reference on the same event
_ROUGE_2 = ROUGE_METRICS.index("rouge2_f")


@dataclass(frozen=True)
class Scores:
    """Each document's value by metric, and how they were computed. ROUGE runs from 0 to 1.

    A document without a reference, or whose summary is null, has NaN and is left out of the means.
    `signature` is the first metric's, which is ROUGE if there are references, and `signatures` has
    every column's.
    """

    values: dict[str, np.ndarray]
    signature: str
    signatures: dict[str, str] = field(default_factory=dict)

    @property
    def means(self) -> dict[str, float]:
        return {metric: float(np.nanmean(column)) for metric, column in self.values.items()}

    @property
    def left_out(self) -> int:
        return int(np.isnan(next(iter(self.values.values()))).sum())

    def __repr__(self) -> str:
        means = {metric: round(mean, 5) for metric, mean in self.means.items()}
        return f"Scores(means={means}, left_out={self.left_out}, signature={self.signature!r})"


@dataclass
class Scorer:
    """Give it one batch after another, and then call `finish`."""

    rouge: Rouge
    language_remedy: str = ""  # how to name the language, if the user has not
    optional: Sequence[AppliedMetric] = ()
    has_references: bool = True  # without them there is no ROUGE
    rows: int = 0
    left_out: list[object] = field(default_factory=list)  # the ids without a reference
    unanswered: list[object] = field(default_factory=list)  # those without a summary
    references: list[int] = field(default_factory=list)  # a hash of each row's, or of its source
    _scored: int = 0
    _warnings: Warnings = field(default_factory=lambda: Warnings("summary"))
    _poor: list[tuple[float, object, Lines, Sequence[Lines]]] = field(default_factory=list)

    @property
    def signatures(self) -> dict[str, str]:
        """By column, in the order of the values."""
        rouge = dict.fromkeys(ROUGE_METRICS * self.has_references, self.rouge.signature())
        return rouge | {
            column.name: metric.signature for metric in self.optional for column in metric.columns
        }

    def score(
        self,
        ids: Sequence[object],
        summaries: Sequence[Any],
        references: Sequence[Any],
        sources: Sequence[Any] = (),
    ) -> np.ndarray:
        """Return a row for each summary. `sources` are needed if a metric reads them.

        A row has NaN if it lacks a reference, or if its summary is null, as after a failed call.
        """
        ids = ids[: len(summaries)]
        texts, targets = self._prepared(ids, summaries, references)
        documents: list[Lines] = list(map(self._source, ids, sources)) or [()] * len(ids)
        if self.language_remedy:
            first: list[Lines] = [found[0] if found else [] for found in targets]
            sides = {"summaries": texts, "references": first, "sources": documents}
            stop_unless_english(ids, self.language_remedy, self.rows > 0, **sides)
        self.rows += len(texts)
        for text, found, document in zip(texts, targets, documents, strict=True):
            self.references.append(hash(tuple(map(" ".join, found or [document or text]))))
        table = np.full((len(texts), len(self.signatures)), np.nan)
        scored = np.array([bool(found) or not self.has_references for found in targets], bool)
        self.left_out += compress(ids, ~scored)
        self.unanswered += compress(ids, is_absent := np.array([*map(is_null, summaries)], bool))
        scored &= ~is_absent
        if not scored.all():
            ids, texts = list(compress(ids, scored)), list(compress(texts, scored))
            targets, documents = list(compress(targets, scored)), list(compress(documents, scored))
        if texts:
            parts = [self._rouge(ids, texts, targets)] if self.has_references else []
            parts += (
                metric.values([*map(MetricInput, ids, texts, targets, documents)])
                for metric in self.optional
            )
            table[scored] = np.hstack(parts)
            self._scored += len(texts)
        return table

    def _prepared(
        self, ids: Sequence[object], summaries: Sequence[Any], references: Sequence[Any]
    ) -> tuple[list[Any], list[Any]]:
        summaries = ["" if is_null(summary) else summary for summary in summaries]
        language = self.rouge.language
        if self.rouge.verbatim:
            return list(map(as_lines, summaries)), list(map(_as_they_are, references))
        targets = [all_references(given, language) for given in references]
        for name, summary, given, found in zip(ids, summaries, references, targets, strict=True):
            if len(found) > 1 and not isinstance(summary, str):
                _refuse_ambiguous(name, summary, given, language)
        return [summary_sentences(summary, language) for summary in summaries], targets

    def _source(self, name: object, text: Any) -> list[str]:
        if is_null(text) or is_missing(lines := reference_sentences(text, self.rouge.language)):
            raise InputError(f"document {name} has no source text, and a metric reads it")
        return lines

    def _rouge(
        self, ids: Sequence[object], texts: Sequence[Lines], targets: Sequence[Sequence[Lines]]
    ) -> np.ndarray:
        values = rouge_table(ids, texts, targets, self.rouge, self._warnings)
        shared = values[:, _ROUGE_2]
        poor = np.flatnonzero(shared < max(POOR_ROUGE_2, POOR_PART * np.quantile(shared, 0.75)))
        self._poor += ((shared[i], ids[i], texts[i], targets[i]) for i in poor.tolist())
        self._poor = nsmallest(MOST_POOR, self._poor, key=itemgetter(0))
        return values

    def finish(self, accepted: Collection[str], overrule: str) -> None:
        if self.rows and len(self.left_out) == self.rows:
            raise InputError("no document has a reference")
        if self.rows and not self._scored:
            raise InputError("no document has both a summary and a reference")
        stop_for([] if self.rouge.verbatim else self._misjoined(), accepted, overrule)
        self._warnings.report()
        warn_of_left_out(self.left_out)
        warn_of_left_out(self.unanswered, "summary")

    def _misjoined(self) -> list[Problem]:
        if len(self._poor) < FEWEST_ROWS:
            return []
        _, ids, summaries, references = zip(*self._poor, strict=True)
        joined = [" ".join(line for text in texts for line in text) for texts in references]
        partners = match_texts(list(map(" ".join, summaries)), joined).partner
        strayed = np.flatnonzero(partners >= 0)
        # In a mix-up the other row's summary has strayed too, which chance hardly ever brings.
        is_chained = (partners[partners[strayed]] >= 0).sum() >= FEWEST_ROWS
        if not too_many(len(strayed), len(ids), STRAYED_SHARE if is_chained else BEYOND_CHANCE):
            return []
        cause = (
            f"at least {len(strayed):,} of {self.rows:,} summaries share almost nothing with their "
            f"references, and are about another row's: that of id {ids[strayed[0]]} fits the "
            f"reference of id {ids[partners[strayed[0]]]}"
        )
        return [Problem(cause, "Join them by an id, and not by their order", MISJOINED)]


def _as_they_are(references: Any) -> list[list[str]]:
    listed: Any = [references] if isinstance(references, str) or is_null(references) else references
    return [as_lines(text) for text in listed if not is_null(text)]


def _is_one_sentence(text: Any, language: str) -> bool:
    if not isinstance(text, str):
        return not is_null(text) and is_tokens(text) and _is_one_sentence(" ".join(text), language)
    return "\n" not in text.strip() and len(split_at_stops(text, language)) == 1


def _refuse_ambiguous(
    name: object, summary: Sequence[str], references: Sequence[Any], language: str
) -> None:
    if not is_tokens(summary) and all(_is_one_sentence(text, language) for text in references):
        raise InputError(
            f"document {name}: the summary is a list of sentences, and its references are a list "
            f"of {len(references)} single sentences. Write [[a, b]] for one reference of two "
            "sentences, or [[a], [b]] for two references, where a and b are strings."
        )


def score(
    summaries: Iterable[Text],
    references: Iterable[str | Sequence[Text] | None] | None = None,
    *,
    words: int | None = None,
    stem: bool = True,
    drop_stopwords: bool = False,
    best_reference: bool = False,
    protocol: str | None = None,
    verbatim: bool = False,
    accept: Collection[str] = (),
    language: str | None = None,
    metrics: Sequence[MetricChoice] = (),
    sources: Iterable[Text] | None = None,
) -> Scores:
    """Compute ROUGE-1, -2 and -L for each summary against its references.

    A summary or a reference is a string or a list of sentences. Paragraphs are split and markers
    are removed, unless `verbatim`. `references[i]` is a list of references, or a single string.
    `protocol` names a preset of the other options, by default `full`, and any that are given apply
    on top of it. `accept=["misjoined"]` scores summaries that seem to be in the wrong rows.

    `language` is a code such as "fr"; without it, text that is not English is refused. `metrics`
    adds "fragments", "bertscore" or a function of yours. `sources` are the summarised documents,
    for a metric that reads them. If no such metric reads references, those may be left out.
    """
    rouge = choose_rouge(words, stem, drop_stopwords, best_reference, protocol, verbatim, language)
    optional = open_metrics(metrics, rouge)
    if references is None and needs_references(optional):
        raise InputError("give the references")
    if (reads_source := any(metric.reads_source for metric in optional)) and sources is None:
        raise InputError("a metric reads the summarised documents; give them as `sources`")
    scorer = Scorer(rouge, "" if language else IN_PYTHON, optional, references is not None)
    summaries = as_list(summaries, "summaries")
    given = [None] * len(summaries) if references is None else references
    targets = as_list(given, "references", summaries)
    documents = as_list(sources, "sources", summaries) if reads_source else []
    table = np.empty((len(summaries), len(signatures := scorer.signatures)))
    for start in range(0, len(summaries), BATCH):
        part, ids = slice(start, start + BATCH), range(start, start + BATCH)
        table[part] = scorer.score(ids, summaries[part], targets[part], documents[part])
    scorer.finish(accept, 'give accept=["{}"]')
    return Scores(
        dict(zip(signatures, table.T, strict=True)), next(iter(signatures.values())), signatures
    )


def needs_references(optional: Sequence[AppliedMetric]) -> bool:
    return not optional or any(metric.reads_references for metric in optional)
