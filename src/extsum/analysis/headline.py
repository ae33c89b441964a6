"""The sentences that open a corpus's answer, from its findings."""

import math
from collections import defaultdict
from collections.abc import Sequence

from extsum.analysis.answers import Finding, some_models
from extsum.analysis.difference import Difference, at_most
from extsum.study.contrast import POSITION_OR_CONTENT, Topic
from extsum.study.signals import POSITION


def topics_of(findings: Sequence[Finding]) -> set[object]:
    """Training without position tests the order of the sentences, as shuffling does."""
    return {Topic.SHUFFLE if _is_about_position(found) else found.kind for found in findings}


def _is_about_position(finding: Finding) -> bool:
    is_signal = (finding.kind, finding.subject) == (Topic.SIGNAL, POSITION)
    return is_signal or finding.kind == Topic.SHUFFLE


def best_system(findings: Sequence[Finding]) -> list[str]:
    """Name it with its gain over the best baseline, and say how much of that needs position."""
    judged = [(f, f.difference) for f in findings if f.kind == Topic.BASELINE and f.difference]
    if not judged:
        return []
    finding, difference = max(judged, key=lambda pair: pair[1].gain.estimate)
    (system,), (baseline,), gain = finding.tested, finding.controls, difference.gain
    if difference.void or round(gain.estimate, 1) <= 0:
        return []
    size = f"{gain.estimate:.2f} points of {finding.metric_name}"
    size += "" if math.isnan(gain.low) else f" ({gain.bounds('.2f')})"
    claim = {
        "better": f"is the best system: it beats the best baseline, {baseline}, by {size}",
        "negligible": f"scores highest: it does about as well as the best baseline, {baseline}",
    }.get(difference.outcome, f"scores highest: its gain over {baseline}, {size}, is undecided")
    losses = (
        _loss_without_position(found.difference)
        for found in findings
        if found.difference and _is_about_position(found) and found.controls == (system,)
        if found.metric_name == finding.metric_name
    )
    return [f"{system} {claim}.", next(filter(None, losses), "")]


def _loss_without_position(difference: Difference) -> str:
    gain = difference.gain
    if difference.outcome == "worse":
        bounds = f"{-gain.high:.1f} to {-gain.low:.1f}"
        return f"Without position it loses {-gain.estimate:.1f} ({bounds})."
    if difference.outcome in ("better", "negligible", "bounded") and not difference.doubts:
        return f"Without position it loses {at_most(-gain.low)}."
    return ""


def loss_to_baseline(findings: Sequence[Finding]) -> list[str]:
    """Return a sentence if the headline's system scores below its best baseline."""
    sentences = []
    for finding in (finding for finding in findings if finding.kind == Topic.BASELINE):
        (system,), (baseline,), difference = finding.tested, finding.controls, finding.difference
        assert difference
        gain = difference.gain
        size = f"by {-gain.estimate:.1f} points of {finding.metric_name}"
        if difference.outcome == "worse":
            bounds = f"{-gain.high:.1f} to {-gain.low:.1f}"
            sentences.append(f"{system} loses to the baseline {baseline}, {size} ({bounds}).")
        elif difference.verdict == "undecided" and round(gain.estimate, 1) < 0:
            sentences.append(f"{system} trails the baseline {baseline} {size}, which is undecided.")
    return sentences


def costs_of_removal(findings: Sequence[Finding]) -> list[str]:
    """Return sentences on what training without order, some words or a signal costs each model."""
    asked = [(f, f.difference) for f in findings if f.difference and f.kind in POSITION_OR_CONTENT]
    if not asked:
        return ["Position or content was not tested: run the experiment position."]
    asked.sort(key=lambda pair: (pair[1].outcome != "worse", pair[1].gain.estimate))
    by_model: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for finding, difference in asked:
        gain, is_loss = difference.gain, difference.outcome == "worse"
        is_bound = difference.outcome in ("better", "negligible", "bounded")
        if is_loss or (is_bound and not difference.doubts and not difference.is_identical):
            without = "sentence order" if finding.kind == Topic.SHUFFLE else finding.subject
            cost = f"{-gain.estimate:.1f}" if is_loss else at_most(-gain.low)
            by_model[some_models(finding.controls), finding.metric_name].append((without, cost))
    if not by_model and any(difference.void for _, difference in asked):
        return ["Whether the models use position or content is void here."]
    if not by_model:
        return ["This study cannot tell whether the models use position or content."]
    return [
        f"Training {models} without {first[0]} costs {first[1]} points of {metric}"
        f"{''.join(f'; without {without}, {cost}' for without, cost in others)}."
        for (models, metric), (first, *others) in by_model.items()
    ]
