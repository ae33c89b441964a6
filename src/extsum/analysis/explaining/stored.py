"""The tables that explain a study's scores, as findings and plots look them up."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from extsum.io.frames import read_frame
from extsum.study.fit import Recipe


class Analyses:
    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._frames = {name: read_frame(path) for name, path in paths.items()}

    def of(self, name: str, corpus: str, **values: str) -> pl.DataFrame:
        """It is empty if this study does not make it."""
        frame = self._frames.get(name, pl.DataFrame())
        return frame.filter(corpus=corpus, **values) if len(frame) else frame

    def curves(self, corpus: str, folders: list[str]) -> pl.DataFrame:
        """It is empty for a model that has no epochs."""
        curves = self.of("curves", corpus)
        is_wanted = pl.col("system").is_in(folders) & pl.col("epoch").is_not_null()
        return curves.filter(is_wanted) if len(curves) else curves

    def curves_of(self, recipe: Recipe) -> pl.DataFrame:
        return self.curves(recipe.view.corpus, [fold.name for fold in recipe.trained])
