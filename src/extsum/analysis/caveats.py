"""Doubts about how a comparison's models were trained."""

from collections.abc import Sequence

import polars as pl

from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.grouping import Group
from extsum.study.contrast import Topic

MIN_COVERAGE = 0.8
MIN_REMOVED = 0.01  # of the tokens
RISING = 0.1  # points of validation ROUGE-2, over the last quarter of the epochs


def doubts_about(group: Group, analyses: Analyses) -> str:
    sides = (side for pair in group.contrasts for side in (pair.control, pair.tested))
    unfinished = (
        undertrained(side.system.name, analyses.curves_of(side.recipe), side.seeds)
        for side in sides
        if side.recipe
    )
    found = missing_vectors(group, analyses), next(filter(None, unfinished), "")
    return " ".join(filter(None, found))


def undertrained(name: str, curves: pl.DataFrame, seeds: Sequence[int]) -> str:
    """A model that is still improving may not yet show what it would come to use."""
    if not len(curves):
        return ""
    fits = curves.filter(pl.col("seed").is_in(seeds))
    over_folds = fits.group_by("seed", "epoch").agg(pl.col("validation").mean()).sort("epoch")
    by_seed = over_folds.group_by("seed").agg("validation")["validation"].to_list()
    if 2 * (rising := sum(map(_is_rising, by_seed))) <= len(by_seed):
        return ""
    return (
        f"{name} is undertrained: in {rising} of {len(by_seed)} seeds it was still improving in "
        "its last epoch. Raise `training.epochs`."
    )


def _is_rising(validation: list[float]) -> bool:
    """A single epoch cannot show that training has levelled off."""
    earlier = validation[: 3 * len(validation) // 4]
    is_best_last = all(validation[-1] > score for score in validation[:-1])
    return is_best_last and (not earlier or validation[-1] - max(earlier) > RISING)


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
