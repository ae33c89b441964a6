"""Makes the plain `snakemake` command finish a study after any failure or kill.

A Snakefile can set none of Snakemake's options, and its `onstart` comes after the jobs are chosen
and never in a dry run. So this wraps three of Snakemake's methods, and all such wrapping is here.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from extsum.cli.supervision import limits, slurm, staleness
from extsum.cli.supervision.changes import dropped_corpora, replaced_models
from extsum.cli.supervision.claims import Claim, only_run
from extsum.cli.supervision.manifest import Manifest
from extsum.cli.supervision.records import Record, Records
from extsum.common.errors import InputError
from extsum.config.plan import Plan

KILLED = "it could not say why. It may have run out of memory, time or disk, or never started."


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise WorkflowError(str(error)) from None


class Supervisor:
    def __init__(self, workflow: Any, plan: Plan) -> None:
        self.workflow, self.plan = workflow, plan
        self.state = Path(plan.layout.root, "state")
        self.claim = Claim.mine(self.state / "running", "run")
        self.slurm_note = self.state / "slurm-run"
        self.records = Records(plan.layout.root)
        self.manifest = Manifest(plan)
        self._earlier: dict[Any, Record] = {}
        self._executing = False
        execute, build_dag = workflow.execute, workflow._build_dag
        workflow._build_dag = lambda: self._build_dag(build_dag)
        if workflow.is_main_process:
            workflow.execute = lambda **options: self._execute(execute, options)

    def shell_prefix(self) -> str:
        local = self.workflow.is_main_process  # SLURM knows which of its jobs are alive
        return self.plan.shell_prefix(*(["--run_claim", str(self.claim.path)] if local else []))

    def _execute(self, execute: Callable[..., Any], options: dict[str, Any]) -> Any:
        workflow, executor = self.workflow, options["executor_plugin"].common_settings
        self._executing = True
        workflow.execution_settings.keep_going = True
        # Snakemake's lock outlives a kill, and cannot tell that from a living run.
        workflow.execution_settings.lock = False
        with _without_traceback():
            if executor.dryrun_exec:
                return execute(**options)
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
        limits.assign_resources(workflow, self.plan)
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

    def _read_records(self) -> dict[Any, Record]:
        return staleness.read_records(self.workflow.dag.jobs, self.records)

    def start(self) -> None:
        workflow = self.workflow
        if workflow.touch:  # the user vouches for these outputs, whatever made them
            for job in self._earlier.keys() & set(workflow.dag.needrun_jobs()):
                self.records.path(job.log[0]).unlink()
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
