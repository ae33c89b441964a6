"""The one place that decides whether two systems differ.

A rule is a function of a `Pair`, listed in `VOIDS`, `OBSTACLES` or `DOUBTS`. A fact that a caller
cannot know keeps its default, for which no rule fires.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extsum.analysis.difference import Difference, Interval, Outcome, Void, lengths_differ
from extsum.analysis.documents import ScoredSplit
from extsum.analysis.precision import MIN_DOCUMENTS, Precision
from extsum.analysis.settings import Criteria
from extsum.analysis.significance import (
    Estimate,
    SeededScores,
    approximate_randomisation,
    bonferroni,
    compare,
    differences_by_document,
)
from extsum.corpora.document_facts import HOLDS_REFERENCE, LEAKED
from extsum.metrics.interface import MetricColumn
from extsum.study.system import Kind

MOST_LEAKED = 0.05  # above this share, no claim about a trained model stands
TOO_FEW_SEEDS = {
    1: "Too few seeds: one cannot show how much retraining moves a score.",
    2: "Too few seeds: two seeds bound nothing.",
}


@dataclass(frozen=True)
class Side:
    """A system's scores on one metric, and what is known about the system."""

    name: str
    scores: SeededScores
    kind: Kind | None = None
    words: float = math.nan  # in a summary, on average
    scored_words: float = math.nan  # those that are left after the metric's cut
    unreadable: int = 0  # summaries that are empty, or that the metric can hardly read
    is_tuned_here: bool = False  # these documents chose its settings


@dataclass(frozen=True)
class Pair:
    tested: Side
    control: Side
    metric: MetricColumn
    documents: ScoredSplit
    criteria: Criteria
    comparisons: int = 1  # that share the level
    shares_models: bool = False  # seed by seed, so that each seed's luck cancels
    asks_reliance: bool = False  # the tested model lacks something that the control may rely on
    control_and_chance: tuple[SeededScores, SeededScores] | None = None  # if both sides are trained
    doubts: str = ""  # about how its models were trained

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.tested, self.control

    @property
    def level(self) -> float:
        return self.criteria.level / self.comparisons

    @cached_property
    def pooled(self) -> tuple[SeededScores, SeededScores]:
        pooled = self.documents.units.pooled
        return pooled(self.tested.scores), pooled(self.control.scores)

    @cached_property
    def estimate(self) -> Estimate:
        return compare(*self.pooled, self.level, self.shares_models)

    @cached_property
    def precision(self) -> Precision:
        return Precision.of_difference(*self.pooled, self.level, self.shares_models)

    def allowed_by(self, estimate: Estimate, documents: int) -> Outcome:
        gain = _interval(estimate).as_gain(self.metric)
        return gain.allows(documents, self.metric.margin(self.criteria.margin))


def judge(pairs: Sequence[Pair]) -> list[Difference]:
    """The pairs have the same documents and criteria, so one set of trials serves them all."""
    p_values = np.full(len(pairs), np.nan)
    if pairs and (trials := pairs[0].criteria.trials):
        means = [[side.scores.values.mean(0) for side in pair.sides] for pair in pairs]
        by_document = np.hstack([tested - control for tested, control in means])
        p_values = approximate_randomisation(pairs[0].documents.units.totals(by_document), trials)
    return list(map(_judged, pairs, p_values))


def _judged(pair: Pair, p_value: float) -> Difference:
    void = next(filter(None, (rule(pair) for rule in VOIDS)), None)
    obstacles, doubts = (_reasons(pair, rules) for rules in (OBSTACLES, DOUBTS))
    outcome = pair.allowed_by(pair.estimate, pair.precision.documents)
    if void:
        outcome = "void"
    elif obstacles or (doubts and outcome == "negligible"):
        outcome = "unknown"
    return Difference(
        pair.metric,
        _interval(pair.estimate),
        p_value=float(bonferroni(p_value, pair.comparisons)),
        p_value_seeds=float(bonferroni(pair.estimate.p[0], pair.comparisons)),
        comparisons=pair.comparisons,
        precision=pair.precision,
        is_identical=not differences_by_document(*pair.pooled).any(),
        void=void,
        obstacles=obstacles,
        doubts=doubts,
        outcome=outcome,
    )


def _interval(estimate: Estimate) -> Interval:
    return Interval(*(float(values[0]) for values in estimate[:3]))


def _reasons(pair: Pair, rules: Iterable[Callable[[Pair], str]]) -> str:
    return " ".join(filter(None, (rule(pair) for rule in rules)))


def tuned_on_these_documents(pair: Pair) -> Void | None:
    for side in reversed(pair.sides):
        if side.is_tuned_here:
            return Void(f"These documents chose the settings of {side.name}.", "Score `test`.")
    return None


def suspect_documents(pair: Pair) -> Void | None:
    documents, is_trained = pair.documents, any(side.kind == Kind.MODEL for side in pair.sides)
    leaked = (documents.suspects == LEAKED) & is_trained
    holding = documents.suspects == HOLDS_REFERENCE
    counts = {"were seen in training or validation": leaked, "contain their reference": holding}
    if not (found := [f"{rows.sum():,} {what}" for what, rows in counts.items() if rows.any()]):
        return None
    cause = f"Of the {len(leaked):,} documents, {' and '.join(found)}"
    if leaked.mean() > MOST_LEAKED:
        return Void(f"{cause}.", "Leave `drop_overlap` on.")
    sound = ~(leaked | holding)
    units, without = documents.part(documents.indices[sound]).units, "unknown"
    if len(units) >= MIN_DOCUMENTS:
        tested, control = (
            units.pooled(side.scores._replace(values=side.scores.values[:, sound]))
            for side in pair.sides
        )
        estimate = compare(tested, control, pair.level, pair.shares_models)
        without = pair.allowed_by(estimate, len(units))
    outcomes = {without, pair.allowed_by(pair.estimate, len(documents.units))}
    if len(outcomes) == 1 or outcomes == {"bounded", "unknown"}:
        return None
    return Void(f"{cause}, and the verdict changes without them.", "Leave them out with `exclude`.")


def won_by_length(pair: Pair) -> Void | None:
    """A side that is ahead in spite of its length has won all the same."""
    shorter, longer = sorted(pair.sides, key=lambda side: side.scored_words)
    has_oracle = Kind.ORACLE in (shorter.kind, longer.kind)
    if has_oracle or not lengths_differ(longer.scored_words, shorter.scored_words):
        return None
    lead = longer.scores.values.mean() - shorter.scores.values.mean()
    if pair.metric.name.endswith("_r") and lead > 0:
        gain = "a longer summary gets more recall"
    elif pair.metric.name.endswith("_p") and lead < 0:
        gain = "a shorter summary gets more precision"
    else:
        return None
    return Void(
        f"{longer.name} has {longer.scored_words:.0f} words and {shorter.name} "
        f"{shorter.scored_words:.0f}, and {gain}.",
        "Set a `budget` in words that both fill, or compare by F1 with `protocol: full`.",
    )


def too_few_documents(pair: Pair) -> str:
    count = len(pair.documents.units)
    reason = f"Too few documents: {count}, and a claim needs {MIN_DOCUMENTS}."
    return reason if count < MIN_DOCUMENTS else ""


def too_few_seeds(pair: Pair) -> str:
    return TOO_FEW_SEEDS.get(pair.precision.seeds, "") if np.isnan(pair.estimate.low[0]) else ""


def idle_control(pair: Pair) -> str:
    if not pair.control_and_chance or pair.precision.seeds == 1:  # then `too_few_seeds` says all
        return ""
    control, chance = map(pair.documents.units.pooled, pair.control_and_chance)
    if (lead := _interval(compare(control, chance, pair.criteria.level))).low > 0:
        return ""
    return (
        f"The control is not shown to beat random ({lead.estimate:+.2f}, {lead.bounds()}), so it "
        "may have learned nothing."
    )


def unlike_outside_system(pair: Pair) -> str:
    """An outside system chose its own length, and may have failed on some documents."""
    outside = [side for side in pair.sides if side.kind == Kind.OUTSIDE]
    notes = [
        f"{side.name} has {side.unreadable:,} summaries that are empty or unreadable."
        for side in outside
        if side.unreadable > min(pair.tested.unreadable, pair.control.unreadable)
    ]
    words = [side.words for side in pair.sides]
    if outside and lengths_differ(max(words), min(words)):
        notes.append(f"Their summaries differ in length: {words[0]:.0f} and {words[1]:.0f} words.")
    return " ".join(notes)


# The first of these that fires makes a difference void.
VOIDS = (tuned_on_these_documents, suspect_documents, won_by_length)
# Any of these leaves it undecided. A model that learned nothing relies on nothing.
OBSTACLES: tuple[Callable[[Pair], str], ...] = (
    too_few_documents,
    too_few_seeds,
    lambda pair: idle_control(pair) if pair.asks_reliance else "",
)
# With any of these, an effect stands, but no difference is called negligible.
DOUBTS: tuple[Callable[[Pair], str], ...] = (
    lambda pair: "" if pair.asks_reliance else idle_control(pair),
    unlike_outside_system,
    lambda pair: pair.doubts,
)
