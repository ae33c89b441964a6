"""A dry run of the paper's study, against an empty workflow."""

from pathlib import Path

import yaml

from benchmarks import news


def main(folder: Path) -> None:
    values = yaml.safe_load((news.ROOT / "workflow" / "configs" / "paper.yaml").read_text())
    (folder / "stand-in").mkdir()
    for corpus in values["corpora"].values():
        corpus["path"] = dict.fromkeys(["train", "valid", "test"], "stand-in")
    (folder / "Snakefile").write_text("rule all:\n    input: []\n")
    empty = min(news.run(folder, "-m", "snakemake", "--dry-run") for _ in range(3))
    paper = min(news.snakemake(folder, values, "--dry-run") for _ in range(3))
    news.heading("A dry run", "Workflow", "Seconds", "Times the empty one")
    news.show("Empty", f"{empty:.1f}", 1)
    news.show("`paper.yaml`", f"{paper:.1f}", f"{paper / empty:.1f}")
