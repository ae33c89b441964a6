"""What would settle an undecided finding: lines of config, or the news that nothing would."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from extsum.analysis.answers import Finding
from extsum.analysis.growth import Growth, MoreDocuments
from extsum.analysis.precision import MIN_DOCUMENTS, MOST_GROWTH, Shortfall, Sizes
from extsum.analysis.remedy import Advice
from extsum.analysis.significance import MIN_SEEDS
from extsum.study.extent import Extent
from extsum.study.system import Kind

ADVISED_SEEDS = 5  # the paper's number, where the variance between seeds is still unknown
ADVISED_DOCUMENTS = 100  # likewise, where too few were scored to know theirs
MOST_GROWTH_OF_BOTH = 4  # of the seeds, if documents are added too
# A job that found its answers stored took no time, so nothing says how long new calls take.
CALLS = "A live system gets a call for each new text, and that may add to the time."
HOLDS = "would probably decide it, if the estimate holds."


class Adviser:
    def __init__(
        self, extents: Sequence[Extent], facts: Mapping[str, Path], notices: Mapping[str, Path]
    ) -> None:
        """The files are by corpus."""
        self._growths = {
            it.corpus: Growth(it, facts[it.corpus], notices[it.corpus]) for it in extents
        }

    def advised(self, findings: Sequence[Finding], corpus: str) -> list[Finding]:
        growth = self._growths[corpus]
        asks = any(row.system.kind == Kind.OUTSIDE for row in growth.extent.rows)

        def advised(finding: Finding) -> Finding:
            if (advice := self._advice(finding, growth)) and advice.adds_documents and asks:
                advice = advice.saying(f"{advice.text} {CALLS}")
            return replace(finding, advice=advice)

        return list(map(advised, findings))

    def _advice(self, finding: Finding, growth: Growth) -> Advice | None:
        if finding.verdict != "undecided":
            return None
        if finding.undertrained:
            return growth.more_epochs(finding.undertrained)
        if not (shortfall := finding.shortfall):
            return None
        experiment = finding.experiment if finding.is_of_probes else ""
        ways = growth.more_documents(finding, self._growths.values())
        precision = shortfall.precision
        if precision.documents < MIN_DOCUMENTS:
            return _enough_for_a_claim(precision.documents, ways)
        if math.isnan(precision.from_documents) or 0 < precision.seeds < MIN_SEEDS:
            text = f"{ADVISED_SEEDS} seeds would give it an interval."
            return growth.more_seeds(ADVISED_SEEDS, experiment).saying(text)
        found = _deciding(shortfall, ways, growth, experiment)
        return next(found, None) or _too_small(shortfall, ways)


def _enough_for_a_claim(documents: int, ways: list[MoreDocuments]) -> Advice:
    for way in ways:
        if way.most * documents >= MIN_DOCUMENTS:
            advice = way.advice(min(way.most, ADVISED_DOCUMENTS / max(documents, 1)))
            return advice.saying(f"{advice.text} would be enough for a claim.")
    return Advice(f"This corpus is too small: a claim needs {MIN_DOCUMENTS} documents to score.")


def _deciding(
    shortfall: Shortfall, ways: list[MoreDocuments], growth: Growth, experiment: str
) -> Iterator[Advice]:
    """The cheap ways come first: scoring more documents, then more seeds, and then retraining."""
    precision = shortfall.precision

    def fewest_seeds(factor: float, most: int) -> int:
        documents = int(factor * precision.documents)
        tried = range(precision.seeds + 1, most * precision.seeds + 1)
        return next((seeds for seeds in tried if shortfall.ends_at(Sizes(documents, seeds))), 0)

    def by_documents(retrains: bool) -> Iterator[Advice]:
        for way in (way for way in ways if way.retrains == retrains):
            if factor := shortfall.least_growth(way.most):
                yield (advice := way.advice(factor)).saying(f"{advice.text} {HOLDS}")

    yield from by_documents(retrains=False)
    if precision.from_seeds and (seeds := fewest_seeds(1, MOST_GROWTH)):
        text = f"{seeds} seeds in place of {precision.seeds} {HOLDS}"
        yield growth.more_seeds(seeds, experiment).saying(text)
    yield from by_documents(retrains=True)
    needed = shortfall.sizes_that_decide()
    for way in ways if precision.from_seeds else ():
        factor, seeds = needed.documents / precision.documents, needed.seeds
        if factor > way.most:
            factor, seeds = way.most, fewest_seeds(way.most, MOST_GROWTH_OF_BOTH)
        if seeds:
            advice = way.advice(factor)
            both = advice.joined(growth.more_seeds(seeds, experiment), seeds / precision.seeds)
            yield both.saying(f"{advice.text}, with {seeds} seeds, {HOLDS}")


def _too_small(shortfall: Shortfall, ways: list[MoreDocuments]) -> Advice:
    precision, needed = shortfall.precision, shortfall.sizes_that_decide()
    seeds = f", with {needed.seeds:,} seeds" * (needed.seeds > precision.seeds)
    text = (
        f"This corpus is too small to decide it: it has {precision.documents:,} scored documents, "
        f"and that takes about {needed.documents:,}{seeds}."
    )
    if way := max(ways, key=lambda way: way.most, default=None):
        worth = f"count as only {way.most * precision.documents:,.0f}"
        text += f" {way.advice(way.most).text} would {worth if way.discount > 1 else 'be too few'}."
    return Advice(text)
