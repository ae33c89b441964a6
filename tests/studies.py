"""Running the real workflow on small studies."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path

import polars as pl
from numba.core.caching import UserProvidedCacheLocator

from extsum.config.files import combined
from extsum.config.merging import merge
from extsum.engine.config_files import read_layers
from extsum.engine.supervision.staleness import Staleness
from extsum.study.plan import StudyPlan
from tests import forked

ROOT = Path(__file__).parents[1]
WORDS = [f"word{number}" for number in range(60)]
TINY = {
    "seeds": [1],
    "shards": 1,
    "meteor": {"implementation": "none"},
    "model": {"encoder_size": 4, "filter_maps": [3, 3], "extractor_size": 6, "mlp_size": 5},
    "training": {"epochs": 2, "learning_rate": 0.01, "batch_size": 8},
}


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def random_rows(count, seed=0, sentences=6, length=6):
    """Documents of made-up words. Each summary is two of the sentences."""
    rng = random.Random(seed)
    for number in range(count):
        text = [" ".join(rng.choices(WORDS, k=length)) for _ in range(sentences)]
        yield {"id": f"d{seed}-{number}", "text": text, "summary": rng.sample(text, 2)}


def write_vectors(path, words=WORDS, size=8):
    rng = random.Random(0)
    lines = (" ".join([word, *(f"{rng.gauss(0, 1):.3f}" for _ in range(size))]) for word in words)
    path.write_text("\n".join(lines) + "\n")
    return path


def copy_source(folder):
    """numba names its cache after the source's folder, and would compile each kernel again."""
    copy = shutil.copytree(ROOT / "src", folder / "src")
    cache_name = UserProvidedCacheLocator.get_suitable_cache_subpath
    for file in copy.rglob("__init__.py"):
        for kernels in copy.glob(
            f"extsum/__pycache__/*/{cache_name(ROOT / file.relative_to(folder))}"
        ):
            kernels.rename(kernels.with_name(cache_name(file)))


def edited_package(folder, file, old, new):
    """Return the environment in which Python finds an edited copy of the package."""
    copy_source(folder)
    text = (path := folder / "src" / "extsum" / file).read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    return {"PYTHONPATH": str(folder / "src")}


def _jobs(plan, targets):
    return plan.jobs(file for target in targets or ["all"] for file in plan.target(target))


class Study:
    """A user's folder, with a config that is laid over the project's."""

    def __init__(self, folder, config):
        self.folder, self.config, self.further_configs = folder, config, []
        self.results = folder / config.get("results", "results")
        folder.mkdir(parents=True, exist_ok=True)

    @staticmethod
    def small(folder, **changes):
        """One corpus, `mine`, that needs neither spaCy nor much time."""
        write_rows(folder / "data" / "rows.jsonl", random_rows(40))
        write_vectors(folder / "vectors.txt")
        config = TINY | {
            "run": {"corpora": ["mine"], "experiments": ["small"]},
            "experiments": {"small": {"systems": ["lead", "avg-rnn", "oracle"]}},
            "corpora": {"mine": {"path": "data", "tokenized": True, "budget": {"words": 12}}},
            "vectors": "vectors.txt",
        }
        return Study(folder, merge(config, changes))

    def changed(self, **changes):
        return Study(self.folder, merge(self.config, changes))

    def arguments(self, *arguments, cores=2):
        (self.folder / "study.yaml").write_text(json.dumps(self.config))
        options = ["--snakefile", ROOT / "Snakefile", "--configfile", "study.yaml"]
        options += self.further_configs
        return [*arguments, *options, "--cores", str(cores)]

    def command(self, *arguments, **options):
        return [sys.executable, "-P", "-m", "snakemake", *self.arguments(*arguments, **options)]

    def call(self, *arguments, env=None, fails=False, **options):
        """Return what `forked.snakemake` notes."""
        done = forked.snakemake(self.folder, self.arguments(*arguments, **options), env)
        assert bool(done.status) == fails, done.printed[-6000:]
        return done

    def snakemake(self, *arguments, **options):
        """Return all that it printed."""
        return self.call(*arguments, **options).printed

    def run(self, *arguments, **options):
        self.call(*arguments, **options)
        return self

    def as_a_user(self, *arguments, env=None, fails=False, **options):
        """Like `snakemake`, but slower, as every process is started anew."""
        done = subprocess.run(
            self.command(*arguments, **options),
            cwd=self.folder,
            env=os.environ | (env or {}),
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def copied(self, folder, *left_out):
        """As `cp -r` does it: without times or hard links."""
        ignore = shutil.ignore_patterns(*left_out)
        shutil.copytree(self.folder, folder, ignore=ignore, copy_function=shutil.copyfile)
        return Study(folder, self.config)

    def plan(self):
        """Call this in the study's folder."""
        self.arguments()  # writes the config
        return StudyPlan(combined(*read_layers([ROOT / "config.yaml", "study.yaml"], [])))

    def needed(self, *targets):
        """Return every job that the targets need, whatever is done already."""
        with chdir(self.folder):
            return _jobs(self.plan(), targets)

    def stale(self, *targets):
        """Return the names of the jobs that must run, by the planner and without Snakemake."""
        with chdir(self.folder):
            staleness = Staleness(plan := self.plan())
            return {job.name for job in _jobs(plan, targets) if not staleness.is_fresh(job)}

    def stale_stages(self, *targets):
        return Counter(job.partition("/")[0] for job in self.stale(*targets))

    def planned(self, *arguments, **options):
        """Return the inputs, outputs and resources of each job that Snakemake would run now."""
        return self.call(*arguments, "--dry-run", **options).jobs

    def jobs(self, *arguments, **options):
        """Return the names of those jobs, such as `train/mine/avg-rnn/1`."""
        return set(self.planned(*arguments, **options))

    def table(self, name):
        return pl.read_parquet(self.results / "tables" / f"{name}.parquet")

    def analysis(self, name):
        return pl.read_parquet(self.results / "analyses" / f"{name}.parquet")

    def row(self, experiment, system, metric="rouge2_r", target="human"):
        rows = self.table(experiment).filter(system=system, metric=metric, target=target)
        (row,) = rows.iter_rows(named=True)
        return row
