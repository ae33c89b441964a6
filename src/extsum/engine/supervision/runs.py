"""A call of Snakemake as the Snakefile sees it: its own process, or one around a cluster job."""

import json
import os
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from extsum.engine.job_file import Job, JobFile, RunHeader
from extsum.engine.rules import DeclaredStage
from extsum.engine.stage import Stage, all_stages
from extsum.engine.supervision.internals import Snakemake

RUN_VARIABLE = "EXTSUM_RUN"  # tells a cluster job the results folder and the run that it is for


class Run(ABC):
    def __init__(self, workflow: Any, results: str, header: RunHeader) -> None:
        self.results, self.header = results, header
        self.snakemake = Snakemake(workflow, results)
        self.on_cluster = self.snakemake.on_cluster
        self._began = False

    def declared(self, stage: str) -> DeclaredStage:
        return DeclaredStage(self, stage)

    def job(self, stage: Stage, wildcards: Mapping[str, str]) -> Job:
        if not self._began:  # only now are the rules and the executor known
            self._began = True
            self.snakemake.assign_gpus(self._uses_gpu)
            self._begin()
        return self._job(stage, wildcards)

    def shell_prefix(self) -> str:
        """Define the command `job`. What it adds to a rule's text triggers no rerun."""
        words = [sys.executable, "-P", "-m", "extsum.engine.handover", *self._job_options()]
        if self.header.downloads:
            words = ["env", f"EXTSUM_CACHE={self.header.downloads}", *words]
        prefix = f'set -euo pipefail; job() {{ {shlex.join(words)} -- "$@"; }}; '
        return prefix.replace("{", "{{").replace("}", "}}")

    def checks(self, job: Job) -> list[str]:
        """Return the inputs that make the job wait for its checks."""
        return job.waits_for

    def target(self, name: str) -> list[str]:
        """Return the files of a target that has a name. Only the main process has any."""
        return []

    def trigger(self, job: Job) -> list[str]:
        """Return the input that makes Snakemake's main process run the job if it is stale."""
        return []

    def _begin(self) -> None:  # noqa: B027
        """Act before the first job is planned."""

    def _uses_gpu(self, rule: str, wildcards: Any) -> bool:
        return self._job(all_stages()[rule], dict(wildcards.items())).cost.uses_gpu

    @abstractmethod
    def _job(self, stage: Stage, wildcards: Mapping[str, str]) -> Job: ...

    def _job_options(self) -> list[str]:
        return [f"--results={self.results}", f"--run={self.header.run}"]


class SubmittedRun(Run):
    """It answers from the file of jobs, as the config may be edited while a job is queued."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        if announced := os.environ.get(RUN_VARIABLE):
            results, run = json.loads(announced)
            self._job_file = JobFile(results)
            self._job_file.check_run(run)
        else:  # the executor does not pass the environment on
            self._job_file = JobFile(str(Path(config.get("results", "results")).expanduser()))
        super().__init__(workflow, self._job_file.results, self._job_file.header)

    def _job(self, stage: Stage, wildcards: Mapping[str, str]) -> Job:
        return self._job_file.job(stage.job_name.format_map(wildcards))
