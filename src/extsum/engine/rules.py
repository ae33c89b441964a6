"""What a rule takes from its stage's declaration, in the forms that Snakemake accepts."""

import inspect
import json
import math
import os
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from extsum.engine.artifact import Artifact
from extsum.engine.job_file import Job
from extsum.engine.source_keys import each_source
from extsum.engine.sources import expand
from extsum.engine.stage import all_stages
from extsum.engine.typed import call_typed
from extsum.errors import InputError
from extsum.io.folders import files_in
from extsum.io.nested import leaves
from extsum.io.sealed import digest

if TYPE_CHECKING:
    from extsum.engine.supervision.runs import Run

F = TypeVar("F", bound=Callable[..., Any])

SNAKEMAKE_MB = 500  # a cluster job runs two Snakemakes around its command


def signed(function: F) -> F:
    """Snakemake inspects a function twice for each job, which a stored signature makes cheap."""
    function.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return function


class DeclaredStage:
    def __init__(self, run: "Run", name: str) -> None:
        self._run, self._stage = run, all_stages()[name]
        self.log = f"{run.results}/logs/{self._stage.job_name}.log"
        self.output = SimpleNamespace(**self._stage.patterns(run.results))
        # A function of the wildcards alone, as Snakemake watches no other kind of parameter.
        self.key = signed(lambda wildcards: digest(self._job(wildcards).key, 16))
        self.threads = signed(lambda wildcards: self._job(wildcards).threads)
        self.if_stale = signed(lambda wildcards: self._inputs(run.trigger, wildcards))
        self.memory = signed(lambda wildcards, attempt: self._memory(wildcards, attempt))
        self.minutes = signed(lambda wildcards, attempt: self._minutes(wildcards, attempt))

    def needs(self, *outputs: Any) -> Callable[[Any], list[str]]:
        """Return an input function: those of other rules' `outputs` that a job reads, if any."""
        root = f"{self._run.results}/"
        patterns = {str(path).removeprefix(root) for path in leaves(outputs, str)}
        return signed(lambda wildcards: _read(self._job(wildcards), patterns))

    def waits_for(self, *outputs: str) -> Callable[[Any], list[str]]:
        """Return an input function for checks that must pass first, but shape no result."""
        return signed(lambda wildcards: self._inputs(self._run.checks, wildcards))

    def _memory(self, wildcards: Any, attempt: int) -> int:
        job, (mb, per_input_mb, of) = self._job(wildcards), self._stage.memory
        mb += job.cost.more_memory_mb + per_input_mb * _input_mb(job, of)
        if job.cost.estimator:
            given = {"figures": job.cost.figures, "paths": list(job.origins)}
            mb += call_typed(resolve_name(job.cost.estimator), given)
        return _doubled(mb, attempt) + SNAKEMAKE_MB * self._run.on_cluster

    def _minutes(self, wildcards: Any, attempt: int) -> int:
        job, (minutes, per_input_mb, of) = self._job(wildcards), self._stage.minutes
        minutes += per_input_mb * job.cost.time_factor * _input_mb(job, of)
        return _doubled(minutes, attempt)

    def _job(self, wildcards: Any) -> Job:
        try:
            return self._run.job(self._stage, dict(wildcards.items()))
        except InputError as error:  # Snakemake would bury an exception's message in a traceback
            sys.exit(f"The config cannot be used for this target.\n{error}")

    def _inputs(self, of: Callable[[Job], list[str]], wildcards: Any) -> list[str]:
        try:
            return of(self._job(wildcards))
        except InputError as error:
            sys.exit(str(error))


def _read(job: Job, patterns: Collection[str]) -> list[str]:
    return [path for path, origin in job.origins.items() if origin.pattern in patterns]


def _input_mb(job: Job, of: Collection[Artifact]) -> float:
    paths = _read(job, [artifact.patterns[0] for artifact in of]) if of else job.origins
    return _megabytes(paths) if job.inputs else _sources_mb(job)


def _doubled(amount: float, attempt: int) -> int:
    return math.ceil(amount) * 2 ** (attempt - 1)


def _megabytes(paths: Iterable[str | Path]) -> float:
    """Inputs that are still to be made count as empty. Snakemake asks again when they exist."""
    total = 0
    for path in paths:
        with suppress(OSError):
            total += os.stat(path).st_size  # noqa: PTH116
    return total / 1e6


def _sources_mb(job: Job) -> float:
    """A job that reads no other's output is sized by the user's files and by its downloads."""
    sources = each_source(job.key["sources"])
    size = sum(_pattern_mb(pattern) for source in sources for pattern in source.get("paths", ()))
    for receipt in job.receipts.values():
        with suppress(OSError, ValueError, KeyError):
            size += json.loads(Path(receipt).read_bytes())["bytes"] / 1e6
    return size


@cache
def _pattern_mb(pattern: str) -> float:
    return _megabytes(file for path in expand(pattern) for file in files_in(path))
