"""A comparison's rows: each system's means, and the tests of its contrasts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from extsum.analysis.documents import ScoredSplit, direction
from extsum.analysis.lengths import Side
from extsum.analysis.significance import (
    SeededScores,
    approximate_randomisation,
    bonferroni,
    compare,
    mean_interval,
)
from extsum.analysis.void import why_void
from extsum.errors import InputError
from extsum.io.storage import read_metadata, read_table
from extsum.metrics.interface import MetricColumn, find_column
from extsum.study.comparison import Comparison
from extsum.study.contrast import POSITION_OR_CONTENT, Contrast
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind

ROWS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "system", "metric", "target", "split", "probe"], pl.String()),
        **dict.fromkeys(["score", "score_low", "score_high"], pl.Float64()),
        "control": pl.String(),
        **dict.fromkeys(["difference", "difference_low", "difference_high"], pl.Float64()),
        **dict.fromkeys(["p_value", "p_value_seeds"], pl.Float64()),
        "differs": pl.Boolean(),
        **dict.fromkeys(
            ["comparisons", "documents", "seeds", "folds", "hidden_sentences", "warnings"],
            pl.Int64(),
        ),
        **dict.fromkeys(["words", "sentences"], pl.Float64()),
        **dict.fromkeys(["preset", "signature", "caveat", "subset", "better"], pl.String()),
    }
)


@dataclass(frozen=True)
class ScoreFile:
    scores: SeededScores  # in points
    signatures: dict[str, str]  # by metric, in the order of `scores`
    facts: dict[str, Any]  # columns of the table that hold for every metric
    lengths: np.ndarray  # each summary's words, before any cut

    @staticmethod
    def read(
        path: Path,
        only: np.ndarray | None = None,
        further: Sequence[Path] = (),
        described: Sequence[MetricColumn] = (),
    ) -> "ScoreFile":
        """`only` holds the indices of the documents to keep. `further` files have the same rows."""
        metadata = read_metadata(path)
        metrics = sorted(metadata["signatures"])
        columns = ["seed", "index", "warning", "words", "sentences", *metrics]
        frame = pl.DataFrame(read_table(path, columns))
        signatures = {metric: metadata["signatures"][metric] for metric in metrics}
        tables = [frame.select(metrics).to_numpy()]
        for file in further:
            signatures |= (own := read_metadata(file)["signatures"])
            tables.append(pl.DataFrame(read_table(file, list(own))).to_numpy())
        factors = [find_column(name, described).factor for name in signatures]
        frame = frame.with_row_index("row")
        if only is not None:
            frame = frame.filter(pl.col("index").is_in(only.tolist()))
        seeds, documents = frame["seed"].n_unique(), frame["index"].n_unique()
        if len(frame) != seeds * documents:
            raise InputError(f"{path} lacks some documents for some seeds")
        values = np.hstack(tables)[frame.sort("seed", "index")["row"].to_numpy()] * factors
        folds, is_random = metadata.get("folds", 0), frame["seed"][0] is not None
        facts = {
            "documents": documents,
            "seeds": seeds,
            "folds": folds or None,
            "warnings": frame.drop_nulls("warning")["index"].n_unique(),
            "hidden_sentences": metadata["hidden_sentences"],
            **{column: frame[column].mean() for column in ("words", "sentences")},
        }
        return ScoreFile(
            SeededScores(values.reshape(seeds, documents, -1), is_random, folds),
            signatures,
            facts,
            frame["words"].to_numpy(),
        )

    def on(self, metric: str) -> SeededScores:
        column = [*self.signatures].index(metric)
        return self.scores._replace(values=self.scores.values[..., [column]])

    def side(self, evaluation: Evaluation, metric: str) -> Side:
        words = np.minimum(self.lengths, evaluation.metrics.rouge.words or np.inf).mean()
        return Side(evaluation.system.name, float(words), float(self.on(metric).values.mean()))


def shared_documents(
    comparison: Comparison, scores: Mapping[str, Path], split: ScoredSplit
) -> ScoredSplit:
    """Return the part of the split that all systems have summarised."""
    lacking = []
    shared = split.indices
    for one in comparison.evaluations:
        if one.system.kind == Kind.OUTSIDE:
            present = read_table(scores[one.label], ["index"])[0].to_numpy()
            if not np.isin(split.indices, present).all():
                shared = np.intersect1d(shared, present)
                lacking.append(one.system.name)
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


def table_rows(
    comparison: Comparison,
    scores: Mapping[str, Path],
    split: ScoredSplit,
    trials: int,
    level: float,
    margin: float,
    chance: Path | None = None,
    further: Mapping[str, Sequence[Path]] = {},
) -> Iterator[dict[str, Any]]:
    """`scores` and `further` are by the evaluations' labels, and `chance` has those of `random`."""
    split = shared_documents(comparison, scores, split)
    only = split.indices if split.subset else None
    files = {
        one.label: ScoreFile.read(
            scores[one.label], only, further.get(one.label, ()), comparison.further
        )
        for one in comparison.evaluations
    }
    random = ScoreFile.read(chance, only) if chance else None
    tests = _tests(comparison, files, split, trials, level, margin, random)
    where = {name: getattr(comparison, name) for name in ("corpus", "target", "split", "preset")}
    where["subset"] = split.subset or None
    for evaluation in comparison.evaluations:
        file = files[evaluation.label]
        for metric, signature in file.signatures.items():
            mean = mean_interval(split.units.pooled(file.on(metric)), level)
            row = {"system": evaluation.system.name, "metric": metric, "signature": signature}
            row |= {"score": mean.mean[0], "score_low": mean.low[0], "score_high": mean.high[0]}
            better = {"better": comparison.column(metric).better}
            yield where | file.facts | row | better | tests.get((evaluation.label, metric), {})


def _tests(
    comparison: Comparison,
    files: Mapping[str, ScoreFile],
    split: ScoredSplit,
    trials: int,
    level: float,
    margin: float,
    chance: ScoreFile | None,
) -> dict[tuple[str, str], dict[str, Any]]:
    """Return the columns of each contrast, by the tested evaluation's label and the metric."""

    def contrasts_on(metric: str) -> list[Contrast]:
        column = comparison.column(metric)
        column = column if column.better else comparison.column()  # it names no best of its own
        return comparison.contrasts(lambda one: column.sign * on(one, column.name).values.mean())

    def on(evaluation: Evaluation, metric: str) -> SeededScores:
        return files[evaluation.label].on(metric)

    def side(evaluation: Evaluation, metric: str) -> Side:
        return files[evaluation.label].side(evaluation, metric)

    metrics = next(iter(files.values())).signatures
    pairs = [(contrast, metric) for metric in metrics for contrast in contrasts_on(metric)]
    if not pairs:
        return {}
    count = len(pairs) // len(metrics)
    sides = [(on(one.tested, metric), on(one.control, metric)) for one, metric in pairs]
    differences = [tested.values.mean(0) - control.values.mean(0) for tested, control in sides]
    p_values = bonferroni(
        approximate_randomisation(split.units.totals(np.hstack(differences)), trials), count
    )
    columns, pooled = {}, split.units.pooled
    for (contrast, metric), (tested, control), p in zip(pairs, sides, p_values, strict=True):
        gap = compare(pooled(tested), pooled(control), level / count, contrast.shares_fits)
        lengths = side(contrast.tested, metric), side(contrast.control, metric)
        small = comparison.column(metric).margin(margin)
        void = why_void([contrast], metric, (tested, control), lengths, split, level / count, small)
        found = direction(gap.low[0], gap.high[0], len(split.units), small)
        differs = found in ("lower", "higher")
        # A model that learned nothing relies on nothing.
        if differs and chance and contrast.question.topic in POSITION_OR_CONTENT:
            learned = comparison.shows_learning(metric)
            both = (on(contrast.control, learned), chance.on(learned))
            differs = bool(compare(pooled(both[0]), pooled(both[1]), level).low[0] > 0)
        columns[contrast.tested.label, metric] = {
            "control": contrast.control.system.name,
            "comparisons": count,
            "difference": gap.mean[0],
            "difference_low": gap.low[0],
            "difference_high": gap.high[0],
            "p_value": p,
            "p_value_seeds": bonferroni(gap.p, count)[0],
            "differs": differs and not void,
            "caveat": f"void: {void}" if void else None,
        }
    return columns
