"""The oracles as systems in a table."""

from collections.abc import Iterator
from dataclasses import replace

from extsum.config.corpus import Corpus
from extsum.config.schema import Config
from extsum.engine.work import Work
from extsum.oracles import NEWSROOM_SEARCHES, ORACLES
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.family import Family, labelling_of
from extsum.study.system import Kind, System

RANKER = "extsum.families.oracles.ranker:OracleRanker"


class Oracles(Family):
    """`oracle` is the corpus's own search, and has no `method`."""

    sections = ("oracle",)

    def systems(self, config: Config) -> Iterator[System]:
        yield System("oracle", self.name, Kind.ORACLE, title="Oracle")
        for method in ORACLES:
            yield self._search(method, NEWSROOM_SEARCHES.get(method, {}).get("sentences"))

    def about(self, system: System) -> str:
        return "searches for the sentences that best match the human summary, which it may read"

    def with_length(self, system: System, sentences: int) -> System | None:
        if not system.method:
            return None
        return replace(self._search(system.method, sentences), title=f"{system.title}-{sentences}")

    def complete(self, evaluation: Evaluation, settings: Corpus) -> Evaluation:
        system, limited = evaluation.system, labelling_of(settings)
        # The ceiling sees what the systems see, unless it stands beside a paper's.
        as_published = settings.paper_corpus or system.method in NEWSROOM_SEARCHES
        whole = settings if as_published else settings.model_copy(update={"sentence_limit": None})
        labelling = labelling_of(whole)
        # No model learns from these, and a solver is too slow to spend on documents in vain.
        is_own = system.built_in and not system.method
        if labelling != limited or (labelling.search.nodes and not is_own):
            labelling = replace(labelling, only_split=evaluation.view.split)
        return replace(evaluation, labelling=labelling)

    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        assert evaluation.labelling
        corpus, labelling = evaluation.view.corpus, evaluation.labelling.name
        return Work(
            inputs={"files": {"labels": artifacts.LABELS.at(corpus=corpus, labelling=labelling)}},
            settings={"classes": [RANKER], "seeds": [], "selector": {}},  # it takes every pick
            code=(RANKER,),
        )

    def _search(self, method: str, sentences: int | None) -> System:
        """It has the search's defaults, whatever the corpus's `oracle` is."""
        search = {"method": method, "sentences": sentences}
        search |= dict.fromkeys(["order", "measure", "window"])
        if method == "greedy-within":  # so that `exact` bounds it under any protocol
            search |= {"order": 1, "measure": "recall"}
        settings = {"oracle": search}
        return System(
            f"oracle-{method}", self.name, Kind.ORACLE, method, settings=settings, title=method
        )


FAMILY = Oracles
