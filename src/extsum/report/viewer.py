"""The document viewer's data: a seeded sample, and what each system made of it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from extsum.common.seeds import stable_hash
from extsum.common.storage import read_table
from extsum.evaluation.frames import about
from extsum.report.evidence import Evidence, Trial, by_run
from extsum.report.results import metric_name

DOCUMENTS = 10  # for each corpus and split


def _rows(path: Path, indices: Sequence[int], columns: Sequence[str]) -> dict[int, dict[str, Any]]:
    """Return each document's first row, which is that of the lowest seed."""
    table = pq.read_table(
        path, columns=["index", *columns], filters=[("index", "in", indices)], use_threads=False
    )
    return {row.pop("index"): row for row in reversed(table.to_pylist())}


def _sample(path: Path) -> list[int]:
    """A document's id decides, so the sample outlasts a change of seeds or of order."""
    indices, ids = read_table(path, ["index", "id"]).to_pydict().values()
    drawn = sorted(zip(ids, indices, strict=True), key=lambda pair: stable_hash("viewer", pair[0]))
    return sorted(index for _, index in drawn[:DOCUMENTS])


def _system(
    trial: Trial, scores: Path | None, predictions: Path | None, indices: Sequence[int]
) -> list[dict[str, Any]]:
    made: dict[int, dict[str, Any]] = {index: {} for index in indices}
    if predictions:
        for index, row in _rows(predictions, indices, ["seed", "scores", "picks"]).items():
            rounded = [float(f"{s:.4g}") if math.isfinite(s) else None for s in row["scores"]]
            made[index] |= row | {"scores": rounded}
    if scores:
        columns = [trial.metric, *([] if predictions else ["summary"])]
        for index, row in _rows(scores, indices, columns).items():
            score = f"{metric_name(trial.metric)} {100 * row.pop(trial.metric):.1f}"
            made[index] |= row | {"score": score}
    return list(made.values())


def collections(
    evidence: Evidence, splits: Sequence[Path], labels: Sequence[Path], predictions: Sequence[Path]
) -> list[Mapping[str, Any]]:
    predicted = by_run(predictions)
    oracles = {about(path)["corpus"]: path for path in labels}
    found: list[Mapping[str, Any]] = []
    for path in splits:
        own = about(path)
        corpus, split = own["corpus"], own["split"]
        indices = _sample(path)
        texts = _rows(path, indices, ["id", "sentences", "references"])
        picks = _rows(oracles[corpus], indices, ["picks"])
        systems: dict[str, dict[str, Any]] = {}
        for trial in evidence.trials_of(corpus):
            for name in trial.systems if trial.split == split else ():
                if (run := name + trial.task) not in systems:
                    files = evidence.scores_of(trial, name), predicted.get((corpus, split, run))
                    made = _system(trial, *files, indices)
                    systems[run] = {"name": run, "kind": evidence.systems[name].kind, "made": made}
        documents = [texts[index] | {"oracle": picks[index]["picks"]} for index in indices]
        found.append(
            {"name": f"{corpus} ({split})", "documents": documents, "systems": [*systems.values()]}
        )
    return found
