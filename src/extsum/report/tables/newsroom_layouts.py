"""The tables of the Newsroom study."""

from extsum.report.tables.grid import BOLD, Cell, Grid
from extsum.report.tables.results import Results
from extsum.study.system import System

TARGETS = {
    "oracle-2": "2-sentence oracle extract",
    "oracle": "3-sentence oracle extract",
    "human": "Human summary",
}


def targets(results: Results) -> list[Grid]:
    """Its Table 1, with the human summary as one more target."""
    rows = []
    for corpus in results.leading:
        for target in sorted(results.targets, key=list(TARGETS).index):
            cells = (
                results.among_best(results.row(corpus, s, target=target)) for s in results.systems
            )
            rows.append([Cell(corpus), Cell(TARGETS[target]), *cells])
        found = (
            results.row(corpus, system, target=results.targets[0]) for system in results.systems
        )
        lengths = (Cell(f"{row['sentences']:.1f}" if row else "-") for row in found)
        rows.append([Cell(corpus), Cell("(sentences picked)"), *lengths])
    header = ["Corpus", "Scored against", *(system.shown_name for system in results.systems)]
    title = f"NeuSum: {results.heading(next(iter(results.leading)), short=False)}"
    extracts = "Extracts are the forward oracle's, from a document's first 20 sentences at most."
    return [
        Grid(
            title,
            [("", name) for name in header],
            rows,
            2,
            [f"Rivals stand in one row. {BOLD}", extracts],
        )
    ]


def searches(results: Results) -> Grid:
    metrics = ("rouge1_r", "rouge1_f", "rouge2_r", "rouge2_f")

    def cells(corpus: str, system: System) -> list[Cell]:
        if not (row := results.row(corpus, system, metrics[0])):
            return [Cell("-")] * 6
        others = (results.row(corpus, system, metric) or row for metric in metrics[1:])
        return [
            results.against_control(row, dagger=False),
            *(Cell(f"{other['score']:.1f}") for other in others),
            Cell(f"{row['sentences']:.1f}"),
            Cell(f"{row['words']:.0f}"),
        ]

    header = [("", "Search")]
    for corpus in results.leading:
        names = [*(results.heading(corpus, metric) for metric in metrics), "Sentences", "Words"]
        header += [(corpus, name) for name in names]
    rows = [
        [
            Cell(system.shown_name),
            *(c for corpus in results.leading for c in cells(corpus, system)),
        ]
        for system in results.systems
    ]
    note = (
        "In brackets: its score minus that of exact, which bounds only searches that stay within "
        "the budget, as greedy-within does."
    )
    remark = "Each search's own objective and its time are in analyses/oracles.csv."
    return Grid("The oracles' searches", header, rows, 1, [note], [remark])
