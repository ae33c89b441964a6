"""A study's files of scores, and the pairs that they give the judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import polars as pl

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.judge import Pair, Side
from extsum.analysis.settings import Criteria
from extsum.analysis.significance import SeededScores
from extsum.errors import InputError
from extsum.io.frames import read_frame
from extsum.io.storage import read_metadata, read_table
from extsum.metrics.interface import MetricColumn, find_column
from extsum.study.comparison import Comparison
from extsum.study.contrast import POSITION_OR_CONTENT, Contrast, is_tuned_here
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind


class Counts(NamedTuple):
    """The columns of a table that hold for every metric."""

    documents: int
    seeds: int
    folds: int | None
    warnings: int
    hidden_sentences: int
    words: float
    sentences: float


class ScoreFile:
    """One system's scores, in points."""

    def __init__(
        self,
        paths: Sequence[Path],
        only: np.ndarray | None = None,
        optional: Sequence[MetricColumn] = (),
    ) -> None:
        """`paths` after the first have optional metrics. `only` has the documents to keep."""
        metadata = read_metadata(paths[0])
        self.signatures: dict[str, str] = dict(sorted(metadata["signatures"].items()))
        columns = ["seed", "index", "warning", "words", "sentences", *self.signatures]
        frame = read_frame(paths[0], columns).with_row_index("row")
        tables = [frame.select(*self.signatures).to_numpy()]
        for path in paths[1:]:
            self.signatures |= (own := read_metadata(path)["signatures"])
            tables.append(read_frame(path, list(own)).to_numpy())
        factors = [find_column(name, optional).factor for name in self.signatures]
        if only is not None:
            frame = frame.filter(pl.col("index").is_in(only.tolist()))
        self.seeds, documents = frame["seed"].unique().to_list(), frame["index"].n_unique()
        if len(frame) != len(self.seeds) * documents:
            raise InputError(f"{paths[0]} lacks some documents for some seeds")
        values = np.hstack(tables)[frame.sort("seed", "index")["row"].to_numpy()] * factors
        self._values = values.reshape(len(self.seeds), documents, -1)
        self._lengths = frame["words"].to_numpy()  # before any cut
        self.counts = Counts(
            documents,
            len(self.seeds),
            metadata.get("folds") or None,
            frame.drop_nulls("warning")["index"].n_unique(),
            metadata["hidden_sentences"],
            *frame["words", "sentences"].mean().row(0),
        )

    def on(self, metric: str) -> SeededScores:
        values = self._values[..., [[*self.signatures].index(metric)]]
        return SeededScores(values, None not in self.seeds, self.counts.folds or 0)

    def side(self, name: str, kind: Kind, metric: str, cut: int, is_tuned: bool) -> Side:
        """ROUGE read only the first `cut` words of a summary, unless that is 0."""
        scored = float(np.minimum(self._lengths, cut or np.inf).mean())
        words, unreadable = self.counts.words, self.counts.warnings
        return Side(name, self.on(metric), kind, words, scored, unreadable, is_tuned)


@dataclass(frozen=True)
class ScorePaths:
    scores: Mapping[str, Sequence[Path]]  # by evaluation, as `ScoreFile` takes them
    chance: Mapping[str, Path]  # the scores of `random`, by comparison, where a model must beat it
    facts: Mapping[str, Path]  # by corpus


class ComparedScores:
    """One comparison's scores, on the documents that all its systems have summarised."""

    def __init__(self, comparison: Comparison, paths: ScorePaths, criteria: Criteria) -> None:
        self.comparison, self.criteria = comparison, criteria
        self.documents = _shared_documents(comparison, paths)
        only = self.documents.indices if self.documents.subset else None
        self.files = {
            row.label: ScoreFile(paths.scores[row.label], only, comparison.optional)
            for row in comparison.evaluations
        }
        chance = paths.chance.get(comparison.label)
        self._chance = ScoreFile([chance], only) if chance else None
        self.signatures = next(iter(self.files.values())).signatures

    def merit(self, evaluation: Evaluation, metric: str = "") -> float:
        """Higher is better. For a metric that only describes, the leading one stands in."""
        column = self.comparison.column(metric)
        column = column if column.better else self.comparison.column()
        return column.sign * self.files[evaluation.label].on(column.name).values.mean()

    def pair(
        self, contrasts: Sequence[Contrast], metric: str, comparisons: int, doubts: str = ""
    ) -> Pair:
        """Several contrasts are averaged seed by seed, which leaves the seeds independent."""
        controls = [contrast.control for contrast in contrasts]
        control_and_chance = None
        if self._chance and all(contrast.is_between_models for contrast in contrasts):
            learned = self.comparison.shows_learning(metric)
            control_and_chance = self._side(controls, learned).scores, self._chance.on(learned)
        return Pair(
            self._side([contrast.tested for contrast in contrasts], metric),
            self._side(controls, metric),
            self.comparison.column(metric),
            self.documents,
            self.criteria,
            comparisons,
            shares_models=all(contrast.shares_fits for contrast in contrasts),
            asks_reliance=contrasts[0].question.topic in POSITION_OR_CONTENT,
            control_and_chance=control_and_chance,
            doubts=doubts,
        )

    def _side(self, evaluations: Sequence[Evaluation], metric: str) -> Side:
        sides = []
        for row in evaluations:
            file, system, cut = self.files[row.label], row.system, row.metrics.rouge.words
            sides.append(file.side(system.name, system.kind, metric, cut, is_tuned_here(row)))
        values = np.mean([side.scores.values for side in sides], 0)
        return replace(
            sides[0],
            scores=sides[0].scores._replace(values=values),
            scored_words=fmean(side.scored_words for side in sides),
        )


def _shared_documents(comparison: Comparison, paths: ScorePaths) -> ScoredSplit:
    split = ScoredSplit.read(paths.facts[comparison.corpus], comparison.split)
    shared, lacking = split.indices, []
    for row in comparison.evaluations:
        if row.system.kind == Kind.OUTSIDE:
            present = read_table(paths.scores[row.label][0], ["index"])[0].to_numpy()
            if not np.isin(split.indices, present).all():
                shared = np.intersect1d(shared, present)
                lacking.append(row.system.name)
    if not lacking:
        return split
    names = " and ".join(lacking)
    if not len(shared):
        raise InputError(
            f"{comparison.experiment}: no document of {comparison.corpus} has a summary from "
            f"{names}. Compare them in separate experiments."
        )
    return split.part(
        shared,
        f"All systems are compared on the {len(shared):,} of {len(split.indices):,} documents "
        f"that have a summary from {names}.",
    )
