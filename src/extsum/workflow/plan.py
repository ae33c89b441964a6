"""The jobs that a study needs."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from extsum.common.errors import InputError
from extsum.common.nested import leaves, map_leaves
from extsum.common.splits import FITTING
from extsum.downloads.catalogue import DOWNLOADS
from extsum.study import artifacts
from extsum.study.artifacts import File
from extsum.study.catalogue import refuse_collisions
from extsum.study.checks import check
from extsum.study.sources import Source
from extsum.study.study import Study
from extsum.workflow.code import CodeRecord
from extsum.workflow.keys import key_of
from extsum.workflow.orders import Job
from extsum.workflow.stage import all_stages
from extsum.workflow.stages.analyses import analyses_of

# An experiment is a rule and a table. These are taken by others, or are kept for further stages.
OTHER_TARGETS = ("all", "exports", "corpora")
KEPT_PREFIXES = ("analyse_", "gather_", "fetch_")


class Plan:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.study = study = Study(values)
        self.root, self.stages = study.results, all_stages()
        _check_experiments(study, [*self.stages, *OTHER_TARGETS])
        if set(self.root) & set("{}"):
            raise InputError("results: Snakemake would read the braces in this path as a wildcard")
        _check_folder("results", Path(self.root))
        if study.config.cache:
            _check_folder("cache", Path(study.config.cache).expanduser())
        check(study)
        self.record = CodeRecord(Path(self.root, "state", "code.json"), study.config.freeze_code)
        self.planned: dict[str, Job] = {}  # the jobs that were asked for so far, by name
        self._makers = {
            artifact: stage for stage in self.stages.values() for artifact in stage.outputs.values()
        }
        self._needs: dict[str, list[File]] = {}

    def path(self, file: File) -> str:
        return f"{self.root}/{file.path}"

    def job(self, stage_name: str, wildcards: Mapping[str, str]) -> Job:
        name = self.stages[stage_name].job_name.format_map(wildcards)
        if name not in self.planned:
            self.planned[name] = self._plan(name, stage_name, wildcards)
        return self.planned[name]

    def jobs(self, files: Iterable[File]) -> list[Job]:
        """Return every job that these files need, each after those whose outputs it reads."""
        found: dict[str, Job] = {}

        def visit(file: File) -> None:
            job = self.job(self._makers[file.artifact].name, file.wildcards)
            if job.name not in found:
                for needed in self._needs[job.name]:
                    visit(needed)
                found[job.name] = job

        for file in files:
            visit(file)
        return list(found.values())

    def target(self, name: str) -> list[File]:
        """Return what `snakemake NAME` makes, for `all`, `exports` or an experiment."""
        study = self.study
        if name == "exports":
            return [
                artifacts.EXPORT.of_evaluation(evaluation, ending=ending)
                for evaluation in study.evaluations
                for ending in ("jsonl", "csv")
            ]
        experiments = [one.name for one in study.selected] if name == "all" else [name]
        files = [artifacts.TABLE.at(experiment=one) for one in experiments]
        files.append(artifacts.CORPORA_TABLE.at())
        if name == "all":
            others = (*analyses_of(study).values(), artifacts.REPORT, artifacts.PLOTS)
            files += [artifact.at() for artifact in others]
        return files

    def target_paths(self, name: str) -> list[str]:
        return [self.path(file) for file in self.target(name)]

    def constraints(self) -> dict[str, str]:
        """Return the values that each wildcard may take, as regular expressions."""

        def any_of(names: Iterable[str]) -> str:
            return "|".join(map(re.escape, names))

        ablations = list(self.study.catalogue.ablations)
        return {
            "corpus": any_of(self.study.corpora),
            "download": any_of(DOWNLOADS),
            "experiment": any_of(self.study.experiments),
            "variant": any_of([*ablations, "shuffled"]),
            "words": any_of([*ablations, "all"]),
            "split": "valid|test",
            "splits": f"{FITTING}|valid|test",
            "against": f"({artifacts.AGAINST}[^/]+)?",
            "ending": "jsonl|csv",
            **dict.fromkeys(["shard", "seed", "limit"], r"\d+"),
            **dict.fromkeys(["system", "labelling"], "[^/]+"),
        }

    def _plan(self, name: str, stage_name: str, wildcards: Mapping[str, str]) -> Job:
        stage, root = self.stages[stage_name], self.root
        work = stage.plan(self.study, **wildcards)
        downloads = sorted({s.download for s in leaves(work.sources, Source) if s.download})
        receipts = [artifacts.RECEIPT.at(download=download) for download in downloads]
        self._needs[name] = needs = [*leaves(work.inputs, File), *receipts]
        reads: dict[str, dict[str, None]] = {}
        for file in needs:
            reads.setdefault(f"{root}/{file.artifact.patterns[0]}", {})[self.path(file)] = None
        outputs: dict[str, str | list[str]] = {}
        for argument, artifact in stage.outputs.items():
            paths = [f"{root}/{pattern.format_map(wildcards)}" for pattern in artifact.patterns]
            outputs[argument] = paths if artifact.endings else paths[0]
        relative = map_leaves(work.inputs, File, lambda file: file.path)
        return Job(
            name,
            work.function or stage.function,
            key_of(stage, wildcards, work, relative, self.record),
            map_leaves(relative, str, lambda path: f"{root}/{path}"),
            outputs,
            dict(work.options),
            {pattern: list(paths) for pattern, paths in reads.items()},
            list(stage.skipped_imports),
            work.threads,
            *work.cost,
        )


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
