"""Comparisons in plain sentences, which claim no more than their intervals allow."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from extsum.common.problems import OVERRULABLE
from extsum.report.caveats import missing_vectors, unlike_outside_system
from extsum.report.evidence import Evidence
from extsum.report.measuring import Gap, Measurement, measurements
from extsum.statistics.documents import MIN_DOCUMENTS
from extsum.study.contrast import Topic

Verdict = Literal["lower", "higher", "negligible", "identical", "unknown", "void"]

# The question, and its answer if the score is lower, higher, or the same within the margin.
CLAIMS = {
    Topic.SHUFFLE: (
        "position matters",
        "Position matters",
        "Shuffling helps",
        "Position does not matter",
    ),
    Topic.ABLATION: ("{} matter", "{} matter", "Removing {} helps", "{} do not matter"),
    Topic.LEARNED: (
        "learning the embeddings helps",
        "Learning the embeddings hurts",
        "Learning the embeddings helps",
        "Learning the embeddings does not matter",
    ),
    Topic.ENCODER: (
        "the {} encoder beats averaging",
        "Averaging beats the {} encoder",
        "The {} encoder beats averaging",
        "The {} encoder does about as well as averaging",
    ),
    Topic.EXTRACTOR: (
        "the {} extractor beats the RNN extractor",
        "The RNN extractor beats {}",
        "The {} extractor beats the RNN extractor",
        "The {} extractor does about as well as the RNN extractor",
    ),
    Topic.SYSTEM: (
        "{} beats {control}",
        "{control} beats {}",
        "{} beats {control}",
        "{} does about as well as {control}",
    ),
}
POSITION_OR_CONTENT = (Topic.SHUFFLE, Topic.ABLATION)
VARIANTS = (*POSITION_OR_CONTENT, Topic.LEARNED)
GROUPS = {
    "Can the corpus be learned without order, or without some words?": POSITION_OR_CONTENT,
    "Which system is best?": (Topic.BEST, Topic.SYSTEM),
    "Which parts of a model help?": (Topic.ENCODER, Topic.EXTRACTOR, Topic.LEARNED),
}


@dataclass(frozen=True)
class Finding:
    measured: Measurement
    verdict: Verdict
    question: str  # it follows "whether"
    claim: str
    detail: str


@dataclass(frozen=True)
class Answer:
    """All that the study says about one corpus."""

    corpus: str
    headline: str
    notes: list[str]
    findings: list[Finding]
    probed: list[dict[str, Any]] = field(default_factory=list)  # by experiment and system

    def groups(self) -> dict[str, list[Finding]]:
        groups = {
            title: [one for topic in topics for one in self.findings if one.measured.topic == topic]
            for title, topics in GROUPS.items()
        }
        return {title: found for title, found in groups.items() if found}

    def reach(self, margin: float) -> float:
        """How far from 0 an axis must go to hold every interval and the margin."""
        ends = [end for one in self.findings for end in one.measured.gap[:3]]
        return max([2 * margin, *(abs(end) for end in ends if not math.isnan(end))])


def listed(names: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def interval(gap: Gap) -> str:
    return "no interval" if math.isnan(gap.low) else f"{gap.low:+.2f} to {gap.high:+.2f}"


def judge(measured: Measurement, margin: float, caveat: str = "") -> tuple[Verdict, str]:
    """Return the verdict and its reason. `caveat` says why the comparison may mislead."""
    if measured.void:
        return "void", measured.void
    gap, chance = measured.gap, measured.over_random
    differs = gap.low > 0 or gap.high < 0
    inside = -margin < gap.low and gap.high < margin
    scarce = []
    if gap.documents < MIN_DOCUMENTS:
        scarce.append(f"Too few documents: {gap.documents}, and a claim needs {MIN_DOCUMENTS}.")
    if gap.seeds == 1:
        scarce.append("Too few seeds: one cannot show how much retraining moves a score.")
    doubts = [caveat] if caveat else []
    if chance and chance.low <= 0:
        doubts.append(
            f"The control does not beat random ({chance.mean:+.2f}, {interval(chance)}), so it "
            "may have learned nothing."
        )
    if gap.identical:
        return "identical", " ".join(doubts)
    if scarce:
        return "unknown", " ".join(scarce + doubts)
    # A model that learned nothing relies on nothing, though another can still beat it.
    idle = chance and chance.low <= 0 and measured.topic in POSITION_OR_CONTENT
    if differs and not inside and not idle:
        return "lower" if gap.mean < 0 else "higher", caveat
    if not differs and not inside:
        few = f"seeds ({gap.seeds})" if gap.mostly_seeds else f"documents ({gap.documents:,})"
        doubts.append(f"Too few {few} to tell this from 0 or to hold it within ±{margin:g}.")
    if doubts:
        return "unknown", " ".join(doubts)
    return "negligible", f"The whole interval lies within the margin of ±{margin:g}."


def _size(measured: Measurement) -> str:
    gap, comparison, count = measured.gap, measured.comparison, len(measured.tested)
    control = measured.controls[0] if count == 1 else f"{count} models"
    metric = measured.metric
    metric += f" under {comparison.task}" if comparison.task else ""
    change = {
        Topic.SHUFFLE: f"Training {control} on shuffled sentences",
        Topic.ABLATION: f"Hiding {measured.subject} from {control}",
        Topic.LEARNED: f"Learning the embeddings of {control}",
        Topic.ENCODER: f"Giving {control} this encoder",
        Topic.EXTRACTOR: f"Giving {control} this extractor",
    }.get(measured.topic)
    if change is None:
        best = (
            f", the best rival in {comparison.experiment}," if measured.topic == Topic.BEST else ""
        )
        change = f"Using {measured.tested[0]}{best} in place of {control}"
    if gap.identical:
        return f"{change} leaves {metric} the same on every document."
    mean = " on average" if count > 1 else ""
    return f"{change} changes {metric} by {gap.mean:+.2f} points{mean} ({interval(gap)})."


def _finding(measured: Measurement, margin: float, caveat: str, named: bool) -> Finding:
    """With `named`, the claim names its model, because another model has the same question."""
    verdict, reason = judge(measured, margin, caveat)
    question, lower, higher, negligible = CLAIMS.get(measured.topic, CLAIMS[Topic.SYSTEM])
    claims = {"lower": lower, "higher": higher, "negligible": negligible}
    template = claims.get(verdict, f"Cannot tell whether {question}")
    if verdict == "identical":
        template = "Nothing to compare"
    elif verdict == "void":
        template = f"Whether {question} is void on these documents"
    claim = template.format(measured.subject, control=measured.controls[0])
    if measured.topic == Topic.ABLATION:
        claim = claim[0].upper() + claim[1:]
    if named:
        claim += f" for {measured.models}"
    question = question.format(measured.subject, control=measured.controls[0])
    return Finding(measured, verdict, question, f"{claim}.", f"{_size(measured)} {reason}".strip())


def _subjects(probes: Sequence[Finding], verdict: Verdict) -> list[str]:
    """Return the subjects with this verdict, and for which models if not for all."""
    found = []
    for name in dict.fromkeys(one.measured.subject for one in probes):
        about = [one for one in probes if one.measured.subject == name]
        if models := [one.measured.models for one in about if one.verdict == verdict]:
            found.append(
                name if len(models) == len(about) else f"{name} (shown for {listed(models)})"
            )
    return found


def headline(findings: Sequence[Finding]) -> str:
    probes = [one for one in findings if one.measured.topic in POSITION_OR_CONTENT]
    if not probes:
        return "Position or content was not tested: run the experiment position."
    probes.sort(key=lambda one: one.measured.topic != Topic.SHUFFLE)
    if used := _subjects(probes, "lower"):
        return f"The models rely on {listed(used)}."
    if unused := _subjects(probes, "negligible"):
        return f"The models do as well without {listed(unused, 'or')}."
    if any(one.verdict == "void" for one in probes):
        return "Whether the models use position or content is void on these documents."
    return "This study cannot tell whether the models use position or content."


def answer(
    evidence: Evidence, corpus: str, accepted: Sequence[str] = (), baselines: Sequence[str] = ()
) -> Answer:
    """`accepted` are the checks that the corpus failed, and that its config overrules."""
    asked = measurements(evidence, corpus)
    variants = Counter((one.topic, one.subject) for one in asked if one.topic in VARIANTS)
    findings = [
        _finding(
            one,
            evidence.margin,
            unlike_outside_system(evidence, one) or missing_vectors(evidence, one),
            named=variants[one.topic, one.subject] > 1,
        )
        for one in asked
    ]
    tables = [evidence.rows(one) for one in evidence.comparisons_of(corpus)]
    rows = [row for table in tables for row in table.to_dicts()]
    splits = {"valid": "validation", "test": "test"}
    sizes = dict.fromkeys(f"{row['documents']:,} {splits[row['split']]}" for row in rows)
    seeds = max((row["seeds"] for row in rows), default=0)
    notes = (
        [f"Scored on {listed(list(sizes))} documents, with {seeds} seed{'s' * (seeds > 1)}."]
        if rows
        else []
    )
    notes += [f"The config overrules the check `{name}`: {OVERRULABLE[name]}." for name in accepted]
    if any(row.recipe for one in evidence.comparisons_of(corpus) for row in one.evaluations):
        if any(row["split"] == "valid" for row in rows):
            notes.append("Validation documents also chose the epoch, which flatters the models.")
        if rows[0]["preset"]:
            notes.append(
                f"The preset {rows[0]['preset']} trains small models briefly: full-sized ones may "
                "behave differently."
            )
    # The headline is about the first system that is no baseline, and rather about its position.
    probed = sorted(evidence.probed(corpus), key=lambda one: one["system"] in baselines)
    if not probed:
        return Answer(corpus, headline(findings), notes, findings)
    same = [one for one in probed if one["system"] == probed[0]["system"]]
    if any(one.measured.topic in POSITION_OR_CONTENT for one in findings):
        notes.insert(0, f"By retraining on edited text: {headline(findings)}")
    return Answer(corpus, " ".join(one["headline"] for one in same), notes, findings, probed)
