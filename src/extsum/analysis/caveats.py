"""Doubts about how a comparison's models were trained."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import polars as pl

from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.grouping import Group
from extsum.study.contrast import Topic
from extsum.study.evaluation import Evaluation

MIN_COVERAGE = 0.8
MIN_REMOVED = 0.01  # of the tokens
RISING = 0.1  # points of validation ROUGE-2, over the last third of the epochs
LEVEL_EPOCHS = 5  # so many without a better score show that a model has levelled off


def doubts_about(group: Group, analyses: Analyses, improving: Mapping[str, str]) -> str:
    """`improving` is what `still_improving` has found of the group."""
    found = missing_vectors(group, analyses), next(iter(improving.values()), "")
    return " ".join(filter(None, found))


def still_improving(group: Group, analyses: Analyses) -> dict[str, str]:
    sides = (side for pair in group.contrasts for side in (pair.control, pair.tested))
    return undertrained_among(sides, analyses)


def undertrained_among(rows: Iterable[Evaluation], analyses: Analyses) -> dict[str, str]:
    """Return a sentence for each such system."""
    found = {
        row.system.name: undertrained(row.system.name, analyses.curves_of(row.recipe), row.seeds)
        for row in rows
        if row.recipe
    }
    return {name: sentence for name, sentence in found.items() if sentence}


def undertrained(name: str, curves: pl.DataFrame, seeds: Sequence[int]) -> str:
    """A model that is still improving may not yet show what it would come to use."""
    if not len(curves):
        return ""
    fits = curves.filter(pl.col("seed").is_in(seeds))
    # Each fold's training ends in its own time, so their curves are not averaged.
    by_fit = fits.sort("epoch").group_by("system", "seed").agg("validation")["validation"].to_list()
    if 2 * (rising := sum(map(_is_rising, by_fit))) <= len(by_fit):
        return ""
    counted = "seeds" if fits["system"].n_unique() == 1 else "trainings"
    return (
        f"{name} is undertrained: in {rising} of {len(by_fit)} {counted} it was still improving "
        "in its last epochs."
    )


def _is_rising(validation: list[float]) -> bool:
    """Scores jump from epoch to epoch, so a rising curve's best is often not its very last."""
    third = max(len(validation) // 3, 1)
    earlier, last = validation[:-third], validation[-third:]
    if not earlier:  # a single epoch cannot show that training has levelled off
        return True
    is_best_recent = max(last) > max(validation[:-LEVEL_EPOCHS], default=0)
    return (
        is_best_recent
        and max(last) - max(earlier) > RISING
        and fmean(last) > fmean(earlier[-third:])
    )


def missing_vectors(group: Group, analyses: Analyses) -> str:
    """An ablation or an encoder can do nothing with words that have no vector."""
    comparison = group.scores.comparison
    if not len(coverage := analyses.of("coverage", comparison.corpus, tag="all")):
        return ""
    frozen = comparison.has_vectors and all(
        pair.is_between_models
        and pair.control.system.reads_vectors
        and not pair.control.system.variant.learned
        for pair in group.contrasts
    )
    covered = coverage["with_vector"][0]
    if frozen and covered < MIN_COVERAGE:
        return f"The vectors cover only {covered:.0%} of the text."
    if group.topic != Topic.ABLATION:
        return ""
    for row in analyses.of(
        "ablated", comparison.corpus, ablation=group.question.subject
    ).to_dicts():
        if row["share"] < MIN_REMOVED:
            return f"Only {row['share']:.1%} of the tokens are {group.subject}."
        if frozen and (share := row["share_of_vectors"] * covered / row["share"]) < MIN_COVERAGE:
            return f"The vectors cover only {share:.0%} of the {group.subject}."
    return ""
