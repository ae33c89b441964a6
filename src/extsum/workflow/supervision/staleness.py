"""What the jobs' records add to Snakemake's view of which jobs must run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from snakemake.io import Mtime
from snakemake.settings.enums import RerunTrigger

from extsum.common.errors import InputError
from extsum.workflow.supervision.records import JobRecord, Records


def is_keyed(job: Any) -> bool:
    """Rules that a user adds to a Snakefile are left to Snakemake."""
    return bool(job.log) and "key" in job.rule.params.keys()  # noqa: SIM118


def read_records(jobs: Any, records: Records) -> dict[Any, JobRecord]:
    if not records.folder.exists():
        return {}
    found = {job: records.read(job.log[0]) for job in jobs if is_keyed(job)}
    return {job: record for job, record in found.items() if record}


def apply_records(workflow: Any, records: Mapping[Any, JobRecord]) -> None:
    """Call this when the jobs are known, and before Snakemake decides which to run."""
    dag, persistence = workflow.dag, workflow.persistence
    watch_keys = RerunTrigger.PARAMS in workflow.rerun_triggers
    for job in dag.jobs:
        if not job.output or not is_keyed(job):
            continue
        if (record := records.get(job)) is None:
            if watch_keys and _unknown_and_different(job, persistence):
                dag.forcefiles.update(job.output)
        elif record.finished is None:
            # Snakemake records a failed job like any other, and would keep what followed from
            # its earlier outputs.
            dag.forcefiles.update(job.output)
        elif record.contradicts(job.output):  # cut off by a crash or an interrupted copy
            dag.forcefiles.update(job.output)
        elif watch_keys and record.key != job.params.key:
            # Where Snakemake sees the change itself, it gives a better reason than "forced".
            if not (persistence.has_metadata(job) and persistence.params_changed(job)):
                dag.forcefiles.update(job.output)
        elif any(
            one in records and (records[one].finished or 0) > record.finished
            for one in dag.job_dependencies(job)
        ):
            dag.forcefiles.update(job.output)
        elif persistence.metadata(job.output[0]) is None and record.describes(job.output):
            # A plain copy gives the files new times, in any order.
            workflow.iocache.mtime.update(dict.fromkeys(job.output, Mtime(local=record.finished)))


async def keep_finished(workflow: Any, records: Mapping[Any, JobRecord]) -> None:
    """Snakemake would redo a job that ended well after its run was killed."""
    for job, record in records.items():
        if (
            record.finished
            and await workflow.persistence.incomplete(job)
            and record.key == job.params.key
            and record.describes(job.output)
        ):
            workflow.persistence.cleanup(job)


def _unknown_and_different(job: Any, persistence: Any) -> bool:
    """Without any record, ask an output for its key. That is slow, and imports pyarrow."""
    stamped = [path for path in job.output if path.endswith((".parquet", ".arrow", ".json"))]
    if not stamped or not Path(stamped[0]).exists() or persistence.has_metadata(job):
        return False
    from extsum.common.storage import read_metadata

    try:
        return read_metadata(Path(stamped[0]))["key"] != json.loads(job.params.key)
    except InputError:
        raise
    except (OSError, ValueError, KeyError):
        return True
