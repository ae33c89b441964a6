"""A checked config, resolved into corpora, experiments and runs."""

from collections.abc import Iterator, Mapping
from typing import Any

from extsum.common.errors import InputError, suggest
from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.experiments import Experiment, resolve_experiments
from extsum.config.loading import corpus_layer, merge, validate
from extsum.config.runs import Labelling, Run, task_name
from extsum.config.schema import Config
from extsum.config.systems import Catalogue, System


class Study:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.config = config = validate(Config, values)
        self.catalogue = Catalogue(config)
        self.experiments = resolve_experiments(config, self.catalogue)
        if not config.run.corpora:
            raise InputError("run.corpora: list the corpora to run")
        _check_names("run.corpora", config.run.corpora, config.corpora)
        _check_names("run.experiments", config.run.experiments or [], self.experiments)
        self._layers = {name: corpus_layer(config, name) for name in config.run.corpora}
        self.corpora = {
            name: validate(Corpus, layer, ("corpora", name)) for name, layer in self._layers.items()
        }
        for name, corpus in self.corpora.items():
            _check_names(f"corpora.{name}.experiments", corpus.experiments, self.experiments)

        # Any experiment can be a target, and a cluster job is asked for by its wildcards alone.
        self._runs: dict[tuple[str, str], Run] = {}
        self._asked: dict[tuple[str, str, str], Run] = {}
        self._labellings: dict[str, Labelling] = {}
        for corpus_name in self.corpora:
            for experiment in self.experiments.values():
                self.runs(experiment, corpus_name)
                self.extracts(experiment, corpus_name)
            for system in config.systems:
                self.find_run(corpus_name, system)

    def experiments_of(self, corpus: str) -> list[Experiment]:
        names = self.config.run.experiments or self.corpora[corpus].experiments
        return [self.experiments[name] for name in names]

    @property
    def selected(self) -> list[Experiment]:
        """The experiments that `all` makes."""
        found = {e.name: e for corpus in self.corpora for e in self.experiments_of(corpus)}
        return list(found.values())

    def corpora_of(self, experiment: Experiment) -> list[str]:
        """The corpora that list an experiment, or all of them if it is only named as a target."""
        listing = [name for name in self.corpora if experiment in self.experiments_of(name)]
        return listing or list(self.corpora)

    def runs(self, experiment: Experiment, corpus: str) -> list[Run]:
        """An outside system with no file for this corpus is left out."""
        present = (s for s in experiment.systems if s.summaries_of(corpus) is not None)
        return [self.run(corpus, system, experiment.task) for system in present]

    def extracts(self, experiment: Experiment, corpus: str) -> dict[str, Run | None]:
        """Return the oracle behind each target, and None for the human summary."""
        return {
            target: self.run(corpus, system, experiment.task) if system else None
            for target, system in experiment.targets.items()
        }

    def selected_runs(self) -> Iterator[tuple[Run, str]]:
        """Yield once each run that `all` scores, with the split."""
        seen = set()
        for corpus in self.corpora:
            for experiment in self.experiments_of(corpus):
                for run in self.runs(experiment, corpus):
                    if (identity := (corpus, run.name, experiment.split)) not in seen:
                        seen.add(identity)
                        yield run, experiment.split

    def run(self, corpus: str, system: System, task: Layer) -> Run:
        if (asked := (corpus, system.name, repr(task))) not in self._asked:
            self._asked[asked] = self._resolve(corpus, system, task)
        return self._asked[asked]

    def _resolve(self, corpus: str, system: System, task: Layer) -> Run:
        layer = merge(system.defaults, self._layers[corpus], task, system.layer)
        plain = layer == self._layers[corpus]
        settings = trained = self.corpora[corpus] if plain else validate(Corpus, layer)
        if system.extractor == "neusum":  # it has its own length, so one model serves every task
            own = {"protocol": "full", "budget": {"sentences": settings.neusum.steps}}
            trained = validate(Corpus, layer | own)
        own_task = task_name(settings) != task_name(self.corpora[corpus])
        run = Run(corpus, system, settings, task_name(settings) if own_task else "", trained)
        for labelling in (run.labelling, run.labelling_on("valid"), run.labelling_on("test")):
            self._labellings[labelling.name] = labelling
        if "blocking" in system.variants:  # its models are those of the system without it
            self.run(
                corpus, self.catalogue.find(system.name.removesuffix("+blocking"), "target"), task
            )
        return self._runs.setdefault((corpus, run.name), run)

    def find_run(self, corpus: str, name: str) -> Run:
        if (corpus, name) in self._runs:
            return self._runs[corpus, name]
        return self.run(corpus, self.catalogue.find(name, "target"), {})

    def find_labelling(self, name: str) -> Labelling:
        _check_names("labels", [name], self._labellings)
        return self._labellings[name]


def _check_names(key: str, names: list[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: {name!r} is not defined; {suggest(name, known)}")
