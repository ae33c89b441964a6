"""A study's contrasts, grouped by the question that they answer. Each group gets a finding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from extsum.analysis.scores import ComparedScores
from extsum.analysis.significance import differences_by_document
from extsum.study import signals
from extsum.study.comparison import HUMAN
from extsum.study.contrast import ARM_TOPICS, PARTS, Contrast, Question, Topic
from extsum.study.system import Kind

SUBJECTS = {
    Question(Topic.ABLATION, "adjectives"): "adjectives and adverbs",
    Question(Topic.ABLATION, "function"): "function words",
    **{Question(Topic.SIGNAL, signal): name for signal, name in signals.SIGNAL_NAMES.items()},
}


@dataclass(frozen=True)
class Group:
    """Some contrasts of one comparison, which ask the same question."""

    question: Question
    scores: ComparedScores
    contrasts: Sequence[Contrast]
    in_table: int  # the comparisons that its table is corrected for
    choices: int = 1  # the pairs among which the scores chose this one

    def comparisons(self, findings: int) -> int:
        """The findings share the level, and its choices its share. Its table is never stricter."""
        return max(findings * self.choices, self.in_table)

    @property
    def topic(self) -> Topic:
        return self.question.topic

    @property
    def subject(self) -> str:
        """In the words of a finding."""
        return SUBJECTS.get(self.question, self.question.subject)

    @property
    def tested(self) -> tuple[str, ...]:
        return tuple(contrast.tested.system.name for contrast in self.contrasts)

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(contrast.control.system.name for contrast in self.contrasts)

    @property
    def asks_of_what_is_absent(self) -> bool:
        """Where no document has parts, say, hiding them changes no score, and is no finding."""
        if self.topic != Topic.SIGNAL or self.question.subject not in signals.NOT_IN_EVERY_CORPUS:
            return False
        pair = self.scores.pair(self.contrasts, self.scores.comparison.metric, self.in_table)
        return not differences_by_document(*pair.pooled).any()

    @property
    def conditions(self) -> tuple[str, ...]:
        comparison = self.scores.comparison
        return comparison.task, comparison.split, comparison.metric, self.scores.documents.subset


def groups_in(compared: Iterable[ComparedScores]) -> list[Group]:
    """Return each once, though several experiments may have it."""
    found: dict[object, Group] = {}
    for group in (group for scores in compared for group in _groups(scores)):
        if group.asks_of_what_is_absent:
            continue
        sides = () if group.topic in PARTS else (group.tested, group.controls)
        identity: object = (group.question, sides, group.conditions)
        if identity not in found or len(group.contrasts) > len(found[identity].contrasts):
            found[identity] = group
    # If a table has planned the very pair of the headline's test, its test needs no other.
    planned = {_pair(g): g for g in found.values() if g.topic == Topic.SYSTEM}
    for identity, group in found.items():
        if group.topic == Topic.BASELINE and (same := planned.get(_pair(group))):
            found[identity] = replace(same, question=group.question)
    # "A beats B" adds nothing to the headline's test, or to one that says what the two differ in.
    plain = (Topic.SYSTEM, Topic.BEST)
    said = {_sides(group) for group in found.values() if group.topic not in plain}
    kept = set()
    for identity, group in sorted(found.items(), key=lambda item: item[1].choices):
        if group.topic not in plain or _sides(group) not in said:
            kept.add(identity)
            said.add(_sides(group))
    return [group for identity, group in found.items() if identity in kept]


def _pair(group: Group) -> object:
    return group.tested, group.controls, group.conditions


def _sides(group: Group) -> object:
    return frozenset([group.tested, group.controls]), group.conditions


def _groups(scores: ComparedScores) -> Iterator[Group]:
    if (comparison := scores.comparison).target != HUMAN:
        return
    in_table = comparison.contrasts(scores.merit)
    if comparison.controls is not None:
        asked = _grouped(pair for pair in in_table if pair.tested.system.kind != Kind.ORACLE)
        for (question, _), contrasts in asked.items():
            yield Group(question, scores, contrasts, len(in_table))
    elif choices := comparison.best_contrasts(scores.merit):
        yield Group(choices[0].question, scores, choices[:1], len(in_table), len(choices))
    for topic in PARTS:
        by_part = defaultdict(list)
        for contrast in comparison.part_contrasts(topic):
            by_part[contrast.question].append(contrast)
        for question, contrasts in by_part.items():
            yield Group(question, scores, contrasts, len(in_table))


def _grouped(contrasts: Iterable[Contrast]) -> dict[tuple[Question, object], list[Contrast]]:
    """The answer to a question may depend on the kind of model, so two kinds are never averaged."""
    groups: dict[tuple[Question, object], list[Contrast]] = defaultdict(list)
    for contrast in contrasts:
        question, control = contrast.question, contrast.control.system
        if question.topic in PARTS:  # a part is judged over all its pairs, and not by this one
            question = Question(Topic.SYSTEM, contrast.tested.system.name)
        kind = (control.family, control.encoder, control.arm)
        # Each system has its own winner, size that is enough, and loss under transfer.
        groups[question, control if question.topic in ARM_TOPICS else kind].append(contrast)
    return groups
