"""What the probes show of a system beside its control, in its rows and in sentences."""

from dataclasses import replace
from typing import NamedTuple

from extsum.analysis.answers import Finding, ProbeSummary, Trait
from extsum.analysis.difference import Interval, Row
from extsum.analysis.precision import Shortfall
from extsum.analysis.settings import ProbePlan
from extsum.probes.followed import FOLLOWED, is_of_a_curve
from extsum.probes.following import MARGIN
from extsum.probes.paired import Compared, Key, Pairing, Probed
from extsum.probes.traits.measures import LEAST_FAVOUR
from extsum.probes.traits.table import TRAITS
from extsum.wording import listed


class Wording(NamedTuple):
    does: str  # such as "follows position"
    unit: str


WORDED = {
    **{name: Wording(f"follows {it.what}", "of 100 picks") for name, it in FOLLOWED.items()},
    **{
        it.metric: Wording(f"favours {it.bearers}", "percent of a sentence's chance")
        for it in TRAITS
    },
}


def against_control(
    summary: ProbeSummary, tested: Probed, control: Probed, plan: ProbePlan
) -> tuple[ProbeSummary, dict[Key, Row]]:
    """Return the tested system's summary with these findings, and more columns for its rows."""
    rows = tested.reading.rows
    # The measures that no finding rests on share the level among themselves.
    others = sum(not rows[key].get("comparisons") for key in tested.measures)
    pairing = Pairing(tested, control, lambda tests: max(tests or others, 1) * plan.comparisons)
    keys = [key for key in pairing.measures if key in rows or key[1] in WORDED]
    compared = pairing.compare(keys)
    columns = {key: found.as_columns(pairing.names[1]) for key, found in compared.items()}
    findings = [
        _finding(key[1], found, pairing.names, plan.experiment)
        for key, found in compared.items()
        if key[1] in WORDED and _is_asked(key[1], found, plan)
    ]
    differing = [
        _in_words(key)
        for key, found in compared.items()
        if found.difference.verdict == "effect" and not (key[1] in WORDED or is_of_a_curve(key[1]))
    ]
    notes = [_note(pairing.names[1], differing)] if differing else []
    summary = replace(summary, findings=findings + summary.findings, notes=notes + summary.notes)
    return summary, columns


def _is_asked(metric: str, found: Compared, plan: ProbePlan) -> bool:
    """Beside the shares, a trait is named only where the two clearly differ in it."""
    if metric in FOLLOWED or not plan.measures_probes:
        return True
    difference = found.difference
    return difference.verdict == "effect" and abs(difference.interval.estimate) >= LEAST_FAVOUR


def _in_words(key: Key) -> str:
    probe, metric = key
    return f"{metric} under {probe}" if probe else metric


def _note(control: str, measures: list[str], most: int = 6) -> str:
    more = [f"{len(measures) - most} more"] if measures[most:] else []
    return f"Its table shows that it differs from {control} in {listed(measures[:most] + more)}."


def _finding(metric: str, found: Compared, names: tuple[str, str], experiment: str) -> Finding:
    (name, control), (does, unit), difference = names, WORDED[metric], found.difference
    question = f"{name} {does} more or less than {control}"
    interval, is_less = difference.interval, difference.outcome == "worse"
    size = Interval(-interval.estimate, -interval.high, -interval.low) if is_less else interval
    if metric in FOLLOWED:  # only noise puts a share below 0, and so a difference above 100
        size = Interval(*(min(end, 100) for end in size))
    by, signed = (f"{shown} {unit}" for shown in (size.shown(), interval.shown("+")))
    claim = {
        "worse": f"{name} {does} less than {control}, by {by}.",
        "better": f"{name} {does} more than {control}, by {by}.",
        "negligible": (
            f"{name} {does} about as much as {control}: the difference of {signed} does not matter."
        ),
        "void": f"There is no verdict on whether {question}.",
    }.get(difference.outcome, f"Whether {question} is undecided: the difference is {signed}.")
    shares = f"It has {found.scores[0]:z.0f}, and {control} has {found.scores[1]:z.0f}."
    detail = [shares, difference.left_out, *found.remarks, difference.obstacles]
    return Finding(
        Trait.COMPARED,
        experiment,
        question,
        difference.verdict,
        Interval() if difference.void else interval,
        claim,
        str(difference.void or " ".join(filter(None, detail))),
        (name,),
        (control,),
        difference,
        metric_name=metric,
        shortfall=_shortfall(found),
    )


def _shortfall(found: Compared) -> Shortfall | None:
    """No sample is large enough if untraced sentences leave the interval open."""
    difference = found.difference
    if difference.outcome != "bounded" or found.slack >= MARGIN / 2:
        return None
    estimate, low, high = difference.interval
    precision = difference.precision.stretched((high - low) / 2)
    return Shortfall(precision, estimate, MARGIN, is_bounded=True)
