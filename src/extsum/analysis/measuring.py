"""A study's contrasts, grouped by the question that they answer and measured with intervals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extsum.analysis.evidence import Evidence
from extsum.analysis.precision import Precision
from extsum.analysis.significance import SeededScores, compare, differences_by_document
from extsum.analysis.void import why_void
from extsum.study.comparison import HUMAN, Comparison
from extsum.study.contrast import Contrast, Question, Topic
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind

PARTS = (Topic.ENCODER, Topic.EXTRACTOR)
ARM_TOPICS = (Topic.SIZE, Topic.TRANSFER, Topic.SWEEP)
WORD_CLASSES = {"adjectives": "adjectives and adverbs", "function": "function words"}


class Gap(NamedTuple):
    """System minus control. The bounds are NaN if the seeds or documents are too few."""

    mean: float
    low: float
    high: float
    identical: bool
    precision: Precision

    @property
    def documents(self) -> int:
        """Rows with one text count once."""
        return self.precision.documents

    @property
    def seeds(self) -> int:
        return self.precision.seeds

    def shown(self) -> str:
        return "no interval" if math.isnan(self.low) else f"{self.low:+.2f} to {self.high:+.2f}"


@dataclass(frozen=True)
class Measurement:
    """The mean difference of some contrasts of one comparison, which ask the same question."""

    question: Question
    comparison: Comparison
    contrasts: Sequence[Contrast]
    gap: Gap
    over_random: Gap | None  # of the controls, if both sides are trained
    metric: str  # in words
    void: str  # why the data cannot carry a claim, if so
    subset: str = ""  # which documents it rests on, if not on all

    @property
    def gain(self) -> Gap:
        """The gap, turned so that above 0 is better."""
        gap = self.gap
        if self.comparison.column().better == "lower":
            return gap._replace(mean=-gap.mean, low=-gap.high, high=-gap.low)
        return gap

    @property
    def topic(self) -> Topic:
        return self.question.topic

    @property
    def subject(self) -> str:
        """In the words of a finding."""
        name = self.question.subject
        return WORD_CLASSES.get(name, name) if self.topic == Topic.ABLATION else name

    @property
    def tested(self) -> tuple[str, ...]:
        return tuple(one.tested.system.name for one in self.contrasts)

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(one.control.system.name for one in self.contrasts)

    @property
    def models(self) -> str:
        first, count = self.controls[0], len(self.controls)
        return first if count == 1 else f"{first} and {count - 1} more"

    @property
    def control_may_be_idle(self) -> bool:
        """The control is not shown to beat `random`, so it may have learned nothing."""
        return bool(self.over_random and not self.over_random.low > 0)

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.comparison.task, self.comparison.split, self.comparison.metric, self.subset


# The answer to a question may depend on the kind of model, so two kinds are never averaged.
Groups = dict[tuple[Question, object], list[Contrast]]


def measure(tested: SeededScores, control: SeededScores, level: float, paired: bool = False) -> Gap:
    estimate = compare(tested, control, level, paired)
    return Gap(
        float(estimate.mean[0]),
        float(estimate.low[0]),
        float(estimate.high[0]),
        identical=not differences_by_document(tested, control).any(),
        precision=Precision.of_difference(tested, control, level, paired),
    )


def measurements(evidence: Evidence, corpus: str) -> list[Measurement]:
    """Return each once, though several experiments may have it."""
    found: dict[object, Measurement] = {}
    for comparison in evidence.comparisons_of(corpus):
        for one in _measure_all(evidence, comparison):
            sides = () if one.topic in PARTS else (one.tested, one.controls)
            identity = (one.question, sides, one.conditions)
            if identity not in found or len(one.contrasts) > len(found[identity].contrasts):
                found[identity] = one
    # "A beats B" adds nothing to a finding that says what the two differ in.
    said = {_sides(one) for one in found.values() if one.topic != Topic.SYSTEM}
    kept = []
    for one in found.values():
        if one.topic != Topic.SYSTEM or _sides(one) not in said:
            kept.append(one)
            said.add(_sides(one))
    return kept


def _sides(one: Measurement) -> object:
    return frozenset([one.tested, one.controls]), one.conditions


def _measure_all(evidence: Evidence, comparison: Comparison) -> Iterator[Measurement]:
    if comparison.target != HUMAN:
        return
    scores = dict(evidence.rows(comparison).select("system", "score").iter_rows())

    def mean(evaluation: Evaluation) -> float:
        return comparison.column().sign * scores[evaluation.system.name]

    in_table = comparison.contrasts(mean)
    if comparison.controls is None:
        asked = _grouped(filter(None, [comparison.best_contrast(mean)]))
    else:
        asked = _grouped(one for one in in_table if one.tested.system.kind != Kind.ORACLE)
    for (question, _), contrasts in asked.items():
        yield _measured(evidence, comparison, question, contrasts, len(in_table))
    table_pairs = {_pair(one) for one in in_table}
    for topic in PARTS:
        by_part = defaultdict(list)
        for contrast in comparison.part_contrasts(topic):
            by_part[contrast.question].append(contrast)
        for question, contrasts in by_part.items():
            # A pair that the table tests gets its correction, so that it has only one interval.
            as_table = len(contrasts) == 1 and _pair(contrasts[0]) in table_pairs
            count = len(in_table) if as_table else len(by_part)
            yield _measured(evidence, comparison, question, contrasts, count)


def _pair(contrast: Contrast) -> frozenset[str]:
    return frozenset([contrast.tested.label, contrast.control.label])


def _grouped(contrasts: Iterable[Contrast]) -> Groups:
    groups: Groups = defaultdict(list)
    for contrast in contrasts:
        question, control = contrast.question, contrast.control.system
        if question.topic in PARTS:  # a part is judged over all its pairs, and not by this one
            question = Question(Topic.SYSTEM, contrast.tested.system.name)
        # Each system has its own winner, size that is enough, and loss under transfer.
        kind = (
            control
            if question.topic in ARM_TOPICS
            else (control.family, control.encoder, control.arm)
        )
        groups[question, kind].append(contrast)
    return groups


def _measured(
    evidence: Evidence,
    comparison: Comparison,
    question: Question,
    contrasts: Sequence[Contrast],
    comparisons: int,
) -> Measurement:
    tested = evidence.mean_scores([one.tested for one in contrasts], comparison)
    control = evidence.mean_scores([one.control for one in contrasts], comparison)
    paired = all(one.shares_fits for one in contrasts)
    split, level = evidence.split_of(comparison), evidence.level / comparisons
    pooled = split.units.pooled
    gap = measure(pooled(tested), pooled(control), level, paired)
    over_random = None
    both_trained = all(one.tested.recipe and one.control.recipe for one in contrasts)
    learned = comparison.shows_learning(comparison.metric)
    if both_trained and (chance := evidence.chance_scores(comparison, learned)):
        controls = evidence.mean_scores([one.control for one in contrasts], comparison, learned)
        over_random = measure(pooled(controls), pooled(chance), evidence.level)
    lengths = (
        evidence.side([one.tested for one in contrasts], comparison),
        evidence.side([one.control for one in contrasts], comparison),
    )
    void = why_void(
        contrasts, comparison.metric, (tested, control), lengths, split, level, evidence.margin
    )
    metric = evidence.metric_name(comparison)
    return Measurement(
        question, comparison, contrasts, gap, over_random, metric, void, split.subset
    )
