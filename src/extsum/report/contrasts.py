"""The comparisons that a study's experiments allow, each measured with its interval."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from extsum.evaluation.significance import TOLERANCE, Sample, compare, independent
from extsum.report.evidence import Evidence, Trial
from extsum.report.layouts import NAMES

# The simplest choice of each part, which the others are held against.
PLAIN = {"encoder": "avg", "extractor": "rnn"}
CLASSES = {"adjectives": "adjectives and adverbs", "function": "function words"}


class Gap(NamedTuple):
    """System minus control. The bounds are NaN with one seed or one document."""

    mean: float
    low: float
    high: float
    documents: int
    seeds: int  # 0 if neither side is random
    identical: bool
    mostly_seeds: bool  # seeds add more to the error than documents do


@dataclass(frozen=True)
class Contrast:
    topic: str  # shuffle, ablation, learned, encoder, extractor, best or system
    subject: str  # the word class, part or system in question
    trial: Trial
    systems: tuple[str, ...]
    controls: tuple[str, ...]
    gap: Gap
    over_random: Gap | None  # of the controls, if both sides are trained


def subject(contrast: Contrast) -> str:
    names = {"ablation": CLASSES, "encoder": NAMES, "extractor": NAMES}.get(contrast.topic, {})
    return names.get(contrast.subject, contrast.subject)


def models_of(contrast: Contrast) -> str:
    first, count = contrast.controls[0], len(contrast.controls)
    return first if count == 1 else f"{first} and {count - 1} more"


def measure(system: Sample, control: Sample, level: float) -> Gap:
    estimate = compare(system, control, level)
    by_document = (system.values.mean(0) - control.values.mean(0))[:, 0]
    seeded = [side.values.mean((1, 2)) for side in independent(system, control) if side.random]
    from_seeds = sum(means.var(ddof=1) / len(means) for means in seeded if len(means) > 1)
    return Gap(
        float(estimate.mean[0]),
        float(estimate.low[0]),
        float(estimate.high[0]),
        documents=len(by_document),
        seeds=min(map(len, seeded), default=0),
        identical=bool(np.all(np.abs(by_document) < TOLERANCE)),
        mostly_seeds=bool(from_seeds > by_document.var() / len(by_document)),
    )


class Question(NamedTuple):
    topic: str
    subject: str
    encoder: str = ""  # the answer may depend on it, so two are never averaged


Pairs = dict[Question, list[tuple[str, str]]]  # each a system and its control


def contrasts(evidence: Evidence, corpus: str) -> list[Contrast]:
    found: dict[tuple[object, ...], Contrast] = {}
    for trial in evidence.trials_of(corpus):
        for question, one in _asked(evidence, trial):
            sides = () if one.topic in PLAIN else (one.systems, one.controls)
            identity = (question, sides, trial.task, trial.split, trial.metric)
            if identity not in found or len(one.systems) > len(found[identity].systems):
                found[identity] = one
    # "A beats B" adds nothing to a finding that says what the two differ in.
    said = {_sides(one) for one in found.values() if one.topic != "system"}
    kept = []
    for one in found.values():
        if one.topic != "system" or _sides(one) not in said:
            kept.append(one)
            said.add(_sides(one))
    return kept


def _sides(one: Contrast) -> tuple[object, ...]:
    return frozenset([one.systems, one.controls]), one.trial.task, one.trial.split, one.trial.metric


def _asked(evidence: Evidence, trial: Trial) -> Iterator[tuple[Question, Contrast]]:
    rows = evidence.rows(trial)
    if rows["target"][0] != "human":
        return
    names = [name for name in trial.systems if evidence.systems[name].kind != "oracle"]
    scores = dict(rows.select("system", "score").iter_rows())
    tested = _best(names, scores) if trial.controls is None else _controlled(evidence, trial, names)
    tabled = {frozenset(pair) for pair in rows.select("system", "control").iter_rows()}
    for pairs in (tested, *(_parts(evidence, names, part) for part in PLAIN)):
        for question, own in pairs.items():
            # As many as the table corrects for, so that the page gives one interval for a pair.
            as_table = pairs is tested or (len(own) == 1 and frozenset(own[0]) in tabled)
            comparisons = rows["control"].count() if as_table else len(pairs)
            yield question, _measured(evidence, trial, question, own, comparisons)


def _measured(
    evidence: Evidence,
    trial: Trial,
    question: Question,
    pairs: Sequence[tuple[str, str]],
    comparisons: int,
) -> Contrast:
    systems, controls = zip(*pairs, strict=True)
    control = evidence.sample(trial, controls)
    gap = measure(evidence.sample(trial, systems), control, evidence.level / comparisons)
    over_random = None
    trained = all(evidence.systems[name].kind == "model" for name in systems + controls)
    if trained and evidence.scores_of(trial, "random"):
        over_random = measure(control, evidence.sample(trial, ["random"]), evidence.level)
    return Contrast(question.topic, question.subject, trial, systems, controls, gap, over_random)


def _best(names: Sequence[str], scores: dict[str, float]) -> Pairs:
    """The best system against the best Lead, or else against the runner-up."""
    ranked = sorted(names, key=lambda name: -scores[name])
    leads = [name for name in ranked if re.fullmatch(r"lead(-\d+)?(\+blocking)?", name)]
    others = [name for name in ranked if name not in leads]
    pair = [others[0], leads[0]] if leads and others else ranked[:2]
    return {Question("best", pair[0]): [(pair[0], pair[1])]} if len(pair) == 2 else {}


def _controlled(evidence: Evidence, trial: Trial, names: Sequence[str]) -> Pairs:
    pairs: Pairs = defaultdict(list)
    for system in names:
        if control := (trial.controls or {}).get(system):
            question = Question(*_difference(system, control), evidence.systems[control].encoder)
            pairs[question].append((system, control))
    return pairs


def _difference(system: str, control: str) -> tuple[str, str]:
    """Only a pair that differs in one variant says anything about that variant."""
    (head, *own), (their_head, *theirs) = system.split("+"), control.split("+")
    added = set(own) - set(theirs)
    if head != their_head or len(added) != 1 or len(own) != len(theirs) + 1:
        return "system", system
    variant = added.pop()
    if variant.startswith("no-"):
        return "ablation", variant.removeprefix("no-")
    topics = {"shuffled": ("shuffle", "position"), "learned": ("learned", "embeddings")}
    return topics.get(variant, ("system", system))


def _parts(evidence: Evidence, names: Sequence[str], part: str) -> Pairs:
    pairs: Pairs = defaultdict(list)
    for name in names:
        system = evidence.systems[name]
        own = {"encoder": system.encoder, "extractor": system.extractor}
        control = "-".join((own | {part: PLAIN[part]}).values())
        if name == "-".join(own.values()) and name != control and control in names:
            pairs[Question(part, own[part])].append((name, control))
    return pairs
