"""The settings of the stages that render. Planning imports this file."""

from dataclasses import dataclass
from typing import NamedTuple

Pairs = list[tuple[str, str]]
Values = list[tuple[str, list[str]]]  # of one setting, each with its systems, the usual one first


class TrainedRow(NamedTuple):
    """The columns that say how a row of a table was trained."""

    corpus: str
    label: str
    system: str
    train_corpus: str
    train_size: int | None


@dataclass(frozen=True)
class ShownCorpus:
    """What the report and the methods say of a corpus's settings and systems."""

    corpus: str
    settings: Pairs
    prepared: Pairs  # those of them that shape its text
    by_system: list[tuple[str, Values]]
    systems: Pairs  # each name or ending, with words that follow it as a subject
    particulars: Pairs  # likewise, what only the methods say
