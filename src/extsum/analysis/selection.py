"""Which of all that a study has judged are its findings. The rest are rows of its tables."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from extsum.analysis.answers import Finding, ProbeSummary, Trait
from extsum.analysis.findings import bound_of_all
from extsum.probes import POSITION_PROBES
from extsum.study.contrast import PARTS, Topic

SHARES = (Trait.POSITION, Trait.CONTENT)
OF_PLACES = (Trait.PLACES, Trait.COMING_FIRST, Trait.REACH)
OF_PARTS = (Trait.PART_POSITION, Trait.FIRST_OR_LAST_PART, Trait.MIDDLE_PARTS)
MERGED = (Topic.ABLATION, Topic.SIGNAL, *PARTS)


def of_probes(summary: ProbeSummary, is_yardstick: bool) -> list[Finding]:
    """Beside the shares of position and content, a measure must say something that they do not.

    What a yardstick such as Lead does under a change of order follows from how it is built.
    """
    shares = {found.kind: found for found in summary.findings if found.kind in SHARES}
    has_shares = any(found.verdict != "void" for found in shares.values())
    position = shares.get(Trait.POSITION)
    follows_position = position is not None and position.verdict == "effect"
    losses = (found for found in summary.findings if found.kind == Trait.LOSS)
    by_order = [found for found in losses if found.subject in POSITION_PROBES]
    first_loss = next((found for found in by_order if found.verdict in ("effect", "void")), None)

    def is_worth_reading(found: Finding) -> bool:
        is_of_order = found.kind != Trait.LOSS or found.subject in POSITION_PROBES
        if found.kind == Trait.COMPARED:  # the user named a control
            return True
        if is_yardstick and found.kind == Trait.FAVOURS:
            return found.verdict == "effect"
        if is_yardstick:
            return not (is_of_order or (found.difference and found.difference.is_identical))
        if not has_shares or not is_of_order:
            return True
        is_effect = found.verdict == "effect"
        if found.kind == Trait.LOSS:
            return found is first_loss
        if found.kind in OF_PLACES:
            return is_effect and not follows_position
        if found.kind in OF_PARTS:
            return is_effect
        return found.kind not in (Trait.SOURCES, Trait.PART_CONTENT)

    def with_places(found: Finding) -> Finding:
        if found is position and follows_position:
            return replace(found, detail=f"{found.detail} {summary.biases}".strip())
        return found

    return list(map(with_places, filter(is_worth_reading, summary.findings)))


def of_comparisons(judged: Sequence[Finding], baselines: Collection[str]) -> list[Finding]:
    """Undecided questions of one kind about one model become one finding."""
    has_headline = any(found.kind == Topic.BASELINE for found in judged)
    alike: dict[object, list[Finding]] = defaultdict(list)
    for number, found in enumerate(judged):
        is_of_baselines = {*found.tested, *found.controls} <= {*baselines}
        if has_headline and found.kind == Topic.BEST and is_of_baselines:
            continue  # the headline's finding names the best baseline
        difference, key = found.difference, None
        if found.kind in MERGED and difference and difference.outcome == "bounded":
            key = found.kind, found.experiment, found.controls, difference.doubts
        alike[key or number].append(found)
    return [group[0] if len(group) == 1 else _merged(group) for group in alike.values()]


def _merged(group: Sequence[Finding]) -> Finding:
    """It has the advice of the one that is the easiest to decide."""

    def has_no_config(found: Finding) -> bool:
        return not (found.advice and found.advice.config)

    def size_needed(found: Finding) -> int:
        return (
            math.prod(max(size, 1) for size in found.shortfall.sizes_that_decide())
            if found.shortfall
            else 0
        )

    easiest = min(group, key=lambda found: (has_no_config(found), size_needed(found)))
    merged = bound_of_all(group)
    if not (advice := easiest.advice):
        return merged
    text = f"The nearest to a verdict is whether {easiest.question}. {advice.text}"
    return replace(merged, advice=advice.saying(text))
