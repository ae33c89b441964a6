"""One finding on what a system favours, and one if it loses some place's content."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from extsum.analysis.answers import Finding, ProbeSummary, Trait
from extsum.analysis.difference import Interval, Row, Verdict, at_most
from extsum.analysis.precision import MIN_DOCUMENTS
from extsum.analysis.settings import ProbePlan
from extsum.probes import phrases
from extsum.probes.reading import Reading, trusted
from extsum.probes.traits.measures import GAPS, LEAST_FAVOUR, LEAST_GAP
from extsum.probes.traits.table import TRAITS, SentenceTrait
from extsum.wording import listed

Rows = Mapping[str, Row]  # by metric
QUESTION = "{} favours or avoids a kind of sentence"


class Worded(NamedTuple):
    verdict: Verdict
    interval: Interval
    claim: str
    detail: str


def with_traits(summary: ProbeSummary, reading: Reading, plan: ProbePlan) -> ProbeSummary:
    """Add these findings to those of the probes, or put them in their place."""
    name, rows = reading.name, {metric: row for (_, metric), row in reading.rows.items()}
    was_shuffled = reading.facts.was_shuffled
    if not plan.measures_traits or (plan.measures_probes and not was_shuffled):
        return summary
    finding = partial(Finding, experiment=plan.experiment, tested=(name,))
    if was_shuffled and not reading.untraced:
        answer = _favours(name, rows)
    else:
        why = phrases.why_untraced(reading) if was_shuffled else "it answered no shuffled text."
        claim = f"There is no verdict on whether {QUESTION.format(name)}."
        answer = Worded("void", Interval(), claim, why[0].upper() + why[1:])
    findings = [finding(Trait.FAVOURS, question=QUESTION.format(name), **answer._asdict())]
    if loss := _loss(name, rows):
        question = f"{name} recalls less of the references from some place"
        findings.append(finding(Trait.RECALL, question=question, **loss._asdict()))
    if limit := reading.facts.limit:
        findings = [replace(f, detail=f"{f.detail} {phrases.hid(limit)}") for f in findings]
    if not plan.measures_probes:
        headline = " ".join(found.claim for found in findings)
        summary = ProbeSummary(name, headline, "", "", [], [], [], {}, None)
    notes = [*summary.notes, *_notes(rows)]
    return replace(summary, findings=summary.findings + findings, notes=notes)


def _sign(row: Row, least: float) -> int:
    """Return 0 unless it is shown and worth naming. The row also allows for unseen documents."""
    estimate, low, high = trusted(row)
    is_shown = row["judged"].verdict == "effect" and (low > 0 or high < 0)
    return (1 if estimate > 0 else -1) if is_shown and abs(estimate) >= least else 0


def _is_told(row: Row) -> bool:
    return "judged" in row and row["precision"].documents >= MIN_DOCUMENTS


def _favours(name: str, rows: Rows) -> Worded:
    """Its estimate is that of the trait that matters most."""
    told = {trait: rows[trait.metric] for trait in TRAITS if _is_told(rows[trait.metric])}
    told = dict(sorted(told.items(), key=lambda pair: -abs(pair[1]["score"])))
    if signs := {trait: sign for trait, row in told.items() if (sign := _sign(row, LEAST_FAVOUR))}:
        claims = [
            f"{verb} {listed(kinds)}"
            for verb, sign in (("favours", 1), ("avoids", -1))
            if (kinds := [trait.bearers for trait in signs if signs[trait] == sign])
        ]
        detail = (
            "Against sentences that are otherwise alike, the chance of a pick differs by this "
            f"percentage of the average chance: {'; '.join(_figures(t, rows) for t in signs)}."
        )
        size = Interval.of(told[next(iter(signs))])
        return Worded("effect", size, f"{name} {', and '.join(claims)}.", detail)
    bounded = {trait: trusted(row) for trait, row in told.items() if not row["judged"].obstacles}
    if not bounded:
        reasons = [row["judged"].obstacles for row in told.values()]
        why = [*reasons, f"No trait can be told in {MIN_DOCUMENTS} documents or more."][0]
        claim = f"Cannot tell whether {QUESTION.format(name)}."
        return Worded("undecided", Interval(), claim, why)
    bound = max(max(-low, high) for _, low, high in bounded.values())
    bearers = listed([trait.bearers for trait in TRAITS if trait in bounded], "or")
    size = next(iter(bounded.values()))
    detail = f"Each changes the chance of a pick by {at_most(bound, 0)}% of the average chance."
    if bound < LEAST_FAVOUR:
        claim = f"{name} favours or avoids {bearers} little if at all."
        return Worded("negligible", size, claim, detail)
    much = " by much" * any(_sign(row, 0) for row in told.values())
    claim = f"{name} is not shown to favour or avoid {bearers}{much}."
    return Worded("undecided", size, claim, detail)


def _figures(trait: SentenceTrait, rows: Rows) -> str:
    own = f"{trait.name} {Interval.of(rows[trait.metric]).shown('+')}"
    if _is_told(theirs := rows.get(trait.reference_metric, {})):
        return f"{own}, where the references have {Interval.of(theirs).shown('+')}"
    return own


def _loss(name: str, rows: Rows) -> Worded | None:
    """Its estimate is the widest gap."""
    measured = {place: rows[metric] for metric, place in GAPS.items() if metric in rows}
    lost = {place: Interval.of(row) for place, row in measured.items() if _sign(row, LEAST_GAP) < 0}
    if not lost:
        return None
    gaps = [f"{gap.shown('+')} points in {place}" for place, gap in lost.items()]
    return Worded(
        "effect",
        min(lost.values()),
        f"{name} recalls less of the references' content from {listed(list(lost))}.",
        f"Against the rest of the same unedited text, its recall differs by {listed(gaps)}.",
    )


def _notes(rows: Rows) -> Iterator[str]:
    for trait in TRAITS:
        if (row := rows.get(trait.metric)) and not _is_told(row):
            few = f"too few documents have sentences both with and without it: {row['documents']}."
            why = row.get("caveat", few).removeprefix("void: ")
            yield f"The trait {trait.name} cannot be told here: {why}"
