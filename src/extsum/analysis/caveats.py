"""Why a comparison may not mean what it seems to."""

import polars as pl

from extsum.analysis.evidence import Evidence
from extsum.analysis.lengths import lengths_differ
from extsum.analysis.measuring import Measurement
from extsum.study.contrast import Topic
from extsum.study.system import Kind

MIN_COVERAGE = 0.8
MIN_REMOVED = 0.01  # of the tokens
RISING = 0.1  # points of validation ROUGE-2, over the last quarter of the epochs


def caveats(evidence: Evidence, measured: Measurement) -> str:
    found = (
        check(evidence, measured)
        for check in (idle_control, unlike_outside_system, missing_vectors, undertrained)
    )
    return " ".join(filter(None, found))


def idle_control(evidence: Evidence, measured: Measurement) -> str:
    chance = measured.over_random
    if not chance or not measured.control_may_be_idle or chance.seeds == 1:
        return ""
    return (
        f"The control is not shown to beat random ({chance.mean:+.2f}, {chance.shown()}), so it "
        "may have learned nothing."
    )


def undertrained(evidence: Evidence, measured: Measurement) -> str:
    """A model that is still improving may not yet show what it would come to use."""
    for side in (side for one in measured.contrasts for side in (one.control, one.tested)):
        if not side.recipe or not len(curves := evidence.curves(side.recipe)):
            continue
        fits = curves.filter(pl.col("seed").is_in(side.seeds))
        over_folds = fits.group_by("seed", "epoch").agg(pl.col("validation").mean()).sort("epoch")
        by_seed = over_folds.group_by("seed").agg("validation")["validation"].to_list()
        if 2 * (rising := sum(map(_is_rising, by_seed))) > len(by_seed):
            return (
                f"{side.system.name} is undertrained: in {rising} of {len(by_seed)} seeds it was "
                "still improving in its last epoch. Raise `training.epochs`."
            )
    return ""


def _is_rising(validation: list[float]) -> bool:
    """A single epoch cannot show that training has levelled off."""
    earlier = validation[: 3 * len(validation) // 4]
    is_best_last = all(validation[-1] > score for score in validation[:-1])
    return is_best_last and (not earlier or validation[-1] - max(earlier) > RISING)


def missing_vectors(evidence: Evidence, measured: Measurement) -> str:
    """An ablation or an encoder can do nothing with words that have no vector."""
    corpus = measured.comparison.corpus
    coverage = evidence.analysis("coverage", corpus)
    if not len(coverage):
        return ""
    controls = [contrast.control.system for contrast in measured.contrasts]
    frozen = measured.comparison.has_vectors and measured.over_random is not None
    frozen = frozen and all(one.reads_vectors and not one.variant.learned for one in controls)
    covered = coverage.filter(tag="all")["with_vector"][0]
    if frozen and covered < MIN_COVERAGE:
        return f"The vectors cover only {covered:.0%} of the text."
    if measured.topic != Topic.ABLATION:
        return ""
    ablated = evidence.analysis("ablated", corpus).filter(ablation=measured.question.subject)
    for row in ablated.to_dicts():
        if row["share"] < MIN_REMOVED:
            return f"Only {row['share']:.1%} of the tokens are {measured.subject}."
        of_class = row["share_of_vectors"] * covered / row["share"]
        if frozen and of_class < MIN_COVERAGE:
            return f"The vectors cover only {of_class:.0%} of the {measured.subject}."
    return ""


def unlike_outside_system(evidence: Evidence, measured: Measurement) -> str:
    """An outside system chose its own length, and may have failed on some documents."""
    rows = {row["system"]: row for row in evidence.rows(measured.comparison).to_dicts()}
    systems = [measured.contrasts[0].tested.system, measured.contrasts[0].control.system]
    pair = [rows[system.name] for system in systems]
    outside = [rows[system.name] for system in systems if system.kind == Kind.OUTSIDE]
    notes = [
        f"{row['system']} has {row['warnings']:,} summaries that are empty or unreadable."
        for row in outside
        if row["warnings"] > min(side["warnings"] for side in pair)
    ]
    words = [row["words"] for row in pair]
    if outside and lengths_differ(max(words), min(words)):
        notes.append(f"Their summaries differ in length: {words[0]:.0f} and {words[1]:.0f} words.")
    return " ".join(notes)
