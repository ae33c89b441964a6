"""Comparisons in plain sentences, which claim no more than their intervals allow."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from extsum.report.caveats import unfair, unseen
from extsum.report.contrasts import Contrast, Gap, contrasts, models_of, subject
from extsum.report.evidence import Evidence
from extsum.report.results import metric_name

MIN_DOCUMENTS = 10  # with fewer, the t interval is not to be trusted

Verdict = Literal["lower", "higher", "negligible", "identical", "unknown"]

# The question, and its answer if the score is lower, higher, or the same within the margin.
CLAIMS = {
    "shuffle": (
        "position matters",
        "Position matters",
        "Shuffling helps",
        "Position does not matter",
    ),
    "ablation": ("{} matter", "{} matter", "Removing {} helps", "{} do not matter"),
    "learned": (
        "learning the embeddings helps",
        "Learning the embeddings hurts",
        "Learning the embeddings helps",
        "Learning the embeddings does not matter",
    ),
    "encoder": (
        "the {} encoder beats averaging",
        "Averaging beats the {} encoder",
        "The {} encoder beats averaging",
        "The {} encoder does about as well as averaging",
    ),
    "extractor": (
        "the {} extractor beats the RNN extractor",
        "The RNN extractor beats {}",
        "The {} extractor beats the RNN extractor",
        "The {} extractor does about as well as the RNN extractor",
    ),
    "system": (
        "{} beats {control}",
        "{control} beats {}",
        "{} beats {control}",
        "{} does about as well as {control}",
    ),
}
VARIANTS = ("shuffle", "ablation", "learned")
GROUPS = {
    "Position or content?": ("shuffle", "ablation"),
    "Which system is best?": ("best", "system"),
    "Which parts of a model help?": ("encoder", "extractor", "learned"),
}


@dataclass(frozen=True)
class Finding:
    contrast: Contrast
    verdict: Verdict
    claim: str
    detail: str


@dataclass(frozen=True)
class Answer:
    """All that the study says about one corpus."""

    corpus: str
    headline: str
    notes: list[str]
    findings: list[Finding]

    def groups(self) -> dict[str, list[Finding]]:
        groups = {
            title: [one for topic in topics for one in self.findings if one.contrast.topic == topic]
            for title, topics in GROUPS.items()
        }
        return {title: own for title, own in groups.items() if own}

    def reach(self, margin: float) -> float:
        """How far from 0 an axis must go to hold every interval and the margin."""
        ends = [end for one in self.findings for end in one.contrast.gap[:3]]
        return max([2 * margin, *(abs(end) for end in ends if not math.isnan(end))])


def listed(names: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def interval(gap: Gap) -> str:
    return "no interval" if math.isnan(gap.low) else f"{gap.low:+.2f} to {gap.high:+.2f}"


def judge(contrast: Contrast, margin: float, caveat: str = "") -> tuple[Verdict, str]:
    """Return the verdict and its reason. `caveat` says why the comparison may mislead."""
    gap, chance = contrast.gap, contrast.over_random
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
    idle = chance and chance.low <= 0 and contrast.topic in ("shuffle", "ablation")
    if differs and not inside and not idle:
        return "lower" if gap.mean < 0 else "higher", caveat
    if not differs and not inside:
        few = f"seeds ({gap.seeds})" if gap.mostly_seeds else f"documents ({gap.documents:,})"
        doubts.append(f"Too few {few} to tell this from 0 or to hold it within ±{margin:g}.")
    if doubts:
        return "unknown", " ".join(doubts)
    return "negligible", f"The whole interval lies within the margin of ±{margin:g}."


def _size(contrast: Contrast) -> str:
    gap, trial, count = contrast.gap, contrast.trial, len(contrast.systems)
    control = contrast.controls[0] if count == 1 else f"{count} models"
    metric = metric_name(trial.metric)
    metric += f" under {trial.task.removeprefix('@')}" if trial.task else ""
    change = {
        "shuffle": f"Training {control} on shuffled sentences",
        "ablation": f"Hiding {subject(contrast)} from {control}",
        "learned": f"Learning the embeddings of {control}",
        "encoder": f"Giving {control} this encoder",
        "extractor": f"Giving {control} this extractor",
    }.get(contrast.topic)
    if change is None:
        best = f", the best rival in {trial.experiment}," if contrast.topic == "best" else ""
        change = f"Using {contrast.systems[0]}{best} in place of {control}"
    if gap.identical:
        return f"{change} leaves {metric} the same on every document."
    mean = " on average" if count > 1 else ""
    return f"{change} changes {metric} by {gap.mean:+.2f} points{mean} ({interval(gap)})."


def word(contrast: Contrast, margin: float, caveat: str, named: bool) -> Finding:
    """`named` tells it from the same question about another model."""
    verdict, reason = judge(contrast, margin, caveat)
    question, lower, higher, negligible = CLAIMS.get(contrast.topic, CLAIMS["system"])
    claims = {"lower": lower, "higher": higher, "negligible": negligible}
    template = claims.get(verdict, f"Cannot tell whether {question}")
    if verdict == "identical":
        template = "Nothing to compare"
    claim = template.format(subject(contrast), control=contrast.controls[0])
    if contrast.topic == "ablation":
        claim = claim[0].upper() + claim[1:]
    if named:
        claim += f" for {models_of(contrast)}"
    return Finding(contrast, verdict, f"{claim}.", f"{_size(contrast)} {reason}".strip())


def _shown(probes: Sequence[Finding], verdict: Verdict) -> list[str]:
    """The subjects with this verdict, and for which models if not for all."""
    found = []
    for name in dict.fromkeys(subject(one.contrast) for one in probes):
        own = [one for one in probes if subject(one.contrast) == name]
        if models := [models_of(one.contrast) for one in own if one.verdict == verdict]:
            found.append(
                name if len(models) == len(own) else f"{name} (shown for {listed(models)})"
            )
    return found


def headline(findings: Sequence[Finding]) -> str:
    probes = [one for one in findings if one.contrast.topic in ("shuffle", "ablation")]
    if not probes:
        return "Position or content was not tested: run the experiments shuffle and ablation."
    probes.sort(key=lambda one: one.contrast.topic != "shuffle")
    if used := _shown(probes, "lower"):
        return f"The models rely on {listed(used)}."
    if unused := _shown(probes, "negligible"):
        return f"The models do as well without {listed(unused, 'or')}."
    return "This study cannot tell whether the models use position or content."


def answer(evidence: Evidence, corpus: str, margin: float, has_vectors: bool) -> Answer:
    asked = contrasts(evidence, corpus)
    variants = Counter((one.topic, one.subject) for one in asked if one.topic in VARIANTS)
    findings = [
        word(
            one,
            margin,
            unfair(evidence, one) or unseen(evidence, one, has_vectors),
            named=variants[one.topic, one.subject] > 1,
        )
        for one in asked
    ]
    tables = [evidence.rows(trial) for trial in evidence.trials_of(corpus)]
    rows = [row for table in tables for row in table.to_dicts()]
    splits = {"valid": "validation", "test": "test"}
    sizes = dict.fromkeys(f"{row['documents']:,} {splits[row['split']]}" for row in rows)
    seeds = max(row["seeds"] for row in rows)
    notes = [f"Scored on {listed(list(sizes))} documents, with {seeds} seed{'s' * (seeds > 1)}."]
    if any(evidence.systems[row["system"]].kind == "model" for row in rows):
        if any(row["split"] == "valid" for row in rows):
            notes.append("Validation documents also chose the epoch, which flatters the models.")
        if rows[0]["preset"]:
            notes.append(
                f"The preset {rows[0]['preset']} trains small models briefly: full-sized ones may "
                "behave differently."
            )
    return Answer(corpus, headline(findings), notes, findings)
