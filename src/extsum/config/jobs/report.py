"""The job that writes the report."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from extsum.config.experiments import Experiment
from extsum.config.jobs.corpora import as_in_the_paper
from extsum.config.jobs.job import Job, leading_metric
from extsum.config.jobs.models import ModelJobs
from extsum.config.jobs.tables import TableJobs
from extsum.config.layout import Layout
from extsum.config.runs import Run
from extsum.config.study import Study

SHOWN = {"format", "path", "download", "preset", "tokenized", "splitter", "budget"}
# Their defaults often do not apply, as the shares of a corpus that has its own splits.
SHOWN_IF_SET = {
    "filter",
    "sample",
    "split",
    "sentence_limit",
    "trigram_blocking",
    "oracle",
    "meteor",
}


class ReportJobs(ModelJobs, TableJobs):
    def __init__(self, study: Study, layout: Layout) -> None:
        super().__init__(study, layout)
        self._trials = [(e, c) for c in study.corpora for e in study.experiments_of(c)]
        # Resolved now, because a cluster job is asked for by its wildcards alone.
        self._chance = [
            (study.run(corpus, study.catalogue.find("random", "report"), own.task), own.split)
            for own, corpus in self._trials
            if _has_trained_control(own)
        ]

    def report(self) -> Job:
        study, layout = self.study, self.layout
        runs = list(study.selected_runs())
        scored = [
            (run, own.split)
            for own, corpus in self._trials
            for run in study.runs(own, corpus)
            if "human" in own.targets or run.system.kind == "outside"
        ]
        analyses = ["overlap", "positions", "label_positions", "skipped"]
        analyses += ["curves", "coverage", "ablated"] if self.models() else []
        analyses += ["oracle_histograms", "lengths"] if self.searches() else []
        tables = [*(own.name for own in study.selected), "corpora"]
        inputs = {
            "tables": [layout.table(name)[0] for name in tables],
            "analyses": [layout.analysis(name)[0] for name in analyses],
            "scores": [self.on_split(layout.scores, *pair) for pair in scored + self._chance],
            "predictions": [
                self.on_split(layout.predictions, run, split)
                for run, split in runs
                if run.system.kind != "outside"
            ],
            "splits": [path for run, split in runs for path in self.split(run.corpus, split)],
            "labels": [
                path for c in study.corpora for path in self.labels(study.find_run(c, "oracle"))
            ],
        }
        settings = {
            "corpora": [
                {"name": name, "vectors": self._has_vectors(name), "settings": self._shown(name)}
                for name in study.corpora
            ],
            "trials": [self._trial(*pair) for pair in self._trials],
            "systems": {run.system.name: _system(run) for run, _ in runs},
            "level": study.config.significance.level,
            "margin": study.config.report.margin,
        }
        return Job(
            "report",
            {name: list(dict.fromkeys(paths)) for name, paths in inputs.items()},
            settings,
            parts={"report templates": "extsum.report.templates"},
        )

    def _trial(self, experiment: Experiment, corpus: str) -> dict[str, Any]:
        run, *_ = runs = self.study.runs(experiment, corpus)
        return {
            "experiment": experiment.name,
            "corpus": corpus,
            "split": experiment.split,
            "task": run.task,
            "metric": leading_metric(experiment, run),
            "paper": as_in_the_paper(run.settings) if experiment.split == "test" else None,
            "controls": experiment.controls,
            "systems": [one.system.name for one in runs],
        }

    def _has_vectors(self, corpus: str) -> bool:
        return any(run.corpus == corpus and run.settings.vectors for run in self.models())

    def _shown(self, corpus: str) -> list[tuple[str, str]]:
        """Only settings that shaped a result, so that no other reruns the report."""
        own = self.study.corpora[corpus]
        values = {"experiments": [one.name for one in self.study.experiments_of(corpus)]}
        values |= own.model_dump(include=SHOWN)
        values |= own.model_dump(include=SHOWN_IF_SET, exclude_defaults=True)
        shown = [(name, _text(value)) for name, value in _leaves(values) if value is not None]
        shown.append(("protocol", own.protocol_name))
        users: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for run in self.models():
            for name, value in self._read_by(run) if run.corpus == corpus else ():
                users[name][_text(value)].append(run.model_name)
        for name, by_value in sorted(users.items()):
            usual, *others = sorted(by_value, key=lambda value: -len(by_value[value]))
            exceptions = [f"{value} for {', '.join(by_value[value])}" for value in others]
            shown.append((name, "; ".join([usual, *exceptions])))
        return shown

    def _read_by(self, run: Run) -> Iterator[tuple[str, Any]]:
        job = self.train(run.corpus, run.name, str(run.seeds[0]))
        read = {name.rpartition(".")[2] for name, _ in _leaves(job.settings)}
        sections = {"model", "training", *(["neusum"] if run.system.extractor == "neusum" else [])}
        words = "pretrained" if run.system.encoder == "pretrained" else "vectors"
        yield from (("seeds", run.seeds), (words, getattr(run.settings, words)))
        for name, value in _leaves(run.trained.model_dump(include=sections)):
            if name.rpartition(".")[2] in read:
                yield name, value


def _has_trained_control(experiment: Experiment) -> bool:
    """Such a control says nothing unless it beats `random`."""
    models = {one.name: one for one in experiment.systems if one.kind == "model"}
    paired = any({*pair} <= models.keys() for pair in (experiment.controls or {}).items())
    rivals = [one for one in models.values() if one.extractor != "neusum"]
    return "human" in experiment.targets and (paired or len(rivals) > 1)


def _system(run: Run) -> dict[str, Any]:
    system = run.system
    return {
        "kind": system.kind,
        "encoder": system.encoder,
        "extractor": system.extractor,
        "vectors": system.encoder not in ("", "pretrained") and not system.learned,
    }


def _leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return value if isinstance(value, str) else json.dumps(value)
