"""Laying a system's, an experiment's and a corpus's settings together into an evaluation."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice

from extsum.config.corpus import Corpus
from extsum.config.defaults import Layer
from extsum.config.loading import corpus_layer, validate
from extsum.config.merging import merge
from extsum.config.schema import Config
from extsum.errors import InputError
from extsum.io.splits import TRAIN_AND_VALID
from extsum.metrics.protocols import PROTOCOLS, Budget
from extsum.nn.training.task import Task
from extsum.study.evaluation import Evaluation, Metrics, Selection
from extsum.study.family import TrainedFamily, families, trained_family
from extsum.study.fit import TUNING_SEEDS, Recipe
from extsum.study.labelling import Labelling
from extsum.study.system import System
from extsum.study.view import View, in_fold

FIRST_TUNING_SEED = 1_000_001


class Resolver:
    """Remembers what it has made by the names in its paths, as Snakemake asks by those."""

    def __init__(self, config: Config) -> None:
        self.config = config
        sources = (name for section in config.experiments.values() for name in section.train_on)
        self.corpora = {
            name: validate(Corpus, corpus_layer(config, name), ("corpora", name))
            for name in (*config.run.corpora, *sources)
        }
        self.evaluations: dict[tuple[str, str, str], Evaluation] = {}  # by corpus, name and split
        self.recipes: dict[tuple[str, str], Recipe] = {}  # by corpus and name
        self.recipe_settings: dict[tuple[str, str], Corpus] = {}
        self.grids: dict[tuple[str, str], tuple[Layer, ...]] = {}  # of the recipes that are sweeps
        self.labellings: dict[str, Labelling] = {}
        self._settings: dict[str, Corpus] = {}

    def settings(self, corpus: str, under: Layer, *over: Layer, is_tuned: bool = False) -> Corpus:
        if (asked := repr((corpus, is_tuned, under, *filter(None, over)))) not in self._settings:
            own = corpus_layer(self.config, corpus, is_tuned)
            self._settings[asked] = validate(Corpus, merge(under, own, *over))
        return self._settings[asked]

    def _settings_of(self, corpus: str, system: System, task: Layer, *over: Layer) -> Corpus:
        layers = system.defaults, task, system.settings, *over
        return self.settings(corpus, *layers, is_tuned=families()[system.family].is_tuned)

    def evaluation(self, corpus: str, system: System, split: str, task: Layer) -> Evaluation:
        settings = self._settings_of(corpus, system, task)
        budget, name = settings.budget.plain(), _task_name(settings)
        evaluation = Evaluation(
            system,
            View(corpus, split, system.variant.ablation),
            Selection(
                Budget(sentences=system.sentences) if system.sentences else budget,
                settings.trigram_blocking or system.variant.blocking,
            ),
            Metrics(
                PROTOCOLS[settings.protocol_name].rouge(budget, settings.language_code),
                settings.meteor.implementation,
                settings.protocol_name,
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
            plan = self._transferred if system.arm.corpus else self._recipe
            evaluation = replace(evaluation, recipe=plan(evaluation, settings, task))
        if evaluation.labelling:
            self.labellings[evaluation.labelling.name] = evaluation.labelling
        for part in (evaluation, *evaluation.folds):
            self.evaluations[corpus, part.name, split] = part
        return evaluation

    def _transferred(self, evaluation: Evaluation, settings: Corpus, task: Layer) -> Recipe:
        """Return the recipe that the system has on the corpus that it is trained on."""
        system = evaluation.system
        source, key = system.arm.corpus, trained_family(system.family).input_setting
        if key and getattr(settings, key) != getattr(self.corpora[source], key):
            raise InputError(
                f"train_on: {source} and {evaluation.view.corpus} have different `{key}`, so a "
                "model of one cannot read the other. Give them the same."
            )
        if self.corpora[source].split.folds:
            raise InputError(
                f"train_on: {source} is cross-validated, so it has no single training split. "
                "Define it once more without `split.folds`, and train on that."
            )
        there = replace(system, arm=replace(system.arm, corpus=""))
        recipe = self.evaluation(source, there, evaluation.view.split, task).recipe
        assert recipe
        return recipe

    def _recipe(self, evaluation: Evaluation, settings: Corpus, task: Layer) -> Recipe:
        system, corpus = evaluation.system, evaluation.view.corpus
        unblocked = system.without_blocking()
        name = replace(evaluation, system=unblocked).name
        if trained_family(system.family).fixed_task(settings):  # one model serves every experiment
            name = unblocked.name
        variant = system.variant
        view = View(corpus, TRAIN_AND_VALID, variant.ablation, variant.shuffled, system.arm.size)
        if not settings.split.folds:
            return self._swept(name, system, view, settings, task)
        # Each fold makes its own choice, as its test documents validate other folds.
        folds = tuple(
            self._swept(in_fold(name, n), system, replace(view, fold=n), settings, task)
            for n in range(1, settings.split.folds + 1)
        )
        self.recipe_settings[corpus, name] = self.recipe_settings[corpus, folds[0].name]
        return replace(folds[0], name=name, folds=folds)

    def _swept(
        self, name: str, system: System, view: View, settings: Corpus, task: Layer
    ) -> Recipe:
        if not system.arm.grid:
            return self._plain_recipe(name, system, view, task)
        corpus, family = view.corpus, trained_family(system.family)
        where, points = f"experiments.{system.arm.sweep}.sweep", []
        for number, point in enumerate(system.arm.grid, 1):
            tuned = family.tuned(system, point, where)
            try:
                points.append(
                    self._plain_recipe(f"{name}@{number}", tuned, view, task, is_trial=True)
                )
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
        if len(points) > 1 and all(point == points[0] for point in points):
            raise InputError(f"{where}: its values all give {system.name_without_arm} one model")
        # Seeds that chose a point would carry their luck into its test.
        unused = (seed for seed in count(FIRST_TUNING_SEED) if seed not in settings.seeds)
        seeds = tuple(islice(unused, min(len(settings.seeds), TUNING_SEEDS)))
        first = replace(points[0], name=name, is_trial=False)
        recipe = replace(first, points=tuple(points), tuning_seeds=seeds)
        self.recipe_settings[corpus, name] = settings
        self.grids[corpus, name] = system.arm.grid
        return self.recipes.setdefault((corpus, name), recipe)

    def _plain_recipe(
        self, name: str, system: System, view: View, task: Layer, is_trial: bool = False
    ) -> Recipe:
        corpus, family = view.corpus, trained_family(system.family)
        settings = self._settings_of(corpus, system, task)
        if fixed := family.fixed_task(settings):
            settings = self._settings_of(corpus, system, task, fixed)
        protocol, budget = PROTOCOLS[settings.protocol_name], settings.budget.plain()
        with _blaming_oracle(system, corpus):
            labelling = family.labelling(system, settings)
        self.labellings[labelling.name] = labelling
        trained_for = Task(
            budget,
            protocol.validation_objective(budget),
            protocol.drop_stopwords,
            settings.sentence_limit or 0,
            labelling.name,
            view.shuffled,
            view.size,
        )
        recipe = Recipe(name, family.name, view, labelling, trained_for, is_trial=is_trial)
        recipe = family.describe(recipe, system, settings, self.config)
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
