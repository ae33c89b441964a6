"""How a fold appears in paths, and what a job needs to read one."""

from dataclasses import replace

from extsum.engine.work import Work
from extsum.study import artifacts
from extsum.study.view import FOLD


def split_in(splits: str) -> str:
    """`splits` is the wildcard that `View.splits` fills."""
    return splits.partition(FOLD)[0]


def fold_in(splits: str) -> int:
    return int(splits.partition(FOLD)[2] or 0)


def for_fold(work: Work, corpus: str, fold: int) -> Work:
    if not fold:
        return work
    inputs = {**work.inputs, "facts": artifacts.FACTS.at(corpus=corpus)}
    return replace(work, inputs=inputs, settings={**work.settings, "fold": fold})
