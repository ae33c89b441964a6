"""All that the Snakefile asks of the package: targets, inputs and keys."""

import hashlib
import inspect
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from extsum.config.checks import check
from extsum.config.code import CodeRecord
from extsum.config.jobs.corpora import CorpusJobs
from extsum.config.jobs.job import Job
from extsum.config.jobs.pretrained import PretrainedJobs
from extsum.config.jobs.report import ReportJobs
from extsum.config.jobs.text import TextJobs
from extsum.config.layout import Layout
from extsum.config.sources import Source
from extsum.config.stages import PART_LIBRARIES, STAGES
from extsum.config.study import Study
from extsum.config.systems import tag_sets
from extsum.downloads.catalogue import DOWNLOADS

Wildcards = Mapping[str, str]
F = TypeVar("F", bound=Callable[..., Any])


def signed(function: F) -> F:
    """Snakemake inspects a function twice for each job, which a stored signature makes cheap."""
    function.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return function


class Plan(CorpusJobs, TextJobs, PretrainedJobs, ReportJobs):
    def __init__(self, values: Mapping[str, Any]) -> None:
        study = Study(values)
        check(study)
        super().__init__(study, Layout(study.config.results))
        self.record = CodeRecord(self.layout.code, study.config.freeze_code)
        self._jobs: dict[tuple[str, ...], Job] = {}

    def job(self, rule: str, wildcards: Wildcards) -> Job:
        identity = (rule, *wildcards.values())
        if identity not in self._jobs:
            self._jobs[identity] = getattr(self, rule)(**wildcards)
        return self._jobs[identity]

    def inputs(self, rule: str) -> Callable[[Any], dict[str, Any]]:
        def inputs(wildcards: Any) -> dict[str, Any]:
            job = self.job(rule, dict(wildcards.items()))
            receipts = [self.layout.receipt.format(download=name) for name in job.downloads()]
            return job.inputs | {"receipts": receipts}

        return signed(inputs)

    def key(self, rule: str) -> Callable[[Any], str]:
        """A function of the wildcards alone: Snakemake does not watch any other kind."""
        return signed(lambda wildcards: self.key_of(rule, dict(wildcards.items())))

    def key_of(self, rule: str, wildcards: Wildcards) -> str:
        job = self.job(rule, wildcards)
        stage = STAGES[job.stage]
        parts = {} if job.stage.startswith("fetch") else {job.stage: stage.target} | job.parts
        libraries = [*stage.libraries, *job.libraries]
        libraries += [name for part in job.parts for name in PART_LIBRARIES.get(part, ())]
        key = {
            "stage": job.stage,
            "about": wildcards,
            "inputs": self._inputs_digest(job),
            "settings": job.settings,
            "sources": job.sources,
            "code": {part: self.record.code(part, target) for part, target in parts.items()},
            "versions": {name: self.record.version(name) for name in libraries},
        }
        return json.dumps(key, sort_keys=True, separators=(",", ":"), default=Source.key)

    def _inputs_digest(self, job: Job) -> str:
        """So that a copy of the results notices a dropped input, wherever the copy is."""
        groups = ([paths] if isinstance(paths, str) else paths for paths in job.inputs.values())
        names = sorted(path.removeprefix(self.layout.root) for paths in groups for path in paths)
        return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]

    def check_gpu(self) -> Job:
        return Job("check-gpu")

    def constraints(self) -> dict[str, str]:
        def any_of(names: Iterable[str]) -> str:
            return "|".join(map(re.escape, names))

        variants = [f"no-{name}" for name in tag_sets(self.study.config)]
        return {
            "corpus": any_of(self.study.corpora),
            "download": any_of(DOWNLOADS),
            "experiment": any_of(self.study.experiments),
            "variant": any_of([*variants, "shuffled"]),
            "words": any_of([*variants, "all"]),
            "split": "valid|test",
            "against": "(-against-[^/]+)?",
            "ending": "jsonl|csv",
            **dict.fromkeys(["shard", "seed", "limit"], r"\d+"),
            **dict.fromkeys(["system", "labelling"], "[^/]+"),
        }

    def targets(self) -> list[str]:
        tables = [experiment.name for experiment in self.study.selected] + ["corpora"]
        analyses = ["overlap", *(["curves", "coverage"] if self.models() else [])]
        analyses += ["oracles"] if self.searches() else []
        return [
            *(self.layout.table(name)[0] for name in tables),
            *(self.layout.analysis(name)[0] for name in analyses),
            self.layout.report,
            self.layout.plots,
        ]

    def exports(self) -> list[str]:
        return [
            self.on_split(self.layout.export, run, split, ending=ending)
            for run, split in self.study.selected_runs()
            for ending in ("jsonl", "csv")
        ]

    def training_threads(self, wildcards: Any) -> int:
        return self.study.find_run(wildcards.corpus, wildcards.system).settings.training.threads

    def shell_prefix(self, *more: str) -> str:
        """Define the command `job`. What it adds to a rule's text must trigger no rerun."""
        config = self.study.config
        words = [sys.executable, "-P", "-m", "extsum.cli.job"]
        if config.cache:
            words = ["env", f"EXTSUM_CACHE={Path(config.cache).expanduser()}", *words]
        names = ("device", "jobs_per_gpu", "checkpoint_seconds")
        flags = " ".join(f"--{name} {getattr(config, name)}" for name in names)
        flags += " " + shlex.join(["--results_root", self.layout.root, *more])
        command = f'{shlex.join(words)} "$@" {flags}'
        return f"set -euo pipefail; job() {{ {command}; }}; ".replace("{", "{{").replace("}", "}}")

    def closing_words(self, made: Iterable[str]) -> str:
        """The main table, and where everything is."""
        names = dict.fromkeys(["architectures", *self.study.experiments])
        tables = [self.layout.table(name) for name in names]
        made = set(made)
        shown = [Path(paths[2]).read_text("utf-8") for paths in tables if paths[0] in made]
        main = shown[0].partition("\n## ")[0] + "\n" if shown else ""
        page = f"\nOpen {Path(self.layout.report).resolve()}" if self.layout.report in made else ""
        return f"{main}The results are in {Path(self.layout.root).resolve()}{page}"
