"""Makes the plain `snakemake` command finish a study after any failure or kill.

A Snakefile can set none of Snakemake's options, and its `onstart` comes after the jobs are chosen
and never in a dry run. So this wraps three of Snakemake's methods, and all such wrapping is here.
"""

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from extsum.common.errors import InputError
from extsum.workflow.orders import write_orders
from extsum.workflow.plan import Plan
from extsum.workflow.supervision import limits, slurm, staleness
from extsum.workflow.supervision.changes import dropped_corpora, replaced_models
from extsum.workflow.supervision.claims import Claim, only_run
from extsum.workflow.supervision.manifest import Manifest
from extsum.workflow.supervision.records import JobRecord, Records

KILLED = "it could not say why. It may have run out of memory, time or disk, or never started."


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise WorkflowError(str(error)) from None


def _check_writable(results: Path) -> None:
    nearest = next(folder for folder in (results, *results.parents) if folder.exists())
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"results: {nearest} is read-only. Choose a folder that you may write to.")


class Supervisor:
    def __init__(self, workflow: Any, plan: Plan) -> None:
        self.workflow, self.plan = workflow, plan
        self.state = Path(plan.root, "state")
        self.claim = Claim.mine(self.state / "running", "run")
        self.slurm_note = self.state / "slurm-run"
        self.records = Records(plan.root)
        self.manifest = Manifest(plan)
        self._earlier: dict[Any, JobRecord] = {}
        self._executing = False
        execute, build_dag = workflow.execute, workflow._build_dag
        workflow._build_dag = lambda: self._build_dag(build_dag)
        if workflow.is_main_process:
            workflow.execute = lambda **options: self._execute(execute, options)

    def shell_prefix(self) -> str:
        """Define the command `job`. What it adds to a rule's text must trigger no rerun."""
        words = [sys.executable, "-P", "-m", "extsum.workflow.job", f"--results={self.plan.root}"]
        if cache := self.plan.study.config.cache:
            words = ["env", f"EXTSUM_CACHE={Path(cache).expanduser()}", *words]
        if self.workflow.is_main_process:  # SLURM knows which of its jobs are alive
            words.append(f"--run={self.claim.path}")
        prefix = f'set -euo pipefail; job() {{ {shlex.join(words)} -- "$@"; }}; '
        return prefix.replace("{", "{{").replace("}", "}}")

    def _execute(self, execute: Callable[..., Any], options: dict[str, Any]) -> Any:
        workflow, executor = self.workflow, options["executor_plugin"].common_settings
        self._executing = True
        workflow.execution_settings.keep_going = True
        # Snakemake's lock outlives a kill, and cannot tell that from a living run.
        workflow.execution_settings.lock = False
        with _without_traceback():
            if executor.dryrun_exec:
                return execute(**options)
            _check_writable(Path(self.plan.root))
            with only_run(self.claim, logger.warning):
                slurm.wait_for_jobs(self.slurm_note, logger.warning)
                for folder in (self.state, self.manifest.path.parent):
                    for scratch in folder.glob(".*.part"):
                        scratch.unlink()
                if executor.local_exec:
                    limits.fit_to_machine(workflow, logger.info)
                return execute(**options)

    def _build_dag(self, build_dag: Callable[[], None]) -> None:
        workflow, dag = self.workflow, self.workflow.dag
        say = logger.warning if self._executing else logger.debug
        limits.assign_gpus(workflow, self.plan.study.config.device, say)
        if not workflow.is_main_process:
            return build_dag()
        check_incomplete = dag.check_incomplete

        async def check_records() -> None:
            self._earlier = self._read_records()
            await staleness.keep_finished(workflow, self._earlier)
            await check_incomplete()
            staleness.apply_records(workflow, self._earlier)

        workflow.dag_settings.force_incomplete = True
        dag.check_incomplete = check_records
        with _without_traceback():
            build_dag()
        if not workflow.touch:
            for line in (
                *replaced_models(dag, self._earlier),
                *dropped_corpora(dag, self._earlier),
            ):
                say(line)

    def _read_records(self) -> dict[Any, JobRecord]:
        return staleness.read_records(self.workflow.dag.jobs, self.records)

    def start(self) -> None:
        workflow = self.workflow
        if workflow.touch:  # the user vouches for these outputs, whatever made them
            for job in self._earlier.keys() & set(workflow.dag.needrun_jobs()):
                self.records.path(job.log[0]).unlink()
        self.plan.record.save()
        write_orders(self.plan.root, self.plan.planned.values())
        self.manifest.write("started", workflow.dag, self._earlier)
        if not workflow.local_exec:
            self._refill_cache()
            if name := getattr(workflow.scheduler._executor, "run_uuid", None):
                self.slurm_note.write_text(name)

    def _refill_cache(self) -> None:
        """A receipt can outlive its download, which a compute node could not fetch again."""
        from extsum.downloads.cache import locate

        dag = self.workflow.dag
        if cache := self.plan.study.config.cache:
            os.environ["EXTSUM_CACHE"] = cache
        needed = {one for job in dag.needrun_jobs() for one in dag.job_dependencies(job)}
        for job in needed:
            if job.rule.name == "fetch" and not dag.needrun(job):
                locate(job.wildcards.download)

    def succeed(self) -> None:
        self.slurm_note.unlink(missing_ok=True)
        self.manifest.write("finished", self.workflow.dag, self._read_records())
        for job in self.workflow.dag.jobs:
            if job.rule.name == "check_gpu" and not job.is_local:  # its words are only in its log
                print(Path(job.log[0]).read_text("utf-8").rpartition(" INFO ")[2], end="")

    def fail(self) -> None:
        """The jobs that went on have pushed the failures off the screen."""
        records = self._read_records()
        failed = [
            job
            for one in self.workflow.scheduler.failed
            for job in (one.jobs if one.is_group() else [one])
            if staleness.is_keyed(job)
        ]
        for job in sorted(failed, key=lambda job: job.log[0]):
            name = " ".join([job.rule.name, *job.wildcards])
            record = records.get(job)
            new = record and record != self._earlier.get(job)
            cause = record.error if record and new and record.error else KILLED
            logger.error(f"{name} failed: {cause}\nIts log is {job.log[0]}")
        logger.error("The same command goes on from here, and keeps all that was finished.")
        with suppress(OSError):  # a full disk is among the causes above
            self.manifest.write("failed", self.workflow.dag, records)
