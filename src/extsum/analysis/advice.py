"""What would settle an undecided finding, and what that would cost."""

from itertools import count, islice

from extsum.analysis.difference import Difference
from extsum.analysis.precision import ENDLESS, Sizes
from extsum.study.comparison import Comparison

MOST_LISTED = 20  # seeds that are spelled out


def advice(difference: Difference, comparison: Comparison, margin: float) -> str:
    precision, estimate = difference.precision, difference.interval.estimate
    needed = precision.sizes_that_decide(estimate, margin)
    outcome = (
        f"would narrow the interval to ±{precision.half_width(*needed):.2f}, which decides it if "
        "the estimate holds."
    )
    if needed.documents == precision.documents:
        return f"Seeds limit it: {needed.seeds} {outcome} {more_seeds(comparison, needed.seeds)}"
    limit = "Documents limit it"
    if precision.from_seeds and precision.decides(
        Sizes(precision.documents, ENDLESS), estimate, margin
    ):
        limit = "Documents and seeds both limit it"
    elif precision.from_seeds:
        floor = precision.half_width(precision.documents, ENDLESS)
        limit += f": they alone leave ±{floor:.2f}, so no number of seeds would decide it"
    seeds = f" and {needed.seeds:,} seeds" if needed.seeds > precision.seeds else ""
    return (
        f"{limit}. About {needed.documents:,} documents (there are {precision.documents:,}){seeds} "
        f"{outcome} {more_documents(comparison)}"
    )


def more_documents(comparison: Comparison) -> str:
    if comparison.has_folds:
        return "Every document of the corpus, or of its `sample`, is tested already: add more."
    split = comparison.split
    setting = f"Add documents, or raise the corpus's `split.{split}` or `sample.{split}`."
    return setting + " With `split.folds`, every document is tested." * (split == "test")


def more_seeds(comparison: Comparison, seeds: int) -> str:
    """Return the setting, which keeps the seeds that are trained already, and its cost."""
    evaluations = comparison.evaluations
    kept = max((row.seeds for row in evaluations), key=len)
    added = list(islice((seed for seed in count(1) if seed not in kept), seeds - len(kept)))
    setting = f"Add {len(added)} to the list `seeds`"
    if seeds <= MOST_LISTED:
        setting = f"Set `seeds: {[*kept, *added]}`"
    recipes = {row.recipe for row in evaluations if row.recipe}
    before, after = (
        sum(recipe.trainings(number) for recipe in recipes) for number in (len(kept), seeds)
    )
    if not before:
        return f"{setting}."
    return (
        f"{setting}, which costs this table {after - before:,} more trainings, or "
        f"{after / before - 1:.1f} times those so far."
    )
