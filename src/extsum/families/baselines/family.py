"""The baselines, as a study plans them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from extsum.config.schema import Config
from extsum.engine.work import Work
from extsum.families.baselines import ABOUT, BASELINES, LIBRARIES, SEEDED
from extsum.study.evaluation import Evaluation
from extsum.study.family import Family, selection_settings
from extsum.study.system import Kind, System

PROBED = "extsum.families.systems:open_untrained"


class Baselines(Family):
    def systems(self, config: Config) -> Iterator[System]:
        for name in BASELINES:
            system = System(
                name, self.name, Kind.BASELINE, name, seeded=name in SEEDED, is_yardstick=True
            )
            yield replace(system, is_lead=True, title="Lead") if name == "lead" else system

    def about(self, system: System) -> str:
        return ABOUT[system.method]

    def with_length(self, system: System, sentences: int) -> System | None:
        if not system.is_lead:
            return None
        return replace(system, sentences=sentences, title=f"Lead-{sentences}")

    def prediction(self, evaluation: Evaluation, config: Config) -> Work:
        method = evaluation.system.method
        return Work(
            settings=selection_settings(evaluation) | {"classes": [BASELINES[method]]},
            code=(BASELINES[method],),
            libraries=LIBRARIES.get(method, ()),
        )

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        return replace(self.prediction(evaluation, config), function=PROBED)

    def named(self, system: Any, options: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        if not isinstance(system, str) or system not in BASELINES:
            return None
        seeds = [options["seed"]] if system in SEEDED else []
        selector = options.pop("selector", {"sentences": 3})
        settings = {"classes": [BASELINES[system]], "selector": selector, "seeds": seeds}
        return PROBED, settings | {"particulars": ABOUT[system]}


FAMILY = Baselines
