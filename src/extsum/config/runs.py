"""A system on one corpus, with its settings resolved."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from extsum.config.corpus import Corpus
from extsum.config.systems import System
from extsum.evaluation.baselines import SEEDED
from extsum.metrics.protocols import PROTOCOLS, Objective


@dataclass(frozen=True)
class Labelling:
    """An oracle with its settings. Its name follows from them, so systems can share labels."""

    method: str
    objective: Objective
    words: int
    sentences: int
    window: int
    drop_stopwords: bool

    @property
    def name(self) -> str:
        aim = self.objective
        orders = "".join(map(str, range(aim.lowest, aim.highest + 1)))
        parts = [
            self.method,
            f"rouge{orders}{'f' if aim.f1 else 'r'}",
            self.drop_stopwords and "nostop",
            self.words and f"{self.words}words",
            self.words and not aim.words and "uncut",
            self.sentences and f"{self.sentences}sentences",
            self.window and f"first{self.window}",
        ]
        return "-".join(str(part) for part in parts if part)

    def settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "objective": self.objective._asdict(),
            "limits": {"words": self.words, "sentences": self.sentences, "window": self.window},
            "drop_stopwords": self.drop_stopwords,
        }


@dataclass(frozen=True)
class Run:
    corpus: str
    system: System
    settings: Corpus
    task: str  # such as "@full-3sentences" if an experiment has its own, else ""

    @property
    def name(self) -> str:
        """The folder of its predictions and scores."""
        return self.system.name + self.task

    @property
    def model_name(self) -> str:
        """The folder of its trained models."""
        return self.name

    @property
    def seeds(self) -> list[int]:
        """Sorted, so that their order reruns nothing. Empty if it is not random."""
        random = self.system.kind == "model" or self.system.method in SEEDED
        return sorted(self.settings.seeds) if random else []

    @cached_property
    def labelling(self) -> Labelling:
        oracle, budget = self.settings.oracle, self.settings.budget.plain()
        protocol = PROTOCOLS[self.settings.protocol_name]
        objective = protocol.label_objective(budget)
        if oracle.order:
            objective = objective._replace(lowest=oracle.order, highest=oracle.order)
        if oracle.measure:
            objective = objective._replace(f1=oracle.measure == "f1")
        window = min(filter(None, [oracle.window, self.settings.sentence_limit]), default=0)
        return Labelling(
            oracle.method,
            objective,
            budget.words,
            budget.sentences,
            window,
            protocol.drop_stopwords,
        )


def task_name(settings: Corpus) -> str:
    budget = settings.budget
    length = f"{budget.words}words" if budget.words else f"{budget.sentences}sentences"
    return f"@{settings.protocol_name}-{length}"
