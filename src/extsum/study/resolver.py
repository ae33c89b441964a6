"""Laying a system's, an experiment's and a corpus's settings together into an evaluation."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

from extsum.common.errors import InputError
from extsum.common.splits import FITTING
from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.loading import corpus_layer, merge, validate
from extsum.config.schema import Config
from extsum.metrics.protocols import PROTOCOLS, Budget
from extsum.study.evaluation import Evaluation, Metrics, Selection
from extsum.study.family import TrainedFamily, families
from extsum.study.fit import Recipe
from extsum.study.labelling import Labelling
from extsum.study.sources import plain_path
from extsum.study.system import System
from extsum.study.view import View


class Resolver:
    """Remembers what it has made by the names in its paths, as Snakemake asks by those."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._layers = {name: corpus_layer(config, name) for name in config.run.corpora}
        self.corpora = {
            name: validate(Corpus, layer, ("corpora", name)) for name, layer in self._layers.items()
        }
        self.evaluations: dict[tuple[str, str, str], Evaluation] = {}  # by corpus, name and split
        self.recipes: dict[tuple[str, str], Recipe] = {}  # by corpus and name
        self.recipe_settings: dict[tuple[str, str], Corpus] = {}
        self.labellings: dict[str, Labelling] = {}
        self._settings: dict[str, Corpus] = {}

    def settings(self, corpus: str, under: Layer, *over: Layer) -> Corpus:
        if (asked := repr((corpus, under, *filter(None, over)))) not in self._settings:
            self._settings[asked] = validate(Corpus, merge(under, self._layers[corpus], *over))
        return self._settings[asked]

    def evaluation(self, corpus: str, system: System, split: str, task: Layer) -> Evaluation:
        settings = self.settings(corpus, system.defaults, task, system.settings)
        budget, name = settings.budget.plain(), _task_name(settings)
        evaluation = Evaluation(
            system,
            View(corpus, split, system.variant.ablation),
            Selection(
                Budget(sentences=system.sentences) if system.sentences else budget,
                settings.trigram_blocking or system.variant.blocking,
            ),
            Metrics(
                PROTOCOLS[settings.protocol_name].rouge(budget), settings.meteor.implementation
            ),
            seeds=tuple(sorted(settings.seeds)) if system.seeded else (),
            task="" if name == _task_name(self.corpora[corpus]) else name,
        )
        if known := self.evaluations.get((corpus, evaluation.name, split)):
            return known
        family = families()[system.family]
        with _blaming_oracle(system, corpus):
            evaluation = family.complete(evaluation, settings)
        if isinstance(family, TrainedFamily):
            recipe = self._recipe(family, evaluation, settings, task)
            evaluation = replace(evaluation, recipe=recipe)
        for owner in (evaluation, evaluation.recipe):
            if owner and owner.labelling:
                self.labellings[owner.labelling.name] = owner.labelling
        self.evaluations[corpus, evaluation.name, split] = evaluation
        return evaluation

    def _recipe(
        self, family: TrainedFamily, evaluation: Evaluation, settings: Corpus, task: Layer
    ) -> Recipe:
        system, corpus = evaluation.system, evaluation.view.corpus
        unblocked = system.without_blocking()
        name = replace(evaluation, system=unblocked).name
        if fixed := family.fixed_task(settings):  # then one model serves every experiment
            name = unblocked.name
            settings = self.settings(corpus, system.defaults, task, system.settings, fixed)
        protocol, budget = PROTOCOLS[settings.protocol_name], settings.budget.plain()
        view = View(corpus, FITTING, system.variant.ablation, system.variant.shuffled)
        with _blaming_oracle(system, corpus):
            labelling = family.labelling(settings)
        model = family.model(system, settings, self.config)
        model["ablated_tags"] = list(view.ablation.tags) if view.ablation else []
        described_task = {
            "budget": asdict(budget),
            "sentence_limit": settings.sentence_limit or 0,
            "labels": labelling.name,
            "validation": protocol.validation_objective(budget)._asdict(),
            "drop_stopwords": protocol.drop_stopwords,
            "shuffled": view.shuffled,
        }
        training, plugins = family.training(system, settings), family.plugins(system, self.config)
        recipe = Recipe(
            name, family.name, view, labelling, model, training, described_task, plugins
        )
        if loss := family.users_loss(system, settings, self.config):
            # Its name in the config must retrain nothing.
            training = training | {"loss": loss.name, "loss_options": loss.options}
            recipe = replace(recipe, training=training, loss_file=plain_path(loss.file))
        self.recipe_settings[corpus, name] = settings
        return self.recipes.setdefault((corpus, name), recipe)


@contextmanager
def _blaming_oracle(system: System, corpus: str) -> Iterator[None]:
    """Only an oracle's settings can clash with a budget."""
    try:
        yield
    except InputError as error:
        raise InputError(f"oracle, for {system.name} on {corpus}: {error}") from None


def _task_name(settings: Corpus) -> str:
    budget = settings.budget
    length = f"{budget.words}words" if budget.words else f"{budget.sentences}sentences"
    return f"{settings.protocol_name}-{length}"
