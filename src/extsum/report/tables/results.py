"""One experiment's rows, as layouts look them up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import polars as pl

from extsum.analysis.difference import Row, lengths_differ
from extsum.analysis.metric_names import metric_name
from extsum.analysis.settings import Criteria
from extsum.analysis.significance import MIN_SEEDS
from extsum.metrics.protocols import ROUGE_METRICS, Rouge
from extsum.report.tables.grid import Cell
from extsum.report.wording import rouge_in_words
from extsum.study.comparison import Comparison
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


@dataclass
class Results:
    frame: pl.DataFrame
    comparisons: Sequence[Comparison]
    criteria: Criteria
    bold_follows: str

    def __post_init__(self) -> None:
        self.controlled = self.comparisons[0].controls is not None
        self.by_corpus = {comparison.corpus: comparison for comparison in self.comparisons}
        self.leading = {corpus: self.by_corpus[corpus].metric for corpus in self.by_corpus}
        self.targets = list(dict.fromkeys(comparison.target for comparison in self.comparisons))
        rows = (row.system for comparison in self.comparisons for row in comparison.evaluations)
        self.systems = list({system.name: system for system in rows}.values())
        self.oracles = {system.name for system in self.systems if system.kind == Kind.ORACLE}
        self._rows = {
            (row["corpus"], row["system"], row["metric"], row["target"]): row
            for row in self.frame.iter_rows(named=True)
        }

    def row(self, corpus: str, system: System, metric: str = "", target: str = "") -> Row | None:
        metric, target = metric or self.leading[corpus], target or self.targets[0]
        return self._rows.get((corpus, system.name, metric, target))

    def column(self, corpus: str, metric: str = "", target: str = "") -> list[Row]:
        """Return the row of each system that has one."""
        rows = (self.row(corpus, system, metric, target) for system in self.systems)
        return list(filter(None, rows))

    def cell(
        self,
        shown: Callable[[Row], str | Cell],
        corpus: str,
        system: System,
        metric: str = "",
        target: str = "",
    ) -> str | Cell:
        """Show a row in this way, or a dash if there is none."""
        row = self.row(corpus, system, metric, target)
        return shown(row) if row else "-"

    def heading(self, corpus: str, metric: str = "", short: bool = True) -> str:
        metric = metric or self.leading[corpus]
        signature = next((row["signature"] for row in self.column(corpus, metric)), "")
        optional = [column for comparison in self.comparisons for column in comparison.optional]
        return metric_name(metric, signature, short, optional)

    def against(self, target: str) -> "Results":
        comparisons = [comparison for comparison in self.comparisons if comparison.target == target]
        return replace(self, frame=self.frame.filter(target=target), comparisons=comparisons)

    def differs(self, row: Row) -> bool:
        if self.bold_follows == "paper":
            is_below = row["p_value"] is not None and row["p_value"] < self.criteria.level
            return is_below and not row["caveat"]
        return bool(row["differs"])

    def rivals(self, row: Row) -> list[Row]:
        """Return the rows of its column, but for the oracles'."""
        column = self.column(row["corpus"], row["metric"], row["target"])
        return [other for other in column if other["system"] not in self.oracles]

    def is_unbeaten(self, row: Row) -> bool:
        """No contrast shows it to be the worse of its two sides."""
        tests = filter(self.differs, self.rivals(row))
        return all(
            row["system"] != test["system" if gain(test) < 0 else "control"] for test in tests
        )

    def in_void_contrast(self, row: Row) -> bool:
        """Neither side of such a contrast may be marked as the better."""
        tests = self.column(row["corpus"], row["metric"], row["target"])
        return any(
            test["caveat"] and row["system"] in (test["system"], test["control"]) for test in tests
        )

    def among_best(self, row: Row) -> Cell:
        """Bold if it cannot be told from the best. None is, if the best's own win may be void."""
        is_void = any(rival["caveat"] for rival in self.rivals(row))
        bold = not (row["system"] in self.oracles or self.differs(row) or is_void)
        return Cell(f"{row['score']:.1f}", bold, aside=VOID if row["caveat"] else "")

    def against_control(self, row: Row, bold: bool = False, dagger: bool = True) -> Cell:
        aside = f"{row['difference']:+z.1f}" if row["control"] else ""
        bold, aside = bold and not self.in_void_contrast(row), VOID if row["caveat"] else aside
        return Cell(f"{row['score']:.1f}", bold, dagger and self.differs(row), aside)

    def length_notes(self) -> Iterator[str]:
        """Flag an outside system whose summaries are much longer or shorter than the others'."""
        outside = [system.name for system in self.systems if system.kind == Kind.OUTSIDE]
        for corpus in self.leading:
            rivals = (row for row in self.column(corpus) if row["system"] not in self.oracles)
            lengths = {row["system"]: row["words"] for row in rivals}
            inside = [words for name, words in lengths.items() if name not in outside]
            for name, words in lengths.items():
                others = inside or [lengths[other] for other in lengths if other != name]
                if name in outside and others and lengths_differ(words, usual := median(others)):
                    yield (
                        f"{corpus}: the summaries of {name} have {words:.0f} words, and the "
                        f"others' {usual:.0f}. {self._what_length_does(corpus, words, usual)}"
                    )

    def _rouge(self, corpus: str) -> Rouge:
        return self.by_corpus[corpus].evaluations[0].metrics.rouge

    def _what_length_does(self, corpus: str, words: float, usual: float) -> str:
        cut = self._rouge(corpus).words
        if cut and not lengths_differ(min(words, cut), min(usual, cut)):
            return f"ROUGE reads only the first {cut} of each."
        return "Length moves recall and precision."

    def remedies(self) -> list[str]:
        caveats = self.frame.drop_nulls("caveat").filter(
            pl.col("metric").is_in([*self.leading.values()])
        )
        return [
            f"{corpus}, {text}"
            for corpus, text in caveats["corpus", "caveat"].unique(maintain_order=True).rows()
        ]

    def signatures(self) -> list[str]:
        rows = self.frame.sort("metric", descending=True, maintain_order=True)
        return rows["signature"].unique(maintain_order=True).to_list()

    def notes(self) -> Iterator[str]:
        scoring = {corpus: rouge_in_words(self._rouge(corpus)) for corpus in self.by_corpus}
        is_shared = len(set(scoring.values())) == 1
        yield from (TEST_NOTES[self.bold_follows], "Scores run from 0 to 100.")
        if is_shared:
            yield f"R stands for {next(iter(scoring.values()))}."
        for corpus, rouge in scoring.items():
            rows = self.frame.filter(corpus=corpus)
            ending = "." if is_shared else f"; R stands for {rouge}."
            yield f"{corpus}: {_sizes(rows)}{ending}"
            yield from _limits(corpus, rows, self.by_corpus[corpus].rouge_metric)


def _sizes(rows: pl.DataFrame) -> str:
    first, seeds, folds = rows.row(0, named=True), rows["seeds"].max(), rows["folds"].max()
    text = f"{first['documents']:,} {first['split']} document{'s' * (first['documents'] > 1)}"
    text += f", {seeds!s} seeds" if seeds != 1 else ""
    text += f", {folds!s} folds" if folds else ""
    return text + (f", preset {first['preset']}" if first["preset"] else "")


def _limits(corpus: str, rows: pl.DataFrame, rouge_metric: str) -> Iterator[str]:
    """Yield what a reader must know before trusting one corpus's figures."""
    if subset := rows["subset"][0]:
        yield f"{corpus}: {subset}"
    for left_out in rows["left_out"].drop_nulls().unique(maintain_order=True):
        yield f"{corpus}: {left_out} Scores are means over all."
    if rows.drop_nulls("control")["difference_low"].has_nulls():
        yield (
            f"{corpus}: some differences have no interval, as a bound needs {MIN_SEEDS} seeds and "
            "several documents."
        )
    metric = pl.col("metric")
    shown = rows.filter(metric.str.ends_with(rouge_metric[-2:]) | ~metric.is_in(ROUGE_METRICS))
    voids = shown.drop_nulls("caveat").group_by("caveat", maintain_order=True)
    for caveat, metrics in voids.agg(metric.unique(maintain_order=True)).rows():
        # Its last sentence tells the study's author what to do, and a caption is for readers.
        cause = caveat.rpartition(". ")[0] or caveat.removesuffix(".")
        yield f"{corpus}, {cause} (for {listed(metrics)})."
    if warned := rows["warnings"].max():
        yield (
            f"{corpus}: in up to {warned!s} of them a summary is empty, or ROUGE's tokeniser keeps "
            "little of a text."
        )
    hidden = dict(rows["system", "hidden_sentences"].rows())
    if counts := [f"{count:,} sentences from {name}" for name, count in hidden.items() if count]:
        yield f"{corpus}: a limit kept {listed(counts)}."
