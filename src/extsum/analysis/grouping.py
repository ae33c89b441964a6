"""A study's contrasts, grouped by the question that they answer. Each group gets a finding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from extsum.analysis.scores import ComparedScores
from extsum.study.comparison import HUMAN
from extsum.study.contrast import ARM_TOPICS, PARTS, Contrast, Question, Topic
from extsum.study.system import Kind

WORD_CLASSES = {"adjectives": "adjectives and adverbs", "function": "function words"}


@dataclass(frozen=True)
class Group:
    """Some contrasts of one comparison, which ask the same question."""

    question: Question
    scores: ComparedScores
    contrasts: Sequence[Contrast]
    comparisons: int  # that its interval is corrected for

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
        return tuple(contrast.tested.system.name for contrast in self.contrasts)

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(contrast.control.system.name for contrast in self.contrasts)

    @property
    def conditions(self) -> tuple[str, ...]:
        comparison = self.scores.comparison
        return comparison.task, comparison.split, comparison.metric, self.scores.documents.subset


def groups_in(compared: Iterable[ComparedScores]) -> list[Group]:
    """Return each once, though several experiments may have it."""
    found: dict[object, Group] = {}
    for group in (group for scores in compared for group in _groups(scores)):
        sides = () if group.topic in PARTS else (group.tested, group.controls)
        identity = (group.question, sides, group.conditions)
        if identity not in found or len(group.contrasts) > len(found[identity].contrasts):
            found[identity] = group
    # "A beats B" adds nothing to a finding that says what the two differ in.
    said = {_sides(group) for group in found.values() if group.topic != Topic.SYSTEM}
    kept = []
    for group in found.values():
        if group.topic != Topic.SYSTEM or _sides(group) not in said:
            kept.append(group)
            said.add(_sides(group))
    return kept


def _sides(group: Group) -> object:
    return frozenset([group.tested, group.controls]), group.conditions


def _groups(scores: ComparedScores) -> Iterator[Group]:
    if (comparison := scores.comparison).target != HUMAN:
        return
    in_table = comparison.contrasts(scores.merit)
    if comparison.controls is None:
        asked = _grouped(filter(None, [comparison.best_contrast(scores.merit)]))
    else:
        asked = _grouped(pair for pair in in_table if pair.tested.system.kind != Kind.ORACLE)
    for (question, _), contrasts in asked.items():
        yield Group(question, scores, contrasts, len(in_table))
    table_pairs = set(map(_pair, in_table))
    for topic in PARTS:
        by_part = defaultdict(list)
        for contrast in comparison.part_contrasts(topic):
            by_part[contrast.question].append(contrast)
        for question, contrasts in by_part.items():
            # A pair that the table tests gets its correction, so that it has only one interval.
            as_table = len(contrasts) == 1 and _pair(contrasts[0]) in table_pairs
            yield Group(question, scores, contrasts, len(in_table if as_table else by_part))


def _pair(contrast: Contrast) -> frozenset[str]:
    return frozenset([contrast.tested.label, contrast.control.label])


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
