"""Why no claim may be made about a difference. Tables and findings both ask here."""

from collections.abc import Sequence

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.lengths import Side, why_no_win
from extsum.analysis.significance import SeededScores
from extsum.study.contrast import Contrast


def why_void(
    contrasts: Sequence[Contrast],
    metric: str,
    scores: tuple[SeededScores, SeededScores],
    sides: tuple[Side, Side],
    split: ScoredSplit,
    level: float,
    margin: float,
) -> str:
    """`scores` and `sides` are the tested systems' and the controls', as means over `contrasts`."""
    paired = all(one.shares_fits for one in contrasts)
    trained = any(one.is_trained for one in contrasts)
    has_oracle = any(one.has_oracle for one in contrasts)
    return (
        contrasts[0].why_unfair
        or split.why_void(scores, level, margin, paired=paired, trained=trained)
        or ("" if has_oracle else why_no_win(metric, sides))
    )
