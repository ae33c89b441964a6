"""What the rules' functions share."""

from dataclasses import dataclass, field
from typing import Any

from extsum.config.experiments import Experiment
from extsum.config.layout import Layout
from extsum.config.runs import Run
from extsum.config.sources import Source
from extsum.config.study import Study
from extsum.metrics.protocols import PROTOCOLS


@dataclass(frozen=True)
class Job:
    stage: str
    inputs: dict[str, str | list[str]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, Source | dict[str, Source]] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)  # its own reader or model: name → target
    libraries: tuple[str, ...] = ()

    def downloads(self) -> list[str]:
        groups = (s.values() if isinstance(s, dict) else [s] for s in self.sources.values())
        return sorted({source.download for group in groups for source in group if source.download})


def leading_metric(experiment: Experiment, run: Run) -> str:
    return experiment.leading or PROTOCOLS[run.settings.protocol_name].leading_metric


class Jobs:
    def __init__(self, study: Study, layout: Layout) -> None:
        self.study, self.layout = study, layout

    def shards(self, pattern: str, corpus: str, **wildcards: str) -> list[str]:
        count = self.study.corpora[corpus].shards
        return [pattern.format(corpus=corpus, shard=shard, **wildcards) for shard in range(count)]

    def sentences(self, corpus: str) -> list[str]:
        return self.shards(self.layout.sentences, corpus)

    def labels(self, run: Run, split: str = "") -> list[str]:
        return [
            self.layout.all_labels.format(corpus=run.corpus, labelling=run.labelling_on(split).name)
        ]

    def split(self, corpus: str, split: str) -> list[str]:
        return [self.layout.split.format(corpus=corpus, split=split)]

    def seeded(self, pattern: str, run: Run) -> list[str]:
        return [pattern.format(corpus=run.corpus, system=run.model_name, seed=s) for s in run.seeds]

    def on_split(self, pattern: str, run: Run, split: str, **wildcards: str) -> str:
        wildcards = {"against": ""} | wildcards
        return pattern.format(corpus=run.corpus, system=run.name, split=split, **wildcards)
