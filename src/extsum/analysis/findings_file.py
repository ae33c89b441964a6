"""The findings as JSON, for programs."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from extsum.analysis.documents import direction
from extsum.analysis.findings import Answer, Finding
from extsum.io.files import write_text

KEYS = ("question", "systems", "verdict", "estimate", "low", "high", "text")
VERDICTS = {"lower": "effect", "higher": "effect", "bounded": "undecided", "unknown": "undecided"}


def write_findings(path: Path, answers: Iterable[Answer], margin: float) -> None:
    rows = []
    for answer in answers:
        for system in answer.probed:
            rows += probed_findings(answer.corpus, system)
        rows += [_row(answer.corpus, finding, margin) for finding in answer.findings]
    write_text(path, json.dumps(rows, indent=2, ensure_ascii=False) + "\n")


def probed_findings(corpus: str | None, system: Mapping[str, Any]) -> list[dict[str, Any]]:
    where = {"corpus": corpus, "experiment": system["experiment"]}
    return [where | {key: one[key] for key in KEYS} for one in system["findings"]]


def verdict_of(finding: Finding, margin: float) -> str:
    """Return one of the four verdicts that programs get."""
    gap, verdict = finding.measured.gap, finding.verdict
    if verdict == "identical":  # that shows no more than an interval of nothing would
        found = direction(gap.low, gap.high, gap.documents, margin)
        verdict = "unknown" if finding.caveat else found
    return VERDICTS.get(verdict, verdict)


def _row(corpus: str, finding: Finding, margin: float) -> dict[str, Any]:
    measured, gap = finding.measured, finding.measured.gap
    numbers = {"estimate": gap.mean, "low": gap.low, "high": gap.high}
    return {
        "corpus": corpus,
        "experiment": measured.comparison.experiment,
        "question": f"whether {finding.question}",
        "systems": list(dict.fromkeys([*measured.tested, *measured.controls])),
        "verdict": verdict_of(finding, margin),
        **{name: None if math.isnan(value) else value for name, value in numbers.items()},
        "text": f"{finding.claim} {finding.detail}",
    }
