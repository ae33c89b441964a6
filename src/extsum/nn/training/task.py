"""What a fit is trained for, in any family."""

from dataclasses import asdict, dataclass

from extsum.metrics.protocols import Budget, Objective


@dataclass(frozen=True)
class Task:
    budget: Budget
    validation: Objective  # the score that chooses an epoch, or a sweep's point
    drop_stopwords: bool = False  # in that score
    sentence_limit: int = 0  # how many of a document's first sentences training sees; 0 is all
    labels: str = ""
    shuffled: bool = False
    train_size: int = 0  # 0 is all

    def stored(self) -> dict[str, object]:
        return asdict(self) | {"validation": self.validation._asdict()}
