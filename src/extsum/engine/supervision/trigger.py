"""The input by which a rule tells Snakemake that a job is stale.

Every job has the same folder as an input. For a fresh job it is `ancient`, so its time is ignored.
For a stale one it is newer than the outputs. This needs none of Snakemake's own notes.
"""

import os
from contextlib import suppress
from pathlib import Path

from snakemake.io import ancient
from snakemake.ioflags import before_update

from extsum.engine.job_file import Job

# A folder, because Snakemake would overlook a newer file whose content is unchanged.
OUT_OF_DATE = Path(".snakemake", "extsum", "out-of-date")


def for_fresh_job() -> str:
    return ancient(str(OUT_OF_DATE))


def for_stale_job(job: Job) -> str:
    for output in map(Path, job.slots.values()):
        with suppress(FileNotFoundError):
            _move_past(output.stat().st_mtime)
    return str(OUT_OF_DATE)


def detached(path: str) -> str:
    """Keep a file among a job's inputs, but not its maker among the job's dependencies.

    `ancient` alone is not enough: if the maker reruns, Snakemake then examines no job below it.
    """
    return before_update(ancient(path)) if Path(path).exists() else path


def _move_past(moment: float) -> None:
    if OUT_OF_DATE.stat().st_mtime <= moment:
        OUT_OF_DATE.touch()
    if OUT_OF_DATE.stat().st_mtime <= moment:  # the output is dated in the future
        os.utime(OUT_OF_DATE, (moment + 2, moment + 2))
