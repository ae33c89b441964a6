"""The document viewer's data: a seeded sample, and what each system made of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow.parquet as pq

from extsum.analysis.difference import Row
from extsum.analysis.metric_names import metric_name
from extsum.corpora.viewed import viewed_indices
from extsum.io.storage import read_metadata
from extsum.report.evidence import Evidence
from extsum.report.wording import rouge_in_words
from extsum.study.evaluation import Evaluation
from extsum.study.lengths import length_of


@dataclass(frozen=True)
class ViewerPaths:
    splits: Mapping[str, Mapping[str, Path]]  # by corpus and split
    labels: Mapping[str, Path]  # by corpus
    scores: Mapping[str, Path]  # by evaluation
    predictions: Mapping[str, Path]  # likewise
    expected: Mapping[str, Path]  # likewise, the words that a system expects in the summary
    cases: Mapping[str, Path]  # of the probes, by their title
    answers: Mapping[str, Path]  # by outside system, a file with some of its answers


def _rows(path: Path, indices: Sequence[int], columns: Sequence[str]) -> dict[int, Row]:
    """Return each document's first row, which is that of the lowest seed."""
    table = pq.read_table(
        path, columns=["index", *columns], filters=[("index", "in", indices)], use_threads=False
    )
    return {row.pop("index"): row for row in reversed(table.to_pylist())}


def _system(evaluation: Evaluation, metric: str, paths: ViewerPaths, indices: Sequence[int]) -> Row:
    files = paths.scores.get(evaluation.label), paths.predictions.get(evaluation.label)
    made = _made(metric, *files, indices)
    if expected := paths.expected.get(evaluation.label):
        rows = _rows(expected, indices, ["words", "chances"])
        for own, row in zip(made, map(rows.__getitem__, indices), strict=True):
            chances = [[round(100 * chance) for chance in line] for line in row["chances"]]
            own |= {"words": row["words"], "chances": chances}
    return {
        "name": evaluation.name,
        "kind": evaluation.system.kind,
        "isLead": evaluation.system.is_lead,
        "length": length_of(evaluation),
        "scoring": f"{metric_name(metric)} ({rouge_in_words(evaluation.metrics.rouge)})",
        "made": made,
    }


def _made(
    metric: str, scores: Path | None, predictions: Path | None, indices: Sequence[int]
) -> list[Row]:
    made: dict[int, Row] = {index: {} for index in indices}
    if predictions:
        for index, row in _rows(predictions, indices, ["seed", "scores", "picks"]).items():
            rounded = [float(f"{s:.4g}") if math.isfinite(s) else None for s in row["scores"]]
            made[index] |= row | {"scores": rounded}
    if scores:
        signature = read_metadata(scores)["signatures"][metric]
        columns = [metric, *([] if predictions else ["summary"])]
        for index, row in _rows(scores, indices, columns).items():
            score = f"{metric_name(metric, signature)} {100 * row.pop(metric):.1f}"
            made[index] |= row | {"score": score}
        for lacking in (row for row in made.values() if not row):
            lacking |= {"summary": [], "score": "no summary"}
    return list(made.values())


def collections(evidence: Evidence, paths: ViewerPaths) -> list[Row]:
    """Return the viewer's data for each split of each corpus."""
    found: list[Row] = []
    for corpus, by_split in paths.splits.items():
        for split, path in by_split.items():
            indices = viewed_indices(path)
            parts = {"parts"}.intersection(pq.read_schema(path).names)  # older files have none
            texts = _rows(path, indices, ["id", "sentences", "references", *parts])
            picks = _rows(paths.labels[corpus], indices, ["picks"])
            documents = [texts[index] | {"oracle": picks[index]["picks"]} for index in indices]
            shown = _shown(evidence, corpus, split)
            systems = [_system(row, metric, paths, indices) for row, metric in shown]
            name = f"{corpus} ({split})"
            found.append({"name": name, "documents": documents, "systems": systems})
    return found


def _shown(evidence: Evidence, corpus: str, split: str) -> list[tuple[Evaluation, str]]:
    """Return each system once, with the ROUGE of the first experiment that has it."""
    shown: dict[str, tuple[Evaluation, str]] = {}
    for comparison in evidence.comparisons_of(corpus):
        for row in comparison.evaluations if comparison.split == split else ():
            shown.setdefault(row.name, (replace(row, against=None), comparison.rouge_metric))
    return list(shown.values())
