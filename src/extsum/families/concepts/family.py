"""The family `concepts`, as a study plans it."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, replace

from extsum.config.corpus import Corpus
from extsum.config.schema import Config
from extsum.engine.work import Cost, Work
from extsum.families.ranker_family import RankerFamily
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Recipe
from extsum.study.signals import NOT_IN_EVERY_CORPUS, POSITION, SIGNAL_NAMES, SIGNALS
from extsum.study.system import Kind, System
from extsum.wording import listed

XGBOOST = "xgboost" if sys.platform == "darwin" else "xgboost-cpu"  # as pyproject.toml has it
MINUTES_PER_MB = 0.1  # of the stored sentences that it trains on


class ConceptFamily(RankerFamily):
    sections = ()
    ranker = "extsum.families.concepts.ranker:ConceptRanker"
    libraries = ("numba", "numpy")
    reads_labels = False

    def systems(self, config: Config) -> Iterator[System]:
        yield (whole := System("concepts", self.name, Kind.MODEL, seeded=True))
        for signal in SIGNALS:
            yield replace(
                whole,
                base_name=f"concepts-no-{signal}",
                lacks=signal,
                is_yardstick=signal == POSITION,
            )

    def about(self, system: System) -> str:
        if system.lacks:
            signal = SIGNAL_NAMES.get(system.lacks, system.lacks)
            return f"is `concepts`, trained and used without {signal}"
        signals = [f"any {it}" if it in NOT_IN_EVERY_CORPUS else it for it in SIGNALS]
        return (
            f"predicts with boosted trees [@chen2016], from {listed(signals)}, which "
            "words and word pairs reach the reference, and picks the sentences that cover most of "
            "them [@gillick2009]"
        )

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        return ["learned from the references of whole documents, and from no oracle's labels"]

    def expectation(self, evaluation: Evaluation, config: Config) -> Work | None:
        if evaluation.folds or not evaluation.system.is_whole:
            return None
        first_seed = replace(evaluation, seeds=evaluation.seeds[:1])
        return replace(self.prediction(first_seed, config), function="")

    def describe(self, recipe: Recipe, system: System, settings: Corpus, config: Config) -> Recipe:
        """It learns from whole documents, so `sentence_limit` retrains nothing."""
        task = replace(recipe.task, sentence_limit=0, labels="")
        model = {
            "signals": _signals(system),
            "drop_stopwords": task.drop_stopwords,
            "budget": asdict(task.budget),
            "objective": task.validation._asdict(),
        }
        return replace(recipe, task=task, model=model)

    def cost(self, recipe: Recipe) -> Cost:
        return Cost(estimator="extsum.families.concepts.memory:job_mb", figures={"trains": 0})

    def training_job(self, recipe: Recipe, config: Config) -> Work:
        work = super().training_job(recipe, config)
        return replace(
            work,
            code=(*work.code, "extsum.families.concepts.training"),
            libraries=(*work.libraries, XGBOOST),
            cost=work.cost._replace(time_factor=MINUTES_PER_MB, figures={"trains": 1}),
        )


def _signals(system: System) -> list[str]:
    return [signal for signal in SIGNALS if signal != system.lacks]


FAMILY = ConceptFamily
