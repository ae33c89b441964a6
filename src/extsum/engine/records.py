"""What each job notes about itself. Unlike Snakemake's notes, these travel with the results."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from extsum.engine.cache.entries import CacheEntry, Stored, place
from extsum.engine.job_file import Job, Key
from extsum.engine.source_keys import Sources
from extsum.io.checksums import Checksums
from extsum.io.sealed import digest, read_sealed, write_sealed

MILLISECOND = 10**6


@dataclass
class JobRecord:
    key: Key
    run: str  # the one that wrote it
    error: str = ""
    config_files: list[str] = field(default_factory=list)  # that run's
    entry: CacheEntry | None = None  # describes the outputs, if the job succeeded
    is_partial: bool = False  # some calls failed, so the next run tries them again
    restored: bool = False  # from the cache
    slots: dict[str, str] = field(default_factory=dict)  # the outputs' paths below the results
    makers: str = ""  # a digest of what the jobs before it had made
    maker_names: list[str] = field(default_factory=list)  # those jobs, for a reader without a plan
    # Its own sources with their checksums, and those of the jobs before it.
    sources: Sources = field(default_factory=dict)
    text: dict[str, object] = field(default_factory=dict)  # its notes, and those before it
    finished: int = 0  # in nanoseconds, by the file system's clock, which all hosts share

    @cached_property
    def identity(self) -> str:
        """A digest of all that a later job takes from this one."""
        contents = [file.content for file in self.entry.files.values()] if self.entry else None
        return digest([contents, self.sources, self.text])

    def files(self, results: str) -> Iterator[tuple[str, Path, Stored]]:
        """Yield the slot, the path and the description of each file that the job left."""
        for slot, stored in self.entry.files.items() if self.entry else ():
            yield slot, Path(results, place(self.slots, slot)), stored

    def intact_files(self, results: str, checksums: Checksums) -> dict[str, Path]:
        """Return by slot those that are still as the job left them."""
        files = self.files(results)
        return {slot: path for slot, path, file in files if checksums.matches(path, file.sha256)}

    def is_intact(self, results: str, checksums: Checksums) -> bool:
        return self.entry is not None and all(
            checksums.matches(path, stored.sha256) for _, path, stored in self.files(results)
        )


def checksums_of(results: str) -> Checksums:
    return Checksums(Path(results, "state", "checksums.json"))


def makers_digest(makers: Mapping[str, JobRecord | None]) -> str:
    return digest([record and record.identity for record in makers.values()])


def stored_inputs(job: Job, entries: Mapping[str, CacheEntry | None]) -> dict[str, Stored]:
    """Describe by path those of a job's inputs whose maker has an entry."""
    return {
        path: entry.files[origin.slot]
        for path, origin in job.origins.items()
        if (entry := entries.get(origin.job)) and origin.slot in entry.files
    }


class Records:
    def __init__(self, results: str) -> None:
        self.results, self.folder = results, Path(results, "state", "jobs")

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def read_all(self) -> dict[str, JobRecord]:
        paths = sorted(self.folder.rglob("*.json"))
        names = (path.relative_to(self.folder).with_suffix("").as_posix() for path in paths)
        return {name: record for name in names if (record := self.read(name))}

    def read(self, name: str) -> JobRecord | None:
        if (values := read_sealed(self.path(name))) is None:
            return None
        return JobRecord(**values | {"entry": values["entry"] and CacheEntry.read(values["entry"])})

    def makers_of(self, job: Job) -> dict[str, JobRecord | None]:
        return {name: self.read(name) for name in job.makers}

    def write(self, name: str, record: JobRecord) -> None:
        write_sealed(self.path(name), asdict(record))

    def finish(self, job: Job, record: JobRecord) -> None:
        """Note where a job's outputs are, and when they were there."""
        record.slots = {
            slot: path.removeprefix(f"{self.results}/") for slot, path in job.slots.items()
        }
        paths = [path for _, path, _ in record.files(self.results)]
        for path in paths:
            path.touch()
        now = max((path.stat().st_mtime_ns for path in paths), default=time.time_ns())
        record.finished = now - now % MILLISECOND  # not every file system keeps finer times
        self.write(job.name, record)
