"""One experiment's rows, as layouts look them up."""

from collections.abc import Sequence
from statistics import median

import polars as pl

from extsum.analysis.difference import Row, lengths_differ
from extsum.analysis.metric_names import metric_name
from extsum.analysis.significance import MIN_SEEDS
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.report.tables.grid import Cell
from extsum.report.wording import rouge_in_words
from extsum.study.comparison import Comparison
from extsum.study.contrast import Contrast
from extsum.study.system import Kind, System
from extsum.wording import listed

VOID = "void"
TEST_NOTES = {
    "seeds": "Marks follow a test over documents and seeds.",
    "paper": "Marks follow the test of Kedzie et al., which ignores how much seeds differ.",
}


def gain(row: Row) -> float:
    """Return its difference from the control, above 0 if the row is the better."""
    return -row["difference"] if row["better"] == "lower" else row["difference"]


class Results:
    def __init__(
        self,
        frame: pl.DataFrame,
        comparisons: Sequence[Comparison],
        level: float,
        bold_follows: str,
    ) -> None:
        self.frame, self.comparisons, self.level = frame, comparisons, level
        self.bold_follows = bold_follows
        self.experiment = comparisons[0].experiment
        self.controlled = comparisons[0].controls is not None
        self.leading = {each.corpus: each.metric for each in comparisons}
        self.rouge_metrics = {each.corpus: each.rouge_metric for each in comparisons}
        self.targets = list(dict.fromkeys(each.target for each in comparisons))
        rows = (row.system for each in comparisons for row in each.evaluations)
        self.systems = list({system.name: system for system in rows}.values())
        self._rows = {
            (row["corpus"], row["system"], row["metric"], row["target"]): row
            for row in frame.iter_rows(named=True)
        }

    def row(self, corpus: str, system: System, metric: str = "", target: str = "") -> Row | None:
        metric, target = metric or self.leading[corpus], target or self.targets[0]
        return self._rows.get((corpus, system.name, metric, target))

    def heading(self, corpus: str, metric: str = "", short: bool = True) -> str:
        metric = metric or self.leading[corpus]
        rows = filter(None, (self.row(corpus, system, metric) for system in self.systems))
        optional = [column for each in self.comparisons for column in each.optional]
        return metric_name(metric, next((row["signature"] for row in rows), ""), short, optional)

    def against(self, target: str) -> "Results":
        comparisons = [each for each in self.comparisons if each.target == target]
        return Results(self.frame.filter(target=target), comparisons, self.level, self.bold_follows)

    def planned_contrasts(self) -> list[Contrast]:
        return [contrast for each in self.comparisons for contrast in each.planned_contrasts()]

    def has(self, corpus: str, metric: str) -> bool:
        return any(self.row(corpus, system, metric) for system in self.systems)

    def differs(self, row: Row) -> bool:
        if self.bold_follows == "paper":
            return row["p_value"] is not None and row["p_value"] < self.level and not row["caveat"]
        return bool(row["differs"])

    def is_unbeaten(self, row: Row) -> bool:
        """No contrast shows it to be the worse of its two sides."""
        tests = self._column_of(row, with_oracles=False)
        losers = (
            test["system" if gain(test) < 0 else "control"] for test in tests if self.differs(test)
        )
        return row["system"] not in losers

    def in_void_contrast(self, row: Row) -> bool:
        """Neither side of such a contrast may be marked as the better."""
        tests = (test for test in self._column_of(row, with_oracles=True) if test["caveat"])
        return any(row["system"] in (test["system"], test["control"]) for test in tests)

    def _column_of(self, row: Row, with_oracles: bool) -> list[Row]:
        systems = (s for s in self.systems if with_oracles or s.kind != Kind.ORACLE)
        rows = (self.row(row["corpus"], system, row["metric"], row["target"]) for system in systems)
        return list(filter(None, rows))

    def among_best(self, row: Row | None, oracle: bool = False) -> Cell:
        """Bold if it is the best system, or cannot be told from it."""
        if row is None:
            return Cell("-")
        bold = not (oracle or self.differs(row) or self.in_void_contrast(row))
        return Cell(f"{row['score']:.1f}", bold, aside=VOID if row["caveat"] else "")

    def against_control(self, row: Row | None, bold: bool = False, dagger: bool = True) -> Cell:
        if row is None:
            return Cell("-")
        aside = f"{row['difference']:+z.1f}" if row["control"] else ""
        bold, aside = bold and not self.in_void_contrast(row), VOID if row["caveat"] else aside
        return Cell(f"{row['score']:.1f}", bold, dagger and self.differs(row), aside)

    def length_notes(self) -> list[str]:
        """Flag an outside system whose summaries are much longer or shorter than the others'."""
        notes = []
        for corpus in self.leading:
            rows = {s.name: row for s in self.systems if (row := self.row(corpus, s))}
            present = [s for s in self.systems if s.name in rows and s.kind != Kind.ORACLE]
            inside = [system for system in present if system.kind != Kind.OUTSIDE]
            for system in (s for s in present if s.kind == Kind.OUTSIDE):
                others = inside or [other for other in present if other is not system]
                words = rows[system.name]["words"]
                usual = median(rows[other.name]["words"] for other in others) if others else words
                if lengths_differ(words, usual):
                    notes.append(
                        f"{corpus}: the summaries of {system.name} have {words:.0f} words, "
                        f"and the others' {usual:.0f}. "
                        + self._what_length_does(corpus, words, usual)
                    )
        return notes

    def _what_length_does(self, corpus: str, words: float, usual: float) -> str:
        scored = next(each for each in self.comparisons if each.corpus == corpus).evaluations[0]
        if (cut := scored.metrics.rouge.words) and not lengths_differ(
            min(words, cut), min(usual, cut)
        ):
            return f"ROUGE reads only the first {cut} of each."
        return "Length moves recall and precision."

    def signatures(self) -> list[str]:
        rows = self.frame.sort("metric", descending=True, maintain_order=True)
        return rows["signature"].unique(maintain_order=True).to_list()

    def notes(self) -> list[str]:
        scoring = {
            each.corpus: rouge_in_words(each.evaluations[0].metrics.rouge)
            for each in self.comparisons
        }
        is_shared = len(set(scoring.values())) == 1
        notes = [TEST_NOTES[self.bold_follows], "Scores run from 0 to 100."]
        notes += [f"R stands for {next(iter(scoring.values()))}."] if is_shared else []
        for (corpus,), rows in self.frame.group_by("corpus", maintain_order=True):
            first, seeds = rows.row(0, named=True), rows["seeds"].max()
            text = f"{corpus}: {first['documents']:,} {first['split']} document"
            text += "s" * (first["documents"] > 1)
            text += f", {seeds!s} seeds" if seeds != 1 else ""
            text += f", {folds!s} folds" if (folds := rows["folds"].max()) else ""
            text += f", preset {first['preset']}" if first["preset"] else ""
            notes.append(
                f"{text}." if is_shared else f"{text}; R stands for {scoring[str(corpus)]}."
            )
            notes += [f"{corpus}: {first['subset']}"] if first["subset"] else []
            tested = rows.drop_nulls("control")
            if tested["difference_low"].has_nulls():
                notes.append(
                    f"{corpus}: some differences have no interval, as a bound needs {MIN_SEEDS} "
                    "seeds and several documents."
                )
            shown = rows.filter(
                pl.col("metric").str.ends_with(self.rouge_metrics[str(corpus)][-2:])
                | ~pl.col("metric").is_in(ROUGE_METRICS)
            )
            notes += [
                f"{corpus}, {text}"
                for text in shown["caveat"].drop_nulls().unique(maintain_order=True)
            ]
            if warned := rows["warnings"].max():
                notes.append(
                    f"{corpus}: in up to {warned!s} of them a summary is empty, or ROUGE's "
                    "tokeniser keeps little of a text."
                )
            hidden = rows.filter(pl.col("hidden_sentences") > 0).unique(
                "system", maintain_order=True
            )
            if kept := hidden["hidden_sentences", "system"].rows():
                counts = [f"{count:,} sentences from {system}" for count, system in kept]
                notes.append(f"{corpus}: a limit kept {listed(counts)}.")
        return notes
