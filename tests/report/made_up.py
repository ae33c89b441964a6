"""A study's files, made up from scores whose truth is known."""

from dataclasses import replace

import numpy as np
import polars as pl

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.evidence import Evidence
from extsum.analysis.rows import ROWS, table_rows
from extsum.io.storage import Output, write_table
from extsum.metrics.scoring_job import SCORES
from tests.report.comparisons import comparison_of, write_marks

CONTROL, NOUNS, SHUFFLED = "avg-rnn", "avg-rnn+no-nouns", "avg-rnn+shuffled"


def scores(mean, documents=400, seeds=3, noise=0.5, by_seed=0.0):
    """Seeds × documents, in points. The means of the seeds are exactly as asked."""
    rng = np.random.default_rng(int(100 * mean))
    values = rng.normal(0, noise, (seeds, documents))
    values -= values.mean(1, keepdims=True)
    return mean + values + by_seed * (np.arange(seeds)[:, None] - (seeds - 1) / 2)


def save(path, frame):
    table = frame.to_arrow()
    write_table(Output(path), table.schema, table)
    return path


def made_up_evidence(
    folder,
    systems,
    chance=5,
    covered=(1, 1),
    best=False,
    preset=None,
    paper=None,
    controls=None,
    suspects=(),
    words=None,
    budget=None,
    curve=(10, 20, 19, 19),
):
    """`covered` is the share with a vector of all tokens, and of nouns.

    A system whose name starts with `llm` is outside, and is empty where it is 0. `words` are
    the lengths that are not 9, and `curve` is every model's validation score by epoch.
    """
    seeds, documents = next(iter(systems.values())).shape
    paths = {}
    for name, values in (systems | {"random": scores(chance, documents, seeds)}).items():
        rows = [
            {"seed": seed, "index": index, "rouge2_r": value / 100, "sentences": 1}
            | {
                "words": (words or {}).get(name, 9),
                "warning": None if value else "empty",
            }
            for (seed, index), value in np.ndenumerate(values)
        ]
        facts = {"signatures": {"rouge2_r": ""}, "hidden_sentences": 0}
        paths[f"news test {name}"] = path = folder / f"{name}.parquet"
        write_table(Output(path, facts), SCORES, rows)
    if not best:
        controls = controls or {name: CONTROL for name in systems if name != CONTROL}
    task = {
        "seeds": list(range(1, seeds + 1)),
        "protocol": "paper",
        "budget": budget or {"words": 100},
    }
    comparison = replace(
        comparison_of(systems, **task), controls=controls, preset=preset, paper_corpus=paper
    )
    marks = write_marks(folder, documents, suspects)
    split, random = ScoredSplit.read(marks, "test"), paths["news test random"]
    rows = table_rows(comparison, paths, split, 99, 0.05, 0.5, random)
    table = pl.DataFrame(list(rows), ROWS).with_columns(label="system")
    analyses = {
        "curves": [
            {"system": name, "seed": seed, "epoch": epoch, "validation": value}
            for name in systems
            for seed in (1, 2, 3)
            for epoch, value in enumerate(curve, 1)
        ],
        "coverage": [{"tag": "all", "with_vector": covered[0]}],
        "ablated": [
            {
                "ablation": "nouns",
                "share": 0.25,
                "share_of_vectors": 0.25 * covered[1] / covered[0],
            }
        ],
    }
    return Evidence(
        [comparison],
        ["news test random"],
        {"test": save(folder / "test.parquet", table)},
        {
            name: save(
                folder / f"{name}.parquet",
                pl.DataFrame(rows).with_columns(corpus=pl.lit("news")),
            )
            for name, rows in analyses.items()
        },
        paths,
        {"news": marks},
        0.05,
        0.5,
    )
