"""Each corpus's answer in brief, for the terminal and for `extsum.load`."""

from collections.abc import Iterable
from typing import Any

from extsum.common.storage import Output, write_json
from extsum.report.findings import Answer, Finding
from extsum.report.findings_file import verdict_of
from extsum.report.wording import first_sentence

DECIDED = ("effect", "negligible")


def write_overview(output: Output, answers: Iterable[Answer], level: float, margin: float) -> None:
    corpora = [_in_brief(answer, margin) for answer in answers]
    write_json(output, corpora=corpora, level=level, margin=margin)


def _in_brief(answer: Answer, margin: float) -> dict[str, Any]:
    """Effects come first, and the comparisons before the probes, which the headline sums up."""
    compared = [(verdict_of(one, margin), _with_size(one)) for one in answer.findings]
    probed = [
        (one["verdict"], one["text"])
        for system in answer.probed
        for one in sorted(system["findings"], key=lambda one: "the score of" not in one["question"])
    ]
    claims = [*compared, *((verdict, first_sentence(text)) for verdict, text in probed)]
    void = [f"{one.claim} {one.detail}" for one in answer.findings if one.verdict == "void"]
    return {
        "corpus": answer.corpus,
        "sentence": answer.sentence,
        "headline": answer.headline,
        "decided": [text for kind in DECIDED for verdict, text in claims if verdict == kind],
        "undecided": sum(verdict == "undecided" for verdict, _ in claims),
        "void": void + [text for verdict, text in probed if verdict == "void"],
    }


def _with_size(finding: Finding) -> str:
    """An effect's claim gives its direction, so its size needs no sign."""
    gap, claim = finding.measured.gap, finding.claim.removesuffix(".")
    if finding.verdict not in ("lower", "higher"):
        return f"{claim}: {gap.mean:+.2f} points ({gap.shown()})."
    low, high = sorted([abs(gap.low), abs(gap.high)])
    return f"{claim}, by {abs(gap.mean):.2f} points ({low:.2f} to {high:.2f})."
