"""The stage `analyse_findings`: each corpus's answer, for the report, programs and the terminal."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from extsum.analysis import selection
from extsum.analysis.advice import Adviser
from extsum.analysis.answers import Answer, Finding, ProbeSummary, Trait, read_summaries
from extsum.analysis.difference import Row
from extsum.analysis.doubts import doubts_about_answer
from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.findings import findings_in
from extsum.analysis.headline import best_system, costs_of_removal, loss_to_baseline
from extsum.analysis.scores import ComparedScores, ScorePaths
from extsum.analysis.settings import Criteria
from extsum.io.files import write_text
from extsum.io.storage import Output, read_metadata, write_json
from extsum.study.comparison import Comparison
from extsum.study.contrast import Topic
from extsum.study.extent import Extent
from extsum.study.system import Kind
from extsum.wording import listed

SPLITS = {"valid": "validation", "test": "test"}
MOST_OPENING = 3  # probed systems whose verdict opens an answer
IN_OPENING = (Trait.POSITION, Trait.CONTENT, Trait.INPUT_LIMIT)


def analyse_findings(
    *,
    paths: ScorePaths,
    probed: Sequence[Path],
    analyses: Mapping[str, Path],
    choices: Mapping[str, Sequence[Path]],
    checked: Mapping[str, Path],
    notices: Mapping[str, Path],
    answers: Output,
    findings: Output,
    overview: Output,
    extents: Sequence[Extent],
    comparisons: Sequence[Comparison],
    headliners: Mapping[str, str],
    criteria: Criteria,
) -> None:
    """`choices` are those of the sweeps, by evaluation, and the other mappings by corpus."""
    explained, found, rows = Analyses(analyses), [], []
    adviser = Adviser(extents, paths.facts, notices)
    for extent in extents:
        corpus = extent.corpus
        scores = [ComparedScores(c, paths, criteria) for c in comparisons if c.corpus == corpus]
        judged = adviser.advised(findings_in(scores, explained, choices), corpus)
        summaries = [
            replace(summary, findings=adviser.advised(summary.findings, corpus))
            for summary in _summaries(probed, extent, headliners.get(corpus))
        ]
        answer = _answer(extent, list(_notes(scores, extent)), judged, summaries)
        accepted = read_metadata(checked[corpus])["accepted"]
        doubts = doubts_about_answer(answer, extent, explained, accepted, criteria.margin)
        found.append(replace(answer, doubts=list(doubts)))
        rows += [finding.as_row(corpus) for finding in answer.all_findings]
    write_json(answers, answers=list(map(asdict, found)))
    for output, content in ((findings, rows), (overview, list(map(_in_brief, found)))):
        write_text(output.path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def _summaries(probed: Sequence[Path], extent: Extent, headliner: str | None) -> list[ProbeSummary]:
    """The headline's system comes first, and the yardsticks last."""
    yardsticks = extent.yardsticks
    found = [summary for path in probed for summary in read_summaries(path, extent.corpus)]
    found.sort(key=lambda it: (not it.verdict, Topic.SHUFFLE not in it.topics))
    found.sort(key=lambda it: (it.system != headliner, it.system in yardsticks))
    return [replace(it, findings=selection.of_probes(it, it.system in yardsticks)) for it in found]


def _answer(
    extent: Extent, notes: list[str], judged: list[Finding], probed: list[ProbeSummary]
) -> Answer:
    reliance = whole = costs_of_removal(judged)
    if probed:
        verdicts = {it.system: it.verdict or it.headline for it in reversed(probed)}
        systems = list(dict.fromkeys(it.system for it in probed))
        systems = [name for name in systems if name not in extent.yardsticks] or systems[:1]
        reliance = [verdicts[name] for name in systems[:MOST_OPENING]]
        whole = [summary.headline for summary in probed if summary.system == systems[0]]
    best, loss = " ".join(best_system(judged)).strip(), loss_to_baseline(judged)
    opening = list(filter(None, [best, *reliance[:MOST_OPENING], *loss]))
    headline = " ".join(filter(None, [best, *whole, *loss]))
    baselines = {row.system.name for row in extent.rows if row.system.kind == Kind.BASELINE}
    findings = selection.of_comparisons(judged, baselines)
    return Answer(extent.corpus, opening, [], headline, notes, findings, probed, judged)


def _notes(compared: Sequence[ComparedScores], extent: Extent) -> Iterator[str]:
    files = [(s.comparison.split, file.counts) for s in compared for file in s.files.values()]
    if files:
        sizes = dict.fromkeys(f"{counts.documents:,} {SPLITS[split]}" for split, counts in files)
        seeds = max(counts.seeds for _, counts in files)
        yield f"Scored on {listed(list(sizes))} documents, with {seeds} seed{'s' * (seeds > 1)}."
        if (of_probes := max(len(row.seeds) for row in extent.rows)) > seeds:
            yield f"Under the probes, models have {of_probes} seeds."
        if folds := max(counts.folds or 0 for _, counts in files):
            yield f"Models are cross-validated in {folds} folds."


def _in_brief(answer: Answer) -> Row:
    """Effects come first. What the opening says is not repeated."""
    opened = list(dict.fromkeys(summary.system for summary in answer.probed))[:MOST_OPENING]
    probed = [
        replace(finding, claim=finding.text) if finding.kind == Trait.PART_POSITION else finding
        for summary in answer.probed
        for finding in summary.findings
        if not (finding.kind in IN_OPENING and summary.system in opened)
    ]
    asked = [found for found in probed if found.kind == Trait.COMPARED]  # the user named a control
    compared = [_with_size(found) for found in answer.findings if found.kind != Topic.BASELINE]
    others = [*asked, *compared, *(found for found in probed if found not in asked)]
    return {
        "corpus": answer.corpus,
        "sentence": answer.sentence,
        "opening": answer.opening,
        "doubts": answer.doubts,
        "headline": answer.headline,
        "decided": [
            finding.claim
            for verdict in ("effect", "negligible")
            for finding in others
            if finding.verdict == verdict
        ],
        "undecided": sum(found.verdict == "undecided" for found in answer.all_findings),
        "void": [found.text for found in answer.all_findings if found.verdict == "void"],
    }


def _with_size(finding: Finding) -> Finding:
    """An effect's claim gives its direction, so its size needs no sign."""
    interval, claim = finding.interval, finding.claim.removesuffix(".")
    low, high = sorted([abs(interval.low), abs(interval.high)])
    unit = f"points of {finding.metric_name}"
    claims = {
        "effect": f"{claim}, by {abs(interval.estimate):.2f} {unit} ({low:.2f} to {high:.2f}).",
        "negligible": f"{claim}: {interval.estimate:+.2f} {unit} ({interval.bounds()}).",
    }
    return replace(finding, claim=claims.get(finding.verdict, finding.claim))
