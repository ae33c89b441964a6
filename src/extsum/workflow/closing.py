"""What a run says when it has finished."""

import json
from collections.abc import Collection
from pathlib import Path

from extsum.probes import MAIN_TITLE
from extsum.study import artifacts
from extsum.workflow.plan import Plan


def closing_words(plan: Plan, made: Collection[str]) -> str:
    """Return the main table, the findings that are void, and where everything is."""
    names = dict.fromkeys(["position", "architectures", *plan.study.experiments])
    tables = [
        path for name in names if (path := plan.path(artifacts.TABLE.at(experiment=name))) in made
    ]
    lines = []
    if tables:
        markdown = Path(tables[0]).with_suffix(".md").read_text("utf-8")
        first, *rest = markdown.split("\n## ")
        # A table of probes has a main part for each corpus.
        lines.append(
            "\n## ".join([first, *(part for part in rest if MAIN_TITLE in part.partition("\n")[0])])
        )
    if (findings := plan.path(artifacts.FINDINGS.at())) in made:
        void = [one for one in json.loads(Path(findings).read_bytes()) if one["verdict"] == "void"]
        lines += [f"{one['corpus']}: {one['text']}" for one in void]
    lines.append(f"The results are in {Path(plan.root).resolve()}")
    if (report := plan.path(artifacts.REPORT.at())) in made:
        lines.append(f"Open {Path(report).resolve()}")
    return "\n".join(lines)
