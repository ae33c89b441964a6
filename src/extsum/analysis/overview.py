"""Each corpus's answer in brief, for the terminal and for `extsum.load`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from extsum.analysis.findings import Answer, Finding
from extsum.analysis.findings_file import verdict_of
from extsum.io.files import write_text
from extsum.report.wording import first_sentence

DECIDED = ("effect", "negligible")


def write_overview(path: Path, answers: Iterable[Answer], margin: float) -> None:
    corpora = [_in_brief(answer, margin) for answer in answers]
    write_text(path, json.dumps(corpora, indent=2, ensure_ascii=False) + "\n")


def _in_brief(answer: Answer, margin: float) -> dict[str, Any]:
    """Effects come first, and the comparisons before the probes, which the headline sums up."""
    compared = [(verdict_of(one, margin), _with_size(one)) for one in answer.findings]
    probed = [
        (one["verdict"], one["text"])
        for system in answer.probed
        for one in sorted(system["findings"], key=lambda one: "the score of" not in one["question"])
        if not (one.get("is_in_headline") and system["system"] == answer.probed[0]["system"])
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
