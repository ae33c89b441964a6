"""The one place that decides whether two systems differ.

A pair is judged on its sound documents. A rule is a function of a `Pair`, listed in `VOIDS`,
`OBSTACLES` or `DOUBTS`. A fact that a caller cannot know keeps its default, which fires no rule.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from extsum.analysis.difference import Difference, Interval, Void, lengths_differ
from extsum.analysis.documents import ScoredSplit
from extsum.analysis.precision import MIN_DOCUMENTS, Precision
from extsum.analysis.recovered import Measured, recovered
from extsum.analysis.settings import Criteria
from extsum.analysis.significance import (
    Estimate,
    SeededScores,
    approximate_randomisation,
    bonferroni,
    compare,
    differences_by_document,
)
from extsum.metrics.interface import MetricColumn
from extsum.study.system import Kind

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
    measured: Measured | None = None  # on the pair's documents, if its measure is no plain mean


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
    void: Void | None = None  # for a reason that only its measure has
    obstacle: str = ""  # likewise

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.tested, self.control

    @property
    def level(self) -> float:
        return self.criteria.level / self.comparisons

    @property
    def is_trained(self) -> bool:
        return any(side.kind == Kind.MODEL for side in self.sides)

    @cached_property
    def sound(self) -> "Pair":
        """The same, without the documents that would flatter a side."""
        if (rows := self.documents.sound(self.is_trained)).all():
            return self
        tested, control = (replace(s, scores=s.scores.of_documents(rows)) for s in self.sides)
        both = self.control_and_chance
        return replace(
            self,
            tested=tested,
            control=control,
            documents=self.documents.part(self.documents.indices[rows]),
            control_and_chance=both and (both[0].of_documents(rows), both[1].of_documents(rows)),
        )

    @cached_property
    def pooled(self) -> tuple[SeededScores, SeededScores]:
        pooled = self.documents.units.pooled
        return pooled(self.tested.scores), pooled(self.control.scores)

    @property
    def shares_luck(self) -> bool:
        """Two models that score alike with every seed are one, whatever their names."""
        tested, control = (side.values for side in self.pooled)
        return self.shares_models or (len(tested) > 1 and np.array_equal(tested, control))

    @cached_property
    def estimate(self) -> Estimate:
        paired = compare(*self.pooled, self.level, self.shares_luck)
        if (ours := self.tested.measured) and (theirs := self.control.measured):
            return recovered((ours, theirs), self.pooled, paired, self.precision)
        return paired

    @cached_property
    def precision(self) -> Precision:
        return Precision.of_difference(*self.pooled, self.level, self.shares_luck)


def judge(pairs: Sequence[Pair]) -> list[Difference]:
    """The pairs have the same documents and criteria."""
    return list(map(_judged, pairs, _randomised([pair.sound for pair in pairs])))


def _randomised(pairs: Sequence[Pair]) -> np.ndarray:
    """Return the p-values over documents. One set of trials serves all pairs that share those."""
    p_values, sharing = np.full(len(pairs), np.nan), defaultdict(list)
    for number, pair in enumerate(pairs):
        if pair.criteria.trials:
            sharing[pair.documents.indices.tobytes()].append(number)
    for numbers in sharing.values():
        means = [[side.scores.values.mean(0) for side in pairs[n].sides] for n in numbers]
        first = pairs[numbers[0]]
        totals = first.documents.units.totals(np.hstack([ours - theirs for ours, theirs in means]))
        p_values[numbers] = approximate_randomisation(totals, first.criteria.trials)
    return p_values


def _judged(whole: Pair, p_value: float) -> Difference:
    pair, metric = whole.sound, whole.metric
    void = next(filter(None, (rule(pair) for rule in VOIDS)), None)
    obstacles, doubts = (_reasons(pair, rules) for rules in (OBSTACLES, DOUBTS))
    span = metric.limits[1] - metric.limits[0] if metric.limits else math.inf
    interval = _interval(pair.estimate).within((-span, span))
    margin = metric.margin(pair.criteria.margin)
    outcome = interval.as_gain(metric).allows(pair.precision.documents, margin)
    if void:
        outcome = "void"
    elif obstacles or (doubts and outcome == "negligible"):
        outcome = "unknown"
    others = f"The difference rests on the other {len(pair.documents.indices):,}."
    return Difference(
        metric,
        interval,
        p_value=float(bonferroni(p_value, pair.comparisons)),
        p_value_seeds=float(bonferroni(pair.estimate.p[0], pair.comparisons)),
        comparisons=pair.comparisons,
        precision=pair.precision,
        is_identical=not differences_by_document(*pair.pooled).any(),
        left_out="" if pair is whole else f"{_suspects(whole)} {others}",
        void=void,
        obstacles=obstacles,
        doubts=doubts,
        outcome=outcome,
    )


def _suspects(pair: Pair) -> str:
    masks = pair.documents.suspect(pair.is_trained)
    found = " and ".join(f"{rows.sum():,} {what}" for what, rows in masks.items())
    return found and f"Of the {len(pair.documents.indices):,} documents, {found}."


def _interval(estimate: Estimate) -> Interval:
    return Interval(*(float(values[0]) for values in estimate[:3]))


def _reasons(pair: Pair, rules: Iterable[Callable[[Pair], str]]) -> str:
    return " ".join(filter(None, (rule(pair) for rule in rules)))


def tuned_on_these_documents(pair: Pair) -> Void | None:
    for side in reversed(pair.sides):
        if side.is_tuned_here:
            return Void(f"These documents chose the settings of {side.name}.", "Score `test`.")
    return None


def too_few_sound_documents(pair: Pair) -> Void | None:
    """A pair keeps its suspect documents only if it has hardly any others."""
    cause = _suspects(pair)
    return Void(cause, "Add other documents, and leave `drop_overlap` on.") if cause else None


def won_by_length(pair: Pair) -> Void | None:
    """A side that is ahead in spite of its length has won all the same."""
    shorter, longer = sorted(pair.sides, key=lambda side: side.scored_words)
    has_oracle = Kind.ORACLE in (shorter.kind, longer.kind)
    if has_oracle or not lengths_differ(longer.scored_words, shorter.scored_words):
        return None
    lead = longer.scores.values.mean() - shorter.scores.values.mean()
    if not lead * pair.metric.with_length > 0:
        return None
    way = "higher" if lead > 0 else "lower"
    return Void(
        f"{longer.name} has {longer.scored_words:.0f} words and {shorter.name} "
        f"{shorter.scored_words:.0f}, and a longer summary scores {way} here.",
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
    """An outside system chose its own length, and its file may have empty summaries."""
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
VOIDS: tuple[Callable[[Pair], Void | None], ...] = (
    lambda pair: pair.void,
    tuned_on_these_documents,
    too_few_sound_documents,
    won_by_length,
)
# Any of these leaves it undecided. A model that learned nothing relies on nothing.
OBSTACLES: tuple[Callable[[Pair], str], ...] = (
    too_few_documents,
    too_few_seeds,
    lambda pair: pair.obstacle,
    lambda pair: idle_control(pair) if pair.asks_reliance else "",
)
# With any of these, an effect stands, but no difference is called negligible.
DOUBTS: tuple[Callable[[Pair], str], ...] = (
    lambda pair: "" if pair.asks_reliance else idle_control(pair),
    unlike_outside_system,
    lambda pair: pair.doubts,
)
