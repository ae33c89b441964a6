"""What a study made, as the report looks it up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.metric_names import metric_name
from extsum.analysis.settings import Criteria
from extsum.io.frames import read_frame
from extsum.study.comparison import Comparison
from extsum.study.evaluation import Evaluation


@dataclass(frozen=True)
class StudyPaths:
    tables: Mapping[str, Path]  # by experiment
    corpora: Path  # their table
    analyses: Mapping[str, Path]
    facts: Mapping[str, Path]  # by corpus
    texts: Sequence[Path]  # they are read only for the versions that split them


class Evidence:
    def __init__(
        self, comparisons: Sequence[Comparison], paths: StudyPaths, criteria: Criteria
    ) -> None:
        self.comparisons, self.paths, self.criteria = comparisons, paths, criteria
        self.tables = {name: read_frame(path) for name, path in paths.tables.items()}
        self.analyses = Analyses(paths.analyses)

    def comparisons_of(self, corpus: str) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.corpus == corpus]

    def evaluations_of(self, corpus: str, split: str) -> dict[str, Evaluation]:
        """Return them by the names under which the analyses list them."""
        rows = (row for comparison in self.comparisons_of(corpus) for row in comparison.evaluations)
        return {row.name: row for row in rows if row.view.split == split}

    def rows(self, comparison: Comparison) -> pl.DataFrame:
        """Return its table's rows for the leading metric, with each row's label as its system."""
        rows = self.tables[comparison.experiment].filter(
            pl.col("probe").is_null(),
            corpus=comparison.corpus,
            metric=comparison.metric,
            target=comparison.target,
        )
        return rows.with_columns(system="label")

    def metric_name(self, comparison: Comparison) -> str:
        signature = self.rows(comparison)["signature"][0]
        return metric_name(comparison.metric, signature, optional=comparison.optional)
