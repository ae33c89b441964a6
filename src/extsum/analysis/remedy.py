"""A piece of advice, as data: its words, its lines of config, and the work that they add."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import yaml

from extsum.config.defaults import Layer
from extsum.config.merging import merge


class Step(StrEnum):
    """Of the work on a corpus."""

    PREPARE = "prepare"
    TRAIN = "train"
    SCORE = "score"  # summarising a split, and scoring that
    PROBE = "probe"


class Redone(NamedTuple):
    """Some finished jobs, whose time is to be spent again. An empty name stands for any."""

    step: Step
    corpus: str
    times: float = 1  # how many such jobs run for each
    size: float = 1  # the factor on the work of one
    system: str = ""
    experiment: str = ""


@dataclass(frozen=True)
class Advice:
    text: str
    config: Layer = field(default_factory=dict)  # empty if no setting would help
    redone: tuple[Redone, ...] = ()

    @property
    def adds_documents(self) -> bool:
        """Then every system has more to summarise."""
        return any(not part.system for part in self.redone)

    @property
    def lines(self) -> str:
        if not self.config:
            return ""
        return yaml.safe_dump(self.config, default_flow_style=None, sort_keys=False, width=60)

    def saying(self, text: str) -> "Advice":
        return replace(self, text=text)

    def joined(self, other: "Advice", factor: float = 1) -> "Advice":
        """Follow both. The other multiplies this one's work by `factor`."""
        own = (part._replace(size=factor * part.size) for part in self.redone)
        return Advice(self.text, merge(self.config, other.config), (*own, *other.redone))
