"""The tables of the Newsroom study."""

from collections.abc import Iterator
from dataclasses import replace

from extsum.analysis.difference import Row
from extsum.report.tables.grid import BOLD, Cell, Grid
from extsum.report.tables.results import Results
from extsum.study.system import System

TARGETS = {
    "oracle-2": "2-sentence oracle extract",
    "oracle": "3-sentence oracle extract",
    "human": "Human summary",
}


def targets(results: Results) -> Grid:
    """Its Table 1, with the human summary as one more target."""
    rows = []
    for corpus in results.leading:
        for target in sorted(results.targets, key=list(TARGETS).index):
            cells = (
                results.cell(results.among_best, corpus, s, target=target) for s in results.systems
            )
            rows.append([corpus, TARGETS[target], *cells])
        lengths = (results.cell(_sentences, corpus, system) for system in results.systems)
        rows.append([corpus, "(sentences picked)", *lengths])
    header = ["Corpus", "Scored against", *(system.shown_name for system in results.systems)]
    title = f"NeuSum: {results.heading(next(iter(results.leading)), short=False)}"
    extracts = "Extracts are the forward oracle's, from a document's first 20 sentences at most."
    return Grid.of(title, header, rows, 2, [f"Rivals stand in one row. {BOLD}", extracts])


def _sentences(row: Row) -> str:
    return f"{row['sentences']:.1f}"


def searches(results: Results) -> Grid:
    metrics = ("rouge1_r", "rouge1_f", "rouge2_r", "rouge2_f")

    def cells(system: System) -> Iterator[str | Cell]:
        for corpus in results.leading:
            if row := results.row(corpus, system, metrics[0]):
                yield results.against_control(row, dagger=False)
                others = (results.row(corpus, system, metric) or row for metric in metrics[1:])
                yield from (f"{other['score']:.1f}" for other in others)
                yield from (_sentences(row), f"{row['words']:.0f}")
            else:
                yield from ["-"] * 6

    header = [("", "Search")]
    for corpus in results.leading:
        names = [*(results.heading(corpus, metric) for metric in metrics), "Sentences", "Words"]
        header += [(corpus, name) for name in names]
    rows = [[system.shown_name, *cells(system)] for system in results.systems]
    note = (
        "In brackets: its score minus that of exact, which bounds only searches that stay within "
        "the budget, as greedy-within does."
    )
    remark = "Each search's own objective and its time are in analyses/oracles.csv."
    return replace(Grid.of("The oracles' searches", header, rows, 1, [note]), remarks=[remark])
