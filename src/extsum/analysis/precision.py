"""How wide an interval is, and how many documents and seeds would make it narrow enough."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np
import scipy  # it loads `scipy.special` on first use, which a command may be spared

from extsum.analysis.significance import (
    MIN_SEEDS,
    TOLERANCE,
    SeededScores,
    differences_by_document,
    has_variance,
    independent,
    nadeau_bengio,
    satterthwaite,
    variance_of_mean,
)

MIN_DOCUMENTS = 10  # with fewer, the t interval is not to be trusted
SPARE = 1.1  # on the width that would just decide a finding
GROWTH = 1.15  # from one tried size to the next
MOST_GROWTH = 20  # of documents alone or seeds alone, before both are asked for


def unseen_share(documents: float, level: float) -> float:
    """Wilson's (1927) upper bound on the share of a kind of document that a sample lacks."""
    z_squared = scipy.special.ndtri(level / 2) ** 2
    return z_squared / (documents + z_squared)


class Sizes(NamedTuple):
    documents: int
    seeds: int


class Precision(NamedTuple):
    """The parts of an estimate's variance, and the sizes that they come from."""

    documents: int
    seeds: int  # 0 if nothing is random
    level: float
    from_documents: float = math.nan
    # A value for each side whose seeds differ, as in `Variance`.
    from_seeds: tuple[float, ...] = ()
    from_residuals: tuple[float, ...] = ()
    folds: int = 0

    @staticmethod
    def of(sample: SeededScores, column: int, level: float) -> "Precision":
        scores = sample._replace(values=sample.values[..., [column]])
        return _precision(scores.values.mean(0), [scores], level)

    @staticmethod
    def of_difference(
        system: SeededScores, control: SeededScores, level: float, paired: bool
    ) -> "Precision":
        differences = differences_by_document(system, control)
        return _precision(differences, independent(system, control, paired), level)

    @property
    def freedom(self) -> float:
        """The degrees of freedom of its t interval."""
        seeded = np.array(self.from_seeds).reshape(-1, 1)
        seeds, from_documents = np.full_like(seeded, self.seeds), np.array([self.from_documents])
        return float(satterthwaite(from_documents, self.documents, seeded, seeds)[0])

    def stretched(self, half_width: float) -> "Precision":
        """Return the same parts on a scale on which its interval has this half width."""
        now = self.half_width(self.documents, self.seeds)
        factor = (half_width / now) ** 2 if now > TOLERANCE else 1
        return self._replace(
            from_documents=factor * self.from_documents,
            from_seeds=tuple(factor * part for part in self.from_seeds),
            from_residuals=tuple(factor * part for part in self.from_residuals),
        )

    def half_width(self, documents: int, seeds: int, extreme: float = 0) -> float:
        """Foretell it for other sizes. An unseen document could be `extreme` from the estimate."""
        shrinking = self.documents / documents
        residuals = np.array(self.from_residuals).reshape(-1, 1)
        luck = np.maximum(np.array(self.from_seeds).reshape(-1, 1) - residuals, 0)
        from_seeds = (luck + shrinking * residuals) * self.seeds / max(seeds, 1)
        # The factor for folds has counted the residuals again, and more seeds shrink those too.
        spared = (
            (nadeau_bengio(self.folds) - 1) * residuals.sum() * (1 - self.seeds / max(seeds, 1))
        )
        from_documents = np.array([shrinking * max(self.from_documents - spared, 0)])
        freedom = satterthwaite(from_documents, documents, from_seeds, np.full_like(luck, seeds))
        error = math.sqrt(from_documents[0] + from_seeds.sum())
        by_spread = float(-scipy.special.stdtrit(freedom[0], self.level / 2) * error)
        return max(by_spread, extreme * unseen_share(documents, self.level))


class Shortfall(NamedTuple):
    """An undecided estimate. If it stays, its interval must leave 0 or enter the margin."""

    precision: Precision
    estimate: float
    margin: float
    is_bounded: bool = False  # by 100, so that it must also allow for unseen documents
    remark: str = ""  # on how the documents are counted

    def ends_at(self, sizes: Sizes) -> bool:
        precision, size = self.precision, abs(self.estimate)
        if precision.from_seeds and sizes.seeds < MIN_SEEDS:
            return False
        if sizes.documents > precision.documents:
            widened = _doubt_of_spread(precision.documents) * precision.from_documents
            precision = precision._replace(from_documents=widened)
        leaves_zero = SPARE * precision.half_width(*sizes, size * self.is_bounded) < size
        width = precision.half_width(*sizes, (100 - size) * self.is_bounded)
        return leaves_zero or SPARE * width < self.margin - size

    def least_growth(self, most: float) -> float:
        """Return the factor on the documents that decides it, or 0 if `most` does not."""
        documents, seeds = self.precision[:2]
        tried = [*takewhile(lambda factor: factor < most, _factors()), most]
        return next((it for it in tried if self.ends_at(Sizes(int(it * documents), seeds))), 0)

    def sizes_that_decide(self) -> Sizes:
        """Prefer more seeds alone, then more documents alone, and then more of both."""
        now, has_seeds = Sizes(*self.precision[:2]), self.precision.from_seeds
        larger = (Sizes(*(rounded_up(factor * size) for size in now)) for factor in _factors())
        tried = larger
        if has_seeds and self.ends_at(now._replace(seeds=MOST_GROWTH * now.seeds)):
            tried = (now._replace(seeds=seeds) for seeds in count(now.seeds + 1))
        elif not has_seeds or self.ends_at(now._replace(documents=MOST_GROWTH * now.documents)):
            tried = (sizes._replace(seeds=now.seeds) for sizes in larger)
        return next(filter(self.ends_at, tried))

    def in_words(self) -> str:
        return f"{self._what_would_decide()} {self.remark}".strip()

    def _what_would_decide(self) -> str:
        now = Sizes(*self.precision[:2])
        if now.documents < MIN_DOCUMENTS:
            return f"A claim needs {MIN_DOCUMENTS} documents, and there are {now.documents}."
        if math.isnan(self.precision.from_documents):
            return f"An interval needs {MIN_SEEDS} seeds."
        documents, seeds = self.sizes_that_decide()
        there_are = f"there are {now.documents:,}"
        if documents == now.documents:
            return f"About {seeds:,} seeds would decide it; there are {now.seeds}."
        if seeds == now.seeds:
            return f"About {documents:,} documents would decide it; {there_are}."
        both = f"{documents:,} documents and {seeds:,} seeds"
        return f"About {both} would decide it; {there_are} and {now.seeds}."


def _doubt_of_spread(documents: int) -> float:
    """Few documents may understate their variance. This factor gives its upper 75% limit."""
    freedom = max(documents - 1, 1)
    return freedom / scipy.special.chdtri(freedom, 0.75)


def _factors() -> Iterator[float]:
    return (GROWTH**step for step in count(1))


def _precision(by_document: np.ndarray, samples: Sequence[SeededScores], level: float) -> Precision:
    seeds = min((len(sample.values) for sample in samples if sample.random), default=0)
    if not has_variance(by_document, samples):
        return Precision(len(by_document), seeds, level)
    parts = variance_of_mean(by_document, samples)
    varies = parts.seeds[:, 0] > 1
    return Precision(
        len(by_document),
        seeds,
        level,
        float(parts.from_documents[0]),
        tuple(parts.from_seeds[varies, 0].tolist()),
        tuple(parts.from_residuals[varies, 0].tolist()),
        max(sample.folds for sample in samples),
    )


def rounded_up(number: float) -> int:
    """To two digits."""
    unit = 10 ** max(len(str(int(number))) - 2, 0)
    return math.ceil(number / unit) * unit
