"""How much of a corpus a study uses, and which settings could make it more."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from extsum.study.evaluation import Evaluation


@dataclass(frozen=True)
class ProbedExtent:
    rows: tuple[Evaluation, ...]
    documents: int | None  # the size of its sample, if it has one
    under: str  # the experiment whose settings and answers it has


@dataclass(frozen=True)
class Extent:
    corpus: str
    scored: tuple[Evaluation, ...] = ()  # on a whole split
    probed: Mapping[str, ProbedExtent] = field(default_factory=dict)  # by experiment
    splits: Mapping[str, str] = field(default_factory=dict)  # that each experiment scores
    sample: Mapping[str, int] = field(default_factory=dict)  # by split, or for `all`
    valid_share: float = 0  # under cross-validation
    can_fold: bool = False
    read_from_files: tuple[str, ...] = ()  # the systems whose summaries are
    preset: str | None = None

    @property
    def rows(self) -> list[Evaluation]:
        return [*self.scored, *(row for probed in self.probed.values() for row in probed.rows)]

    @property
    def yardsticks(self) -> set[str]:
        return {row.system.name for row in self.rows if row.system.is_yardstick}
