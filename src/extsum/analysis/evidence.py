"""What a study made, as the report looks it up."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.lengths import Side
from extsum.analysis.rows import ScoreFile, shared_documents
from extsum.analysis.significance import SeededScores
from extsum.corpora.fold_view import training_sizes
from extsum.io.frames import read_frame
from extsum.io.storage import read_metadata
from extsum.report.tables.arms import Choice
from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.results import metric_name
from extsum.study.comparison import Comparison
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe


def stored_grids(table: Path) -> list[Grid]:
    return [
        Grid(**grid | {"rows": [[Cell(**cell) for cell in row] for row in grid["rows"]]})
        for grid in read_metadata(table)["grids"]
    ]


class Evidence:
    """`chance` has, for each of `comparisons`, the label under which `random` may be scored."""

    def __init__(
        self,
        comparisons: Sequence[Comparison],
        chance: Sequence[str],
        tables: Mapping[str, Path],
        analyses: Mapping[str, Path],
        scores: Mapping[str, Path],
        marks: Mapping[str, Path],
        level: float,
        margin: float,
        further: Mapping[str, Sequence[Path]] = {},
    ) -> None:
        self._further = further
        self.comparisons, self.scores, self.level, self.margin = comparisons, scores, level, margin
        scored = {(one.corpus, one.split) for one in comparisons}
        whole = {(name, split): ScoredSplit.read(marks[name], split) for name, split in scored}
        self._splits = {
            (one.experiment, one.corpus): shared_documents(
                one, scores, whole[one.corpus, one.split]
            )
            for one in comparisons
        }
        self._chance = {
            (one.experiment, one.corpus): label
            for one, label in zip(comparisons, chance, strict=True)
        }
        self.experiments, self._marks = list(tables), marks
        self._tables = {name: read_frame(path) for name, path in tables.items()}
        self._facts = {name: read_metadata(path) for name, path in tables.items()}
        self._analyses = {name: read_frame(path) for name, path in analyses.items()}
        self._files: dict[tuple[str, str], ScoreFile] = {}

    def comparisons_of(self, corpus: str) -> list[Comparison]:
        return [one for one in self.comparisons if one.corpus == corpus]

    def evaluations_of(self, corpus: str, split: str) -> dict[str, Evaluation]:
        """Return them by the names under which the analyses list them."""
        comparisons = (one for one in self.comparisons_of(corpus) if one.split == split)
        return {row.name: row for one in comparisons for row in one.evaluations}

    def rows(self, comparison: Comparison) -> pl.DataFrame:
        """Return its table's rows for the leading metric, with each row's label as its system."""
        rows = self._tables[comparison.experiment].filter(
            pl.col("probe").is_null(),
            corpus=comparison.corpus,
            metric=comparison.metric,
            target=comparison.target,
        )
        return rows.with_columns(system="label")

    def table(self, experiment: str) -> pl.DataFrame:
        return self._tables[experiment]

    def choices(self, experiment: str, corpus: str) -> dict[str, Choice]:
        """Return what each sweep chose, by its row's label."""
        return self._facts[experiment].get("choices", {}).get(corpus, {})

    def probed(self, corpus: str) -> list[dict[str, Any]]:
        """Return what each experiment's probes say of each system."""
        return [
            one | {"experiment": name}
            for name, facts in self._facts.items()
            for one in facts.get("probed", {}).get(corpus, [])
        ]

    def curves(self, recipe: Recipe) -> pl.DataFrame:
        curves = self.analysis("curves", recipe.view.corpus)
        names = [one.name for one in recipe.trained]
        return curves.filter(pl.col("system").is_in(names)) if len(curves) else curves

    def training_size(self, corpus: str) -> int:
        return round(fmean(training_sizes(self._marks[corpus])))

    def split_of(self, comparison: Comparison) -> ScoredSplit:
        return self._splits[comparison.experiment, comparison.corpus]

    def metric_name(self, comparison: Comparison) -> str:
        signature = self.rows(comparison)["signature"][0]
        return metric_name(comparison.metric, signature, further=comparison.further)

    def analysis(self, name: str, corpus: str) -> pl.DataFrame:
        """It is empty if this study does not make it."""
        frame = self._analyses.get(name, pl.DataFrame())
        return frame.filter(corpus=corpus) if len(frame) else frame

    def mean_scores(
        self, evaluations: Sequence[Evaluation], comparison: Comparison, metric: str = ""
    ) -> SeededScores:
        """Several systems are averaged seed by seed, which leaves the seeds independent."""
        sides = [
            self._file(one.label, comparison).on(metric or comparison.metric) for one in evaluations
        ]
        return sides[0]._replace(values=np.mean([side.values for side in sides], 0))

    def side(self, evaluations: Sequence[Evaluation], comparison: Comparison) -> Side:
        sides = [
            self._file(one.label, comparison).side(one, comparison.metric) for one in evaluations
        ]
        words, score = np.mean([side[1:] for side in sides], 0)
        return Side(sides[0].name, words, score)

    def chance_scores(self, comparison: Comparison, metric: str) -> SeededScores | None:
        label = self._chance[comparison.experiment, comparison.corpus]
        return self._file(label, comparison).on(metric) if label in self.scores else None

    def _file(self, label: str, comparison: Comparison) -> ScoreFile:
        """Return the scores of the documents on which that comparison is made."""
        split = self.split_of(comparison)
        if (key := (label, comparison.experiment if split.subset else "")) not in self._files:
            only = split.indices if split.subset else None
            further = self._further.get(label, ())
            self._files[key] = ScoreFile.read(self.scores[label], only, further, comparison.further)
        return self._files[key]
