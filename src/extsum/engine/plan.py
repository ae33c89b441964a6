"""The jobs that a study needs."""

import os
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from extsum.analysis.stages import analyses_of
from extsum.engine.artifact import Artifact, File
from extsum.engine.code import CodeRecord
from extsum.engine.keys import Keys
from extsum.engine.orders import Job, Origin, Outline, slots_of
from extsum.engine.records import checksums_of
from extsum.engine.sources import Source
from extsum.engine.stage import all_stages
from extsum.errors import InputError
from extsum.io.downloads.catalogue import DATASET, DOWNLOADS
from extsum.io.nested import leaves, map_leaves
from extsum.io.splits import TRAIN_AND_VALID
from extsum.metrics import METRICS
from extsum.study import artifacts
from extsum.study.catalogue import refuse_collisions
from extsum.study.checks import check
from extsum.study.study import Study
from extsum.study.view import FOLD
from extsum.text.languages.table import LANGUAGES

# An experiment is a rule and a table. These are taken by others, or are kept for further stages.
OTHER_TARGETS = ("all", "exports", "corpora")
KEPT_PREFIXES = ("analyse_", "gather_", "fetch_")


class Plan:
    def __init__(self, values: Mapping[str, Any], config_files: Sequence[str] = ()) -> None:
        self.study = study = Study(values)
        self.root, self.stages = study.results, all_stages()
        _check_experiments(study, [*self.stages, *OTHER_TARGETS])
        if set(self.root) & set("{}"):
            raise InputError("results: Snakemake would read the braces in this path as a wildcard")
        _check_folder("results", Path(self.root))
        if study.config.cache:
            _check_folder("cache", Path(study.config.cache).expanduser())
        check(study)
        self.code = CodeRecord(Path(self.root, "state", "code.json"), study.config.freeze_code)
        self.checksums = checksums_of(self.root)
        self.outline = Outline(
            uuid.uuid4().hex,
            self._constraints(),
            list(study.experiments),
            str(Path(study.config.cache).expanduser()) if study.config.cache else "",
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
        self._needs: dict[str, list[File]] = {}
        self._checks: dict[str, tuple[File, ...]] = {}

    def path(self, file: File) -> str:
        return f"{self.root}/{file.path}"

    def use_download_cache(self) -> None:
        """Make this process find downloads where the jobs do."""
        if self.outline.downloads:
            os.environ["EXTSUM_CACHE"] = self.outline.downloads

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
                for maker in self.makers(job):
                    visit(maker)
                found[job.name] = job

        for job in jobs:
            visit(job)
        return list(found.values())

    def makers(self, job: Job) -> list[Job]:
        """Return the jobs whose outputs this one reads."""
        if any(name not in self.planned for name in job.makers):
            for file in self._needs[job.name]:
                self._maker(file)
        return [self.planned[name] for name in job.makers]

    def target(self, name: str) -> list[File]:
        """Return what `snakemake NAME` makes, for `all`, `exports` or an experiment."""
        study = self.study
        if name == "exports":
            return [
                artifacts.EXPORT.of_evaluation(evaluation, ending=ending)
                for evaluation in study.evaluations
                for ending in ("jsonl", "csv")
            ] + [
                artifacts.EXPORTED_EDITS.at(corpus=corpus, experiment=experiment.name)
                for corpus in study.corpora
                for experiment in study.experiments_of(corpus)
                if experiment.probing.probes
            ]
        experiments = [one.name for one in study.selected] if name == "all" else [name]
        files = [artifacts.TABLE.at(experiment=one) for one in experiments]
        checks = {one.path: one for name in experiments for one in self._checks_of(name)}
        files += [artifacts.CORPORA_TABLE.at(), *checks.values()]
        if name == "all":
            others = (
                *analyses_of(study).values(),
                artifacts.REPORT,
                artifacts.VIEWER,
                artifacts.FINDINGS,
            )
            files += [artifact.at() for artifact in others]
        return files

    def target_paths(self, name: str) -> list[str]:
        return [self.path(file) for file in self.target(name)]

    def _checks_of(self, name: str) -> Iterator[File]:
        """This resolves no system, as Snakemake asks for the targets of unused experiments too."""
        experiment = self.study.experiments[name]
        for corpus in self.study.corpora_of(experiment):
            yield artifacts.CHECKED.at(corpus=corpus)
            for source in (one for one in experiment.arms.corpora if one != corpus):
                where = {"corpus": corpus, "source": source, "split": experiment.split}
                yield artifacts.TRANSFER_CHECKED.at(**where)

    def _maker(self, file: File) -> Job:
        return self.job(self._makers[file.artifact][0].name, file.wildcards)

    def _constraints(self) -> dict[str, str]:
        """Return the values that each wildcard may take, as regular expressions."""

        def any_of(names: Iterable[str]) -> str:
            return "|".join(map(re.escape, names))

        ablations = list(self.study.catalogue.ablations)
        return {
            **dict.fromkeys(["corpus", "source"], any_of(self.study.corpora)),
            "download": f"{any_of(DOWNLOADS)}|{DATASET}[^/]+",
            "experiment": any_of(self.study.experiments),
            "metric": any_of([*METRICS, *self.study.config.metrics]),
            "variant": any_of([*ablations, "shuffled"]),
            "words": any_of([*ablations, artifacts.ALL_WORDS]),
            "split": "valid|test",
            "splits": rf"{TRAIN_AND_VALID}({FOLD}\d+)?|valid|test",
            "against": f"({artifacts.AGAINST}[^/]+)?",
            "ending": "jsonl|csv",
            **dict.fromkeys(["shard", "seed", "limit", "fold"], r"\d+"),
            **dict.fromkeys(["system", "labelling", "encoder"], "[^/]+"),
        }

    def _plan(self, name: str, stage_name: str, wildcards: Mapping[str, str]) -> Job:
        stage, root = self.stages[stage_name], self.root
        work = stage.plan(self.study, **wildcards)
        if stage.reads_words:
            language = LANGUAGES[self.study.corpora[wildcards["corpus"]].language_code]
            work = replace(work, libraries=(*work.libraries, *language.rouge_libraries))
        downloads = sorted({s.download for s in leaves(work.sources, Source) if s.download})
        receipts = {download: artifacts.RECEIPT.at(download=download) for download in downloads}
        self._needs[name] = needs = [*leaves(work.inputs, File), *receipts.values()]
        self._checks[name] = work.waits_for
        reads: dict[str, dict[str, None]] = {}
        origins = {}
        for file in needs:
            path, (maker, slot) = self.path(file), self._makers[file.artifact]
            reads.setdefault(f"{root}/{file.artifact.patterns[0]}", {})[path] = None
            origins[path] = Origin(maker.job_name.format_map(file.wildcards), slot)
        outputs: dict[str, str | list[str]] = {}
        for argument, artifact in stage.outputs.items():
            paths = [f"{root}/{pattern.format_map(wildcards)}" for pattern in artifact.patterns]
            outputs[argument] = paths if artifact.endings else paths[0]
        relative = map_leaves(work.inputs, File, lambda file: file.path)
        return Job(
            name=name,
            function=work.function or stage.function,
            key=self._keys.key(stage, wildcards, work, relative),
            installed=self._keys.installed(stage, work),
            inputs=map_leaves(relative, str, lambda path: f"{root}/{path}"),
            outputs=outputs,
            options=dict(work.options),
            reads={pattern: list(paths) for pattern, paths in reads.items()},
            origins=origins,
            waits_for=list(map(self.path, work.waits_for)),
            folders=[slot for slot, artifact in stage.outputs.items() if artifact.is_folder],
            receipts={download: self.path(file) for download, file in receipts.items()},
            seeds=list(work.settings.get("seeds", ())) if stage.by_seed else [],
            cached=bool(outputs) and not stage.fetches,
            resumes=stage.resumes,
            calls_service=work.calls_service,
            skipped_imports=list(stage.skipped_imports),
            threads=work.threads,
            cost=work.cost,
        )


def _first_slot(argument: str, artifact: Artifact) -> str:
    """Of an artifact in several formats, other stages read the first."""
    return next(slots_of({argument: artifact.patterns if artifact.endings else artifact.pattern}))[
        0
    ]


def _check_experiments(study: Study, taken: list[str]) -> None:
    for name in study.config.experiments:
        if name in taken or name.startswith(KEPT_PREFIXES):
            raise InputError(f"experiments.{name}: that name is taken; choose another")
    refuse_collisions("experiments", study.config.experiments, ["corpora"])


def _check_folder(key: str, folder: Path) -> None:
    """It need not exist yet."""
    for path in (folder, *folder.parents):
        if path.is_symlink() and not path.exists():
            raise InputError(f"{key}: {path} is a link that leads nowhere")
        if path.exists() and not path.is_dir():
            raise InputError(f"{key}: {path} is a file, and a folder is needed there")
