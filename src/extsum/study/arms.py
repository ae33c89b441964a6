"""An experiment's `train_on`, `train_sizes` and `sweep`: more rows for each trained system."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from extsum.config.defaults import Layer
from extsum.config.schema import Config, ExperimentSection
from extsum.errors import InputError, suggest
from extsum.study.system import Arm, Kind, System

MOST_POINTS = 100  # of a sweep's grid


@dataclass(frozen=True)
class Arms:
    corpora: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()
    sweep: str = ""  # the experiment's name, if it has a grid
    grid: tuple[Layer, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.corpora or self.sizes or self.sweep)

    @staticmethod
    def of(name: str, section: ExperimentSection, config: Config) -> "Arms":
        for corpus in section.train_on:
            if corpus not in config.corpora:
                raise InputError(
                    f"experiments.{name}.train_on: {corpus!r} is not defined; "
                    f"{suggest(corpus, config.corpora)}"
                )
        if (points := math.prod(map(len, section.sweep.values()))) > MOST_POINTS:
            raise InputError(
                f"experiments.{name}.sweep: it has {points:,} points; the limit is {MOST_POINTS}"
            )
        values = product(*section.sweep.values()) if section.sweep else ()
        grid = tuple(dict(zip(section.sweep, point, strict=True)) for point in values)
        sizes = tuple(sorted(section.train_sizes, reverse=True))
        return Arms(tuple(section.train_on), sizes, name if grid else "", grid)

    def on(self, corpus: str, can_train: bool) -> list[Arm]:
        """Return those for one scored corpus. The first is the plainest."""
        others = [name for name in self.corpora if name != corpus]
        corpora = others if others and not can_train else ["", *others]
        varied = [
            Arm(name, size, self.sweep, self.grid) for name in corpora for size in (0, *self.sizes)
        ]
        return list(dict.fromkeys([Arm(corpora[0]), *varied]))


def with_arms(
    systems: Sequence[System], controls: Mapping[str, str] | None, arms: Sequence[Arm]
) -> tuple[list[System], dict[str, str]]:
    """Return the rows and the name of each one's control.

    A system that has a control keeps it in every arm. Any other is tested against itself in the
    next plainer arm, and in the plainest against the first system.
    """
    by_name, plainest = {system.name: system for system in systems}, arms[0]
    rows, found = [], {}
    for system in systems:
        for arm in arms if system.kind == Kind.MODEL else [plainest]:
            rows.append(row := _in_arm(system, arm))
            if controls and system.name in controls:
                found[row.name] = _in_arm(by_name[controls[system.name]], arm).name
            elif arm != plainest:
                found[row.name] = _in_arm(system, _plainer(arm, plainest)).name
            elif controls is None and system is not systems[0]:
                found[row.name] = _in_arm(systems[0], plainest).name
    return rows, found


def _in_arm(system: System, arm: Arm) -> System:
    return replace(system, arm=arm) if system.kind == Kind.MODEL else system


def _plainer(arm: Arm, plainest: Arm) -> Arm:
    """It differs in one thing, so that the difference answers one question."""
    if arm.size:
        return replace(arm, size=0)
    return plainest if arm.corpus == plainest.corpus else replace(arm, corpus=plainest.corpus)
