"""An experiment's rows for one corpus: each system's means, tested against its control."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from extsum.common.errors import InputError
from extsum.common.storage import read_metadata
from extsum.evaluation.frames import read_frame
from extsum.evaluation.significance import (
    Sample,
    approximate_randomisation,
    bonferroni,
    compare,
    mean_interval,
)

ROWS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "system", "metric", "target", "split"], pl.String()),
        **dict.fromkeys(["score", "score_low", "score_high"], pl.Float64()),
        "control": pl.String(),
        **dict.fromkeys(["difference", "difference_low", "difference_high"], pl.Float64()),
        **dict.fromkeys(["p_value", "p_value_seeds"], pl.Float64()),
        **dict.fromkeys(
            ["comparisons", "documents", "seeds", "hidden_sentences", "warnings"], pl.Int64()
        ),
        **dict.fromkeys(["words", "sentences"], pl.Float64()),
        **dict.fromkeys(["preset", "signature"], pl.String()),
    }
)


@dataclass(frozen=True)
class Scored:
    name: str
    oracle: bool
    sample: Sample  # from 0 to 100
    signatures: dict[str, str]  # by metric, in the sample's order
    facts: dict[str, Any]

    @staticmethod
    def read(path: Path, name: str, oracle: bool) -> "Scored":
        metadata = read_metadata(path)
        metrics = sorted(metadata["signatures"])
        frame = read_frame(path, ["seed", "index", "warning", "words", "sentences", *metrics])
        seeds, documents = frame["seed"].n_unique(), frame["index"].n_unique()
        if len(frame) != seeds * documents:
            raise InputError(f"{path} lacks some documents for some seeds")
        values = (
            frame.sort("seed", "index").select(metrics).to_numpy().reshape(seeds, documents, -1)
        )
        facts = {
            "documents": documents,
            "seeds": seeds,
            "warnings": frame.drop_nulls("warning")["index"].n_unique(),
            "hidden_sentences": metadata["hidden_sentences"],
            **{column: frame[column].mean() for column in ("words", "sentences")},
        }
        sample = Sample(100 * values, frame["seed"][0] is not None, name.removesuffix("+blocking"))
        return Scored(name, oracle, sample, {m: metadata["signatures"][m] for m in metrics}, facts)

    def on(self, metric: str) -> Sample:
        column = [*self.signatures].index(metric)
        return self.sample._replace(values=self.sample.values[..., [column]])


def _against_best(systems: Sequence[Scored], metric: str) -> dict[str, str]:
    contenders = [system for system in systems if not system.oracle] or systems
    best = max(contenders, key=lambda system: system.on(metric).values.mean())
    return {system.name: best.name for system in systems if system is not best}


def compare_systems(
    systems: Sequence[Scored], controls: Mapping[str, str] | None, trials: int, level: float
) -> Iterator[dict[str, Any]]:
    """Without `controls`, each metric's best system that is not an oracle is the control."""
    by_name = {system.name: system for system in systems}
    pairs = {
        (name, metric): control
        for metric in systems[0].signatures
        for name, control in (
            _against_best(systems, metric) if controls is None else controls
        ).items()
        if name in by_name
    }
    comparisons = len(pairs) // len(systems[0].signatures)
    differences = [
        by_name[name].on(metric).values.mean(0) - by_name[control].on(metric).values.mean(0)
        for (name, metric), control in pairs.items()
    ]
    p = approximate_randomisation(np.hstack(differences), trials) if pairs else np.empty(0)
    p_values = dict(zip(pairs, bonferroni(p, comparisons), strict=True))

    for system in systems:
        for metric, signature in system.signatures.items():
            own = mean_interval(system.on(metric), level)
            row = system.facts | {"system": system.name, "metric": metric, "signature": signature}
            row |= {"score": own.mean[0], "score_low": own.low[0], "score_high": own.high[0]}
            if control := pairs.get((system.name, metric)):
                gap = compare(system.on(metric), by_name[control].on(metric), level / comparisons)
                row |= {
                    "control": control,
                    "comparisons": comparisons,
                    "difference": gap.mean[0],
                    "difference_low": gap.low[0],
                    "difference_high": gap.high[0],
                    "p_value": p_values[system.name, metric],
                    "p_value_seeds": bonferroni(gap.p, comparisons)[0],
                }
            yield row
