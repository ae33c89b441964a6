"""One experiment's rows, as layouts look them up."""

from collections.abc import Collection, Mapping, Sequence
from statistics import median
from typing import Any

import polars as pl

from extsum.report.grid import Cell

Row = dict[str, Any]
MARKED = 0.2  # a difference in length, as a share


def metric_name(metric: str, short: bool = False) -> str:
    if metric == "meteor":
        return "M" if short else "METEOR"
    kind, part = metric.removeprefix("rouge").split("_")
    if short:
        return f"R-{kind}" + {"r": "", "p": " P", "f": " F1"}[part]
    return f"ROUGE-{kind} " + {"r": "recall", "p": "precision", "f": "F1"}[part]


class Results:
    def __init__(
        self, frame: pl.DataFrame, corpora: Sequence[Mapping[str, Any]], level: float
    ) -> None:
        self.frame, self.level = frame, level
        self.leading: dict[str, str] = {corpus["name"]: corpus["leading"] for corpus in corpora}
        self.systems: list[str] = frame["system"].unique(maintain_order=True).to_list()
        self.targets: list[str] = frame["target"].unique(maintain_order=True).to_list()
        self._rows = {
            (row["corpus"], row["system"], row["metric"], row["target"]): row
            for row in frame.iter_rows(named=True)
        }

    def row(self, corpus: str, system: str, metric: str = "", target: str = "") -> Row | None:
        return self._rows.get(
            (corpus, system, metric or self.leading[corpus], target or self.targets[0])
        )

    def against(self, target: str) -> "Results":
        corpora = [{"name": name, "leading": metric} for name, metric in self.leading.items()]
        return Results(self.frame.filter(target=target), corpora, self.level)

    def has(self, corpus: str, metric: str) -> bool:
        return any(self.row(corpus, system, metric) for system in self.systems)

    def differs(self, row: Row, test: str = "p_value") -> bool:
        return row[test] is not None and row[test] < self.level

    def among_best(self, row: Row | None, oracle: bool = False) -> Cell:
        """Bold if it is the best system, or cannot be told from it."""
        if row is None:
            return Cell("-")
        return Cell(f"{row['score']:.1f}", bold=not oracle and not self.differs(row))

    def against_control(self, row: Row | None, bold: bool = False, dagger: bool = True) -> Cell:
        """As in the paper, the bracket holds the control's score minus this one."""
        if row is None:
            return Cell("-")
        aside = f"{round(-row['difference'], 1) + 0.0:.1f}" if row["control"] else ""
        return Cell(f"{row['score']:.1f}", bold, dagger and self.differs(row), aside)

    def length_notes(self, outside: Collection[str], oracles: Collection[str]) -> list[str]:
        """Flag an outside system whose summaries are much longer or shorter than the others'."""
        notes = []
        for corpus in self.leading:
            words = {s: row["words"] for s in self.systems if (row := self.row(corpus, s))}
            for system in (name for name in words if name in outside):
                rivals = [s for s in words if s != system and s not in oracles]
                others = [words[s] for s in [s for s in rivals if s not in outside] or rivals]
                if others and abs(words[system] - (usual := median(others))) > MARKED * usual:
                    notes.append(
                        f"{corpus}: the summaries of {system} have {words[system]:.0f} words, "
                        f"and the others' {usual:.0f}. Length moves recall and precision."
                    )
        return notes

    def notes(self) -> list[str]:
        notes = []
        for (corpus,), rows in self.frame.group_by("corpus", maintain_order=True):
            first, seeds = rows.row(0, named=True), rows["seeds"].max()
            text = f"{corpus}: {first['documents']:,} {first['split']} document"
            text += "s" * (first["documents"] > 1)
            text += f", {seeds!s} seeds" if seeds != 1 else ""
            text += f", preset {first['preset']}" if first["preset"] else ""
            signatures = rows.sort("metric", descending=True)["signature"].unique(
                maintain_order=True
            )
            notes.append(f"{text}; {'; '.join(signatures)}.")
            if warned := rows["warnings"].max():
                notes.append(
                    f"{corpus}: in up to {warned!s} of them a summary or reference is empty, or is "
                    "mostly outside a-z and 0-9, which is all that ROUGE sees."
                )
            hidden = rows.filter(pl.col("hidden_sentences") > 0).unique(
                "system", maintain_order=True
            )
            notes += [
                f"{corpus}: a limit kept {row['hidden_sentences']:,} sentences from "
                f"{row['system']}."
                for row in hidden.iter_rows(named=True)
            ]
        return notes
