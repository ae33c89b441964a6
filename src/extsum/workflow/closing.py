"""What a run says when it has finished."""

from collections.abc import Collection
from pathlib import Path

from extsum.study import artifacts
from extsum.workflow.plan import Plan


def closing_words(plan: Plan, made: Collection[str]) -> str:
    """Return the main table, and where everything is."""
    names = dict.fromkeys(["architectures", *plan.study.experiments])
    tables = [
        path for name in names if (path := plan.path(artifacts.TABLE.at(experiment=name))) in made
    ]
    lines = []
    if tables:
        markdown = Path(tables[0]).with_suffix(".md").read_text("utf-8")
        lines.append(markdown.partition("\n## ")[0])
    lines.append(f"The results are in {Path(plan.root).resolve()}")
    if (report := plan.path(artifacts.REPORT.at())) in made:
        lines.append(f"Open {Path(report).resolve()}")
    return "\n".join(lines)
