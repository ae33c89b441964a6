"""What becomes of the outputs that stand in the way of a run's jobs."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from extsum.engine.cache.entries import CacheEntry, RunCache, Stored, replaced_folder
from extsum.engine.job_file import Job
from extsum.engine.plan import Plan
from extsum.engine.provenance import begin_record, fetched_sources
from extsum.engine.records import Records
from extsum.io.checksums import sha256_of
from extsum.io.files import link_or_copy
from extsum.io.sealed import digest


def rescue(plan: Plan, jobs: Iterable[Job]) -> list[Path]:
    """Snakemake deletes a job's outputs before it runs. Keep those that the cache does not hold.

    Return the files that are kept outside it: an earlier release's, and those edited by hand.
    """
    cache, records = RunCache(plan.root, plan.checksums), Records(plan.root)
    folder, kept = replaced_folder(plan.root), []
    in_any_entry = functools.cache(cache.checksums_held)  # for files whose record is lost
    for job in (job for job in jobs if job.cached):
        record, held = records.read(job.name), set()
        if record and record.entry and (address := record.entry.address):
            if not cache.find(address) and record.is_intact(plan.root, plan.checksums):
                with cache.lock(address):
                    cache.keep(record.entry, job.slots)
            if (entry := cache.listed(address)) and cache.is_intact(entry):
                held = {
                    path
                    for slot, path, stored in record.files(plan.root)
                    if plan.checksums.matches(path, stored.sha256)
                    and slot in entry.files
                    and entry.files[slot].content == stored.content
                }
        if record and record.is_partial:  # its answers are stored apart
            continue
        for path in (Path(path) for slot, path in job.slots.items() if slot not in job.folders):
            if path not in held and path.exists() and plan.checksums.of(path) not in in_any_entry():
                kept.append(folder / path.relative_to(plan.root))
                link_or_copy(path, kept[-1])
    return kept


def accept(plan: Plan, jobs: Iterable[Job]) -> None:
    """With --touch, the user vouches for these jobs' outputs. They enter no cache."""
    records = Records(plan.root)
    for job in jobs:
        if not job.slots or not all(Path(path).exists() for path in job.slots.values()):
            continue
        earlier = records.read(job.name)
        record = begin_record(job, plan.header, records.makers_of(job))
        if earlier and earlier.entry and earlier.is_intact(plan.root, plan.checksums):
            record.entry = replace(earlier.entry, installed=digest(job.installed))
        else:
            record.entry = CacheEntry("", digest(job.installed), _as_they_are(job))
        if not job.cached:
            record.sources |= fetched_sources(job)
        records.finish(job, record)


def _as_they_are(job: Job) -> dict[str, Stored]:
    """A folder is left out, as it may hold the user's files."""
    paths = {slot: Path(path) for slot, path in job.slots.items() if slot not in job.folders}
    sums = {slot: sha256_of(path) for slot, path in paths.items()}
    return {slot: Stored(path.name, sums[slot], sums[slot]) for slot, path in paths.items()}
