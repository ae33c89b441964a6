"""Comparisons in plain sentences, which claim no more than their intervals allow."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from extsum.analysis.advice import advice, more_seeds
from extsum.analysis.caveats import caveats
from extsum.analysis.documents import MIN_DOCUMENTS, at_most, direction
from extsum.analysis.evidence import Evidence
from extsum.analysis.measuring import ARM_TOPICS, Measurement, measurements
from extsum.probes import POSITION_PROBES
from extsum.report.tables.arms import spelled_out, winners
from extsum.report.wording import first_sentence
from extsum.study.contrast import POSITION_OR_CONTENT, Topic
from extsum.text.problems import OVERRULABLE
from extsum.wording import listed

# `bounded` and `unknown` are both undecided, but the first has an interval that can be trusted.
Verdict = Literal["lower", "higher", "negligible", "identical", "bounded", "unknown", "void"]
UNDECIDED = ("bounded", "unknown")
TOO_FEW_SEEDS = {
    1: "Too few seeds: one cannot show how much retraining moves a score.",
    2: "Too few seeds: two seeds bound nothing.",
}
ADVISED_SEEDS = 5  # the paper's number, where the variance between seeds is still unknown
UNTESTED = {Topic.SHUFFLE: "sentence order", Topic.ABLATION: "word classes"}

# The question, and its answer if the score is worse, better, or the same within the margin.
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
    Topic.SIZE: (
        "more than {} training documents help",
        "More than {} training documents help",
        "Training on only {} documents is better",
        "{} training documents are enough",
    ),
    Topic.TRANSFER: (
        "training on {} is as good as training here",
        "Training on {} is worse than training here",
        "Training on {} is better than training here",
        "Training on {} is as good as training here",
    ),
    Topic.SWEEP: (
        "the sweep finds better settings",
        "The sweep's winner is worse than the settings as given",
        "The sweep finds better settings",
        "The sweep finds nothing better",
    ),
    Topic.SYSTEM: (
        "{} beats {control}",
        "{control} beats {}",
        "{} beats {control}",
        "{} does about as well as {control}",
    ),
}
VARIANTS = (*POSITION_OR_CONTENT, Topic.LEARNED, *ARM_TOPICS)
GROUPS = {
    "Can the corpus be learned without order, or without some words?": POSITION_OR_CONTENT,
    "Which system is best?": (Topic.BEST, Topic.SYSTEM),
    "Which parts of a model help?": (Topic.ENCODER, Topic.EXTRACTOR, Topic.LEARNED),
    "What do tuning, more documents or another corpus change?": ARM_TOPICS,
}


@dataclass(frozen=True)
class Finding:
    measured: Measurement
    verdict: Verdict
    question: str  # it follows "whether"
    claim: str
    detail: str
    caveat: str  # why it may mislead, which the detail says too


@dataclass(frozen=True)
class Answer:
    """All that the study says about one corpus."""

    corpus: str
    headline: str
    notes: list[str]
    findings: list[Finding]
    probed: list[dict[str, Any]] = field(default_factory=list)  # by experiment and system

    @property
    def sentence(self) -> str:
        """A probed system's headline stays whole, as each part of it qualifies the verdict."""
        return self.probed[0]["headline"] if self.probed else first_sentence(self.headline)

    @property
    def untested(self) -> str:
        """Say which of position and content no experiment has asked about."""
        topics = {one.measured.topic for one in self.findings}
        probes = {probe for system in self.probed for probe in system["probes"]}
        asked = {
            "the order of the sentences": Topic.SHUFFLE in topics or probes & {*POSITION_PROBES},
            "classes of words, such as nouns": Topic.ABLATION in topics
            or any(probe.startswith("no-") for probe in probes),
        }
        missing = [what for what, was_asked in asked.items() if not was_asked]
        return f"Not tested: {' and '.join(missing)}." if missing else ""

    def groups(self, decided: bool) -> dict[str, list[Finding]]:
        """A void finding stands among the decided ones, so that nobody overlooks it."""
        shown = [one for one in self.findings if (one.verdict not in UNDECIDED) == decided]
        groups = {
            title: [one for topic in topics for one in shown if one.measured.topic == topic]
            for title, topics in GROUPS.items()
        }
        return {title: found for title, found in groups.items() if found}

    def reach(self, margin: float) -> float:
        """How far from 0 an axis must go to hold every interval and the margin."""
        ends = [end for one in self.findings for end in one.measured.gap[:3]]
        return max([2 * margin, *(abs(end) for end in ends if not math.isnan(end))])


def judge(measured: Measurement, margin: float, caveat: str = "") -> tuple[Verdict, str]:
    """Return the verdict and its reason. `caveat` says why the comparison may mislead."""
    if measured.void:
        return "void", measured.void
    if (gap := measured.gain).identical:
        return "identical", caveat
    if scarce := _too_few(measured):
        return "unknown", f"{scarce} {caveat}"
    # A model that learned nothing relies on nothing, though another can still beat it.
    if measured.control_may_be_idle and measured.topic in POSITION_OR_CONTENT:
        return "unknown", caveat
    found = direction(gap.low, gap.high, gap.documents, margin)
    if found == "unknown":
        return "bounded", f"{caveat} {advice(measured, margin)}".strip()
    if found != "negligible":
        return found, caveat
    if caveat:
        return "unknown", caveat
    return "negligible", f"The whole interval lies within the margin of ±{margin:g}."


def _too_few(measured: Measurement) -> str:
    gap, reasons = measured.gap, []
    if gap.documents < MIN_DOCUMENTS:
        reasons.append(f"Too few documents: {gap.documents}, and a claim needs {MIN_DOCUMENTS}.")
    if gap.seeds in TOO_FEW_SEEDS and math.isnan(gap.low):
        reasons += [TOO_FEW_SEEDS[gap.seeds], more_seeds(measured, ADVISED_SEEDS)]
    return " ".join(reasons)


def _change(measured: Measurement) -> str:
    count = len(measured.tested)
    control = measured.controls[0] if count == 1 else f"{count} models"
    best = f", the best rival in {measured.comparison.experiment},"
    return {
        Topic.SHUFFLE: f"Training {control} on shuffled sentences",
        Topic.ABLATION: f"Hiding {measured.subject} from {control}",
        Topic.LEARNED: f"Learning the embeddings of {control}",
        Topic.ENCODER: f"Giving {control} the {measured.subject} encoder",
        Topic.EXTRACTOR: f"Giving {control} the {measured.subject} extractor",
        Topic.SIZE: f"Training {control} on only {measured.subject} documents",
        Topic.TRANSFER: f"Training {control} on {measured.subject}",
        Topic.SWEEP: f"Giving {control} the sweep's settings",
        Topic.SYSTEM: f"Using {measured.tested[0]} in place of {control}",
        Topic.BEST: f"Using {measured.tested[0]}{best} in place of {control}",
    }[measured.topic]


def _size(measured: Measurement, change: str) -> str:
    gap, task = measured.gap, measured.comparison.task
    metric = measured.metric + (f" under {task}" if task else "")
    if gap.identical:
        return f"{change} leaves {metric} the same on every document."
    mean = " on average" if len(measured.tested) > 1 else ""
    return f"{change} changes {metric} by {gap.mean:+.2f} points{mean} ({gap.shown()})."


def _bound(measured: Measurement) -> str:
    """Taking something away is asked for its cost, and adding something for its gain."""
    gap = measured.gain
    is_loss = gap.mean < 0 and measured.topic in (Topic.SYSTEM, Topic.BEST)
    if is_loss or measured.topic in (*POSITION_OR_CONTENT, Topic.SIZE, Topic.TRANSFER):
        return f"costs {at_most(-gap.low)} points"
    return f"gains {at_most(gap.high)} points"


def _chosen(evidence: Evidence, measured: Measurement) -> str:
    if measured.topic != Topic.SWEEP:
        return ""
    choices = evidence.choices(measured.comparison.experiment, measured.comparison.corpus)
    chosen = [spelled_out(settings) for settings in winners(choices[measured.tested[0]])]
    return f" The sweep chose {'; or in other folds '.join(chosen)}."


def _finding(evidence: Evidence, measured: Measurement, named: bool) -> Finding:
    """With `named`, the claim names its model, because another model has the same question."""
    caveat = caveats(evidence, measured)
    verdict, reason = judge(measured, evidence.margin, caveat)
    templates = CLAIMS.get(measured.topic, CLAIMS[Topic.SYSTEM])
    question, lower, higher, negligible = (
        one.format(measured.subject, control=measured.controls[0]) for one in templates
    )
    change = _change(measured)
    remarks = f"{_chosen(evidence, measured)} {measured.subset}".rstrip()
    if verdict == "bounded":
        detail = f"{_size(measured, 'It')}{remarks} Whether {question} is undecided. {reason}"
        return Finding(measured, verdict, question, f"{change} {_bound(measured)}.", detail, caveat)
    claim = {
        "lower": lower,
        "higher": higher,
        "negligible": negligible,
        "identical": "The sweep changes nothing"
        if measured.topic == Topic.SWEEP
        else "Nothing to compare",
        "unknown": f"Cannot tell whether {question}",
        "void": f"Whether {question} is void here",
    }[verdict]
    if measured.topic == Topic.ABLATION:
        claim = claim[0].upper() + claim[1:]
    if named:
        claim += f" for {measured.models}"
    detail = f"{_size(measured, change)}{remarks} {reason}".strip()
    return Finding(measured, verdict, question, f"{claim}.", detail, caveat)


def headline(findings: Sequence[Finding]) -> str:
    """Say what training without order or without some words costs each model."""
    asked = [one for one in findings if one.measured.topic in POSITION_OR_CONTENT]
    if not asked:
        return "Position or content was not tested: run the experiment position."
    by_model: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for one in sorted(asked, key=lambda one: (one.verdict != "lower", one.measured.gain.mean)):
        measured, gap = one.measured, one.measured.gain
        is_bound = one.verdict in ("higher", "negligible", "bounded") and not one.caveat
        if one.verdict == "lower" or is_bound:
            without = "sentence order" if measured.topic == Topic.SHUFFLE else measured.subject
            cost = f"{-gap.mean:.1f}" if one.verdict == "lower" else at_most(-gap.low)
            by_model[measured.models, measured.metric].append((without, cost))
    if not by_model and any(one.verdict == "void" for one in asked):
        return "Whether the models use position or content is void here."
    if not by_model:
        return "This study cannot tell whether the models use position or content."
    sentences = [
        f"Training {models} without {first[0]} costs {first[1]} points of {metric}"
        + "".join(f"; without {without}, {cost}" for without, cost in others)
        for (models, metric), (first, *others) in by_model.items()
    ]
    topics = {one.measured.topic for one in asked}
    untested = [what for topic, what in UNTESTED.items() if topic not in topics]
    return f"{'. '.join(sentences)}. Not tested: {' and '.join([*untested, 'other models'])}."


def answer(
    evidence: Evidence, corpus: str, accepted: Sequence[str] = (), baselines: Sequence[str] = ()
) -> Answer:
    """`accepted` are the checks that the corpus failed, and that its config overrules."""
    asked = measurements(evidence, corpus)
    variants = Counter((one.topic, one.subject) for one in asked if one.topic in VARIANTS)
    findings = [_finding(evidence, one, variants[one.topic, one.subject] > 1) for one in asked]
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
    if folds := max((row["folds"] or 0 for row in rows), default=0):
        notes.append(f"Models are cross-validated in {folds} folds.")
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
