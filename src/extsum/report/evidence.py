"""What a study made, as the report looks it up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from extsum.common.storage import read_metadata
from extsum.evaluation.comparison import Scored
from extsum.evaluation.frames import about, read_frame
from extsum.evaluation.significance import Sample
from extsum.report.grid import Cell, Grid


@dataclass(frozen=True)
class System:
    kind: str
    encoder: str = ""
    extractor: str = ""
    vectors: bool = False  # it sees only the words that have a fixed vector


@dataclass(frozen=True)
class Trial:
    """One experiment on one corpus."""

    experiment: str
    corpus: str
    split: str
    task: str  # what follows a system's name in its folder, if the experiment has its own budget
    metric: str
    paper: str | None  # which of Kedzie et al.'s corpora it is, if it was scored as they did
    controls: Mapping[str, str] | None
    systems: Sequence[str]


def stored_grids(table: Path) -> list[Grid]:
    return [
        Grid(**grid | {"rows": [[Cell(**cell) for cell in row] for row in grid["rows"]]})
        for grid in read_metadata(table)["grids"]
    ]


def by_run(paths: Sequence[Path]) -> dict[tuple[str, str, str], Path]:
    """Index scores or predictions by corpus, split and the system's folder."""
    return {
        (own["corpus"], own["split"], own["system"]): path
        for path, own in zip(paths, map(about, paths), strict=True)
    }


class Evidence:
    def __init__(
        self,
        tables: Sequence[Path],
        analyses: Sequence[Path],
        scores: Sequence[Path],
        trials: Sequence[Mapping[str, Any]],
        systems: Mapping[str, Mapping[str, Any]],
        level: float,
    ) -> None:
        self.level = level
        self.trials = [Trial(**trial) for trial in trials]
        self.systems = {name: System(**own) for name, own in systems.items()}
        self.scores = by_run(scores)
        self._tables = {path.stem: read_frame(path) for path in tables}
        self._analyses = {path.stem: read_frame(path) for path in analyses}
        self._samples: dict[tuple[Path, str], Sample] = {}

    def trials_of(self, corpus: str) -> list[Trial]:
        return [trial for trial in self.trials if trial.corpus == corpus]

    def rows(self, trial: Trial) -> pl.DataFrame:
        """The leading metric's rows, against the human summary if the table has it."""
        rows = self._tables[trial.experiment].filter(corpus=trial.corpus, metric=trial.metric)
        return rows.filter(target="human" if "human" in rows["target"] else rows["target"][0])

    def analysis(self, name: str, corpus: str) -> pl.DataFrame:
        """Empty if this study does not make it."""
        frame = self._analyses.get(name, pl.DataFrame())
        return frame.filter(corpus=corpus) if len(frame) else frame

    def scores_of(self, trial: Trial, system: str) -> Path | None:
        return self.scores.get((trial.corpus, trial.split, system + trial.task))

    def sample(self, trial: Trial, systems: Sequence[str]) -> Sample:
        """Several systems are averaged seed by seed, which leaves the seeds independent."""
        samples = []
        for system in systems:
            path = self.scores[trial.corpus, trial.split, system + trial.task]
            if (path, trial.metric) not in self._samples:
                scored = Scored.read(path, system, oracle=False)
                self._samples[path, trial.metric] = scored.on(trial.metric)
            samples.append(self._samples[path, trial.metric])
        mean = np.mean([sample.values for sample in samples], 0)
        return Sample(mean, samples[0].random, " ".join(sample.draws for sample in samples))
