"""From the stages' declarations to jobs, each with its key and the jobs before it."""

import os
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from extsum.engine.artifact import Artifact, File
from extsum.engine.cache.entries import RunCache
from extsum.engine.code import CodeRecord
from extsum.engine.job_file import Job, Origin, RunHeader
from extsum.engine.keys import Keys, Names
from extsum.engine.records import Records, checksums_of
from extsum.engine.sources import Source
from extsum.engine.stage import Stage, all_stages
from extsum.engine.stages import RECEIPT
from extsum.engine.work import Work
from extsum.errors import InputError
from extsum.io.nested import leaves, map_leaves


class RunSettings(Protocol):
    cache: str | None  # the folder of the downloads
    freeze_code: bool
    share_process: bool


class Plan(ABC):
    """A subclass says what there is to do, which is all that the engine knows of its subject."""

    def __init__(
        self, root: str, settings: RunSettings, targets: Sequence[str], config_files: Sequence[str]
    ) -> None:
        self.root, self.settings, self.stages = root, settings, all_stages()
        if set(root) & set("{}"):
            raise InputError("results: Snakemake would read the braces in this path as a wildcard")
        _check_folder("results", Path(root))
        if downloads := str(Path(settings.cache).expanduser()) if settings.cache else "":
            _check_folder("cache", Path(downloads))
        self.code = CodeRecord(Path(root, "state", "code.json"), settings.freeze_code)
        self.checksums = checksums_of(root)
        self.records, self.cache = Records(root), RunCache(root, self.checksums)
        self.header = RunHeader(
            uuid.uuid4().hex,
            self.constraints(),
            list(targets),
            downloads,
            self.code.package,
            list(config_files),
        )
        self._keys = Keys(self.code, self.checksums)
        self.planned: dict[str, Job] = {}  # the jobs that were asked for so far, by name
        self._makers = {
            artifact: (stage, _first_slot(argument, artifact))
            for stage in self.stages.values()
            for argument, artifact in stage.outputs.items()
        }
        self._names: dict[str, Names] = {}
        self._checks: dict[str, tuple[File, ...]] = {}

    @abstractmethod
    def target(self, name: str) -> list[File]:
        """Return what `snakemake NAME` makes."""

    @abstractmethod
    def constraints(self) -> dict[str, str]:
        """Return the values that each wildcard may take, as regular expressions."""

    @abstractmethod
    def work(self, stage: Stage, wildcards: Mapping[str, str]) -> Work:
        """Return what one job needs."""

    @abstractmethod
    def dataset(self, wildcards: Mapping[str, str]) -> str:
        """Return the one that a job is about, if any. Such a job inherits its makers' sources."""

    @abstractmethod
    def full_config(self) -> Mapping[str, object]:
        """Return the config as plain data, for the manifest."""

    def path(self, file: File) -> str:
        return f"{self.root}/{file.path}"

    def use_download_cache(self) -> None:
        """Make this process find downloads where the jobs do."""
        if self.header.downloads:
            os.environ["EXTSUM_CACHE"] = self.header.downloads

    def job(self, stage_name: str, wildcards: Mapping[str, str]) -> Job:
        name = self.stages[stage_name].job_name.format_map(wildcards)
        if name not in self.planned:
            self.planned[name] = self._plan(name, stage_name, wildcards)
        return self.planned[name]

    def jobs(self, files: Iterable[File]) -> list[Job]:
        """Return every job that these files need, each after those whose outputs it reads."""
        jobs = self.with_makers(map(self._maker, files))
        checks = (self._maker(file) for job in jobs for file in self._checks[job.name])
        return self.with_makers([*checks, *jobs])

    def with_makers(self, jobs: Iterable[Job]) -> list[Job]:
        """Return these jobs and all before them, each after those whose outputs it reads."""
        found: dict[str, Job] = {}

        def visit(job: Job) -> None:
            if job.name not in found:
                for name in job.makers:
                    visit(self.planned[name])
                found[job.name] = job

        for job in jobs:
            visit(job)
        return list(found.values())

    def _maker(self, file: File) -> Job:
        return self.job(self._makers[file.artifact][0].name, file.wildcards)

    def _plan(self, name: str, stage_name: str, wildcards: Mapping[str, str]) -> Job:
        stage, root = self.stages[stage_name], self.root
        work = self.work(stage, wildcards)
        downloads = sorted({s.download for s in leaves(work.sources, Source) if s.download})
        receipts = {download: RECEIPT.at(download=download) for download in downloads}
        origins = {
            self.path(file): Origin(
                self._maker(file).name, self._makers[file.artifact][1], file.artifact.patterns[0]
            )
            for file in (*leaves(work.inputs, File), *receipts.values())
        }
        self._checks[name] = work.waits_for
        relative = map_leaves(work.inputs, File, lambda file: file.path)
        inherited = [self._names[origin.job] for origin in origins.values()]
        key, installed, self._names[name] = self._keys.of(
            stage, wildcards, work, relative, inherited
        )
        return Job(
            name=name,
            dataset=self.dataset(wildcards),
            function=work.function or stage.function,
            key=key,
            installed=installed,
            inputs=map_leaves(relative, str, lambda path: f"{root}/{path}"),
            outputs=map_leaves(stage.patterns(root), str, lambda path: path.format_map(wildcards)),
            options=dict(work.options),
            origins=origins,
            waits_for=list(map(self.path, work.waits_for)),
            folders=[slot for slot, artifact in stage.outputs.items() if artifact.is_folder],
            receipts={download: self.path(file) for download, file in receipts.items()},
            seeds=key["settings"].get("seeds", []) if stage.by_seed else [],
            cached=bool(stage.outputs) and not stage.fetches,
            resumes=stage.resumes,
            calls_service=work.calls_service,
            skipped_imports=list(stage.skipped_imports),
            threads=work.threads,
            cost=work.cost,
        )


def _first_slot(argument: str, artifact: Artifact) -> str:
    """Of an artifact in several formats, other stages read the first."""
    return f"{argument}.{artifact.endings[0]}" if artifact.endings else argument


def _check_folder(key: str, folder: Path) -> None:
    """It need not exist yet."""
    for path in (folder, *folder.parents):
        if path.is_symlink() and not path.exists():
            raise InputError(f"{key}: {path} is a link that leads nowhere")
        if path.exists() and not path.is_dir():
            raise InputError(f"{key}: {path} is a file, and a folder is needed there")
