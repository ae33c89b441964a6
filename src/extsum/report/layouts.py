"""Experiments laid out as Kedzie et al.'s Tables 2 to 5."""

from collections.abc import Collection
from dataclasses import replace

from extsum.report import newsroom_layouts
from extsum.report.grid import Cell, Grid
from extsum.report.results import Results, Row, metric_name

NAMES = {
    "avg": "Avg.",
    "rnn": "RNN",
    "cnn": "CNN",
    "seq2seq": "Seq2Seq",
    "cheng-lapata": "Cheng & Lapata",
    "summarunner": "SummaRunner",
    "lead": "Lead",
    "oracle": "Oracle",
    "no-adjectives": "no-adj/adv",
}
BEST = "Bold: the best system that is not an oracle, and those that cannot be told from it."
BRACKETS = "In brackets: the control's score minus this one."
DAGGER = "†: differs from the control."
PAPER_TEST = "Marks follow the paper's test, which ignores how much seeds differ."


def _pair(system: str) -> tuple[str, str]:
    """Return the names of a built-in model's extractor and encoder."""
    encoder, _, extractor = system.partition("-")
    if encoder in NAMES and extractor in NAMES:
        return NAMES[extractor], NAMES[encoder]
    return NAMES.get(system, system), "-"


def _leading(results: Results) -> list[tuple[str, str]]:
    return [(corpus, metric_name(metric, True)) for corpus, metric in results.leading.items()]


def systems(title: str, results: Results, oracles: Collection[str], controlled: bool) -> Grid:
    columns = [
        (corpus, metric)
        for corpus, leading in results.leading.items()
        for metric in [*(f"rouge{kind}_{leading[-1]}" for kind in "12L"), "meteor", "words"]
        if metric == "words" or results.has(corpus, metric)
    ]

    def cell(corpus: str, system: str, metric: str) -> Cell:
        if metric == "words":
            return Cell(f"{row['words']:.0f}" if (row := results.row(corpus, system)) else "-")
        row = results.row(corpus, system, metric)
        return (
            results.against_control(row)
            if controlled
            else results.among_best(row, system in oracles)
        )

    header = [(c, "Words" if m == "words" else metric_name(m, True)) for c, m in columns]
    rows = [
        [Cell(s), *(cell(corpus, s, metric) for corpus, metric in columns)] for s in results.systems
    ]
    marks = f"{DAGGER} {BRACKETS}" if controlled else BEST
    return Grid(title, [("", "System"), *header], rows, 1, [f"{marks} {PAPER_TEST}"])


def architectures(results: Results, oracles: Collection[str]) -> Grid:
    columns = [
        (corpus, metric)
        for corpus, leading in results.leading.items()
        for metric in ("meteor", leading)
        if results.has(corpus, metric)
    ]
    rows = [
        [
            *map(Cell, _pair(system)),
            *(results.among_best(results.row(c, system, m), system in oracles) for c, m in columns),
        ]
        for system in results.systems
    ]
    header = [("", "Extractor"), ("", "Encoder"), *((c, metric_name(m, True)) for c, m in columns)]
    return Grid("Extractors and encoders", header, rows, 2, [f"{BEST} {PAPER_TEST}"])


def variants(title: str, column: str, names: tuple[str, str], results: Results) -> Grid:
    """Tables 3 and 5: in each pair the better is bold, or both if they cannot be told apart."""

    def cell(corpus: str, system: str) -> Cell:
        if (row := results.row(corpus, system)) is None:
            return Cell("-")
        if "+" in system and row["control"]:
            bold = not (results.differs(row) and row["difference"] < 0)
            return results.against_control(row, bold, dagger=False)
        rivals = [
            r
            for s in results.systems
            if s.startswith(f"{system}+") and (r := results.row(corpus, s))
        ]
        if not rivals:  # a row that the user added
            return results.against_control(row)
        beaten = any(results.differs(rival) and rival["difference"] > 0 for rival in rivals)
        return results.against_control(row, not beaten)

    rows, varied = [], names[1].lower()
    for system in results.systems:
        plain, _, variant = system.partition("+")
        stub = (system, "-")
        if f"{plain}+{varied}" in results.systems and variant in ("", varied):
            extractor, encoder = _pair(plain)
            stub = (extractor if encoder == NAMES["avg"] else plain, names[bool(variant)])
        rows.append([*map(Cell, stub), *(cell(corpus, system) for corpus in results.leading)])
    marks = "Bold: the better of a pair, or both if they cannot be told apart."
    notes = [f"Extractors named alone use the averaging encoder. {marks} {BRACKETS} {PAPER_TEST}"]
    return Grid(title, [("", "Extractor"), ("", column), *_leading(results)], rows, 2, notes)


def ablation(results: Results, oracles: Collection[str]) -> Grid:
    def cell(corpus: str, system: str) -> Cell:
        row = results.row(corpus, system)
        scores = [
            r["score"]
            for s in results.systems
            if s not in oracles and (r := results.row(corpus, s))
        ]
        return results.against_control(row, bold=row is not None and row["score"] == max(scores))

    def name(system: str) -> str:
        if not system.startswith("avg-rnn+no-"):
            return "all words" if system == "avg-rnn" else system
        variant = system.removeprefix("avg-rnn+")
        return NAMES.get(variant, variant).removeprefix("no")

    rows = [
        [Cell(name(s)), *(cell(corpus, s) for corpus in results.leading)] for s in results.systems
    ]
    marks = f"Rows that name no system are avg-rnn. Bold: the best. {DAGGER} {BRACKETS}"
    header = [("", "Ablation"), *_leading(results)]
    return Grid("Removing word classes", header, rows, 1, [f"{marks} {PAPER_TEST}"])


def _p(value: float | None) -> str:
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def interval(row: Row) -> str:
    if row["difference_low"] is None:
        return "-"
    return f"{row['difference_low']:+.2f} to {row['difference_high']:+.2f}"


def differences(results: Results) -> Grid:
    rows = [
        [
            *map(Cell, [corpus, metric_name(metric, True), system, row["control"]]),
            *map(Cell, [f"{row['difference']:+.2f}", interval(row), _p(row["p_value"])]),
            Cell(_p(row["p_value_seeds"]), bold=results.differs(row, "p_value_seeds")),
        ]
        for corpus, metric in results.leading.items()
        for system in results.systems
        if (row := results.row(corpus, system)) and row["control"]
    ]
    names = [
        "Corpus",
        "Metric",
        "System",
        "Control",
        "Difference",
        "Interval",
        "p, paper",
        "p, seeds",
    ]
    note = (
        f"System minus control. The {100 * (1 - results.level):g}% interval and the last p-value "
        "account for seeds as well as documents, and need two seeds. All are Bonferroni-corrected "
        "within a corpus."
    )
    return Grid("Differences", [("", name) for name in names], rows, 4, [note])


def _main(
    layout: str, title: str, results: Results, oracles: Collection[str], controlled: bool
) -> Grid:
    if layout == "architectures":
        return architectures(results, oracles)
    if layout == "embeddings":
        return variants("Fixed and learned embeddings", "Embeddings", ("Fixed", "Learned"), results)
    if layout == "shuffle":
        return variants(
            "Training on shuffled sentences", "Order", ("In order", "Shuffled"), results
        )
    if layout == "ablation":
        return ablation(results, oracles)
    if layout == "oracles":
        return newsroom_layouts.oracles(results)
    return systems(title, results, oracles, controlled)


def lay_out(
    layout: str, title: str, results: Results, oracles: Collection[str], controlled: bool
) -> list[Grid]:
    """Return the main table or tables, and then the differences."""
    mains, gaps = [], []
    for target in results.targets:
        own = results.against(target)
        name = "the human summary" if target == "human" else "the oracle's extract"
        name += "" if target in ("human", "oracle") else f" ({target})"
        suffix = "" if results.targets == ["human"] else f", against {name}"
        main, gap = _main(layout, title, own, oracles, controlled), differences(own)
        mains.append(replace(main, title=main.title + suffix))
        gaps += [replace(gap, title=gap.title + suffix)] if gap.rows else []
    first, *rest = [newsroom_layouts.neusum(results)] if layout == "neusum" else mains
    return [replace(first, notes=first.notes + results.notes()), *rest, *gaps]
