"""A study's results, made up from scores whose truth is known."""

from dataclasses import replace

import numpy as np
import polars as pl

from extsum.analysis.answers import Answer
from extsum.analysis.comparing import analyse_scores
from extsum.analysis.concluding import analyse_findings
from extsum.analysis.scores import ScorePaths
from extsum.analysis.settings import Criteria
from extsum.config.merging import merge
from extsum.corpora.document_facts import FACTS
from extsum.corpora.notices import NOTICES
from extsum.engine.typed import as_type
from extsum.io.storage import Output, read_metadata, write_json, write_table
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.metrics.scoring_job import SCORES
from extsum.report.tables.table import TablePaths, table
from extsum.study.extent import Extent
from extsum.study.study import Study

CONTROL, NOUNS, SHUFFLED = "avg-rnn", "avg-rnn+no-nouns", "avg-rnn+shuffled"
CRITERIA = Criteria(trials=999)


def scores(mean, documents=400, seeds=3, noise=0.5, by_seed=0.0):
    """Seeds × documents, in points. The means of the seeds are exactly as asked."""
    rng = np.random.default_rng(int(100 * mean))
    values = rng.normal(0, noise, (seeds, documents))
    values -= values.mean(1, keepdims=True)
    return mean + values + by_seed * (np.arange(seeds)[:, None] - (seeds - 1) / 2)


def comparison_of(names, section=(), **changes):
    """A system whose name starts with `llm` is an outside one."""
    config = {
        "run": {"corpora": ["news"]},
        "corpora": {"news": {}},
        "seeds": [1, 2, 3],
        "systems": {name: {"summaries": "x"} for name in names if name.startswith("llm")},
        "experiments": {"test": {"systems": list(names), **dict(section)}},
    }
    study = Study(merge(config, changes))
    return study.comparisons(study.experiments["test"], "news")[0]


class MadeUp:
    """A results folder with one experiment, `test`, on one corpus, `news`."""

    def __init__(self, folder, comparison, criteria=CRITERIA):
        self.folder, self.comparison, self.criteria = folder, comparison, criteria
        self.analyses, self.choices = {}, {}

    def write(self, name, rows, schema=None, **facts):
        rows = rows if schema else pl.DataFrame(rows).to_arrow()
        write_table(Output(self.folder / name, facts), schema or rows.schema, rows)
        return self.folder / name

    def score(self, systems, words=(), suspects=(), units=None, metrics=("rouge2_r",)):
        """`systems` has seeds × documents in points, and may have `random`. A 0 is an empty one,
        and NaN is a call that failed.

        `words` are the lengths that are not 9, and `suspects` are those of the first documents.
        """
        split, cut = self.comparison.split, self.comparison.evaluations[0].metrics.rouge.words
        files = {}
        for name, values in systems.items():
            is_seeded = len(values) > 1 or isinstance(values, np.ndarray)
            rows = [
                {"seed": seed + 1 if is_seeded else None, "index": index, "id": str(index)}
                | {"words": dict(words).get(name, 9), "sentences": 1}
                | {"warning": None if value else "empty"}
                | dict.fromkeys(ROUGE_METRICS, value / 100)
                for (seed, index), value in np.ndenumerate(values)
                if not np.isnan(value)
            ]
            files[name] = self.write(
                f"scores/news/{name}/{split}.parquet",
                rows,
                SCORES,
                signatures=dict.fromkeys(metrics, "sig"),
                hidden_sentences=7 * (name == "oracle"),
                key={"settings": {"rouge": {"words": cut}}},
                sources={},
            )
        count = len(values[0])
        columns = {"split": [split] * count, "unit": units or range(count), "fold": [None] * count}
        columns |= {"suspect": [*suspects, *[None] * count][:count], "validates": [[]] * count}
        self.paths = ScorePaths(
            {row.label: [files[row.system.name]] for row in self.comparison.evaluations},
            {self.comparison.label: files["random"]} if "random" in files else {},
            {"news": self.write("corpora/news/marks.parquet", columns, FACTS, absent={})},
        )
        return self

    def analyse(self, name, rows):
        rows = pl.DataFrame(rows).with_columns(corpus=pl.lit("news")) if rows else pl.DataFrame()
        self.analyses[name] = self.write(f"analyses/{name}.parquet", rows)

    def train(self, curve):
        """`curve` is every model's validation score by epoch."""
        fits = [fit for row in self.comparison.evaluations for fit in row.fits]
        rows = [
            {"system": fit.recipe.name, "seed": fit.seed, "epoch": epoch, "validation": value}
            for fit in fits
            for epoch, value in enumerate(curve, 1)
        ]
        self.analyse("curves", rows)

    def table(self, layout="systems", bold_follows="seeds"):
        """Return its rows for ROUGE-2 recall, by system."""
        compared = self.folder / "differences.parquet"
        settings = {"comparisons": [self.comparison], "criteria": self.criteria}
        analyse_scores(paths=self.paths, rows=Output(compared), **settings)
        key = {"key": {"settings": {"criteria": vars(self.criteria)}}}
        endings = ("parquet", "csv", "md", "tex")
        files = [Output(self.folder / f"tables/test.{ending}", key) for ending in endings]
        table(
            paths=TablePaths(compared, None, self.paths.facts, {}),
            files=files,
            plans={},
            trained=[],
            experiment="test",
            layout=layout,
            bold_follows=bold_follows,
            **settings,
        )
        rows = pl.read_parquet(files[0].path).filter(metric="rouge2_r").to_dicts()
        return {row["system"]: row for row in rows}

    def extent(self, *others):
        comparisons = [self.comparison, *others]
        rows = {row.label: row for found in comparisons for row in found.evaluations}
        splits = {found.experiment: found.split for found in comparisons}
        return Extent("news", (*rows.values(),), splits=splits, preset=self.comparison.preset)

    def answer(self, *others, probed=(), headliners=()):
        """`others` are further comparisons of the same systems."""
        write_json(checked := Output(self.folder / "checked.json"), accepted=[])
        names = ("answers", "findings", "overview")
        analyse_findings(
            paths=self.paths,
            probed=probed,
            analyses=self.analyses,
            choices=self.choices,
            checked={"news": checked.path},
            notices={"news": self.write("notices.parquet", [], NOTICES)},
            extents=[self.extent(*others)],
            comparisons=[self.comparison, *others],
            headliners=dict(headliners),
            criteria=self.criteria,
            **{name: Output(self.folder / f"{name}.json") for name in names},
        )
        return as_type(Answer, read_metadata(self.folder / "answers.json")["answers"][0])


def made_up_study(
    folder,
    systems,
    chance=5,
    covered=(1, 1),
    best=False,
    preset=None,
    paper=None,
    controls=None,
    budget=None,
    curve=(10, 20, 19, 19),
    **options,
):
    """`covered` is the share with a vector of all tokens, and of nouns."""
    seeds, documents = next(iter(systems.values())).shape
    if not best:
        controls = controls or {name: CONTROL for name in systems if name != CONTROL}
    task = {
        "seeds": [*range(1, seeds + 1)],
        "protocol": "paper",
        "budget": budget or {"words": 100},
    }
    comparison = comparison_of(systems, **task)
    study = MadeUp(
        folder, replace(comparison, controls=controls, preset=preset, paper_corpus=paper)
    )
    study.score(systems | {"random": scores(chance, documents, seeds)}, **options).train(curve)
    study.analyse("coverage", [{"tag": "all", "with_vector": covered[0]}])
    share = 0.25 * covered[1] / covered[0]
    study.analyse("ablated", [{"ablation": "nouns", "share": 0.25, "share_of_vectors": share}])
    return study
