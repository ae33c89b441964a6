"""A system on one corpus, with its settings resolved."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from extsum.common.errors import InputError
from extsum.config.corpus import Corpus
from extsum.config.systems import System
from extsum.evaluation.baselines import SEEDED
from extsum.metrics.protocols import PROTOCOLS
from extsum.oracles.options import choose_search, drops_stopwords
from extsum.oracles.search import Search


@dataclass(frozen=True)
class Labelling:
    """An oracle with its settings. Its name follows from them, so systems can share labels."""

    method: str
    search: Search
    drop_stopwords: bool
    gains: dict[str, Any] | None = None  # NeuSum's reward, to be computed along the picks
    only: str = ""  # the one split to label

    @property
    def name(self) -> str:
        search, aim = self.search, self.search.objective
        orders = "".join(map(str, range(aim.lowest, aim.highest + 1)))
        parts = [
            self.method,
            f"rouge{orders}{'f' if aim.f1 else 'r'}",
            self.drop_stopwords and "nostop",
            search.words and f"{search.words}words",
            search.words and not aim.words and "uncut",
            search.sentences and f"{search.sentences}sentences",
            search.window and f"first{search.window}",
            search.nodes and f"{search.nodes}nodes",
            self.gains and "gains-rouge{order}-{target}-{steps}steps-{limit}".format(**self.gains),
            self.only,
        ]
        return "-".join(str(part) for part in parts if part)

    def settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "objective": self.search.objective._asdict(),
            "limits": self.search.limits(),
            "drop_stopwords": self.drop_stopwords,
            "gains": self.gains,
            "only": self.only,
        }


@dataclass(frozen=True)
class Run:
    corpus: str
    system: System
    settings: Corpus
    task: str  # such as "@full-3sentences" if an experiment has its own, else ""
    trained: Corpus  # what it is labelled and trained under; only NeuSum's differ from `settings`

    @property
    def name(self) -> str:
        """The folder of its predictions and scores."""
        return self.system.name + self.task

    @property
    def model_name(self) -> str:
        """The folder of its trained models."""
        name = self.system.name.removesuffix("+blocking")
        return name if self.system.extractor == "neusum" else name + self.task

    @property
    def seeds(self) -> list[int]:
        """Sorted, so that their order reruns nothing. Empty if it is not random."""
        random = self.system.kind == "model" or self.system.method in SEEDED
        return sorted(self.settings.seeds) if random else []

    @cached_property
    def labelling(self) -> Labelling:
        own, protocol = self.trained, PROTOCOLS[self.trained.protocol_name]
        try:
            search = choose_search(
                protocol=protocol,
                budget=own.budget.plain(),
                sentence_limit=own.sentence_limit,
                **own.oracle.model_dump(),
            )
        except InputError as error:
            raise InputError(f"oracle, for {self.system.name} on {self.corpus}: {error}") from None
        gains = None
        if self.system.extractor == "neusum" and own.neusum.history == "oracle":
            gains = own.neusum.model_dump(include={"order", "target", "steps"})
            gains["limit"] = own.sentence_limit or 0
        return Labelling(
            own.oracle.method, search, drops_stopwords(own.oracle.method, protocol), gains
        )

    def labelling_on(self, split: str) -> Labelling:
        """The solver is too slow to spend on training documents that no model needs."""
        return (
            replace(self.labelling, only=split)
            if self.system.kind == "oracle"
            and self.labelling.method == "exact"
            and self.system.head != "oracle"
            else self.labelling
        )


def task_name(settings: Corpus) -> str:
    budget = settings.budget
    length = f"{budget.words}words" if budget.words else f"{budget.sentences}sentences"
    return f"@{settings.protocol_name}-{length}"
